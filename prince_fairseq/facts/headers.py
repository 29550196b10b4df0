"""The unit that a header gives its numbers: `weight_kg`, `Price (EUR)`. The word lists are model-written.

A model trained with `--header-units` depends on these rules, so a header that is read one way must stay so.
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from prince_fairseq.facts.flags import AUXILIARIES, PREPOSITIONS, words_of
from prince_fairseq.facts.names import clean_entity, clean_property, property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.units import CURRENCY_SIGN, Spelling, spelled_like, unit_at

_LONGEST_HEADER = 100
_FIGURE = r"[-−+]?(?:(?:[0-9]+ )?[0-9]{1,2}/[0-9]{1,2}|[0-9]+(?:[,.\u202f][0-9]+)*(?:[eE][-+]?[0-9]+)?|\.[0-9]+)"
_SIGN = r"(?:about|around|approx\.?|up to|over|under) |[<>≤≥~±]?[-−+]?"
_AMOUNT = re.compile(rf"(?P<sign>{_SIGN})(?P<figures>(?![-−+]){_FIGURE}(?:(?: ?[-–x×] ?| to |[,;] ){_FIGURE})*)")
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}\b")
_BRACKETED = re.compile(r"(.*\S) ?[(\[] ?(?:in )?([^()\[\]]+?) ?[)\]]")
_POWER = re.compile(r"(?i)(?:(?P<square>square |sq\.? ?)|(?P<cubic>cubic |cu\.? ))?(?P<base>.+?)\^?(?P<power>[23²³])?")
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "mm": "million", "b": "billion", "bn": "billion"}
_SCALE = r"thousands?|millions?|billions?|k|m[mn]?|bn?"
_SCALED = (
    re.compile(rf"(?i)(?P<money>.+?) ?(?P<scale>{_SCALE})"),
    re.compile(rf"(?i)(?P<scale>{_SCALE})(?: of)? ?(?P<money>.+)"),
)
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_SYMBOLS = {"celsius": "°C", "fahrenheit": "°F", "kelvin": "K", "percent": "%", "millisecond": "ms"}
_RATE_SYMBOLS = {"kmh": "km/h", "kph": "km/h", "km h": "km/h", "m s": "m/s", "g km": "g/km", "mph": "mph"}
_RATE_SYMBOLS |= {"kbps": "kbps", "mbps": "Mbps", "gbps": "Gbps"}
_PLURALS = {"foot": "feet", "inch": "inches"}

# Spellings that are also words, initials or other abbreviations. They count only after a word for what they measure.
_DOUBTFUL = words_of("min mins in ms mo sec pp bps cc cal ha nm mi bar amp ah hp mw try php won rub cad rand kr rs mp")
_MEASURED_BY = {
    "length": "length height width depth distance elevation altitude diameter radius thickness range size span "
    "wingspan wheelbase beam draft draught ascent descent gain drop clearance reach wavelength screen display "
    "rainfall snowfall precipitation visibility perimeter circumference mileage odometer dimensions waist",
    "area": "area size land plot lot surface",
    "volume": "volume capacity displacement tank size engine boot trunk water fuel",
    "mass": "weight mass load payload capacity dose protein fat fats sugar sugars carbs carbohydrate carbohydrates "
    "fibre fiber salt sodium serving emissions co2 yield",
    "time": "time duration runtime length warranty guarantee age term tenure period life lifespan lifetime expectancy "
    "experience delay notice validity delivery latency interval timeout wait stay prep trial vacation leave "
    "retention uptime downtime commute gestation playtime sleep",
    "temperature": "temp temperature point high low",
    "power": "power wattage output consumption capacity engine motor",
    "energy": "energy",
    "voltage": "voltage",
    "current": "current amperage",
    "charge": "battery capacity",
    "pressure": "pressure",
    "torque": "torque",
    "resolution": "camera resolution",
    "share": "change spread margin",
    "money": "price cost fee rent salary wage pay revenue sales income profit budget amount total value balance fare",
}
_MEASURED = {measure: words_of(words) for measure, words in _MEASURED_BY.items()}
_IN_MINUTES = words_of(
    "time duration runtime length delay latency interval timeout wait prep uptime downtime commute playtime sleep"
)


class HeaderUnit(NamedTuple):
    label: str  # The header without its unit.
    unit: str  # As it follows a number other than 1: "kg", "months", "€". Empty for a mere scale.
    singular: str
    scale: str = ""
    rate: str = ""  # " per month"

    def worded(self, sign: str, figures: str) -> str:
        amount = f"{figures} {self.scale}".rstrip()
        if re.fullmatch(f"[A-Z]*{CURRENCY_SIGN}", self.unit):
            return f"{sign}{self.unit}{amount}{self.rate}"
        unit = self.singular if amount == "1" else self.unit
        return f"{sign}{amount}{'' if unit in ('%', '‰', '') else ' '}{unit}{self.rate}"


def _is_word(spelling: str) -> bool:
    """Whether it takes a plural, as a symbol does not."""
    return spelling.islower() and len(spelling) > 3 and spelling not in ("kcal", "fl oz", "hertz", "pence")


def _meant(typed: str, label: str, *, is_set_off: bool) -> Spelling | None:
    """The unit that `typed` surely is, after `label`."""
    found, words = spelled_like(typed), set(re.findall(r"\w+", label.lower()))
    named = [one for one in found if words & _MEASURED.get(one.measure, set())]
    if not (found := named or found) or (typed.lower().startswith(("degree", "°")) and len(found) > 2):
        return None
    # Capitals tell MW from mW, but those of a heading tell nothing.
    exact = [one for one in found if one.text == typed and (is_set_off or not typed.istitle())]
    best = (exact or sorted(found, key=lambda one: one.text == "mW"))[0]
    is_time = best.measure == "time"
    if is_time and typed.lower() == best.name:  # "Model year", "Salary (month)".
        return None
    if is_time and typed.lower() == "min" and not is_set_off and words.isdisjoint(_IN_MINUTES):  # "age_min"
        return None
    is_doubtful = typed.lower() in _DOUBTFUL or (typed.isalpha() and len(typed) == 1)
    if typed.lower() in ("yard", "stone", "pound"):  # "Quantity in yard", "carved in stone".
        is_doubtful = True
    elif is_set_off:
        is_doubtful = is_doubtful and typed not in ("g", "h", "V", "ms", "ha", "hp", "cc", "mi", "Ah", "MW", "CAD")
    else:  # "Sick days", "air miles", "cost per passenger km".
        is_word = _is_word(best.text) and best.measure != "share"
        # "Check ins", "energy bars" and "Martindale rubs" count things.
        is_count = typed.lower() == f"{best.text.lower()}s" and (best.text.lower() in _DOUBTFUL or best.name.isupper())
        is_doubtful = is_doubtful or is_time or is_word or is_count or "per" in words
    return best if named or not (is_doubtful or len({one.measure for one in found}) > 1) else None


def _simple(typed: str, label: str, *, is_set_off: bool) -> HeaderUnit | None:
    lower = typed.lower()
    if re.fullmatch("(?:thousand|million|billion)s?", lower):
        return HeaderUnit(label, "", "", lower.removesuffix("s"))
    if not (parts := _POWER.fullmatch(typed)):
        return None
    if power := parts["square"] or parts["cubic"] or parts["power"]:
        base = next((one for one in spelled_like(parts["base"]) if one.measure == "length"), None)
        is_square = bool(parts["square"]) or power[-1] in "2²"
        if not base or (base.text == "m" and not is_set_off and re.search(r"(?i)price|cost|rent", label)):
            return None
        if base.text in ("mm", "cm", "m", "km"):
            return HeaderUnit(label, *[base.text + ("²" if is_square else "³")] * 2)
        prefix, one = "square" if is_square else "cubic", base.text if len(base.text) > 3 else base.name
        one = base.name if base.name in _PLURALS else one
        return HeaderUnit(label, f"{prefix} {_PLURALS.get(one, f'{one}s')}", f"{prefix} {one}")
    if not (meant := _meant(typed, label, is_set_off=is_set_off)):
        return None
    if meant.name in _SYMBOLS or (meant.measure == "money" and meant.name.isupper()):
        if re.search(CURRENCY_SIGN, meant.text):
            return HeaderUnit(label, *[meant.text.replace(" ", "")] * 2)
        is_shared = len({one.name for one in spelled_like(typed) if one.measure == "money"}) > 1
        if is_shared and meant.name != "USD":  # Nothing tells whose pesos they are.
            return HeaderUnit(label, lower, lower)
        return HeaderUnit(label, *[(_SYMBOLS | _SIGNS).get(meant.name, meant.name)] * 2)
    if meant.measure == "time" or meant.name == "inch" or meant.text == "feet":
        return HeaderUnit(label, _PLURALS.get(meant.name, f"{meant.name}s"), meant.name)
    symbol = "L" if meant.text == "l" else meant.text
    return HeaderUnit(label, _PLURALS.get(symbol, f"{symbol}s") if _is_word(symbol) else symbol, symbol)


def _scaled_money(typed: str, label: str) -> HeaderUnit | None:
    for parts in filter(None, (pattern.fullmatch(typed) for pattern in _SCALED)):
        money, scale = parts["money"].strip(" ,"), parts["scale"].lower()
        is_money = len(money) <= 3 and any(one.measure == "money" for one in spelled_like(money))
        may_be_length = scale in ("m", "mm") and "price" in label.lower()
        if is_money and not may_be_length and (found := _simple(money, label, is_set_off=False)):
            return found._replace(scale=_SCALES.get(scale, scale.removesuffix("s")))
    return None


def _read_unit(typed: str, label: str, *, is_set_off: bool) -> HeaderUnit | None:
    if symbol := _RATE_SYMBOLS.get(typed.lower().replace("/", " ")):
        return HeaderUnit(label, symbol, symbol)
    top, *per = re.split(r"(?i)( ?/ ?| per )", typed, maxsplit=1)
    is_set_off = is_set_off or bool(per)
    found = _simple(top, label, is_set_off=is_set_off) or _scaled_money(top, label)
    if not found or not per:
        return found
    divisor = per[1].lower() if per[1].istitle() or (per[1].isupper() and label.isupper()) else per[1]
    is_symbolic = "/" in per[0] and len(divisor) < 4 + 3 * divisor[:1].isdigit() and divisor != "day"
    return found._replace(rate=f"/{divisor}" if is_symbolic else f" per {divisor}")


@lru_cache(maxsize=4096)
def header_unit(property_: str) -> HeaderUnit | None:
    """None unless the header surely ends in a unit."""
    header = re.sub(rf"(?<=[a-z]{{3}})(?=%|{CURRENCY_SIGN})", " ", clean_property(property_))
    if len(header) > _LONGEST_HEADER:
        return None
    if bracketed := _BRACKETED.fullmatch(header):
        return _read_unit(bracketed[2], bracketed[1], is_set_off=True)
    words = header.split()
    for cut in range(1, len(words)):
        is_set_off = words[cut - 1].lower() == "in" or words[cut - 1].endswith(",")
        label = " ".join(words[: cut - (words[cut - 1].lower() == "in")]).rstrip(" ,-:")
        if found := _read_unit(" ".join(words[cut:]), label, is_set_off=is_set_off):
            return found if _is_whole(label, found) else None
    return None


def _is_whole(label: str, found: HeaderUnit) -> bool:
    """Whether the unit is no part of the label's own phrase, as in "price per kg", "rate EUR USD" or "time 5 km"."""
    first, last = label.lower().partition(" ")[0], label.lower().rpartition(" ")[2]
    is_open = last in PREPOSITIONS | {"", "per", "/", "light", "num", "no", "n"} or first in AUXILIARIES
    is_unit = last not in ("min", "high", "current") and any(len(one.text) < 4 for one in spelled_like(last))
    return not (is_open or is_unit or (last.isdigit() and not _YEAR.fullmatch(last)))


