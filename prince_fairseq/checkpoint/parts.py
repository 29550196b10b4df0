"""The parts of an exported folder, of which `prince export --only` writes one."""

from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.manifest import kind_of

ENGINES = ("int8", "float32")
PARTS = (*ENGINES, "transformers")
WEIGHTS_NAME = "model.safetensors"


def engine_folder(folder: Path, precision: str) -> Path:
    engine = folder / "ctranslate2" / precision
    if engine.is_dir():
        return engine
    if kept := [path.parent.name for path in engine.parent.glob("*/model.bin")]:
        raise PrinceError(f"{engine}: no such folder. Give --precision {kept[0]}, or export the model again.")
    raise PrinceError(
        f"{folder}: holds no engine to write texts with, as after `--only transformers`. "
        f"Make one: prince export {folder} --only {precision} --out DIR"
    )


def require_weights(folder: Path) -> None:
    """Refuse an exported folder that is good only for writing texts."""
    if kind_of(folder) == "exported" and not (folder / WEIGHTS_NAME).is_file():
        raise PrinceError(
            f"{folder}: has no {WEIGHTS_NAME}, as after `--only int8` or `--only float32`, so it can only write texts. "
            "Give the checkpoint, the adapter or the whole model that it was exported from."
        )
