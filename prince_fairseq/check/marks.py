"""What stands around a number and is part of its meaning: a sign, an era, a unit or currency, a bound."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from prince_fairseq.facts.units import CURRENCY_SIGN, Unit, readings_of, unit_at, with_rate

_REACH = 40  # Characters before a number that are searched.
_CURRENCY = re.compile(rf"(?:(?:\b[A-Z]{{1,3}}|\bUS )?{CURRENCY_SIGN}|\b[A-Z]{{3}}|\bRs\.?|\bkr)(?=[ \xa0]?[-−–]?$)")
_MINUS = re.compile(r"(?:(?:(?<![\w%°)+-])|(?<=UTC|GMT))[-−–]|\b(?:minus|negative) )$", re.IGNORECASE)
_ERA_AFTER = re.compile(
    r"(?i:[ -](?:century|centuries|millennium))? ?(?:(?P<bc>B\.?C\b|B\.?C\.?E\b|bce?\b)(?:\.E\b)?|A\.?D\b|C\.?E\b)"
)
_ERA_BEFORE = re.compile(r"\b(?:(?P<bc>B\.?C)|A\.?D)\.? $")
_LEVEL = r"(?:below|under|beneath) (?:the |mean )*(?:sea[ -]?level|zero|freezing)"
_BELOW = re.compile(rf"(?: [a-z]+)? {_LEVEL}", re.IGNORECASE)
FALL = r"loss(?:es)?|deficit|fall|drop|decline|decrease|reduction"
_FALL_BEFORE = re.compile(
    rf"\b(?:{FALL}|lost|fell|fallen|dropped|declined|decreased|shrank|down|overdrawn)(?: of| by| was| is)? $", re.I
)
_FALL_AFTER = re.compile(rf" (?:net )?(?:{FALL})\b", re.IGNORECASE)
_PERHAPS_BEFORE = re.compile(rf"\b(?:minus|negative|{_LEVEL}),?(?: [a-z]+){{0,3}} $", re.IGNORECASE)
_PERHAPS_AFTER = re.compile(r"(?: [a-z]+){0,2} below\b| (?:south|west|(?-i:S|W))\b", re.IGNORECASE)
_BOUND_BEFORE = re.compile(
    r"(?:(?P<under>[<≤]=?|\b(?:(?:less|fewer|lower) than|under|below|up to|at most|not? more than))"
    r"|(?<![\w\"'/])[>≥]=?|\b(?:(?:more|greater|higher|not? less|not? fewer) than|over|above|at least)) ?$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"\+(?!\d)|[ -]plus\b| (?:or|and) (?:more|over|above|older|up|higher|(?P<under>less|fewer|under|below))\b"
)
# Symbols that are another unit in another case. A spelling such as "mhz" is neither, and so passes for both.
CASED_SYMBOL = re.compile(r"(?<![^\W\d])(?:[mM](?:Hz|Pa|Wh|[gJVN\u03a9\u2126])|[kMGT][bB]ps)\b")
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_RANGE = re.compile(r" ?[-–x×] ?| (?:to|and|or|by) ")


@dataclass(frozen=True, slots=True)
class Marks:
    is_minus: bool = False
    # Words that put it under zero: "bc", "below" (sea level), "fall" (a loss of), or "perhaps" (south).
    side: str = ""
    unit: Unit | None = None
    unit_is_sign: bool = False  # $ or %, which are no tokens of their own.
    bound: str = ""  # "<" or ">"
    bound_is_sign: bool = False
    symbol: str = ""  # Its unit, if case tells that from another.
    is_cased: bool = field(default=True, compare=False)  # The text has both cases, so the symbol's counts.
    span: range = field(default=range(0), compare=False)  # The number with its unit and era.
    near: str = field(default="", compare=False)  # The words around, which may name its unit or rate.


NO_MARKS = Marks()


def currency_before(text: str, start: int) -> re.Match[str] | None:
    found = _CURRENCY.search(text, max(0, start - 8), start)
    if not found or not any(measure == "money" for measure, _ in readings_of(found[0].rstrip("."))):
        return None
    ends_another = (
        found.end() < start and text[max(0, found.start() - 2) : found.start()].strip()[-1:].isdigit()
    )  # "5 € 10 €"
    return None if ends_another and text[found.end()].isspace() else found


def _side(before: str, text: str, end: int) -> str:
    if _BELOW.match(text, end):
        return "below"
    if _FALL_BEFORE.search(before) or _FALL_AFTER.match(text, end):
        return "fall"
    return "perhaps" if _PERHAPS_BEFORE.search(before) or _PERHAPS_AFTER.match(text, end) else ""


def _marks_around(text: str, start: int, end: int, is_cased: bool) -> Marks:
    symbol = CASED_SYMBOL.match(text, end + text.startswith((" ", "-"), end))
    is_minus = bool(_MINUS.search(text, max(0, start - 10), start))
    plus = _BOUND_AFTER.match(text, end)
    unit, end = unit_at(text, plus.end() if plus else end) or (None, end)
    unit_is_sign = bool(unit and re.match(f"[%‰]|{CURRENCY_SIGN}", text[end - 1]))
    if currency := currency_before(text, start):
        readings = readings_of(currency[0].rstrip("."))
        if unit and unit.readings & readings:  # "$5 CAD"
            unit = unit._replace(readings=unit.readings & readings)
        else:
            unit, end = with_rate(readings, text, end)
        start, unit_is_sign = currency.start(), not currency[0][-1].isalpha()
        is_minus = is_minus or text[currency.end()] in "-−–" or bool(_MINUS.search(text, max(0, start - 10), start))
    before = text[max(0, start - _REACH) : start]
    side = _side(before, text, end)
    if era := _ERA_AFTER.match(text, end):
        side, end = "bc" if era["bc"] else "", era.end()
    elif (era := _ERA_BEFORE.search(before)) and not before[: era.start()].rstrip()[-1:].isdigit():
        side, start = "bc" if era["bc"] else "", start - len(era[0])
    bound = _BOUND_BEFORE.search(before.rstrip("-−")) or plus or _BOUND_AFTER.match(text, end)
    return Marks(
        is_minus=is_minus,
        side=side,
        unit=unit,
        unit_is_sign=unit_is_sign,
        bound="" if not bound else "<" if bound["under"] else ">",
        bound_is_sign=bool(bound and bound[0][0] in "<>≤≥+"),
        symbol=symbol[0] if symbol else "",
        is_cased=is_cased,
        span=range(start, end),
    )


def _with_near_words(text: str, marks: Sequence[Marks]) -> Iterator[Marks]:
    """They end at the sentence's ends, and at other numbers than the 2 of CO2."""
    spans = [one.span for one in marks if not text[one.span.start - 1 : one.span.start].isalpha()]
    starts, stops = [*(span.start for span in spans), len(text)], [0, *(span.stop for span in spans)]
    for one in marks:
        previous = stops[bisect_left(starts, one.span.start)]
        following = starts[min(bisect_right(starts, one.span.start), len(spans))]
        before = text[max(previous, one.span.start - 2 * _REACH) : one.span.start]
        after = text[one.span.stop : min(following, one.span.stop + _REACH)]
        yield replace(one, near=f"{_SENTENCE_END.split(before)[-1]}, {_SENTENCE_END.split(after)[0]}")


