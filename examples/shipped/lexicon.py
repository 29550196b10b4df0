"""The model-written lexicon of business domains: a file a domain, in `lexicon/`.

    = thing | {word} {model}                        the kind of subject, and patterns for its name
    weight; wt | {0.9..3.5} kg | weighs $; ...      headers | patterns of values | phrasings
    ~ charger weight | | ...                        a near relation of the line above, with its values if none are given
    wifi | flag | has Wi-Fi / has no Wi-Fi          yes / no
    ports | list: HDMI; USB-C | has $ ports         several values at once

In a phrasing `$` is the value and `@` the subject. One without `@` follows the subject. `values.py` fills the patterns.
"""

from dataclasses import dataclass
from pathlib import Path

HELD_OUT = ("camera", "charity", "loan", "ship", "conference")  # These make the dev split, and are never trained on.


@dataclass(frozen=True)
class Property:
    headers: tuple[str, ...]
    values: tuple[str, ...]  # Empty for a flag.
    phrasings: tuple[str, ...]
    is_list: bool


@dataclass(frozen=True)
class Domain:
    name: str
    kind: str  # person, company, place or thing
    names: tuple[str, ...]
    groups: tuple[tuple[Property, ...], ...]  # Each holds a property and its near relations.


def _items(field: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in field.split(";") if item.strip())


def _read(path: Path) -> Domain:
    head, *lines = (line for line in path.read_text(encoding="utf-8").splitlines() if line.strip() and line[0] != "#")
    kind, names = head.removeprefix("=").split("|")
    groups: list[list[Property]] = []
    shared = ""
    for line in lines:
        headers, values, phrasings = (field.strip() for field in line.removeprefix("~").split("|"))
        if not line.startswith("~"):
            groups.append([])
            shared = values
        values = values or shared
        patterns = () if values == "flag" else _items(values.removeprefix("list:"))
        if not all("$" in one if patterns else " / " in one for one in _items(phrasings)):
            raise ValueError(f"{path}: a phrasing lacks its value, or its yes / no: {line}")
        groups[-1].append(Property(_items(headers), patterns, _items(phrasings), values.startswith("list:")))
    return Domain(path.stem, kind.strip(), _items(names), tuple(map(tuple, groups)))


def read_lexicon() -> dict[str, Domain]:
    return {path.stem: _read(path) for path in sorted(Path(__file__).with_name("lexicon").glob("*.txt"))}
