"""Cutting a text or a name into words, numbers, dates and times that compare equal however they are spelled."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from anyascii import anyascii

from prince_fairseq.check.dates import Date, find_dates
from prince_fairseq.check.english import SAME_WORDS
from prince_fairseq.check.marks import NO_MARKS, Marks, currency_before, read_marks
from prince_fairseq.check.numerals import (
    DIGITS,
    NUMBER_WORDS,
    SCALES,
    SHORT_SCALES,
    fraction_at,
    plain_digits,
    read_number_words,
)
from prince_fairseq.check.times import find_times
from prince_fairseq.check.webnlg import spaced

_TOKEN = re.compile(
    rf"(?P<digits>{DIGITS})(?:(?:st|nd|rd|th)\b)?"
    r"|(?P<times>×|(?<=\d )by(?= \d))"
    r"|(?<!\w)[A-Z](?:\.[A-Z](?!\w))+"  # A.F.C.
    r"|(?<!\w)(?:[A-FO]{1,3}|[AB]aa?)(?P<grade>[-−](?![\w-]| (?:and|or|to) \w+-\w)|[ -](?:minus|negative|positive)\b)"
    r"|(?:[^\W0-9][\u0300-\u036f]*)+(?P<symbol>\+\+|(?:\+|(?<!\w\w)[#♯♭])(?!\w))?"
)
_SYMBOL_NAMES = str.maketrans({"+": "plus", "-": "minus", "−": "minus", "#": "sharp", "♯": "sharp", "♭": "flat"})
_SENTENCE_GAP = re.compile(r"[.!?:;\n]")
_SHORT_YEARS = re.compile(r"(?<![0-9])(19|20)([0-9]{2})[-–/][0-9]{2}")  # The season 2014–15.
_CODE_START = re.compile(r"[A-Z]-?$")
# Other words after a hyphen make an adjective ("A320-based"), and an s makes a plural.
_SUFFIX = re.compile(
    r"(?P<plus>\+(?!\w)| Plus\b)|(?i:(?:[-. ]?(?:alpha|beta|rc)|[-.](?:dev|pre|preview|snapshot|x))(?![a-z])"
    r"|(?:-|(?!s))[a-z](?![\w-]))"
)
_LONGEST_PLACE = 5
_LONGEST_NUMBER = 24
_LONGEST_MARK = 8
_MAX_DIGITS = 100  # A longer run of digits is a code, not a quantity.


class Place(NamedTuple):
    name: str
    spellings: tuple[str, ...]  # All its names and demonyms.
    is_demonym: bool


@dataclass(slots=True)
class Token:
    start: int
    end: int
    spelling: str  # In lower-case ASCII, without punctuation.
    key: str  # Equal for a word's variants: plurals, abbreviations, a country's names and demonyms.
    capital: bool = False
    opens_sentence: bool = False
    value: Decimal | None = None  # Without its sign, which is among the marks.
    dates: frozenset[Date] = frozenset()
    place: Place | None = None
    digits: str = ""  # Of a figure: 3.10, where its spelling is 3.1.
    is_literal: bool = False  # Nothing is near it: C++, 3.10.0, 19:35.
    is_label: bool = False  # A figure that names, and does not count: 00950, the end of Python 3.10.
    marks: Marks = NO_MARKS  # Of a figure, or of the figure that it is a mark of.
    is_mark: bool = False  # Part of a unit or an era.
    ends_code: bool = False  # The 21 of S21.
    suffix: str = ""  # What makes it another model or release: the + of S21+, the beta of 2.1-beta.

    @property
    def is_word(self) -> bool:
        return not self.digits

    @property
    def is_padded(self) -> bool:
        return self.value is not None and self.digits.startswith("0") and self.digits[1:2].isdigit()


@lru_cache(maxsize=20_000)
def _fold(word: str) -> tuple[str, str]:
    spelling = re.sub(r"[^a-z0-9]", "", anyascii(word).lower()) or word.casefold()
    key = SAME_WORDS.get(spelling, spelling)
    if len(key) > 3 and not key.endswith("ss"):
        key = re.sub(r"ies$", "y", key)
        key = re.sub(r"(?:(?<=[ox])e|(?<=[cs]h)e)?s$", "", key)
    return spelling, key


@cache
def _places() -> dict[tuple[str, ...], Place | None]:
    """Places by the spellings of their words. The first words of a longer name map to None."""
    places: dict[tuple[str, ...], Place | None] = {}
    for line in files(__package__).joinpath("places.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        names, demonyms = (column.split(",") for column in line.split("\t"))
        for name in [*names, *demonyms, *(f"{demonym}s" for demonym in demonyms if f"{demonym}s" not in names)]:
            words = tuple(_fold(match[0])[0] for match in _TOKEN.finditer(name))
            places[words] = Place(names[0], (*names, *demonyms), name not in names)
            for length in range(1, len(words)):
                places.setdefault(words[:length], None)
    return places


def _number(text: str, match: re.Match[str]) -> Token:
    digits = match["version"] or plain_digits(match["digits"])
    if match["version"] or len(digits) > _MAX_DIGITS:
        return Token(*match.span(), digits, digits, digits=digits, is_literal=True)
    if years := _SHORT_YEARS.fullmatch(text, max(0, match.start() - 5), match.end()):
        digits = years[1] + digits if int(digits) == int(years[2]) + 1 else digits
    spelling = digits.rstrip("0") if "." in digits and "e" not in digits else digits
    return Token(*match.span(), spelling, spelling, value=Decimal(spelling), digits=digits)


def _word(match: re.Match[str]) -> Token:
    word = "x" if match["times"] else match[0]
    capital = not word.islower() and word.lower() != word
    if not (symbol := match["grade"] or match["symbol"]):
        return Token(*match.span(), *_fold(word), capital=capital)
    name = symbol[1:] if symbol[-1].isalpha() else symbol.translate(_SYMBOL_NAMES)
    spelling = _fold(word.removesuffix(symbol))[0] + {"positive": "plus", "negative": "minus"}.get(name, name)
    return Token(*match.span(), spelling, spelling, capital=capital, is_literal=True)


def _plain_tokens(text: str, start: int, end: int) -> list[Token]:
    """The tokens of a stretch without dates."""
    tokens = []
    for time_start, time_end, time in [*find_times(text, start, end), (end, end, "")]:
        matches = _TOKEN.finditer(text, start, time_start)
        tokens += [_number(text, match) if match["digits"] else _word(match) for match in matches]
        if time:
            tokens.append(Token(time_start, time_end, time, time, digits=time, is_literal=True))
        start = time_end
    return tokens


def _joined(tokens: list[Token], key: str, value: Decimal | None = None, place: Place | None = None) -> Token:
    spelling, digits = "".join(token.spelling for token in tokens), "" if value is None else key
    return Token(
        tokens[0].start, tokens[-1].end, spelling, key, tokens[0].capital, False, value, place=place, digits=digits
    )


def _scale(number: Token, word: Token, text: str) -> int | None:
    """By itself, 5m is a length and 170K a temperature."""
    if word.spelling in SHORT_SCALES:
        spelled = text[number.end : word.end]
        is_scale = spelled.strip() in ("bn", "mn") or spelled in ("k", "M") or currency_before(text, number.start)
        return SHORT_SCALES[word.spelling] if is_scale and len(spelled) <= len(word.spelling) + 1 else None
    return SCALES.get(word.spelling)


def _phrase_at(tokens: list[Token], index: int, text: str) -> tuple[Token, int]:
    """The place or number of several words that starts at `index`, else the token there, and the tokens used."""
    first = tokens[index]
    if first.value is not None:
        pair = tokens[index : index + 2]
        if scale := _scale(first, pair[-1], text):
            value = first.value.scaleb(len(str(scale)) - 1)
            return _joined(pair, f"{value:f}", value), 2
    elif first.spelling in NUMBER_WORDS:
        run = [first]
        for token in tokens[index + 1 : index + _LONGEST_NUMBER]:
            if text[run[-1].end : token.start] not in (" ", "-"):
                break
            run.append(token)
        number, used = read_number_words([token.spelling for token in run])
        return _joined(run[:used], str(number), Decimal(number)), used
    elif (first.spelling,) in _places() and (first.spelling != "us" or first.capital):
        for length in range(min(_LONGEST_PLACE, len(tokens) - index), 0, -1):
            run = tokens[index : index + length]
            if place := _places().get(tuple(token.spelling for token in run)):
                return _joined(run, place.name, place=place), length
    return first, 1


def _with_fraction(number: Token, tokens: list[Token], index: int, text: str) -> tuple[Token, int]:
    """`number` with any "and a half" that starts at `index`, and the index after it."""
    is_whole = number.value is not None and number.value < 1000 and number.digits.isdigit()
    if number.value is None or not is_whole or not (fraction := fraction_at(text, number.end)):
        return number, index
    value, end = number.value + fraction[0], fraction[1]
    while index < len(tokens) and tokens[index].start < end:
        index += 1
    if index < len(tokens) and (scale := SCALES.get(tokens[index].spelling)):
        value, end, index = (value * scale).normalize(), tokens[index].end, index + 1
    return Token(number.start, end, f"{value:f}", f"{value:f}", value=value, digits=f"{value:f}"), index


def _add_suffixes(tokens: list[Token], text: str) -> None:
    for token in tokens:
        if token.digits:
            token.ends_code = bool(_CODE_START.search(text, max(0, token.start - 2), token.start))
            if (suffix := _SUFFIX.match(text, token.end)) and (token.ends_code or not suffix["plus"]):
                token.suffix = "+" if suffix["plus"] else suffix[0].lstrip("-. ").lower()


def _add_marks(tokens: list[Token], text: str) -> None:
    figures = [position for position, token in enumerate(tokens) if token.digits and not token.is_literal]
    spans = [(tokens[position].start, tokens[position].end) for position in figures]
    for position, marks in zip(figures, read_marks(text, spans), strict=True):
        figure = tokens[position]
        if figure.is_mark:  # The 2 of km2.
            continue
        if marks.is_minus and not figure.value:  # Zero has no sign, and a minus before a date is ISO's BC.
            marks = replace(marks, is_minus=False, side="bc" if figure.dates else marks.side)
        for token in tokens[max(0, position - _LONGEST_MARK) : position + _LONGEST_MARK]:
            if token.start in marks.span and token.key not in ("century", "millennium"):
                token.marks, token.is_mark = marks, token is not figure
        before = tokens[position - 1] if position else None
        is_named = before and before.is_word and (before.capital or before.spelling in ("v", "version"))
        figure.is_label = figure.is_padded or bool(is_named and "." in figure.digits and not marks.unit)


def tokenize(text: str) -> list[Token]:
    text = spaced(text)
    plain: list[Token] = []
    position = 0
    for start, end, readings in sorted(find_dates(text), key=lambda found: found[0]):
        spelling = "-".join(str(part) for part in min(readings))
        date = Token(start, end, spelling, spelling, dates=readings, digits=text[start:end])
        plain += [*_plain_tokens(text, position, start), date]
        position = end
    plain += _plain_tokens(text, position, len(text))

    tokens: list[Token] = []
    index = 0
    while index < len(plain):
        token, used = _phrase_at(plain, index, text)
        token, index = _with_fraction(token, plain, index + used, text)
        token.opens_sentence = not tokens or bool(_SENTENCE_GAP.search(text, tokens[-1].end, token.start))
        tokens.append(token)
    _add_marks(tokens, text)
    _add_suffixes(tokens, text)
    return tokens
