"""Dates, and what is told with them. A KeyError or ValueError means that the template is not rendered."""

import re

from prince_fairseq.facts.wikitext.quantities import Arguments

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_ENDINGS = {
    **dict.fromkeys(("d", "died", "death", "his death", "her death", "w", "wid", "widowed"), "ended by death"),
    **dict.fromkeys(("div", "divorce", "divorced"), "divorced"),
    **dict.fromkeys(("sep", "separation", "separated"), "separated"),
    **dict.fromkeys(("ann", "annulment", "annulled"), "annulled"),
}


def date(arguments: Arguments, first: int = 1) -> str:
    """Year, month and day, by name or from position `first` on. The last two may be missing."""
    year = arguments.get("year") or arguments[first]
    month, day = (arguments.get(name) or arguments.get(at, "") for at, name in enumerate(("month", "day"), first + 1))
    if not month:
        return year
    if not re.fullmatch("[0-9]{1,4}", year) or not 1 <= int(day or 1) <= 31:
        raise ValueError("not a date")
    if month.isdigit():
        month = dict(enumerate(_MONTHS, 1))[int(month)]
    if not day:
        return f"{month} {year}"
    if arguments.get("df", "no").lower() in ("us", "n", "no"):
        return f"{month} {int(day)}, {year}"
    return f"{int(day)} {month} {year}"


def as_of(arguments: Arguments) -> str:
    if "alt" in arguments:
        return arguments["alt"]
    words = "" if arguments.get("bare") else "Since " if arguments.get("since") else "As of "
    parts = arguments.get("pre"), date({"df": "y", **arguments})
    return (words.lower() if arguments.get("lc") else words) + " ".join(filter(None, parts)) + arguments.get("post", "")


def age(arguments: Arguments) -> str:
    """Only between two dates. With one, it would depend on the day on which the page is read."""
    year, *start, end_year, month, day = (int(arguments[at]) for at in range(1, 7))
    return str(end_year - year - ([month, day] < start))


def film_dates(arguments: Arguments) -> str:
    """A line for each release: year, month, day and place."""
    starts = [at for at in range(1, 41, 4) if at in arguments] or [1]
    return "\n".join(date(arguments, at) + (f" ({arguments[at + 3]})" if at + 3 in arguments else "") for at in starts)


def game_dates(arguments: Arguments) -> str:
    """A line for each release: region and date."""
    pairs = [(arguments[at], arguments[at + 1]) for at in range(1, 41, 2) if at in arguments]
    pairs += [(region, day) for region, day in arguments.items() if isinstance(region, str) and region.isupper()]
    if not pairs:
        raise ValueError("no release")
    return "".join(f" {day} ({region})\n" for region, day in pairs)


def marriage(arguments: Arguments) -> str:
    start, end, reason = arguments.get(2), arguments.get(3), arguments.get("end") or arguments.get("reason")
    years = (
        f"married {start}–{end}" if start and end else f"married until {end}" if end else start and f"married {start}"
    )
    ending = _ENDINGS.get(reason.lower().rstrip("."), f"ended: {reason}") if reason and not end else ""
    details = ", ".join(filter(None, (years, ending)))
    return f"{arguments[1]} ({details})" if details else arguments[1]
