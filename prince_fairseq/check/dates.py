"""Dates as English texts and data sets spell them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?<!\d:)(?P<day>3[01]|[12]\d|0?[1-9])(?!:?\d)(?: ?(?:st|nd|rd|th)\b)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_GAP = r"[ ,./-]{0,3}(?:(?:of|in|the) )?"
_DASH = r" ?[-/.–] ?"
_SPELLINGS = [
    re.compile(rf"(?<!\w){spelling}", re.IGNORECASE)
    for spelling in (
        rf"(?<!\d-){_YEAR}{_DASH}(?P<first>\d\d?){_DASH}(?P<second>\d\d?)(?!-?\d)(?:T00:00:00Z?)?",
        r"(?<!\d[-.])(?P<first>\d\d?)(?P<dash>[-/.])(?P<second>\d\d?)(?P=dash)(?P<year>\d{4}|\d\d)(?![-.]?\d)",
        f"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
        f"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        f"{_YEAR},? {_MONTH} {_DAY}",
        f"{_MONTH}{_GAP}{_YEAR}",
        f"{_DAY} (?:of )?(?!(?-i:may)){_MONTH}",
        rf"{_MONTH}\.? (?:the )?{_DAY}",
    )
]
_HINT = re.compile(rf"\d{_DASH}\d\d?{_DASH}\d|(?<![a-z]){_MONTH}", re.IGNORECASE)


class Date(NamedTuple):
    """A part that the spelling leaves out is 0."""

    year: int
    month: int
    day: int

    def implies(self, other: "Date") -> bool:
        return all(theirs in (0, ours) for ours, theirs in zip(self, other, strict=True))


def _readings(match: re.Match[str]) -> frozenset[Date]:
    parts = match.groupdict()
    year = parts.get("year") or "0"
    if "month" in parts:
        month = _MONTHS.index(parts["month"][:3].casefold().replace("ı", "i")) + 1
        return frozenset({Date(int(year), month, int(parts.get("day") or 0))})
    first, second = int(parts["first"]), int(parts["second"])
    orders = [(first, second), (second, first)] if "dash" in parts else [(first, second)]
    years = [1900 + int(year), 2000 + int(year)] if len(year) == 2 else [int(year)]
    return frozenset(Date(y, month, day) for y in years for month, day in orders if 0 < month < 13 and 0 < day < 32)


def find_dates(text: str) -> Iterator[tuple[int, int, frozenset[Date]]]:
    """Yield (start, end, readings), in no order. 03/04/1990 has two readings."""
    if not _HINT.search(text):
        return
    for spelling in _SPELLINGS:
        rest = list(text)
        for match in spelling.finditer(text):
            if readings := _readings(match):
                yield match.start(), match.end(), readings
                rest[match.start() : match.end()] = "\0" * len(match[0])
        text = "".join(rest)
