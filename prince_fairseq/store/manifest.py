"""`manifest.json`: what a folder of ours is, and how it was made."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import read_json

SHIPPED_MODELS = Path(__file__).parents[1] / "models"
MANIFEST_NAME = "manifest.json"
FORMAT_VERSION = 1
_MADE_BY = {
    "corpus": "prince align",
    "download": "prince download",
    "binarized": "prince binarize",
    "pairs": "prince prepare",
    "model": "prince import",
    "exported": "prince export",
    "adapter": "prince train --adapter",
    "run": "prince train",
}


@dataclass(frozen=True)
class Manifest:
    kind: str
    settings: dict[str, Any] = field(default_factory=dict)
    counts: dict[str, Any] = field(default_factory=dict)
    vocabulary_hash: str | None = None
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        with new_file(folder / MANIFEST_NAME) as scratch:
            scratch.write_text(json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path, *kinds: str) -> "Manifest":
        """Read a folder's manifest, refusing a folder that is none of `kinds` (if any are given)."""
        wanted = " or ".join(f"`{_MADE_BY[kind]}`" for kind in kinds or _MADE_BY)
        path = folder / MANIFEST_NAME
        if not path.is_file():
            cause = (
                f"has no {MANIFEST_NAME}" if folder.is_dir() else "is a file" if folder.exists() else "no such folder"
            )
            raise PrinceError(f"{folder}: {cause}. Give a folder made by {wanted}.")
        stored = read_json(path)
        version = stored.get("format_version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise PrinceError(f"{path}: format version {version} is newer than this release. Upgrade prince-fairseq.")
        if version != FORMAT_VERSION or stored.get("kind") not in _MADE_BY:
            raise PrinceError(f"{path}: not one of our manifests. Give a folder made by {wanted}.")
        if kinds and stored["kind"] not in kinds:
            raise PrinceError(f"{folder}: was made by `{_MADE_BY[stored['kind']]}`. Give a folder made by {wanted}.")
        return cls(stored["kind"], stored.get("settings", {}), stored.get("counts", {}), stored.get("vocabulary_hash"))


def kind_of(folder: str | Path) -> str | None:
    """The kind of a folder of ours; None for anything else."""
    return Manifest.read(Path(folder)).kind if Path(folder, MANIFEST_NAME).is_file() else None


def model_of(name: str | Path) -> Path:
    """The folder of a `prince train` stands for the model that it made. "general" ships, but a folder wins."""
    if str(name) == "general" and not Path(name).is_dir():
        return SHIPPED_MODELS / "general"
    model = Path(name, "model")
    return model if kind_of(name) == "run" and kind_of(model) == "exported" else Path(name)
