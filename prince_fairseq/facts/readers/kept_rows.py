"""The rows of a file as they were before they became facts, and which input each belongs to."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from prince_fairseq.facts.records import Entry, Triple

MAX_ROWS_WITH_ONE_TEXT = 100  # The text grows with its rows, so a copy on each would grow with their square.

_WITH_FIRST_ROW = -1


class Cell(NamedTuple):
    """A value, for each kind of file that it may go to."""

    text: str
    json: str | None = None  # None where the file had no types, as in a CSV.
    number: float | bool | None = None  # What a sheet stores, if it is no text.
    number_format: str = "General"


class SheetText(str):
    """A cell's text, which still knows the number or the date behind it."""

    cell: Cell


class JsonNumber(str):
    """As it was typed, so that `1.50` is not `1.5`."""


def json_text(value: Any) -> str:
    if isinstance(value, JsonNumber):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json_text(str(key))}: {json_text(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(json_text, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def json_cell(value: Any) -> Cell:
    encoded = json_text(value)
    if isinstance(value, JsonNumber):
        return Cell(str(value))._replace(json=encoded, **sheet_number(value))
    text = "" if value is None else value if isinstance(value, str) else encoded
    return Cell(text, encoded, value if isinstance(value, bool) else None)


def sheet_number(text: str) -> dict[str, Any]:
    """The fields of a `Cell`, if a sheet can store `text` as a number and show it again just so."""
    plain = re.fullmatch(r"(?!-0\.?0*$)-?(0|[1-9][0-9]{0,10})(?:\.([0-9]+))?", text)
    if not plain or len(plain[1]) + len(plain[2] or "") > 15:
        return {}
    return {"number": float(text), "number_format": f"0.{'0' * len(plain[2])}"} if plain[2] else {"number": int(text)}


class KeptRows:
    """Readers `keep` each row that they meet, and `claim` an input's rows just before they yield it."""

    def __init__(self) -> None:
        self.separator = ","
        self._columns: dict[tuple[str, int], int] = {}  # By name and by occurrence, since a header may repeat one.
        self._claimed: list[int] = []
        self._before_file = self._last = 0
        self._store = sqlite3.connect("", check_same_thread=False)  # It spills to disk.
        self._store.executescript(
            "CREATE TABLE rows (number INTEGER PRIMARY KEY, cells TEXT, input INTEGER);"
            "CREATE TABLE inputs (number INTEGER PRIMARY KEY, entry TEXT, result TEXT);"
        )

    def close(self) -> None:
        self._store.close()

    @property
    def header(self) -> list[str]:
        return [name for name, _ in self._columns]

    def start_file(self) -> None:
        self._before_file = self._last

    def forget_file(self) -> None:
        """For a table that turns out to be linked data, whose rows are not its facts."""
        self._store.execute("DELETE FROM rows WHERE number > ?", [self._before_file])
        if not self._before_file:
            self._columns.clear()

    def places(self, names: Iterable[str]) -> Iterator[int]:
        """Where these columns stand. New ones go at the end."""
        seen: Counter[str] = Counter()
        for name in names:
            seen[name] += 1
            yield self._columns.setdefault((name, seen[name]), len(self._columns))

    def keep(self, number: int, fields: list[tuple[str, Cell]]) -> None:
        """`number` rises within a file."""
        self._last = self._before_file + number
        cells = list(zip(self.places(name for name, _ in fields), (cell for _, cell in fields), strict=True))
        self._store.execute("INSERT INTO rows VALUES (?, ?, NULL)", [self._last, json.dumps(cells)])

    def claim(self, numbers: Iterable[int]) -> None:
        self._claimed = [self._before_file + number for number in numbers if number]

    def hold(self, entries: Iterable[Entry]) -> Counter[str]:
        """Read them all. One that was made of no rows gets a row of its own."""
        counts: Counter[str] = Counter()
        for number, entry in enumerate(entries):
            if not self._claimed:
                facts = Cell("\n".join(map(" | ".join, entry.triples)), json_text(entry.triples))
                own = self._last - self._before_file + 1
                self.keep(own, [("id", json_cell(entry.id)), ("triples", facts)])
                self.claim([own])
            first, *others = self._claimed
            is_long = len(self._claimed) > MAX_ROWS_WITH_ONE_TEXT
            counts["long inputs whose text is on their first row only"] += is_long
            owners = [(number, first), *((_WITH_FIRST_ROW if is_long else number, row) for row in others)]
            self._store.executemany("UPDATE rows SET input = ? WHERE number = ?", owners)
            stored = json.dumps([entry.id, entry.triples])
            self._store.execute("INSERT INTO inputs VALUES (?, ?, NULL)", [number, stored])
            self._claimed = []
        (asides,) = self._store.execute("SELECT COUNT(*) FROM rows WHERE input IS NULL").fetchone()
        return counts + Counter({"rows kept that are no input": asides})

    def entries(self) -> Iterator[Entry]:
        for (stored,) in self._store.execute("SELECT entry FROM inputs ORDER BY number"):
            id_, triples = json.loads(stored)
            yield Entry(id_, tuple(Triple(*triple) for triple in triples))

    def set_result(self, number: int, result: Mapping[str, Any]) -> None:
        self._store.execute("UPDATE inputs SET result = ? WHERE number = ?", [json.dumps(result), number])

    def rows(self, otherwise: Mapping[str, Any]) -> Iterator[tuple[dict[int, Cell], Mapping[str, Any]]]:
        """Each row's cells by their places, and its input's result."""
        query = "SELECT cells, input, result FROM rows LEFT JOIN inputs ON input = inputs.number ORDER BY rows.number"
        for cells, owner, result in self._store.execute(query):
            found = json.loads(result) if result else {} if owner == _WITH_FIRST_ROW else otherwise
            yield {place: Cell(*cell) for place, cell in json.loads(cells)}, found
