"""What a property says about its values: that they are in kilograms, or identifiers, or depths."""

import re
from functools import lru_cache
from typing import NamedTuple

from prince_fairseq.check.marks import CASED_SYMBOL, FALL
from prince_fairseq.check.numerals import SCALES, SHORT_SCALES
from prince_fairseq.check.webnlg import spaced
from prince_fairseq.facts.headers import header_unit
from prince_fairseq.facts.names import clean_property
from prince_fairseq.facts.units import (
    CURRENCY_SIGN,
    Readings,
    Unit,
    last_unit,
    rates_in,
    readings_of,
    unit_at,
    units_in,
)

_IDENTIFIER = re.compile(
    r"\b(?:version|release|firmware|build|id|identifier|code|number|no|serial|reference|ref|sku|zip|postcode|barcode"
    r"|phone|telephone|fax|isbn|issn|ean|upc|vin|iban|e?-?mail)\W*$"
)
_GAIN = re.compile(r"\b(?:profit|income|earnings|surplus|balance|growth|gain|increase|rise|change)")
# What is counted by a period, even where its property names none. The list is model-written.
_PERIODIC = re.compile(
    r"\b(?:rent|rental|lease|salary|salaries|wage|pay|payment|stipend|pension|allowance|income|earning|revenue|turnover"
    r"|sale|profit|budget|fee|due|tuition|subscription|membership|plan|premium|charge|rate|tariff|tax|interest|yield"
    r"|dividend|leave|vacation|holiday|hour|speed|velocity|usage|consumption|production|output|rainfall|emission"
    r"|compensation|quota|bandwidth|mileage|growth|dose|dosage|inflation|night)s?\b"
)
_ANY_PERIOD = frozenset().union(*map(readings_of, ("second", "minute", "hour", "day", "week", "month", "year")))
_SCALE = re.compile(rf"\b(thousand|million|billion|lakh|crore|cr\b)|{CURRENCY_SIGN} ?(k|m|bn)\b")
_BOUNDS = {
    ">": re.compile(r"^(?!.*\bmin(?:imum)? |.*\blower).*\b(?:max|maximum|(?<!age )limit|avg|average)\b"),
    "<": re.compile(r"^(?!.*\bmax).*\b(?:min |minimum\b|avg\b|average\b)"),
}
_LONGEST_LABEL = 100


class Context(NamedTuple):
    unit: Unit | None = None
    is_unit_sure: bool = False  # A label may only look as if it ended in a unit: "temperature min".
    is_identifier: bool = False
    is_unit: bool = False  # The value is a unit or a currency.
    wrong_sides: frozenset[str] = frozenset({"bc", "below"})  # What a text may not say of a positive number.
    scale: tuple[str, ...] = ()  # The words for "million", if the value counts millions.
    rates: Readings = frozenset()  # What a text may count the value by: a month, under "monthly fee".
    needs_unit: bool = False  # A bare number tells less than the fact.
    symbol: str = ""  # Its unit, if case tells that from another.
    wrong_bounds: tuple[str, ...] = ()  # "At least" misstates a maximum.

    def shared_with(self, other: "Context") -> "Context":
        """For a value of two properties: only what holds for both."""
        if self == other:
            return self
        unit = Unit(self.unit.readings | other.unit.readings) if self.unit and other.unit else None
        return Context(unit, wrong_sides=self.wrong_sides & other.wrong_sides, rates=self.rates | other.rates)


NO_CONTEXT = Context()


@lru_cache(maxsize=4096)
def context_of(property_: str) -> Context:
    label = clean_property(property_)[-_LONGEST_LABEL:]
    words = label.lower()
    is_wrong = {
        "bc": not re.search(r"\bbce?\b", words),
        "below": not re.search("below|depth|deep", words),
        "fall": _GAIN.search(words) and not re.search(FALL, words),
    }
    scales = SCALES | SHORT_SCALES
    scale = scales[found[1] or found[2]] if (found := _SCALE.search(words)) else None
    header = header_unit(property_)
    sure = unit_at(f" {header.unit}{header.rate}", 0) if header else None
    periods = frozenset().union(*(unit.readings & _ANY_PERIOD for unit in units_in(words) if "min" not in words))
    return Context(
        unit=sure[0] if sure else last_unit(label),
        is_unit_sure=bool(sure),
        is_identifier=bool(_IDENTIFIER.search(words)),
        is_unit=bool(re.search(r"\b(?:currency|units?)\b", words)),
        wrong_sides=frozenset(side for side, wrong in is_wrong.items() if wrong),
        scale=tuple(word for word, factor in scales.items() if factor == scale),
        symbol=symbol[0] if (symbol := CASED_SYMBOL.search(spaced(property_))) else "",
        rates=rates_in(label) or (_ANY_PERIOD if _PERIODIC.search(words) else periods),
        wrong_bounds=tuple(bound for bound, wrong_under in _BOUNDS.items() if wrong_under.search(words)),
        needs_unit=bool(sure) and not re.search(r"\bage\b.*\b(?:year|yr)", words),  # "Aged 34" is whole.
    )
