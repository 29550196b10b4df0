"""The names, numbers, dates and times in a text that nothing in its facts accounts for."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from prince_fairseq.check.context import Context
from prince_fairseq.check.english import AFTER_A_NAME, MINOR_WORDS, NEVER_NAMES, ORDINARY_WORDS
from prince_fairseq.check.fits import TokenIndex, bare_fit, same_marks
from prince_fairseq.check.names import Name, property_tokens
from prince_fairseq.check.tokens import Token

_IN_UTC = re.compile(r"\d:\d\d(?:\.\d+)?(?:Z\b|\+00:00)")


def is_claim(tokens: Sequence[Token], position: int, fact_count: int, common_words: Collection[str]) -> bool:
    token = tokens[position]
    if token.value is not None:
        if token.spelling in ("2", "3") and position and tokens[position - 1].end == token.start:  # km2
            return False
        return not token.spelling.isalpha() or token.value > max(fact_count, 2)  # "Two leaders" only counts facts.
    if not token.is_word or (token.is_literal and token.capital):
        return True
    if not token.capital or len(token.spelling) == 1 or (token.is_mark and not token.marks.unit):  # An era.
        return False
    if token.spelling in NEVER_NAMES or token.key in NEVER_NAMES or token.key in MINOR_WORDS:
        return False
    if token.place:
        return True
    if token.key in common_words:
        return False
    if not token.opens_sentence:
        return True
    following = tokens[position + 1] if position + 1 < len(tokens) else None
    if following is None or token.spelling.endswith(("ed", "ing", "ly")):
        return False
    if following.capital and following.start == token.end + 1:
        return not _is_ordinary(token)
    return following.spelling in AFTER_A_NAME


def _is_ordinary(word: Token) -> bool:
    is_listed = word.spelling in ORDINARY_WORDS or word.key in ORDINARY_WORDS
    return is_listed or (len(word.key) > 6 and word.key.endswith(("tion", "sion", "ment", "ship", "ist")))


def _supports(fact: Token, token: Token, context: Context | None) -> bool:
    if context and not fact.is_word and not token.is_mark and _has_other_marks(fact, token, context):
        return False
    if token.dates:
        return any(date.implies(reading) for date in fact.dates for reading in token.dates)
    if fact.dates:
        return any(date.year == token.value for date in fact.dates)
    return fact.spelling == token.spelling or bare_fit(fact, token) is not None


def _has_other_marks(fact: Token, token: Token, context: Context) -> bool:
    adds_any = token.marks.unit or token.marks.is_minus or token.marks.side
    return bool(adds_any) and not same_marks(fact, token, context)


def unsupported(
    tokens: Sequence[Token],
    claims: Sequence[int],
    names: Mapping[str, Name],
    told: Collection[str],
    words: Iterable[str],
) -> set[int]:
    """Those `claims` that neither `names` nor the `words` of the properties support.

    A figure with a wrong unit or sign counts once: as missing, or here if its entity is `told` rightly as well.
    """
    known = [
        (token, name.context if entity in told else None) for entity, name in names.items() for token in name.tokens
    ]
    known += [(token, None) for spelling in words for token in property_tokens(spelling)]
    keys = {token.key for token, _ in known if token.is_word}
    keys.update(short for name in names.values() for short in name.initials.values())
    keys.update(("utc", "gmt") if any(map(_IN_UTC.search, names)) else ())
    units = {token.marks.unit for token, _ in known}
    units.update(unit for name in names.values() for unit in (name.unit, name.context.unit))

    def is_known(token: Token) -> bool:
        unit = token.is_mark and token.marks.unit
        return token.key in keys or token.spelling in keys or any(unit and one and unit.agrees(one) for one in units)

    left = {position for position in claims if not is_known(tokens[position])}
    index = TokenIndex(tokens, left)
    distinct = {(token.spelling, token.marks, context): (token, context) for token, context in known}
    for candidates in (index.alike, index.near):
        for fact, context in distinct.values():
            if left:
                left -= {one for one in candidates(fact) if one in left and _supports(fact, tokens[one], context)}
    return left
