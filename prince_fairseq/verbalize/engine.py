"""Beam search on CTranslate2, over a folder made by `prince export`."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

import ctranslate2

from prince_fairseq.checkpoint.parts import engine_folder
from prince_fairseq.checkpoint.shortlist import VOCABULARY_MAP, Shortlist
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.cores import threads_to_use
from prince_fairseq.store.manifest import Manifest, kind_of
from prince_fairseq.store.vocabulary import BOS, EOS, UNK, load_vocabulary
from prince_fairseq.verbalize.choosing import Candidate
from prince_fairseq.verbalize.cuda import cuda_translator

_BATCH_SIZE = {"cpu": 16, "cuda": 128}
_MAX_CHARACTERS_A_TOKEN = 100  # Spares us encoding what cannot fit.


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
        has_shortlist = shortlist and (model / VOCABULARY_MAP).is_file()
        self._shortlist = Shortlist(model / VOCABULARY_MAP, self._vocabulary) if has_shortlist else None
        self._batch_size = _BATCH_SIZE[device]
        # A replica on each core is faster than all cores on each batch. The replicas share their weights.
        self.replicas = threads_to_use(threads) if device == "cpu" else threads or 1
        self.capacity = self.replicas * self._batch_size
        self.pool = ThreadPoolExecutor(self.replicas)  # Other work that runs in it takes turns with the decoding.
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

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[Candidate]]:
        """For each graph that `fits`, the beam's texts, best first. A text that never ended is left out."""
        return self.decode([self.input_format.source(triples) for triples in graphs])

    def decode(self, sources: Sequence[str]) -> list[list[Candidate]]:
        """As `candidates`, for inputs in the model's own format."""
        rows = self._vocabulary.encode_batch(sources)
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        size = min(self._batch_size, math.ceil(len(rows) / self.replicas)) or 1

        def search(batch: list[int]) -> list[Any]:
            return self._search([sources[index] for index in batch], [rows[index] for index in batch])

        batches = (order[start : start + size] for start in range(0, len(order), size))
        results = dict(zip(order, chain.from_iterable(self.pool.map(search, batches)), strict=True))
        # A batch shares its shortlist. A text that took a neighbour's token is decoded again, alone.
        again = [index for index in order if self._borrows(sources[index], results[index])]
        results.update(zip(again, self.pool.map(lambda index: search([index])[0], again), strict=True))
        return [self._candidates(results[index]) for index in range(len(rows))]

    def _borrows(self, source: str, result: Any) -> bool:
        if not self._shortlist:
            return False
        written = {self._ids[piece] for hypothesis in result.hypotheses for piece in hypothesis}
        return self._shortlist.borrows(source, written)

    def _search(self, sources: list[str], rows: list[list[int]]) -> list[Any]:
        """Decode a batch whose first row is its longest."""
        pieces = self._vocabulary.pieces
        batch = [[pieces[token] for token in (BOS, *row, EOS)] for row in rows]
        longest = len(batch[0])
        if self._shortlist and (additions := self._shortlist.additions(sources)):
            # CTranslate2 looks a source up in its vocabulary map before it cuts the source to `max_input_length`.
            # So these tokens join the batch's shortlist, and the encoder never sees them.
            batch[0] += [pieces[token] for token in (*additions, EOS)]
        never_in_text = (BOS, UNK, *range(self._vocabulary.ordinary_ids.stop, len(pieces)))
        return self._translator.translate_batch(
            batch,
            target_prefix=[[pieces[BOS]]] * len(batch),
            beam_size=self._beam,
            num_hypotheses=self._beam,
            # With a penalty, the search ends once enough texts have, though its best is still being written.
            length_penalty=0,
            suppress_sequences=[[pieces[token]] for token in never_in_text],
            return_end_token=True,
            return_scores=True,
            max_input_length=longest,
            max_decoding_length=self._max_length,
            use_vmap=self._shortlist is not None,
        )

    def _candidates(self, result: Any) -> list[Candidate]:
        found = []
        for hypothesis, score in zip(result.hypotheses, result.scores, strict=True):
            if (row := [self._ids[piece] for piece in hypothesis])[-1:] == [EOS]:
                written = self._vocabulary.decode(row)
                found.append(Candidate(" ".join(split_plan(written)[1].split())))
                found[-1].score, found[-1].with_plan = score / len(row), written
        return sorted(found, key=lambda candidate: -candidate.score)
