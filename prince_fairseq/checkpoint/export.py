"""A checkpoint, an adapter or an exported model to the exported folder."""

from dataclasses import replace
from pathlib import Path

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.checkpoint.adapter import read_adapter
from prince_fairseq.checkpoint.exported import read_exported, write_exported
from prince_fairseq.checkpoint.parts import ENGINES, PARTS
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.manifest import Manifest, kind_of, model_of


def checkpoint_in(path: Path) -> Path | None:
    """`path` itself if it is a file; or the checkpoint in a folder of fairseq's, of `prince import` or of a run."""
    names = ("model.pt", "checkpoint_best.pt", "checkpoint_last.pt")
    places = [path, *(folder / name for folder in (path, path / "training") for name in names)]
    return next((place for place in places if place.is_file()), None)


def export_model(source: Path, out: Path, wordings: Wordings | None = None, only: str | None = None) -> Manifest:
    """`wordings` replace those of `source`. `only` is one of `PARTS`."""
    source = source if source.exists() else model_of(source)
    with new_folder(out) as folder:
        if kind_of(source) == "adapter":
            bart = read_adapter(source)
        elif kind_of(source) == "exported":
            bart = read_exported(source)
        else:
            from prince_fairseq.checkpoint.to_bart import read_bart  # Imports torch, which an adapter can do without.

            bart = read_bart(checkpoint_in(source) or source)
        if only in ENGINES and "input_format" not in bart.manifest.settings:
            raise PrinceError(
                f"{source}: has not been fine-tuned, so it writes no texts and gets no {only} engine. Leave --only out."
            )
        bart = bart if wordings is None else replace(bart, wordings=wordings)
        return write_exported(folder, bart, [only] if only else PARTS)
