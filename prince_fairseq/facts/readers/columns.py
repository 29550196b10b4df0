"""`--columns`: which columns, keys or properties to tell, in what order, and what to call them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.headers import relabelled
from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.records import Entry

# As the flag is typed; or names; or names with their labels.
ColumnChoice = str | Sequence[str] | Mapping[str, str | None]

_MAX_LISTED = 200
_PART = r'\s*(?:"((?:[^"]|"")*)"\s*(?=[,=]|\Z)|((?:\([^()]*\)|[^,{}])*))'
_ITEM = re.compile(f"{_PART.format('=')}(?:={_PART.format('')})?,?")


class Choice(NamedTuple):
    rank: int
    label: str  # Empty if it keeps its name.


@lru_cache(maxsize=2**12)
def _key(name: str) -> str:
    """`birthPlace`, `Birth place` and `birth.place` are one name; `q1.1` and `q11` are two."""
    spaced = one_line(re.sub(r"[_.,=]", " ", unicodedata.normalize("NFKC", name).casefold()))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced) or name.strip()


def _parsed(flag: str) -> Iterator[tuple[str, str]]:
    for item in _ITEM.finditer(flag):
        name, label = (item[at].replace('""', '"') if item[at] else item[at + 1] or "" for at in (1, 3))
        if name.strip() or label.strip():
            yield name, label


def _as_typed(name: str) -> str:
    name = one_line(name)[:80]
    needs_quotes = re.search(r'[,=]|^"|\([^)]*$', name)
    return '"' + name.replace('"', '""') + '"' if needs_quotes else name


class Columns:
    """A choice, and the names that it has been asked about."""

    def __init__(self, given: ColumnChoice) -> None:
        if isinstance(given, str):
            pairs = list(_parsed(given))
        else:
            pairs = [(str(name), (given[name] if isinstance(given, Mapping) else "") or "") for name in given]
        if not pairs or not all(name.strip() for name, _ in pairs):
            raise PrinceError(f"--columns {given!r}: a name is missing. Write NAME,NAME=LABEL,...")
        self._choices: dict[str, Choice] = {}
        for rank, (name, label) in enumerate(pairs):
            if self._choices.setdefault(_key(name), Choice(rank, one_line(str(label)))).rank != rank:
                raise PrinceError(f"--columns names {_as_typed(name)} twice. Name each column once.")
        self.unseen = {_key(name): name for name, _ in pairs}
        self._seen: dict[str, None] = {}

    def find(self, *path: str) -> Choice | None:
        """What becomes of a column, or of the key at the end of a `path`. Choosing a key chooses all within it."""
        if len(self._seen) <= _MAX_LISTED:
            self._seen[".".join(path)] = None
        found = None
        for end in range(1, len(path) + 1):
            key = _key(" ".join(path[:end]))
            if choice := self._choices.get(key):
                self.unseen.pop(key, None)
                label = choice.label and relabelled(path[-1], " ".join([choice.label, *path[end:]]))
                found = choice._replace(label=label)
        return found

    def of_triples(self, entry: Entry) -> Entry:
        """For formats whose columns are properties."""
        found = ((self.find(triple.property), at, triple) for at, triple in enumerate(entry.triples))
        kept = sorted((choice, at, triple) for choice, at, triple in found if choice)
        triples = tuple(triple._replace(property=choice.label or triple.property) for choice, _, triple in kept)
        moved = {old: new for new, (_, old, _) in enumerate(kept)}
        references = []
        for one in entry.references:
            is_sound = len(kept) == len(entry.triples)
            plan = tuple(tuple(moved[at] for at in part) for part in one.plan) if one.plan and is_sound else None
            references.append(replace(one, plan=plan))
        return replace(entry, triples=triples, references=tuple(references))

    def refuse_unseen(self, place: str) -> None:
        if not self.unseen:
            return
        known = {_key(name): _as_typed(name) for name in list(self._seen)[:_MAX_LISTED]}
        listed = ", ".join(known.values()) + (", and more" if len(self._seen) > _MAX_LISTED else "")
        close = [known[key] for unseen in self.unseen for key in get_close_matches(unseen, known, 1, 0.75)]
        raise PrinceError(
            f"{place}: has no column or property {' or '.join(repr(name.strip()) for name in self.unseen.values())}. "
            f"{f'Did you mean {close[0]}? ' if close else ''}For --columns, choose among: {listed or 'none'}."
        )
