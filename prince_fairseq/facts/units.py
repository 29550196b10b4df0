"""Units of measure and currencies, in symbols and in words."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

CURRENCY_SIGN = "[$¢-¥֏؋৳฿៛₠-⃀]"

_POWER_BEFORE = re.compile(r"(?P<square>square|sq\.?)[ -]?|(?:cubic|cu\.?)[ -]", re.IGNORECASE)
_POWER_AFTER = re.compile(r"(?P<square>\^?2(?!\d)|²| squared)|\^?3(?!\d)|³| cubed")
_PER = re.compile(rf"(?: ?/ ?|[ -](?:per|an?|each|every)[ -])(?!{CURRENCY_SIGN}\d)", re.IGNORECASE)  # Not €5/$6.
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year"}
_PERIODS |= {"annually": "year", "annual": "year"}
_PERIOD = re.compile(rf" ({'|'.join(_PERIODS)})\b", re.IGNORECASE | re.ASCII)
_AT_ANOTHER_TIME = re.compile(r" (?:ago|earlier|later)\b")  # "It was $5 a year ago."
_WORD_START = re.compile(rf"(?<![\w'’°])[^\W\d]|{CURRENCY_SIGN}|[%‰°℃℉]")
_WORD = re.compile(rf"[ -]?((?:° ?)?[^\W\d²³]+(?:\.S\.)?\$?|{CURRENCY_SIGN}|[%‰°℃℉′″])")
_LONGEST_SPELLING = 3  # In words.
# "5 in stock" has no inches, the 1990s have no seconds, and "Lot 5 has" no hectares.
_LOOKALIKE = re.compile(r"[ -]in(?! ?(?:[.,;)x×]|$|(?:long|wide|tall|high|deep|thick|and|by)\b))|s\b| has\b")
_RATES = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "kbps": "kbit/s", "mbps": "Mbit/s", "gbps": "Gbit/s"}

Readings = frozenset[tuple[str, str]]  # (what is measured, the unit). "Pounds" has two.


class Unit(NamedTuple):
    readings: Readings
    per: Readings = frozenset()

    def agrees(self, other: "Unit") -> bool:
        """A rate that only one of them has is left to the caller, since other words may give it."""
        same_rate = not (self.per and other.per) or self.per & other.per
        return bool(self.readings & other.readings and same_rate)

    @property
    def measures(self) -> set[str]:
        return {measure for measure, _ in self.readings}


def _singular(spelling: str) -> str:
    return re.sub(r"(?<=\w\w)s\b", "", spelling.replace("-", " "))


class Spelling(NamedTuple):
    measure: str
    name: str
    text: str


@cache
def _table() -> dict[str, list[Spelling]]:
    """By the singular, in lower case."""
    table = defaultdict(list)
    for line in files(__package__).joinpath("units.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        measure, column = line.split("\t")
        spellings = column.split(",")
        for text in spellings:
            table[_singular(text.lower())].append(Spelling(measure, spellings[0], text))
    return dict(table)


def spelled_like(text: str) -> list[Spelling]:
    """The known spellings that are `text` but for case and a plural."""
    return _table().get(_singular(text.lower()), [])


@cache
def _spellings() -> dict[str, Readings]:
    """Case tells MW from mW. Where no spelling has the text's own case, its lower case is looked up."""
    exact: dict[str, Readings] = defaultdict(frozenset)
    lower: dict[str, Readings] = defaultdict(frozenset)
    for measure, name, text in chain.from_iterable(_table().values()):
        spelling = _singular(text)
        exact[spelling] |= {(measure, name)}
        if len(spelling) > 1:
            lower[spelling.lower()] |= {(measure, name)}
    return {**lower, **exact}


def readings_of(spelling: str) -> Readings:
    spelling = _singular(spelling)
    found = _spellings().get(spelling) or (len(spelling) > 1 and _spellings().get(spelling.lower()))
    if not found and re.fullmatch(f"[A-Z]*{CURRENCY_SIGN}", spelling):
        return frozenset({("money", spelling)})
    return found or frozenset()


def _simple_unit(text: str, start: int) -> tuple[Readings, int]:
    power = _POWER_BEFORE.match(text, start)
    start = end = power.end() if power else start
    best: tuple[Readings, int] = frozenset(), start
    for _ in range(_LONGEST_SPELLING):
        if not (word := _WORD.match(text, end)):
            break
        end = word.end()
        if found := readings_of(text[start:end]):
            best = found, end
    readings, end = best
    if not power and (power := _POWER_AFTER.match(text, end)):
        end = power.end()
    if power:
        measure = "area" if power["square"] else "volume"
        readings = frozenset((measure, name) for measured, name in readings if measured == "length")
    if readings == {("volume", "centimetre")}:
        readings = readings_of("ml")
    return readings, end


def with_rate(readings: Readings, text: str, start: int) -> tuple[Unit, int]:
    """The unit, with any "per hour" that begins at `start`, and where that ends."""
    if per := _PER.match(text, start):
        divisor, end = _simple_unit(text, per.end())
        if divisor and not ("/" not in per[0] and _AT_ANOTHER_TIME.match(text, end)):
            return Unit(readings, divisor), end
    if (period := _PERIOD.match(text, start)) and period[1].lower().endswith("ly"):
        return Unit(readings, readings_of(_PERIODS[period[1].lower()])), period.end()
    return Unit(readings), start


def unit_at(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit that follows a number which ends at `start`, and where the unit ends."""
    word = _WORD.match(text, start)
    if not word or _LOOKALIKE.match(text, start):
        return None
    if rate := _RATES.get(word[1].lower()):
        top, bottom = rate.split("/")
        return Unit(readings_of(top), readings_of(bottom)), word.end()
    readings, end = _simple_unit(text, word.start(1))
    if not readings or re.match(rf"{CURRENCY_SIGN}-?\d", text[end - 1 : end + 2]):  # "In 2020 $5 was enough."
        return None
    return with_rate(readings, text, end)


def units_in(words: str) -> list[Unit]:
    """The units that a few words name, with or without a number."""
    found = (unit_at(f" {words[word.start() :]}", 0) for word in _WORD_START.finditer(words))
    return [unit for unit, _ in filter(None, found)]


def rates_in(words: str) -> Readings:
    """What a few words count by: a month, for "monthly" or "per month"."""
    words = f" {words}"
    rates = [readings_of(_PERIODS[period.lower()]) for period in _PERIOD.findall(words)]
    rates += [_simple_unit(words, per.end())[0] for per in _PER.finditer(words)]
    return frozenset().union(*rates, *(unit.per for unit in units_in(words)))


def last_unit(label: str) -> Unit | None:
    """The unit that ends a label: "weight (kg)", "length in metres"."""
    label = label.rstrip(")] ")
    for gap in re.finditer(r"^|(?<!per)[ (\[]", label):
        rest = f" {label[gap.end() :]}"
        if (found := unit_at(rest, 0)) and found[1] == len(rest):
            return found[0]
    return None
