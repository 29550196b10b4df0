"""Numbers with units. A KeyError or ValueError means that the template is not rendered."""

import re
from operator import add

Arguments = dict[int | str, str]  # A template's arguments: by name, and by position from 1.
IN_FIELD = "|"  # Among them in an infobox. No page can give an argument this name.

# code: singular, plural, symbol. A missing plural adds "s"; a missing symbol is the code.
_UNIT_TABLE = """
km: kilometre | m: metre | cm: centimetre | mm: millimetre | um: micrometre,,μm | nm: nanometre | mi: mile
nmi: nautical mile | yd: yard | ft: foot,feet | in: inch,inches | AU: astronomical unit | ly: light-year
km2: square kilometre,,km² | m2: square metre,,m² | cm2: square centimetre,,cm² | ha: hectare | acre: acre,,acres
sqmi: square mile,,sq mi | sqft: square foot,square feet,sq ft | sqin: square inch,square inches,sq in
km3: cubic kilometre,,km³ | m3: cubic metre,,m³ | cc: cubic centimetre | cumi: cubic mile,,cu mi
cuft: cubic foot,cubic feet,cu ft | cuin: cubic inch,cubic inches,cu in | cuyd: cubic yard,,cu yd
L: litre | ml: millilitre | USgal: US gallon,,US gal | impgal: imperial gallon,,imp gal | oilbbl: barrel,,bbl
kg: kilogram | g: gram | mg: milligram | t: tonne | lb: pound | oz: ounce | st: stone,stone
LT: long ton,,long tons | ST: short ton,,short tons | km/h: kilometre per hour,kilometres per hour
mph: mile per hour,miles per hour | kn: knot | m/s: metre per second,metres per second
km/s: kilometre per second,kilometres per second | ft/s: foot per second,feet per second
m3/s: cubic metre per second,cubic metres per second,m³/s | cuft/s: cubic foot per second,cubic feet per second,cu ft/s
W: watt | kW: kilowatt | MW: megawatt | GW: gigawatt | hp: horsepower,horsepower | kN: kilonewton
shp: shaft horsepower,shaft horsepower | ihp: indicated horsepower,indicated horsepower | kPa: kilopascal
lbf: pound-force,pounds-force | psi: pound per square inch,pounds per square inch | C: °C,°C,°C | F: °F,°F,°F | K: K,K
oilbbl/d: barrel per day,barrels per day,bbl/d | bhp: brake horsepower,brake horsepower | carat: carat,,carats
ch: chain | furlong: furlong,,furlongs | fathom: fathom,,fathoms | rd: rod | pc: parsec | hand: hand,,hands
mm2: square millimetre,,mm² | cm3: cubic centimetre,,cm³ | acre.ft: acre-foot,acre-feet,acre ft
kWh: kilowatt-hour | MWh: megawatt-hour | GWh: gigawatt-hour | TWh: terawatt-hour | kJ: kilojoule | MJ: megajoule
Nm: newton-metre,,N⋅m | lbft: pound-foot,pound-feet,lb⋅ft | PS: metric horsepower,metric horsepower | MPa: megapascal
ozt: troy ounce | Lcwt: long hundredweight,long hundredweight,long cwt | bar: bar
hPa: hectopascal | sqyd: square yard,,sq yd
PD/km2: inhabitant per square kilometre,inhabitants per square kilometre,per km²
PD/sqmi: inhabitant per square mile,inhabitants per square mile,per sq mi
"""
_UNIT_ALIASES = {
    **{"°C": "C", "°F": "F", "sqkm": "km2", "km²": "km2", "sqm": "m2", "mi2": "sqmi", "ft2": "sqft", "acres": "acre"},
    **{"feet": "ft", "foot": "ft", "inch": "in", "mile": "mi", "miles": "mi", "lbs": "lb", "l": "L", "kmh": "km/h"},
    **{"knot": "kn", "knots": "kn", "tonne": "t", "MT": "t", "ft3": "cuft", "PD/sqkm": "PD/km2", "usgal": "USgal"},
    **{"C-change": "C", "F-change": "F", "mi/h": "mph", "meters": "m", "metres": "m", "cuft/sec": "cuft/s"},
    **{"chain": "ch", "fur": "furlong", "yard": "yd", "yards": "yd", "acre ft": "acre.ft", "acre feet": "acre.ft"},
    **{"acre-ft": "acre.ft", "acre-feet": "acre.ft", "lb.ft": "lbft", "N.m": "Nm", "stone": "st", "m²": "m2"},
}
_RANGE_WORDS = {
    **{"-": "–", "–": "–", "to(-)": " to ", "and(-)": " and ", "+/-": " ± "},
    **{word: f" {word} " for word in ("to", "and", "or", "by", "x", "×", "±")},
}
_SCALES = dict(zip(("e3", "e6", "e9", "e12", *"kMGT"), ("thousand", "million", "billion", "trillion") * 2, strict=True))
_SCALED = re.compile(r"(e[369]|e12|[kMGT](?=oilbbl|cuft|USgal))(.+)")
_SYMBOL = re.compile(r"(?!PD/)[^\W\d]{1,5}[23]?(?:/[^\W\d]{1,4}[23]?)?")  # A code that can stand as it is.
_NUMBER = re.compile(r"([-−+]?)([0-9][0-9,]{0,30})?(\.[0-9]{1,30}|\+?[0-9]{0,9}/[0-9]{1,9})?")