def relabelled(header: str, label: str) -> str:
    """`label` in place of `header`, whose unit it keeps: "mass (kg)" for `weight_kg`."""
    found = header_unit(header)
    if not found or header_unit(label):
        return label
    typed = clean_property(header).removeprefix(found.label).strip(" ,-:()[]").removeprefix("in ")
    kept = header_unit(f"{label} ({typed})")
    is_spelled_out = any(word.startswith(typed.lower()) for word in label.lower().split()) and len(typed) > 2
    return f"{label} ({typed})" if kept and kept[1:] == found[1:] and not is_spelled_out else label


def with_unit(triple: Triple, templates: Container[str] = ()) -> Triple:
    """`triple` with its header's unit moved to its number, unless the header is among `templates`.

    >>> tuple(with_unit(Triple("Aster", "Price (EUR)", "45")))
    ('Aster', 'Price', '€45')
    """
    found = header_unit(triple.property)
    if not found or property_key(triple.property) in templates:
        return triple
    value = clean_entity(triple.object)
    if (figure := _AMOUNT.match(value)) and (own := unit_at(value, figure.end())) and own[1] == len(value):
        return triple if found.scale or found.rate else triple._replace(property=found.label)  # "500 g", "15%"
    amount = _AMOUNT.fullmatch(value)
    if not amount or (found.unit == "years" and _YEAR.match(amount["figures"])):
        return triple
    return Triple(triple.subject, found.label, found.worded(amount["sign"], amount["figures"]))
