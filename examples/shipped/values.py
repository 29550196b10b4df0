"""Invented names and figures for the lexicon's patterns."""

import random
import re
import string
from datetime import date

from faker import Faker

_LOCALES = [
    "en_US",
    "en_GB",
    "en_IN",
    "en_IE",
    "de_DE",
    "fr_FR",
    "es_MX",
    "it_IT",
    "pl_PL",
    "nl_NL",
    "sv_SE",
    "pt_BR",
    "tr_TR",
    "id_ID",
    "cs_CZ",
    "ro_RO",
]
_ONSETS = [
    "b",
    "br",
    "c",
    "cl",
    "d",
    "dr",
    "f",
    "fl",
    "g",
    "gr",
    "h",
    "j",
    "k",
    "kr",
    "l",
    "m",
    "n",
    "p",
    "pr",
    "qu",
    "r",
    "s",
    "sh",
    "st",
    "t",
    "th",
    "tr",
    "v",
    "w",
    "x",
    "y",
    "z",
]
_VOWELS = ["a", "a", "e", "e", "i", "o", "o", "u", "ai", "ea", "ou", "y"]
_ENDINGS = ("", "", "n", "r", "l", "x", "s", "th", "nd", "ck", "ra", "vo", "ton", "field", "wood", "ix")
_FIRMS = [
    "Ltd",
    "Inc.",
    "GmbH",
    "Group",
    "Systems",
    "Labs",
    "Holdings",
    "Industries",
    "& Co",
    "Partners",
    "AB",
    "Works",
    "Media",
    "LLC",
    "",
    "",
    "",
    "",
]
_MONEY = ("${}", "${}", "€{}", "€{}", "£{}", "{} EUR", "{} USD", "{} GBP", "CHF {}", "{} SEK", "¥{}", "₹{}", "{}", "{}")
_DATES = ("%Y-%m-%d",) * 9 + ("%-d %B %Y", "%B %-d, %Y", "%d/%m/%Y", "%d.%m.%Y", "%-d %b %Y")
_FIRST_DAY, _LAST_DAY = date(1975, 1, 1), date(2028, 1, 1)
_RANGE = re.compile(r"(money )?(-?[\d.]+)\.\.(-?[\d.]+)")
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}( (?:million|billion|trillion|thousand))?")


class Values:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._fakers = [Faker(locale) for locale in _LOCALES]
        for faker in self._fakers:
            faker.seed_instance(seed)
        self.next_record()

    def next_record(self) -> None:
        """A table has one way to write its dates and its money."""
        self._money, self._date = self._random.choice(_MONEY), self._random.choice(_DATES)
        self._separator = self._random.choice(("", "", ","))

    def fill(self, pattern: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._draw(match[1], match[2] or "", match[0] == pattern), pattern)

    def _word(self) -> str:
        pick = self._random.choice
        if self._random.random() < 0.3:
            return pick((self._fakers[1].last_name, lambda: self._fakers[0].word("noun").title()))()
        syllables = (pick(_ONSETS) + pick(_VOWELS) for _ in range(pick((1, 2, 2))))
        return ("".join(syllables) + pick(_ENDINGS)).title()

    def _code(self, *shapes: str) -> str:
        return self._fakers[0].bothify(self._random.choice(shapes), letters=string.ascii_uppercase)

    def _number(self, low: str, high: str, *, is_money: bool) -> str:
        decimals = max(len(bound.partition(".")[2]) for bound in (low, high))
        if is_money and not decimals and float(high) < 5000 and self._random.random() < 0.3:
            decimals = 2
        number = self._random.uniform(float(low), float(high))
        if number > 2000 and float(high) > 2100 and not decimals and self._random.random() < 0.6:
            number = round(number, 3 - len(str(int(number))))
        may_be_year_or_code = not is_money and (float(high) < 2100 or set(high) == {"9"})
        return f"{number:z{'' if may_be_year_or_code else self._separator}.{decimals}f}"

    def _draw(self, name: str, scale: str, is_whole: bool) -> str:
        if match := _RANGE.fullmatch(name):
            number = self._number(match[2], match[3], is_money=bool(match[1])) + scale
            money = self._money.format(number.lstrip("-"))
            return f"{'-' if number[0] == '-' else ''}{money}" if match[1] else number
        english, any_locale, draw = self._fakers[0], self._random.choice(self._fakers), self._random
        drawers = {
            "person": lambda: f"{any_locale.first_name()} {any_locale.last_name()}",
            "company": lambda: f"{self._word()} {draw.choice(_FIRMS)}".strip(),
            "city": lambda: (
                f"{english.city()}, {english.state()}" if is_whole and draw.random() < 0.1 else any_locale.city()
            ),
            "country": lambda: next(one for one in iter(english.country, None) if re.fullmatch(r"\w+( \w+)?", one)),
            "region": lambda: draw.choice([self._fakers[place] for place in (0, 1, 2, 3, 4, 6)]).administrative_unit(),
            "street": lambda: f"{draw.randint(1, 240)} {self._word()} {draw.choice(('Street', 'Road', 'Lane', 'Ave'))}",
            "language": lambda: next(one for one in iter(english.language_name, None) if one.isalpha()),
            "word": self._word,
            "model": lambda: self._code("?%#", "?%##", "%##", "??%", "?%", "%#?", "??-%#"),
            "code": lambda: self._code("??-%###", "???-%#-##", "?%#####", "??%#?#", "0####", "%###-??", "???-20##-0##"),
            "date": lambda: english.date_between(_FIRST_DAY, _LAST_DAY).strftime(self._date),
            "year": lambda: str(draw.choice((draw.randint(1850, 2024), draw.randint(1995, 2026)))),
            "time": lambda: f"{draw.randint(5, 23):02}:{draw.randrange(0, 60, 5):02}",
            "email": lambda: f"{english.user_name()}@example.{draw.choice(('com', 'org', 'net'))}",
            "url": lambda: f"{draw.choice(('https://', 'www.', ''))}{english.domain_word()}.example",
            "phone": lambda: self._code("+1 %## 555 01##", "555-01##", "+44 20 7946 0###", "(%##) 555-01##"),
            "version": lambda: self._code("%.#", "%.#.#", "%.%#.#", "v%.#"),
        }
        return drawers[name]() + scale
