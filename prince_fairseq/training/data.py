"""A run's data as the folder that fairseq reads."""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.prepare.folder import prepare
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.mixing import remix
from prince_fairseq.prepare.pairs import pairs_hash
from prince_fairseq.prepare.report import describe
from prince_fairseq.store.binarized import Rows, require_split
from prince_fairseq.store.manifest import Manifest, kind_of
from prince_fairseq.store.vocabulary import Vocabulary

READY_KINDS = ("pairs", "corpus", "binarized")

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Data:
    source: Dataset | Path  # A path is a folder of one of `READY_KINDS`.
    mix: Sequence[tuple[Dataset | Path, float]]
    shots: int | None
    seed: int

    @property
    def kind(self) -> str | None:
        return kind_of(self.source) if isinstance(self.source, Path) else None

    @property
    def is_corpus(self) -> bool:
        return self.kind in ("corpus", "binarized")

    def make(
        self, scratch: Path, out: Path, vocabulary: Vocabulary | None, form: InputFormat, options: Mapping[str, Any]
    ) -> Path:
        """The folder to train on: `source` itself if that is ready, or else a new one in `scratch`."""
        made, vocab = scratch / "made", scratch / "vocabulary"
        if isinstance(self.source, Path) and self.kind != "corpus":
            made = self.source
            if vocabulary and Manifest.read(made).vocabulary_hash != vocabulary.hash:
                raise PrinceError(
                    f"{made}: has another vocabulary than the model to start from. Give the --from that it was made "
                    "for; or, for random weights, no --from and `-- --arch prince_base`."
                )
        elif vocabulary is None:
            raise PrinceError("random weights come with no vocabulary. Give --vocab, or a model as --from.")
        else:
            vocab.mkdir()
            vocabulary.save(vocab)
            if isinstance(self.source, Path):
                from prince_preprocess.binarize import binarize_corpus

                binarize_corpus(self.source, made, vocab=vocab)
            else:
                _logger.info("%s", describe(prepare(self.source, vocab, made, form, **options), out / "pairs"))
        if self.shots is None and not self.mix:
            return made
        remix(made, scratch / "mixed", shots=self.shots, mix=self.mix, seed=self.seed)
        return scratch / "mixed"


def data_hash(folder: Path) -> str:
    if kind_of(folder) == "pairs":
        require_split(folder, "train", ".source")
        return pairs_hash(folder)
    require_split(folder, "train", ".marks")
    digest = hashlib.sha256(json.dumps(Manifest.read(folder).vocabulary_hash).encode())
    digest.update(Rows(folder / "train").sizes.data)  # The tokens may be many gigabytes.
    return digest.hexdigest()[:16]


def epoch_size(folder: Path) -> int:
    """In what a recipe's batch counts: examples, or tokens."""
    if Manifest.read(folder).kind == "binarized":
        return int(Rows(folder / "train").sizes.sum(dtype="int64"))
    return round(sum(part["drawn"] * texts for part, texts in mixed_parts(folder)))


def mixed_parts(pairs: Path) -> Iterator[tuple[dict[str, int], float]]:
    """Each set of a mixture, or else the whole training split, with its mean number of texts for an input."""
    counts, first = Rows(pairs / "train.counts")[0], 0
    for part in Manifest.read(pairs).settings.get("mix") or [{"examples": len(counts), "drawn": len(counts)}]:
        yield part, counts[first : first + part["examples"]].mean()
        first += part["examples"]
