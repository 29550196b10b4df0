"""Numbers in digits and in English words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_SMALL_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split())} | {
    f"{word[:-1]}ieth": 20 + 10 * index for index, word in enumerate(_TENS.split())
}
NUMBER_WORDS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
    | _ORDINALS
)
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES |= {"lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
SHORT_SCALES = {"cr": 10**7, "k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

DIGITS = (
    r"[0-9]+(?:\.[0-9]+)?[eE][-+]?[0-9]{1,2}(?!\w)"
    r"|[0-9]{1,3}(?:[,\u202f\u2009][0-9]{3})+(?![0-9])(?:\.[0-9]+)?"
    r"|[0-9]{1,3}(?:\.[0-9]{3}){2,}(?!\.?[0-9])"
    r"|(?P<version>[0-9]+(?:\.[0-9]+){2,})"
    r"|[0-9]+,[0-9]{1,2}(?![0-9]|,[0-9])"
    r"|[0-9]+(?:\.[0-9]+)?"
    r"|(?<![^\s(\"$€£<>+−-])\.[0-9]+"
)
_FRACTION = re.compile(
    r" ?(?P<sign>[¼-¾⅐-⅞])| (?P<top>[1357])/(?P<bottom>[248])(?![\w/]|\.\d)"
    r"|(?ai:[ -]and[ -](?:(?:a|one)[ -](?:half|quarter)|three[ -]quarters)\b)"
)
_THOUSANDS = re.compile(r"[,\u202f\u2009](?=[0-9]{3})|\.(?=[0-9]{3}\.)")


def plain_digits(spelling: str) -> str:
    """ "1,533.50" gives "1533.50", "6,81" gives "6.81", and "2.0" gives "2". Leading zeros stay."""
    if spelling.count(".") > 1:
        return spelling.replace(".", "")
    digits = _THOUSANDS.sub("", spelling).replace(",", ".").lower()
    return re.sub(r"\.0+$", "", f"0{digits}" if spelling.startswith(".") else digits)


def fraction_at(text: str, start: int) -> tuple[Decimal, int] | None:
    """The fraction that follows a whole number which ends at `start`, and where the fraction ends."""
    if not (found := _FRACTION.match(text, start)):
        return None
    if found["sign"]:
        value = unicodedata.numeric(found["sign"])
    elif found["top"]:
        value = int(found["top"]) / int(found["bottom"])
    else:
        value = {"f": 0.5, "r": 0.25, "s": 0.75}[found[0][-1].lower()]
    return (Decimal(f"{value:.3g}"), found.end()) if value < 1 else None


def read_number_words(words: Sequence[str]) -> tuple[int, int]:
    """The number that `words` start with, and how many of them spell it."""
    total = group = used = 0
    room = 100  # What may still be added to the group: after "twenty", less than ten.
    for index, word in enumerate(words):
        if word in SCALES and group:
            group, room = group * SCALES[word], 100
            if word != "hundred":
                total, group = total + group, 0
        elif NUMBER_WORDS.get(word, room) < room:
            group += NUMBER_WORDS[word]
            room = 10 if NUMBER_WORDS[word] >= 20 else 0
        elif word == "and" and index and words[index - 1] in SCALES:
            continue
        else:
            break
        used = index + 1
        if word in _ORDINALS:
            break
    return total + group, used


def rounds_to(exact: Decimal, rounded: Decimal) -> bool:
    """Whether `rounded` is `exact` with decimals dropped, or counted in thousands or millions, and within 5% of it."""
    step = Decimal(1).scaleb(int(rounded.as_tuple().exponent))
    return abs(exact - rounded) * 2 <= step and abs(exact - rounded) * 20 <= abs(exact)


def roundings(exact: Decimal) -> Iterator[Decimal]:
    """Every number that `exact` may round to, and a few more."""
    _, digits, exponent = exact.as_tuple()
    for kept in range(1, len(digits)):
        for head in (down := int("".join(map(str, digits[:kept]))), down + 1):
            yield Decimal(head).scaleb(int(exponent) + len(digits) - kept)
