"""The one record type that every reader yields."""

from dataclasses import dataclass
from typing import NamedTuple


class Triple(NamedTuple):
    """A fact, spelled as its file spells it."""

    subject: str
    property: str
    object: str


@dataclass(frozen=True)
class Reference:
    text: str
    # The gold plan, if the data set has one: for each sentence, indices into the entry's triples. Each occurs once.
    plan: tuple[tuple[int, ...], ...] | None = None
    # (entity as the triples spell it, its wording in this text), if the data set has them.
    wordings: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Entry:
    """One input, with the texts that people wrote for it."""

    id: str
    triples: tuple[Triple, ...]
    references: tuple[Reference, ...] = ()
    category: str | None = None
    # Where the publisher divides the test set: "seen", "unseen_entities", or "unseen" for new categories.
    part: str | None = None
