"""Whether a token of a text stands for a token of a fact, and finding those that may without trying them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache

from rapidfuzz.distance import OSA

from prince_fairseq.check.context import Context
from prince_fairseq.check.dates import Date
from prince_fairseq.check.english import FILLERS, OTHER_MEANINGS
from prince_fairseq.check.numerals import roundings, rounds_to
from prince_fairseq.check.tokens import Token
from prince_fairseq.facts.units import Unit, rates_in

_SLIP_PREFIX = 7  # As in SymSpell, two words are candidates if deletions make their first letters equal.
_MAX_NEIGHBOURS = 20  # Keeps the time linear where thousands of words are nearly the same.


class Fit(IntEnum):
    EXACT = 0  # But for case, accents and punctuation.
    REWORDED = 1  # Whole, in other words: a demonym, initials, another order, another spelling of a date.
    APPROXIMATE = 2  # Misspelt, rounded or shortened.


def _same_side(wanted: Token, found: Token, context: Context) -> bool:
    ours, theirs = wanted.marks, found.marks
    if ours.side == "bc":
        return theirs.side == "bc"
    if ours.is_minus:
        return theirs.is_minus or bool(theirs.side)
    return not theirs.is_minus and (theirs.side == ours.side or theirs.side not in context.wrong_sides)


def _same_rate(ours: Unit, theirs: Unit, found: Token, context: Context) -> bool:
    """For units that agree: the property may give a rate that the text adds, and the text may put one elsewhere."""
    if bool(ours.per) == bool(theirs.per):
        return True
    return bool(ours.per & rates_in(found.marks.near) if ours.per else theirs.per & context.rates)


def _differs_in_case(wanted: Token, found: Token, context: Context) -> bool:
    ours, theirs = wanted.marks.symbol or context.symbol, found.marks.symbol
    return found.marks.is_cased and ours != theirs and ours.lower() == theirs.lower()


def _same_unit(wanted: Token, found: Token, context: Context) -> bool:
    if _differs_in_case(wanted, found, context):
        return False
    ours, theirs = wanted.marks.unit, found.marks.unit
    if not theirs:
        return not wanted.marks.unit_is_sign
    if ours := ours or (context.unit if context.is_unit_sure else None):
        return ours.agrees(theirs) and _same_rate(ours, theirs, found, context)
    if context.unit and context.unit.agrees(theirs):
        return not context.unit.per or _same_rate(context.unit, theirs, found, context)
    is_divisor = bool(context.unit and context.unit.readings & theirs.per)  # `grade_g_t` ends in tonnes.
    return not context.unit or is_divisor or context.unit.measures.isdisjoint(theirs.measures)


def same_marks(wanted: Token, found: Token, context: Context) -> bool:
    ours, theirs = wanted.marks.bound, found.marks.bound
    same_bound = ours == theirs or not (wanted.marks.bound_is_sign or theirs in context.wrong_bounds)
    return same_bound and _same_side(wanted, found, context) and _same_unit(wanted, found, context)


def same_figure(wanted: Token, found: Token, context: Context) -> bool:
    """For tokens of equal value: whether they agree in all else. In 00950 and version 3.10, the digits count."""
    digits_count = context.is_identifier or wanted.is_label or found.is_padded
    is_version = (wanted.is_literal or bool(wanted.dates)) and wanted.digits.count(".") > 1
    is_name = context.is_identifier or wanted.is_label or wanted.ends_code or is_version
    if is_name and found.suffix not in ("", wanted.suffix):
        return False
    if wanted.dates and "." not in wanted.digits:  # Only a date such as 2.1.10 may be a version.
        digits_count = False
    return (wanted.digits == found.digits or not digits_count) and same_marks(wanted, found, context)


def _is_slip(wanted: str, found: str) -> bool:
    allowed = 0 if len(wanted) < 4 else 1 if len(wanted) < 8 else 2
    return len(found) > 3 and OSA.distance(wanted, found, score_cutoff=allowed) <= allowed


def _hours(token: Token) -> tuple[str, ...]:
    """The times that a bare number may be: 7 am and 7 pm, for 7."""
    hour = token.value
    return () if hour is None or hour >= 24 or hour % 1 else (f"{hour:.0f}:00", f"{hour + 12:.0f}:00")


def bare_fit(wanted: Token, found: Token) -> Fit | None:
    """How well `found` stands for `wanted`, whatever stands around them."""
    if wanted.dates:
        return Fit.REWORDED if wanted.dates & found.dates else None
    if wanted.value is not None:
        if found.value is None:
            is_part = any(date.year == wanted.value for date in found.dates) or found.key in _hours(wanted)
            return Fit.REWORDED if is_part else None
        if wanted.value == found.value:
            return Fit.REWORDED
        return Fit.APPROXIMATE if rounds_to(wanted.value, found.value) else None
    if (
        wanted.key in (found.key, OTHER_MEANINGS.get(found.spelling))
        or OTHER_MEANINGS.get(wanted.spelling) == found.key
    ):
        return Fit.REWORDED
    if wanted.is_literal or found.is_literal or not found.is_word:
        return None
    if (wanted.place and found.place) or found.spelling in FILLERS:
        return None
    shorter, longer = sorted((wanted.spelling, found.spelling), key=len)
    same_stem = len(shorter) > 3 and len(longer) - len(shorter) < 5 and longer.startswith(shorter)
    return Fit.APPROXIMATE if same_stem or _is_slip(wanted.spelling, found.spelling) else None


def token_fit(wanted: Token, found: Token, context: Context) -> Fit | None:
    fit = bare_fit(wanted, found)
    return fit if fit is None or wanted.is_word or same_figure(wanted, found, context) else None


@lru_cache(maxsize=20_000)
def _variants(spelling: str) -> frozenset[str]:
    """Two words share one of these if one is a slip or a stem of the other."""
    variants = {spelling[:_SLIP_PREFIX]}
    for _ in range(1 if len(spelling) < 6 else 2):
        variants |= {word[:cut] + word[cut + 1 :] for word in variants for cut in range(len(word))}
    return frozenset(variants | {spelling[:length] for length in range(max(4, len(spelling) - 4), len(spelling) + 1)})


def _keys(token: Token) -> Iterator[Hashable]:
    yield from (token.key, token.spelling, OTHER_MEANINGS.get(token.spelling, token.key), *token.dates)
    if token.value is not None:
        yield token.value


class TokenIndex:
    """Offers every position that may fit a fact's token, and few others."""

    def __init__(self, tokens: Sequence[Token], positions: Iterable[int]) -> None:
        self._tokens = tokens
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)
        for position in positions:
            token = tokens[position]
            for key in {*_keys(token), *(("year", date.year) for date in token.dates)}:
                self._by_key[key].append(position)

    @cached_property
    def _by_variant(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for key, positions in self._by_key.items():
            token = self._tokens[positions[0]]
            if token.is_word and isinstance(key, str) and len(key) > 3:
                for variant in _variants(key):
                    spellings[variant].append(key)
        return spellings

    def at(self, keys: Iterable[Hashable]) -> list[int]:
        return sorted({position for key in set(keys) for position in self._by_key.get(key, ())})

    def alike(self, wanted: Token) -> list[int]:
        """The same word or figure, a date that it is part of, and the parts of its date."""
        keys = [*_keys(wanted), ("year", wanted.value), *_hours(wanted)]
        for year, month, day in wanted.dates:
            keys += [year, Date(year, month, 0), Date(0, month, day)]
        return self.at(keys)

    def near(self, wanted: Token) -> list[int]:
        """Its slips, stems and roundings."""
        if wanted.value is not None:
            return self.at(roundings(wanted.value))
        if not wanted.is_word or len(wanted.spelling) < 4:
            return []
        buckets = (self._by_variant.get(variant, ()) for variant in _variants(wanted.spelling))
        return self.at(spelling for bucket in buckets for spelling in bucket[:_MAX_NEIGHBOURS])
