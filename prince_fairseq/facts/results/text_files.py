"""Rows as CSV, TSV or JSONL."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from pathlib import Path

from prince_fairseq.facts.readers.kept_rows import Cell, json_text
from prince_fairseq.store.csv_files import could_be_formula

Rows = Iterable[Sequence[Cell | None]]


def unused_name(name: str, taken: set[str], key: Callable[[str], str] = str) -> str:
    """`name`, or `name_2`, and so on. It is taken from then on."""
    found = next(one for one in chain([name], (f"{name}_{number}" for number in count(2))) if key(one) not in taken)
    taken.add(key(found))
    return found


def write_delimited(path: Path, header: Sequence[str], rows: Rows, separator: str, counts: Counter[str]) -> None:
    def inert(text: str) -> str:
        if not could_be_formula(text):
            return text
        counts["cells given a leading ' so as not to run as formulas"] += 1
        return f"'{text}"

    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Without the mark, Excel garbles accents.
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(inert, header))
        writer.writerows([inert(cell.text) if cell else "" for cell in row] for row in rows)


def write_jsonl(path: Path, header: Sequence[str], rows: Rows) -> None:
    taken = set(header)
    keys = [
        json_text(name if name and name not in header[:at] else unused_name(name or f"column_{at + 1}", taken))
        for at, name in enumerate(header)
    ]
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            pairs = (f"{key}: {cell.json or json_text(cell.text)}" for key, cell in zip(keys, row, strict=True) if cell)
            file.write("{" + ", ".join(pairs) + "}\n")
