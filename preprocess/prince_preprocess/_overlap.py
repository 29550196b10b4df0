"""Finding the sentences that a downstream data set also holds, however the two are cased and tokenised.

Two texts match exactly if their letters and digits do. They match nearly if they share a run of four words, and 70% of
the shorter one's word pairs are in the longer. The runs only propose candidates; each is then compared as a whole.

Only eight candidates are compared, so a near match whose every run is common to many references can be missed.
"""

import hashlib
import re
import unicodedata
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.errors import PrinceError
from prince_preprocess._records import stable_key

_RUN_WORDS, _MIN_NEAR_WORDS, _NEAR_SHARE = 4, 6, 0.7
_OWNERS_PER_RUN, _CANDIDATES = 8, 8
_OWNER_MASK = np.uint64(2**28 - 1)  # The low bits of a stored run number its text.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BATCH_TEXTS = 20_000
_ARRAYS = ("exact", "runs", "words", "ends")
_NOT_WORDS = re.compile(r"-[lr][rsc]b-|[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<= [.!?]) |(?<=[a-z0-9]{3}[.!?]) (?=[A-Z])|\n")


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_WORDS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _hashes(words: Iterable[str]) -> Iterator[int]:
    return map(zlib.crc32, map(str.encode, words))


def _runs(words: NDArray[Any], ends: NDArray[Any]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The hash of each run of words within a text, with its low bits clear, and the number of that text."""
    owners = np.repeat(np.arange(len(ends), dtype=np.uint64), np.diff(ends, prepend=0))
    count = max(0, len(words) - _RUN_WORDS + 1)
    hashes = np.zeros(count, np.uint64)
    for shift in range(_RUN_WORDS):
        hashes = (hashes + words[shift : shift + count]) * _MIXER
    within = owners[:count] == owners[_RUN_WORDS - 1 :]
    return hashes[within] & ~_OWNER_MASK, owners[:count][within]


def _reference_texts(dataset: Path) -> Iterator[str]:
    from prince_fairseq.facts.readers import open_dataset
    from prince_fairseq.facts.readers.sources import find_sources

    opened = open_dataset(dataset)
    found = False
    for entry in (entry for split in opened.splits for entry in opened.entries(split)):
        for reference in entry.references:
            found = True
            yield reference.text
    if not found:
        raise PrinceError(f"{dataset}: holds no texts, so --exclude would exclude nothing. Give a set with references.")
    # WikiBio's reference is an article's first sentence. Held-out articles are kept out with their later ones too.
    if any(opened.format(split) == "WikiBio" for split in opened.splits):
        for box in find_sources(dataset)[0]:
            if box.suffix == ".box" and box.path.stem != "train" and (sentences := box.beside(f"{box.path.stem}.sent")):
                yield from sentences.lines()


class Downstream:
    """The texts of all splits of some data sets, as hashes."""

    def __init__(self, datasets: Sequence[Path]) -> None:
        self._exact, self._words, self._ends = array("Q"), array("I"), array("q")
        for text in (text for dataset in datasets for text in _reference_texts(dataset)):
            words = _words(text)
            parts = _SENTENCE_END.split(text)
            for unit in [words, *map(_words, parts)] if len(parts) > 1 else [words]:
                self._exact.append(stable_key("".join(unit)))
            self._words.extend(_hashes(words))
            self._ends.append(len(self._words))

    def digest(self) -> str:
        return hashlib.sha256(self._exact).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        words, ends = np.asarray(self._words), np.asarray(self._ends)
        runs, filled = np.empty(len(words), np.uint64), 0
        for first in range(0, len(ends), _BATCH_TEXTS):
            start, batch_ends = ends[first - 1] if first else 0, ends[first : first + _BATCH_TEXTS]
            hashes, owners = _runs(words[start : batch_ends[-1]], batch_ends - start)
            runs[filled : filled + len(hashes)] = hashes | (owners + np.uint64(first))
            filled += len(hashes)
        runs[:filled].sort()
        folder.mkdir(exist_ok=True)
        for name, values in zip(_ARRAYS, (np.unique(self._exact), runs[:filled], words, ends), strict=True):
            np.save(folder / f"{name}.npy", values)


def find_overlaps(folder: Path, texts: Sequence[str]) -> list[str | None]:
    """For each text, "exact", "near" or None, against what `Downstream.save` wrote."""
    exact, runs, words, ends = (np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS)
    split = [_words(text) for text in texts]
    keys = np.array([stable_key("".join(text)) for text in split], np.uint64)
    is_exact = exact[np.minimum(np.searchsorted(exact, keys), len(exact) - 1)] == keys
    verdicts: list[str | None] = ["exact" if found else None for found in is_exact]

    hashed = [list(_hashes(text)) for text in split]
    flat = np.array([word for text in hashed for word in text], np.uint64)
    hashes, owners = _runs(flat, np.cumsum([len(text) for text in hashed], dtype=np.int64))
    firsts, lasts = np.searchsorted(runs, hashes), np.searchsorted(runs, hashes | _OWNER_MASK, "right")
    hit = lasts > firsts
    votes: dict[int, dict[int, float]] = {}
    for index, first, last in zip(owners[hit].tolist(), firsts[hit].tolist(), lasts[hit].tolist(), strict=True):
        tally = votes.setdefault(index, {})
        for other in (runs[first : min(last, first + _OWNERS_PER_RUN)] & _OWNER_MASK).tolist():
            tally[other] = tally.get(other, 0) + 1 / (last - first)  # A stock phrase says little about its owner.
    for index, tally in votes.items():
        best = (other for other, _ in Counter(tally).most_common(_CANDIDATES))
        candidates = (words[ends[other - 1] if other else 0 : ends[other]].tolist() for other in best)
        if not verdicts[index] and any(_is_near(hashed[index], candidate) for candidate in candidates):
            verdicts[index] = "near"
    return verdicts


def _is_near(one: list[int], other: list[int]) -> bool:
    pairs, other_pairs = set(pairwise(one)), set(pairwise(other))
    shorter = min(len(pairs), len(other_pairs))
    return min(len(one), len(other)) >= _MIN_NEAR_WORDS and len(pairs & other_pairs) >= _NEAR_SHARE * shorter
