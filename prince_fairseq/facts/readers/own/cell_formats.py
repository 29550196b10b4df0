"""A spreadsheet cell's value as its owner typed it: `00950`, `12.5%`, `$5.00`, `1913-03-12`."""

import datetime
import re
from decimal import Decimal

_DIGIT_PLACES = "0#?"
_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(.)', re.DOTALL)
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")  # Excel's spelling of what XML cannot hold.
_CONDITION = re.compile(r"\[[<>=]")
_GENERAL = re.compile(r'("[^"]*")|general', re.IGNORECASE)
_NUMBER_PART = re.compile(r"[0#?,]*(?:\.([0#?]*))?")


def cell_text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime.datetime):
        return _moment(value, number_format)
    if isinstance(value, datetime.time):
        return _clock(value, number_format)
    if isinstance(value, datetime.timedelta):
        fraction = _fraction(abs(value).microseconds, number_format)
        minutes, seconds = divmod((int if fraction else round)(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"
    if value is None:
        return ""
    return _ESCAPE.sub(lambda found: "" if found[1] == "000D" else chr(int(found[1], 16)), str(value))


def _fraction(microseconds: int, number_format: str) -> str:
    """Of a second, where the format shows it. Elsewhere it is the noise of a time stored as a part of a day."""
    shown = re.search(r"s\]?[.,](0+)", number_format, re.IGNORECASE)
    return "." + f"{microseconds // 1000:03}".rstrip("0").ljust(len(shown[1]), "0") if shown else ""


def _clock(value: datetime.time, number_format: str) -> str:
    fraction = _fraction(value.microsecond, number_format)
    return value.isoformat("seconds" if value.second or fraction else "minutes") + fraction


def _sections(number_format: str) -> list[list[tuple[str, bool]]]:
    """(text, whether it is a format code and not a literal), for positive numbers, then negative ones, and so on."""
    sections: list[list[tuple[str, bool]]] = [[]]
    for in_quotes, escaped, currency, code in _TOKEN.findall(number_format):
        if code == ";":
            sections.append([])
        else:
            sections[-1].append((in_quotes or escaped or currency or code, bool(code)))
    return sections


def _labels(section: list[tuple[str, bool]]) -> str:
    """What a section says besides its digits and its sign."""
    return re.sub(r"[0#?,.()+\-−\s]", "", "".join(text for text, _ in section))


def _section_for(number: Decimal, number_format: str) -> tuple[list[tuple[str, bool]], str]:
    """The tokens that show `number`, and the sign that must go before them."""
    sections = _sections(_GENERAL.sub(lambda found: found[1] or "0", number_format))
    if number >= 0:
        return sections[0], ""
    if len(sections) == 1:
        return sections[0], "-"
    # A minus takes the place of brackets or red ink. A label of its own, such as °S, already tells the sign.
    is_labelled = _labels(sections[1]) not in ("", _labels(sections[0]))
    if is_labelled:
        return sections[1], ""
    return [token for token in sections[0] if token[0] != "+"], "-"


def _moment(value: datetime.datetime, number_format: str) -> str:
    if value.time() != datetime.time():
        return f"{value.date()} {_clock(value.time(), number_format)}"
    codes = {text.lower() for text, is_code in _sections(number_format)[0] if is_code}
    if "y" in codes and "d" not in codes:  # The stored first of the month was never typed.
        return value.date().isoformat()[: 7 if "m" in codes else 4]
    return value.date().isoformat()


def _number(value: float, number_format: str) -> str:
    """Never rounded to the format's places: a digit that is hidden is still a fact."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Spreadsheets keep 15 digits.
    if not number.is_finite() or abs(number.adjusted()) > 30:
        return str(value)
    tokens, sign = _section_for(number, number_format)
    places = [index for index, (text, is_code) in enumerate(tokens) if is_code and text in _DIGIT_PLACES]
    if not places or _CONDITION.search(number_format):  # Under a condition, the unit depends on the size.
        return f"{number:f}"
    before, inside, after = (
        "".join(text for text, _ in part)
        for part in (tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :])
    )
    shown = (number * 100).normalize() if ("%", True) in tokens else number
    whole, _, fraction = f"{abs(shown):f}".partition(".")
    if after.startswith(","):  # Shown in thousands, so its unit is not the stored number's.
        return f"{number:f}"
    if pattern := _NUMBER_PART.fullmatch(inside):
        whole = f"{int(whole):,}" if "," in inside else whole.zfill(inside.partition(".")[0].count("0"))
        fraction = fraction.ljust((pattern[1] or "").count("0"), "0")
        return f"{sign}{before}{whole}{'.' if fraction else ''}{fraction}{after}".strip()
    if re.fullmatch(r"[0 ()-]+", inside) and not fraction and not sign and len(whole) <= len(places):
        digits = iter(whole.zfill(len(places)))  # A postal code or a telephone number.
        return before + "".join(next(digits) if mark == "0" else mark for mark in inside) + after
    if re.fullmatch(r"[0#.]+[Ee][+-]0+", inside):
        return f"{sign}{before}{abs(shown):f}{after}".strip()
    return f"{number:f}"
