"""Beam search on CTranslate2, over a folder made by `prince export`."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2

from prince_fairseq.checkpoint.parts import engine_folder
from prince_fairseq.checkpoint.shortlist import VOCABULARY_MAP, check_vocabulary_map, respelled_tokens
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.manifest import Manifest, kind_of
from prince_fairseq.store.vocabulary import BOS, EOS, UNK, load_vocabulary
from prince_fairseq.verbalize.cuda import cuda_translator

_BATCH_SIZE = {"cpu": 16, "cuda": 128}
_MAX_CHARACTERS_A_TOKEN = 100  # Spares us encoding what cannot fit.


def _available_cores() -> int:
    setting = os.environ.get("OMP_NUM_THREADS", "")
    if setting.isdecimal() and int(setting):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Engine:
    def __init__(
        self, folder: Path, *, beam: int | None, precision: str, shortlist: bool, threads: int | None, device: str
    ) -> None:
        if kind_of(folder) == "adapter":
            from prince_fairseq.checkpoint.adapter import merged_folder

            folder = merged_folder(folder, precision)
        manifest = Manifest.read(folder, "model" if kind_of(folder) == "model" else "exported")
        settings = manifest.settings
        if manifest.kind == "model" or ("generation" in settings and "training_pairs" not in manifest.counts):
            raise PrinceError(
                f"{folder}: is a pre-trained model, and has not been fine-tuned to write texts from facts. "
                f"Fine-tune it first: prince train FACTS_WITH_TEXTS --from {folder} --out DIR"
            )
        try:
            self.input_format = InputFormat.from_json(settings["input_format"])
            self._max_length = int(settings["generation"]["max_length"])
            self._beam = beam or int(settings["generation"]["beam"])
        except (KeyError, TypeError, ValueError) as error:
            raise PrinceError(f"{folder}: its manifest is damaged ({error}). Export the model again.") from error
        if not self.input_format.writes_text:
            raise PrinceError(f"{folder}: this model writes plans, not texts. Give one trained with another --plan.")
        self._vocabulary = load_vocabulary(folder)
        self._ids = {piece: token for token, piece in enumerate(self._vocabulary.pieces)}
        model = engine_folder(folder, precision)
        self._shortlist = shortlist and (model / VOCABULARY_MAP).is_file()
        if self._shortlist:
            check_vocabulary_map(model / VOCABULARY_MAP, self._vocabulary)
        self._batch_size = _BATCH_SIZE[device]
        # A replica on each core is faster than all cores on each batch. The replicas share their weights.
        self.replicas = threads or (_available_cores() if device == "cpu" else 1)
        if device == "cuda":
            self._translator = cuda_translator(model, precision, self.replicas)
            return
        try:
            self._translator = ctranslate2.Translator(
                str(model), device, inter_threads=self.replicas, intra_threads=1, max_queued_batches=-1
            )
        except (RuntimeError, ValueError, MemoryError) as error:
            raise PrinceError(f"{model}: cannot be loaded ({error}). Export the model again.") from error

    def fits(self, triples: Sequence[Triple]) -> bool:
        """Whether the model was trained on inputs this large."""
        if len(triples) > (self.input_format.max_triples or self._max_length):
            return False
        source = self.input_format.source(triples)
        limit = self._max_length - 2
        return len(source) <= _MAX_CHARACTERS_A_TOKEN * limit and len(self._vocabulary.encode(source)) <= limit

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[str]]:
        """For each graph that `fits`, the beam's texts, best first. A text that never ended is left out."""
        return self.decode([self.input_format.source(triples) for triples in graphs])

    def decode(self, sources: Sequence[str]) -> list[list[str]]:
        """As `candidates`, for inputs in the model's own format."""
        rows = self._vocabulary.encode_batch(sources)
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        size = min(self._batch_size, math.ceil(len(rows) / self.replicas)) or 1
        pending: dict[int, Any] = {}
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            results = self._submit([sources[index] for index in batch], [rows[index] for index in batch])
            pending.update(zip(batch, results, strict=True))
        return [self._texts(pending[index].result().hypotheses) for index in range(len(rows))]

    def _submit(self, sources: list[str], rows: list[list[int]]) -> list[Any]:
        """Start decoding a batch whose first row is its longest."""
        pieces = self._vocabulary.pieces
        batch = [[pieces[token] for token in (BOS, *row, EOS)] for row in rows]
        longest = len(batch[0])
        if self._shortlist and (respelled := respelled_tokens(sources, self._vocabulary)):
            # CTranslate2 looks a source up in its vocabulary map before it cuts the source to `max_input_length`.
            # So these tokens join the batch's shortlist, and the encoder never sees them.
            batch[0] += [pieces[token] for token in (*respelled, EOS)]
        never_in_text = (BOS, UNK, *range(self._vocabulary.ordinary_ids.stop, len(pieces)))
        return self._translator.translate_batch(
            batch,
            target_prefix=[[pieces[BOS]]] * len(batch),
            asynchronous=True,
            beam_size=self._beam,
            num_hypotheses=self._beam,
            suppress_sequences=[[pieces[token]] for token in never_in_text],
            return_end_token=True,
            max_input_length=longest,
            max_decoding_length=self._max_length,
            use_vmap=self._shortlist,
        )

    def _texts(self, hypotheses: list[list[str]]) -> list[str]:
        rows = ([self._ids[piece] for piece in hypothesis] for hypothesis in hypotheses)
        return [" ".join(split_plan(self._vocabulary.decode(row))[1].split()) for row in rows if row[-1:] == [EOS]]
