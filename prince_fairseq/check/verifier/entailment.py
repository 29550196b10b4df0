"""How likely a premise is to entail a claim, on CTranslate2."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from prince_fairseq.check.verifier.conversion import ADAPTER_NAME, HEAD_NAME, TOKENIZER_NAME, write_verifier
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.cache import made_once
from prince_fairseq.store.cores import threads_to_use
from prince_fairseq.store.files import files_hash

_MAX_TOKENS, _OVERLAP = 512, 64
_BATCH_TOKENS = 768  # More is no quicker on a CPU.
_REMEMBERED = 8192


def version_of(adapter: Path) -> str:
    return files_hash(adapter / ADAPTER_NAME)[:24]


class Entailment:
    def __init__(self, adapter: Path, threads: int | None, *, tuned: bool = True, pool: Executor | None = None) -> None:
        """Given a `pool` of `threads` workers, it shares their cores with whatever else runs there."""
        threads, name = threads_to_use(threads), f"{version_of(adapter)}-{'verifier' if tuned else 'base'}"
        folder = made_once(name, partial(write_verifier, adapter=adapter, tuned=tuned))
        try:
            self._encoder = ctranslate2.Encoder(str(folder), inter_threads=threads, intra_threads=1)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_NAME))
            self._head = load_file(folder / HEAD_NAME)
        except Exception as error:  # The three libraries share no narrower class.
            raise PrinceError(f"{folder}: cannot be loaded ({error}). Delete it, and it is made again.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS, stride=_OVERLAP, strategy="only_first")
        self._tokenizer.encode_special_tokens = True  # A "</s>" in a text is text.
        self._pool = pool or ThreadPoolExecutor(threads)
        self._answered: dict[tuple[str, str], float] = {}

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A beam's texts and their retries share sentences, so recent answers are kept."""
        if len(self._answered) > _REMEMBERED:
            self._answered = {}  # Not cleared: another thread may be using it.
        answered = self._answered
        new = [pair for pair in dict.fromkeys(pairs) if pair not in answered]
        answered.update(zip(new, self._asked(new), strict=True))
        return [answered[pair] for pair in pairs]

    def _asked(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A premise that is too long is read in overlapping parts, of which one must entail the claim."""
        rows = []
        for number, (premise, claim) in enumerate(pairs):
            encoded = self._tokenizer.encode(_encodable(premise), _encodable(claim))
            rows += [(number, part.ids) for part in (encoded, *encoded.overflowing)]
        rows.sort(key=lambda row: -len(row[1]))
        chances = np.zeros(len(pairs))
        batches = self._pool.map(self._chances, _batches([ids for _, ids in rows]))
        found = [chance for batch in batches for chance in batch]
        np.maximum.at(chances, np.array([number for number, _ in rows], int), found)
        return chances.tolist()

    def _chances(self, batch: list[list[int]]) -> np.ndarray:
        pooled = np.array(self._encoder.forward_batch(batch).pooler_output)
        odds = np.exp((pooled[:, None] * self._head["weight"]).sum(axis=2) + self._head["bias"])
        return odds[:, 0] / odds.sum(axis=1)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _batches(longest_first: list[list[int]]) -> Iterator[list[list[int]]]:
    start = 0
    while start < len(longest_first):
        size = _BATCH_TOKENS // len(longest_first[start])
        yield longest_first[start : start + size]
        start += size
