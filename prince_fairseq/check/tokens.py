"""Cutting a text or a name into words, numbers and dates that compare equal however they are spelled."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from anyascii import anyascii

from prince_fairseq.check.dates import Date, find_dates
from prince_fairseq.check.english import SAME_WORDS
from prince_fairseq.check.numerals import DIGITS, NUMBER_WORDS, SCALES, plain_digits, read_number_words
from prince_fairseq.check.webnlg import spaced

_TOKEN = re.compile(
    rf"(?P<digits>{DIGITS})(?:(?:st|nd|rd|th)\b)?"
    r"|(?<!\w)[A-Z](?:\.[A-Z](?!\w))+"  # A.F.C.
    r"|(?:[^\W0-9][\u0300-\u036f]*)+"
)
_SENTENCE_GAP = re.compile(r"[.!?:;\n]")
_MINUS = re.compile(r"(?:(?<!\w)[-−–]|\b(?:minus|negative) )[$€£¥]?$", re.IGNORECASE)
_SHORT_YEARS = re.compile(r"(?<![0-9])(19|20)([0-9]{2})[-–/][0-9]{2}")  # The season 2014–15.
_LONGEST_PLACE = 5
_LONGEST_NUMBER = 24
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
    value: Decimal | None = None
    dates: frozenset[Date] = frozenset()
    place: Place | None = None

    @property
    def is_word(self) -> bool:
        return self.value is None and not self.dates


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


def _plain_tokens(text: str, start: int, end: int) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start, end):
        if match["digits"]:
            digits = plain_digits(match["digits"])
            if years := _SHORT_YEARS.fullmatch(text, max(0, match.start() - 5), match.end()):
                digits = years[1] + digits if int(digits) == int(years[2]) + 1 else digits
            value = Decimal(digits) if len(digits) <= _MAX_DIGITS else None
            if value and _MINUS.search(text, max(0, match.start() - 10), match.start()):
                value = -value
            tokens.append(Token(*match.span(), digits, digits, value=value))
        else:
            word = match[0]
            tokens.append(Token(*match.span(), *_fold(word), capital=not word.islower() and word.lower() != word))
    return tokens


def _joined(tokens: list[Token], key: str, value: Decimal | None = None, place: Place | None = None) -> Token:
    spelling = "".join(token.spelling for token in tokens)
    return Token(tokens[0].start, tokens[-1].end, spelling, key, tokens[0].capital, value=value, place=place)


def _phrase_at(tokens: list[Token], index: int, text: str) -> tuple[Token, int]:
    """The place or number of several words that starts at `index`, else the token there, and the tokens used."""
    first = tokens[index]
    if first.value is not None:
        pair = tokens[index : index + 2]
        if pair[-1].spelling in SCALES:
            value = first.value.scaleb(len(str(SCALES[pair[-1].spelling])) - 1)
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


def tokenize(text: str) -> list[Token]:
    text = spaced(text)
    plain: list[Token] = []
    position = 0
    for start, end, readings in sorted(find_dates(text), key=lambda found: found[0]):
        spelling = "-".join(str(part) for part in min(readings))
        plain += [*_plain_tokens(text, position, start), Token(start, end, spelling, spelling, dates=readings)]
        position = end
    plain += _plain_tokens(text, position, len(text))

    tokens: list[Token] = []
    index = 0
    while index < len(plain):
        token, used = _phrase_at(plain, index, text)
        token.opens_sentence = not tokens or bool(_SENTENCE_GAP.search(text, tokens[-1].end, token.start))
        tokens.append(token)
        index += used
    return tokens
