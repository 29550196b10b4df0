"""Ids for WebNLG's entries.

They are CATEGORY-SIZE-EID, since `eid` restarts in each file. Where it recurs within one, the second id ends in `#2`.
"""

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.sources import Source


class EntryIds:
    """`eid` alone restarts in each file, and a file has one category and one size.

    In the constrained release it also recurs within a file: then the ids are `Food-2-Id7` and `Food-2-Id7#2`.
    """

    def __init__(self) -> None:
        self._uses: dict[str, tuple[Source, int]] = {}

    def new(self, category: str | None, size: int | str, eid: str, source: Source, place: str) -> str:
        name = f"{category}-{size}-{eid}" if category else f"{size}-{eid}"
        first_source, uses = self._uses.get(name, (source, 0))
        if first_source is not source:
            raise PrinceError(f"{place}: the split already has an entry {name}. Keep one copy, and one release.")
        self._uses[name] = source, uses + 1
        return f"{name}#{uses + 1}" if uses else name
