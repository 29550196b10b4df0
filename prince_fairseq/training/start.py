"""The model that a run starts from: a hub id, or anything that we import, train or export."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from prince_fairseq.checkpoint.adapter import checked_base
from prince_fairseq.checkpoint.export import checkpoint_in
from prince_fairseq.checkpoint.exported import write_exported
from prince_fairseq.checkpoint.parts import WEIGHTS_NAME, require_weights
from prince_fairseq.checkpoint.stored_weights import weights_hash
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.files import read_json
from prince_fairseq.store.hub import adapter_base, local_folder
from prince_fairseq.store.low_rank import adapter_part, rank_of
from prince_fairseq.store.manifest import Manifest, kind_of, model_of
from prince_fairseq.store.vocabulary import Vocabulary, load_vocabulary

DEFAULT_START = "facebook/bart-base"
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "model.pt")

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Start:
    name: str  # A hub id, or a path.
    checkpoint: Path | None  # If fairseq can take it as it is.
    decoder_layers: int | None = None  # How many it keeps, if it is cut down to a student.

    @classmethod
    def of(cls, name: str, adapter: int | None) -> "Start":
        path = model_of(name)
        require_weights(path)
        if kind_of(path) == "adapter":
            checked_base(path)
            if adapter not in (None, rank := Manifest.read(path).settings.get("rank")):
                raise PrinceError(f"--adapter {adapter}: {name} has rank {rank}. Give that, or leave the option out.")
        is_fairseqs_own = (path / "model.pt").is_file() and not kind_of(path)
        return cls(str(path) if path.exists() else name, None if is_fairseqs_own else checkpoint_in(path))

    def identity(self) -> str:
        """Local weights may be moved, or trained further under the same name, so they go by their content."""
        folder = Path(self.name)
        files = (
            [self.checkpoint] if self.checkpoint else [path for kind in _WEIGHTS for path in sorted(folder.glob(kind))]
        )
        whole = weights_hash(*files)[:16] if files else self.name
        return f"{whole}, with {self.decoder_layers} decoder layers" if self.decoder_layers else whole

    def vocabulary(self) -> Vocabulary:
        if self.checkpoint and kind_of(self.name) in (None, "run"):
            from prince_fairseq.checkpoint.reading import read_checkpoint, vocabulary_of

            return vocabulary_of(read_checkpoint(self.checkpoint), self.checkpoint)
        lacks_own = (Path(self.name) / "model.pt").is_file() and not kind_of(self.name)
        return load_vocabulary(DEFAULT_START if lacks_own else self.name)

    def input_format(self) -> dict[str, Any] | None:
        """That of an exported model or an adapter, if it is fine-tuned."""
        return Manifest.read(Path(self.name)).settings.get("input_format") if kind_of(self.name) else None

    def shape_flags(self) -> list[str]:
        from prince_fairseq.checkpoint.shapes import shape_flags

        return f"--arch {' '.join(shape_flags(self.shape()))}".split()

    def shape(self) -> dict[str, Any]:
        """Found without fetching any weights."""
        from prince_fairseq.checkpoint.keys import SHAPE_FIELDS
        from prince_fairseq.checkpoint.reading import model_flags, read_checkpoint

        if checkpoint := checkpoint_in(Path(self.name)):
            shape = model_flags(read_checkpoint(checkpoint))
        else:
            path = local_folder(self._base() or self.name, ["config.json"]) / "config.json"
            config = read_json(path) if path.is_file() else None
            if not isinstance(config, dict) or config.get("model_type") != "bart":
                raise PrinceError(f"--from {self.name}: is no BART, and holds no checkpoint. Give one that is or does.")
            shape = {ours: config[theirs] for ours, theirs in SHAPE_FIELDS.items() if theirs in config}
        return {**shape, "decoder_layers": self.decoder_layers} if self.decoder_layers else shape

    def _base(self) -> str | None:
        return adapter_base(Path(self.name)) if kind_of(self.name) == "adapter" else None

    def weights(self, run: Path) -> Path:
        """Where fairseq finds them, after `fetch`."""
        return self.checkpoint or run / "start" / "model.pt"

    def fetch(self, run: Path) -> None:
        if not self.weights(run).is_file():
            from prince_fairseq.checkpoint.import_bart import import_bart

            _logger.info("Importing %s into %s", self.name, run / "start")
            import_bart(self.name, run / "start", decoder_layers=self.decoder_layers)

    def adapter_base(self, run: Path, rank: int) -> str:
        """These weights in transformers' layout, in which an adapter can be merged with them without torch."""
        if base := self._base():
            return base
        if not self.checkpoint and (local_folder(self.name, [WEIGHTS_NAME]) / WEIGHTS_NAME).is_file():
            return self.name
        if kind_of(self.name) == "model" and (source := _hub_source(Path(self.name))):
            return source
        if not kind_of(run / "base"):
            from prince_fairseq.checkpoint.to_bart import read_bart

            self.fetch(run)
            bart = read_bart(self.weights(run))
            # The run has gone on with an adapter of this rank, and has begun with any other merged.
            taken_over = adapter_part(bart.weights) if rank_of(bart.weights) == rank else {}
            weights = {name: weight for name, weight in bart.weights.items() if name not in taken_over}
            counts = {name: bart.manifest.counts[name] for name in ("parameters", "updates")}
            plain = replace(bart.manifest, settings={"generation": bart.manifest.settings["generation"]}, counts=counts)
            with new_folder(run / "base") as folder:
                write_exported(folder, replace(bart, weights=weights, manifest=plain))
        return str(run / "base")


def _hub_source(imported: Path) -> str | None:
    source = Manifest.read(imported).settings.get("source", "")
    try:
        is_on_hub = not Path(source).exists() and (local_folder(source, [WEIGHTS_NAME]) / WEIGHTS_NAME).is_file()
    except PrinceError:
        return None
    return source if is_on_hub else None
