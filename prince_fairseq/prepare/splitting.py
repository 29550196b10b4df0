"""Holding out dev and test entries from a data set that has none."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_triple
from prince_fairseq.facts.records import Entry, Reference, Triple

_HELD_OUT_SHARE = 0.1
_MAX_HELD_OUT = 5000


def fingerprint(triples: Iterable[Triple], seed: int = 0) -> int:
    """64 bits that two entries share if they hold the same facts, in whatever order and spelling."""
    facts = sorted({"\t".join(clean_triple(triple)).lower() for triple in triples})
    digest = hashlib.blake2b("\n".join([str(seed), *facts]).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


class Partition:
    """Gives each split in `held_out` a tenth of the distinct inputs that have texts, and "train" all the rest.

    Entries with the same facts go to the same split. They are read once, and wait in the file `spool`.
    """

    def __init__(self, entries: Iterable[Entry], held_out: Sequence[str], seed: int, spool: Path, name: str) -> None:
        self._spool = spool
        usable = array("q")
        with spool.open("w", encoding="ascii") as lines:
            for entry in entries:
                key = fingerprint(entry.triples, seed) if entry.triples and entry.references else None
                usable.extend([] if key is None else [key])
                references = [(one.text, one.plan, one.wordings) for one in entry.references]
                lines.write(json.dumps([key, entry.id, entry.triples, references, entry.category]) + "\n")
        keys = np.unique(usable)
        if len(keys) <= len(held_out):
            raise PrinceError(
                f"{name}: too few entries with a text ({len(keys)}) to hold out {' and '.join(held_out)}. "
                f"Training needs at least {len(held_out) + 1} with different facts, each with a reference text."
            )
        size = min(max(1, round(len(keys) * _HELD_OUT_SHARE)), _MAX_HELD_OUT)
        self._ends = [(int(keys[size * number]), split) for number, split in enumerate(held_out, 1)]

    def entries(self, split: str) -> Iterator[Entry]:
        with self._spool.open(encoding="ascii") as lines:
            for key, identifier, triples, stored, category in map(json.loads, lines):
                if split == next((name for end, name in self._ends if key is not None and key < end), "train"):
                    references = tuple(
                        Reference(text, plan and tuple(map(tuple, plan)), tuple(map(tuple, wordings)))
                        for text, plan, wordings in stored
                    )
                    yield Entry(identifier, tuple(map(Triple._make, triples)), references, category)