def read_marks(text: str, numbers: Sequence[tuple[int, int]]) -> list[Marks]:
    """The marks of the numbers at these spans. The ends of a range share theirs: "£20-25", "100 to 44 BC"."""
    is_cased = not (text.islower() or text.isupper())
    marks = [*_with_near_words(text, [_marks_around(text, start, end, is_cased) for start, end in numbers])]
    ranges = [
        index for index, (a, b) in enumerate(pairwise(marks)) if _RANGE.fullmatch(text, a.span.stop, b.span.start)
    ]
    for index in reversed(ranges):
        first, second = marks[index : index + 2]
        if first.span == range(*numbers[index]):
            side = second.side if second.side in ("bc", "below") else first.side
            marks[index] = replace(first, unit=second.unit, side=side)
        elif first.span.start < numbers[index][0] and not second.unit:
            unit, end = with_rate(first.unit.readings, text, second.span.stop) if first.unit else (None, 0)
            span = range(second.span.start, max(end, second.span.stop))
            marks[index + 1] = replace(second, unit=unit if unit and unit.per else first.unit, span=span)
        if first.unit:  # "$10 to $20 a month"
            rest = text[second.span.start : second.span.stop + _REACH // 4]
            marks[index] = replace(marks[index], near=f"{first.near} {rest}")
    return marks
