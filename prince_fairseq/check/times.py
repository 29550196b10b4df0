"""Times of day, on either clock. A duration such as 94:28 is read as one too."""

import re
from collections.abc import Iterator
from itertools import product

from prince_fairseq.check.numerals import NUMBER_WORDS

_HOUR = "1[0-2]|0?[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
# The last stop of "p.m." may end the sentence too, and is then left to it.
_HALF = r" ?[ap](?:m|\. ?m(?:\.(?=,| (?-i:[a-z])))?)(?![^\W_])| in the (?:morning|afternoon|evening)| at night"
_TIME = re.compile(
    r"(?:(?<=\d)T(?!00:00:00)|(?<![\w:])(?<!\d[.,]))(?:"
    r"(?P<named>(?:12(?::00)? )?(?:noon|midday|midnight))\b"
    r"|(?:(?P<fraction>half past|(?:a )?quarter (?:past|to)) )?"
    rf"(?P<hour>{_HOUR})(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?(?P<sharp> o['’]clock)?"
    rf"(?:(?P<half>{_HALF})"
    rf"|(?=(?: ?[-–] ?| (?:to|and|until) )(?P<next_hour>{_HOUR})(?:[:.][0-5]\d)?(?P<next_half>{_HALF}))"
    r"|(?(fraction)\b|(?(sharp)|(?!))))"
    r"|(?P<clock>[0-9]{1,3}(?::[0-5][0-9]){1,2}(?:\.[0-9]+)?)(?!:?\d)(?:Z|\+00:00)?)",
    re.IGNORECASE | re.ASCII,
)
_HINT = re.compile(r"\d:\d|[ap]\.? ?m\b|noon|midday|night|morning|evening|clock|half past|quarter", re.IGNORECASE)
_FRACTIONS = {"half past": 30, "quarter past": 15, "quarter to": -15}


def _hour(spelling: str) -> int:
    return int(spelling) if spelling.isdigit() else NUMBER_WORDS[spelling.lower()]


def _is_pm(half: str, hour: int) -> bool:
    half = half.strip().lower()
    return 5 < hour < 12 if half == "at night" else half.startswith("p") or half.endswith(("noon", "evening"))


def _spelling(match: re.Match[str]) -> str:
    if match["named"]:
        return "0:00" if match["named"].lower().endswith("night") else "12:00"
    if match["clock"]:
        hours, rest = match["clock"].split(":", 1)
        rest = re.sub(r"(?<=\d\d):00(?:\.0+)?$", "", rest)
        return "0:00" if (hours, rest) == ("24", "00") else f"{int(hours)}:{rest}"
    hour = _hour(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if _is_pm(match["half"], hour) else 0)
    elif match["next_half"] and not match["hour"].startswith("0"):  # "7 to 9 pm" starts at 19:00, "9 to 5 pm" at 9:00.
        until = _hour(match["next_hour"])
        hour = hour % 12 + (12 if _is_pm(match["next_half"], until) == (hour % 12 <= until % 12) else 0)
    shift = _FRACTIONS.get((match["fraction"] or "").lower().removeprefix("a "), 0)
    hour, minute = divmod((hour * 60 + int(match["minute"] or 0) + shift) % (24 * 60), 60)
    return f"{hour}:{minute:02}" + (f":{match['second']}" if int(match["second"] or 0) else "")


def find_times(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Yield (start, end, the time on the 24-hour clock), in order."""
    if _HINT.search(text, start, end):
        for match in _TIME.finditer(text, start, end):
            yield match.start(), match.end(), _spelling(match)


def as_duration(time: str) -> Iterator[str]:
    """The letters and digits of "3 minutes and 45 seconds", and of the like, for 3:45."""
    parts = [part.lstrip("0") or "0" for part in time.split(":")]
    for units in (("hour", "minute", "second"), ("minute", "second")):
        if len(parts) <= len(units):
            spelled = [(f"{n}{unit}", f"{n}{unit}s") for n, unit in zip(parts, units, strict=False) if n != "0"]
            for *first, last in product(*spelled) if spelled else ():
                yield from ("".join([*first, last]), "".join([*first, "and", last]))