def _read_units() -> dict[str, tuple[str, str, str]]:
    units = {}
    for entry in re.split(r" \| |\n", _UNIT_TABLE.strip()):
        code, _, names = entry.partition(": ")
        singular, plural, symbol = f"{names},,".split(",")[:3]
        units[code] = singular, plural or f"{singular}s", symbol or code
    return units | {alias: units[code] for alias, code in _UNIT_ALIASES.items()}


_UNITS = _read_units()


def number(written: str) -> str:
    """`-12345.6` gives `−12,345.6`."""
    parts = _NUMBER.fullmatch(written.replace("&minus;", "−").strip())
    if not parts or not (parts[2] or parts[3]):
        raise ValueError(written)
    whole = f"{int(parts[2].replace(',', '')):,}" if parts[2] else "0"
    return parts[1].replace("-", "−") + whole + (parts[3] or "").replace("+", " ")


def convert(arguments: Arguments) -> str:
    """The quantity as the editor gave it. The converted value, which Wikipedia adds in parentheses, is left out."""
    if arguments.get("disp") in ("output only", "output number only", "out", "number", "unit", "table"):
        raise ValueError("only the converted value is shown")
    amount, position = number(arguments[1]), 2
    while arguments[position] in _RANGE_WORDS and position < 10:
        amount += _RANGE_WORDS[arguments[position]] + number(arguments[position + 1])
        position += 2
    text = _with_unit(amount, arguments[position], arguments)
    while position + 2 in arguments and arguments.get(position + 1, "")[:1].isdigit():  # 6 feet 2 inches
        position += 2
        part = _with_unit(number(arguments[position - 1]), arguments[position], arguments)
        text += f" {part}" if " " in part else f"-{part}"
    return text.replace("metre", "meter").replace("litre", "liter") if arguments.get("sp") == "us" else text


def _with_unit(amount: str, code: str, arguments: Arguments) -> str:
    if scaled := _SCALED.fullmatch(code):
        amount, code = f"{amount} {_SCALES[scaled[1]]}", scaled[2]
    if code not in _UNITS and IN_FIELD in arguments and _SYMBOL.fullmatch(code):
        return f"{amount} {code}"
    singular, plural, symbol = _UNITS[code]
    if arguments.get("abbr") in ("on", "in", "yes") or singular == symbol:
        return f"{amount} {symbol}"
    amount = re.sub(" [x×] ", " by ", amount)
    style = arguments.get("adj") or arguments.get("sing")
    if style == "on":
        return f"{amount} {singular}".replace(" ", "-")
    if style not in (None, "", "off"):
        raise ValueError("words of the sentence stand among the arguments")
    return f"{amount} {singular if amount == '1' else plural}"


def height(arguments: Arguments) -> str:
    units = {
        "m": ("m", "meter", "metre", "meters", "metres"),
        "cm": ("cm",),
        "ft": ("ft", "feet"),
        "in": ("in", "inch", "inches"),
    }
    parts = [f"{number(arguments[key])} {unit}" for unit, keys in units.items() for key in keys if key in arguments]
    if not parts:
        raise ValueError("no height")
    return " ".join(parts)


def duration(arguments: Arguments) -> str:
    hours, minutes, seconds = (arguments.get(unit) or arguments.get(at, "") for at, unit in enumerate("hms", 1))
    if not seconds:  # 1:34 would read as minutes and seconds.
        return f"{int(hours)} h {int(minutes or 0)} min" if hours else f"{int(minutes)} min"
    seconds = seconds if float(seconds) >= 10 else f"0{float(seconds):g}"
    return f"{int(hours)}:{int(minutes or 0):02}:{seconds}" if hours else f"{int(minutes or 0)}:{seconds}"


def money(sign: str, arguments: Arguments) -> str:
    amount, space, scale = arguments.get(1, "").partition(" ")
    return sign + (number(amount) if amount.isdecimal() else amount) + space + scale


def coordinates(arguments: Arguments) -> str:
    """`12|30|N|45|15|E`, or signed degrees."""
    parts = " ".join(arguments[at] for at in range(1, 9) if at in arguments and ":" not in arguments[at]).upper()
    if signed := re.fullmatch(r"([-−]?)([0-9.]+) ([-−]?)([0-9.]+)", parts):
        return f"{signed[2]}°{'S' if signed[1] else 'N'} {signed[4]}°{'W' if signed[3] else 'E'}"
    if not (sides := re.fullmatch(r"((?:[0-9.]+ ){1,3})([NS]) ((?:[0-9.]+ ){1,3})([EW])", parts)):
        raise ValueError(parts)
    return " ".join("".join(map(add, sides[at].split(), "°′″")) + sides[at + 1] for at in (1, 3))
