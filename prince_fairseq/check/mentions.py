"""Finding where a text mentions each entity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, groupby

from rapidfuzz.distance import OSA

from prince_fairseq.check.english import FILLERS, MINOR_WORDS
from prince_fairseq.check.names import Name, parse_name, spelling_of
from prince_fairseq.check.numerals import rounds_to
from prince_fairseq.check.tokens import Token, tokenize

_ENOUGH_OF_A_LONG_NAME = 2 / 3
_SIGN_REACH = 4  # Tokens between a number and the word that makes it negative.
_SERIAL = re.compile(r"[a-z]|[ivx]+")


class Fit(IntEnum):
    EXACT = 0  # But for case, accents and punctuation.
    REWORDED = 1  # Whole, in other words: a demonym, initials, another order, another spelling of a date.
    APPROXIMATE = 2  # Misspelt, rounded or shortened.


@dataclass(frozen=True)
class Mention:
    fit: Fit
    positions: tuple[int, ...]  # Of the text's tokens.


def _is_slip(wanted: str, found: str) -> bool:
    allowed = 0 if len(wanted) < 4 else 1 if len(wanted) < 8 else 2
    return len(found) > 3 and OSA.distance(wanted, found, score_cutoff=allowed) <= allowed


def token_fit(wanted: Token, found: Token) -> Fit | None:
    """How well a token of the text stands for a token of a fact."""
    if wanted.dates:
        return Fit.REWORDED if wanted.dates & found.dates else None
    if wanted.value is not None:
        if found.value is None:
            return Fit.REWORDED if any(date.year == wanted.value for date in found.dates) else None
        if wanted.value == found.value:
            return Fit.REWORDED
        return Fit.APPROXIMATE if rounds_to(wanted.value, found.value) else None
    if wanted.key == found.key:
        return Fit.REWORDED
    if not found.is_word or (wanted.place and found.place) or found.spelling in FILLERS:
        return None
    shorter, longer = sorted((wanted.spelling, found.spelling), key=len)
    same_stem = len(shorter) > 3 and len(longer) - len(shorter) < 5 and longer.startswith(shorter)
    return Fit.APPROXIMATE if same_stem or _is_slip(wanted.spelling, found.spelling) else None


class MentionFinder:
    """A token mentions one entity only, so "Aarhus Airport" is no mention of the city of Aarhus."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._owners: dict[int, Name] = {}
        self._letters = spelling_of(tokens)
        offsets = accumulate((len(token.spelling) for token in tokens), initial=0)
        self._position_at = {offset: position for position, offset in enumerate(offsets)}

    def find(self, entities: Iterable[str], wordings: Mapping[str, Sequence[str]]) -> dict[str, Mention]:
        """The mentions of those entities that have any. Exact and long names choose first."""
        names = {entity: parse_name(entity) for entity in entities}
        order = sorted(names, key=lambda entity: -len(names[entity].spellings[0]))
        mentions: dict[str, Mention] = {}
        for entity in order:
            name = names[entity]
            if not name.core:  # Only punctuation: nothing to look for.
                mentions[entity] = Mention(Fit.EXACT, ())
            elif positions := self._spelled(name, name.spellings):
                mentions[entity] = self._claim(name, Mention(Fit.EXACT, positions))
        for entity in order:
            if entity in mentions:
                continue
            name = names[entity]
            learned = [parse_name(wording).spellings[0] for wording in wordings.get(entity, ())]
            mention = self._word_by_word(name)
            if (not mention or mention.fit is Fit.APPROXIMATE) and (positions := self._spelled(name, learned)):
                mention = Mention(Fit.REWORDED, positions)
            if mention:
                mentions[entity] = self._claim(name, mention)
        return mentions

    def _claim(self, name: Name, mention: Mention) -> Mention:
        if not name.is_list:
            for position in mention.positions:
                token = self._tokens[position]
                # "The Prime Minister of Azerbaijan" does mention Azerbaijan.
                if len(name.core) > 1 and token.place and not token.place.is_demonym:
                    continue
                if position - 1 in mention.positions and self._tokens[position - 1].spelling in ("of", "in", "at"):
                    break
                self._owners.setdefault(position, name)
        return mention

    def _is_free(self, position: int, name: Name) -> bool:
        owner = self._owners.get(position)
        return owner is None or name.is_list or owner.spellings[-1] == name.spellings[-1]

    def _runs(self, spelling: str) -> Iterator[range]:
        """The runs of tokens that spell `spelling`, wherever their spaces and punctuation fall."""
        start = -1
        while (start := self._letters.find(spelling, start + 1)) >= 0:
            if start in self._position_at and start + len(spelling) in self._position_at:
                yield range(self._position_at[start], self._position_at[start + len(spelling)])

    def _spelled(self, name: Name, spellings: Iterable[str]) -> tuple[int, ...]:
        positions: set[int] = set()
        for spelling in filter(None, spellings):
            for run in self._runs(spelling):
                if any(self._is_free(position, name) for position in run) and self._same_sign(name, run):
                    positions.update(run)
        return tuple(sorted(positions))

    def _same_sign(self, name: Name, run: range) -> bool:
        wanted, found = name.core[0].value, self._tokens[run[0]].value
        if wanted is None or found is None:
            return True
        return (wanted < 0) == (found < 0) or (wanted < 0 and self._is_told_as_negative(run[0]))

    def _is_told_as_negative(self, position: int) -> bool:
        before = {token.spelling for token in self._tokens[max(0, position - _SIGN_REACH) : position]}
        after = {token.spelling for token in self._tokens[position + 1 : position + 1 + _SIGN_REACH]}
        return bool(before & {"minus", "negative"}) or "below" in after or "belowsea" in self._letters

    def _best_tokens(self, name: Name, word: Token) -> Mention | None:
        fits: dict[Fit, list[int]] = defaultdict(list)
        for position, token in enumerate(self._tokens):
            if name.is_language and token.place and not token.place.is_demonym:
                continue
            abbreviates = token.capital and len(token.spelling) > 2 and word in name.initials.get(token.spelling, ())
            fit = Fit.REWORDED if abbreviates else token_fit(word, token)
            if fit is not None and self._is_free(position, name):
                fits[fit].append(position)
        return Mention(min(fits), tuple(fits[min(fits)])) if fits else None

    def _word_by_word(self, name: Name) -> Mention | None:
        words = [word for word in name.core if word.spelling not in FILLERS or _numbers(name, word)] or [*name.core]
        found = [self._best_tokens(name, word) for word in words]
        hits = [mention for mention in found if mention]
        absent = [word for word, mention in zip(words, found, strict=True) if not mention]
        if not any(mention and not _is_minor(word) for word, mention in zip(words, found, strict=True)) and absent:
            return None
        # A word that the text gives to another entity need not come twice: "Albuquerque is led by its mayor".
        taken = {self._tokens[position].key for position in self._owners}
        absent = [word for word in absent if word.key not in taken]
        needed = sum(not _is_minor(word) for word in absent)
        if len(hits) < _ENOUGH_OF_A_LONG_NAME * (len(hits) + needed) or any(_numbers(name, word) for word in absent):
            return None
        if not (name.is_list or any(word.is_word for word in words)) and not _can_be_in_order(hits):
            return None  # 3-1 is not 1-3.
        fit = Fit.APPROXIMATE if absent else max(mention.fit for mention in hits)
        anchor = min(hits, key=lambda mention: len(mention.positions)).positions[0]
        nearest = {min(mention.positions, key=lambda position: abs(position - anchor)) for mention in hits}
        return Mention(fit, tuple(sorted(nearest)))


def mention_spans(entities: Iterable[str], text: str) -> Iterator[tuple[int, int]]:
    """Half-open character offsets of each unbroken run of words that mentions one of `entities`."""
    tokens = tokenize(text)
    for mention in MentionFinder(tokens).find(entities, {}).values():
        for _, run in groupby(enumerate(mention.positions), lambda pair: pair[1] - pair[0]):
            positions = [position for _, position in run]
            yield tokens[positions[0]].start, tokens[positions[-1]].end


def _can_be_in_order(mentions: Iterable[Mention]) -> bool:
    latest = 0
    for mention in mentions:
        if not (later := [position for position in mention.positions if position >= latest]):
            return False
        latest = later[0]
    return True


def _is_minor(word: Token) -> bool:
    return word.is_word and (word.key in MINOR_WORDS or len(word.spelling) == 1)


def _numbers(name: Name, word: Token) -> bool:
    """Whether `word` tells a name from the others in its series: Apollo 12, Serie B, Elizabeth II."""
    return not word.is_word or (word is name.core[-1] and bool(_SERIAL.fullmatch(word.spelling)))
