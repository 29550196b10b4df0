"""Finding where a text mentions each entity."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from prince_fairseq.check.english import FILLERS, MINOR_WORDS
from prince_fairseq.check.fits import Fit, TokenIndex, same_figure, same_marks, token_fit
from prince_fairseq.check.marks import NO_MARKS
from prince_fairseq.check.names import Name, parse_name, spelling_of
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.facts.units import rates_in, units_in

_ENOUGH_OF_A_LONG_NAME = 2 / 3
_LONG_NUMBER = 7  # Digits. A telephone number may be grouped in any way, but 3-1 is not 31.
_LONGEST_RATE = 16  # Characters.
_SERIAL = re.compile(r"[a-z]|[ivx]+")
# What makes a code part of a longer one, before it and after it.
_CODE_GOES_ON = re.compile(r"(?:[A-UW-Z0-9]-?|V-)$"), re.compile(r"-?(?:[0-9]|[A-Z](?![a-z]))")
_ADDRESS_GOES_ON = re.compile(r"[^\W_][-.+_]?$"), re.compile(r"[-./_]?[^\W_]")


@dataclass(frozen=True)
class Mention:
    fit: Fit
    positions: tuple[int, ...]  # Of the text's tokens.


class MentionFinder:
    """A token mentions one entity only, so "Aarhus Airport" is no mention of the city of Aarhus."""

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self._text, self._tokens = text, tokens
        self._owners: dict[int, Name] = {}
        self._taken: set[str] = set()  # The keys of the tokens that have an owner.
        self._letters = spelling_of(tokens)
        offsets = accumulate((len(token.spelling) for token in tokens), initial=0)
        self._position_at = {offset: position for position, offset in enumerate(offsets)}

    @cached_property
    def _index(self) -> TokenIndex:
        return TokenIndex(self._tokens, range(len(self._tokens)))

    def find(self, names: Mapping[str, Name], wordings: Mapping[str, Sequence[str]]) -> dict[str, Mention]:
        """The mentions of those entities that have any. Exact and long names choose first."""
        names = _with_shared_rates(names)
        order = sorted(names, key=lambda entity: -len(names[entity].spellings[0]))
        mentions: dict[str, Mention] = {}
        for entity in order:
            name = names[entity]
            if not name.core and self._has_symbols(entity):
                mentions[entity] = Mention(Fit.EXACT, ())
            elif positions := self._spelled(name, name.spellings):
                mentions[entity] = self._claim(name, Mention(Fit.EXACT, positions))
        for entity in order:
            if entity in mentions:
                continue
            name = names[entity]
            mention = self._word_by_word(name)
            if not mention or mention.fit is Fit.APPROXIMATE:
                learned = [parse_name(wording).spellings[0] for wording in wordings.get(entity, ())]
                if positions := self._spelled(name, [*name.rewordings, *learned]):
                    mention = Mention(Fit.REWORDED, positions)
            if mention:
                mentions[entity] = self._claim(name, mention)
            elif name.unit and any(one.marks.unit and one.marks.unit.agrees(name.unit) for one in self._tokens):
                mentions[entity] = Mention(Fit.REWORDED, ())  # "€5" mentions EUR.
        return {
            entity: replace(mention, fit=Fit.APPROXIMATE) if self._drops_unit(names[entity], mention) else mention
            for entity, mention in mentions.items()
        }

    def _drops_unit(self, name: Name, mention: Mention) -> bool:
        """Whether a number comes bare, though its header gives it a unit."""
        unit = name.context.unit
        is_bare = all(word.value is not None or word.spelling in ("to", "x") for word in name.core)
        if not (unit and name.context.needs_unit and is_bare) or any(word.marks.unit for word in name.core):
            return False
        marks = [self._tokens[position].marks for position in mention.positions]
        return bool(marks) and not any(one.unit or any(map(unit.agrees, units_in(one.near))) for one in marks)

    def _has_symbols(self, entity: str) -> bool:
        """For a value without letters or digits. "$$" must come as it is; of mere punctuation, nothing must."""
        runs = ("".join(run) for is_symbol, run in groupby(entity, _is_symbol) if is_symbol)
        return all(re.search("(?<!{0}){1}(?!{0})".format(*map(re.escape, (run[0], run))), self._text) for run in runs)

    def _claim(self, name: Name, mention: Mention) -> Mention:
        if not name.is_list:
            for previous, position in zip((None, *mention.positions), mention.positions, strict=False):
                token = self._tokens[position]
                # "The Prime Minister of Azerbaijan" does mention Azerbaijan.
                if len(name.core) > 1 and token.place and not token.place.is_demonym:
                    continue
                if previous == position - 1 and self._tokens[position - 1].spelling in ("of", "in", "at"):
                    break
                self._owners.setdefault(position, name)
                self._taken.add(token.key)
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
                start += len(spelling) - 1

    def _spelled(self, name: Name, spellings: Iterable[str]) -> tuple[int, ...]:
        positions: set[int] = set()
        for spelling in filter(None, spellings):
            for run in self._runs(spelling):
                if any(self._is_free(position, name) for position in run) and self._agrees(name, name.core, run):
                    positions.update(run)
        return tuple(sorted(positions))

    def _agrees(self, name: Name, words: Sequence[Token], run: range) -> bool:
        """Whether a run with the letters and digits of `words` also means the same."""
        found = self._tokens[run.start : run.stop]
        before, after = _ADDRESS_GOES_ON if name.is_address else _CODE_GOES_ON
        start, end = found[0].start, found[-1].end
        if name.codes and words[0] is name.codes[0][0] and before.search(self._text, max(0, start - 2), start):
            return False
        if name.codes and words[-1] is name.codes[-1][-1] and after.match(self._text, end):
            return False
        ours, theirs = ([token for token in tokens if not token.is_word] for tokens in (words, found))
        if not ours or not theirs:
            return True
        if [token.spelling for token in ours] == [token.spelling for token in theirs]:
            return all(same_figure(*pair, name.context) for pair in zip(ours, theirs, strict=True))
        if spelling_of(ours) == (digits := spelling_of(theirs)) and len(digits) < _LONG_NUMBER:
            in_thousands = all(len(token.spelling.partition(".")[0]) == 3 for token in (*ours[1:], *theirs[1:]))
            if not in_thousands:
                return False
        return same_marks(ours[0], theirs[0], name.context)

    def _best_tokens(self, name: Name, word: Token) -> Mention | None:
        initials = name.initials.get(word.start, "")
        abbreviations = {one for one in self._index.at([initials]) if self._tokens[one].capital and len(initials) > 2}
        fits: dict[Fit, set[int]] = defaultdict(set)
        for candidates in (self._index.alike, self._index.near):
            for position in (*abbreviations, *candidates(word)):
                token = self._tokens[position]
                if name.is_language and token.place and not token.place.is_demonym:
                    continue
                fit = Fit.REWORDED if position in abbreviations else token_fit(word, token, name.context)
                if fit is not None and self._is_free(position, name):
                    fits[fit].add(position)
            if Fit.REWORDED in fits:
                break
        return Mention(min(fits), tuple(sorted(fits[min(fits)]))) if fits else None

    def _word_mentions(self, name: Name) -> list[tuple[Token, Mention | None]]:
        """The words that a text must have. A unit or an era that came with its figure, in any spelling, is done."""
        words = [word for word in name.core if not _is_filler(word) or _numbers(name, word)] or [*name.core]
        known: dict[Hashable, Mention | None] = {}
        found = []
        for word in words:
            key = word.spelling, word.digits, word.is_label, word.suffix, word.marks, name.initials.get(word.start)
            if key not in known:
                known[key] = self._best_tokens(name, word)
            found.append((word, known[key]))
        told = set()
        for word, mention in found:
            if mention and word.marks.span and not word.is_mark:
                ours, theirs = word.marks.unit, self._tokens[mention.positions[0]].marks.unit
                if not ours or theirs:
                    told.add(word.marks.span)
        return [(word, mention) for word, mention in found if not (word.is_mark and word.marks.span in told)]

    def _word_by_word(self, name: Name) -> Mention | None:
        if not all(any(self._agrees(name, code, run) for run in self._runs(spelling_of(code))) for code in name.codes):
            return None
        found = self._word_mentions(name)
        hits = [mention for _, mention in found if mention]
        absent = [word for word, mention in found if not mention]
        if not hits or (absent and not any(mention and not _is_minor(word) for word, mention in found)):
            return None
        # A word that the text gives to another entity need not come twice: "Albuquerque is led by its mayor".
        absent = [word for word in absent if word.key not in self._taken or word.marks != NO_MARKS]
        needed = sum(not _is_minor(word) for word in absent)
        if len(hits) < _ENOUGH_OF_A_LONG_NAME * (len(hits) + needed) or any(_numbers(name, word) for word in absent):
            return None
        is_moment = len(found) == 2 and bool(found[0][0].dates) and found[1][0].is_literal  # A date and a time.
        if not (name.is_list or is_moment or any(word.is_word for word, _ in found) or _can_be_in_order(hits)):
            return None  # 3-1 is not 1-3.
        for (a, first), (b, second) in pairwise(found):
            is_pair = a.value is not None and b.value is not None and a.end + 1 == b.start and not name.is_list
            if is_pair and first and second and first.positions[0] > second.positions[-1]:
                return None  # Nor is 3/4 inch 4/3 inch.
        fit = Fit.APPROXIMATE if absent else max(mention.fit for mention in hits)
        if fit is Fit.APPROXIMATE and name.context.is_identifier and len(found) == 1:
            return None
        anchor = min(hits, key=lambda mention: len(mention.positions)).positions[0]
        return Mention(fit, tuple(sorted({nearest(mention.positions, anchor) for mention in hits})))


def _with_shared_rates(names: Mapping[str, Name]) -> Mapping[str, Name]:
    """A rate may be a fact of its own, as in `billing | monthly`."""
    short = (entity for entity, name in names.items() if len(name.tokens) < 3 and len(entity) < _LONGEST_RATE)
    rates = frozenset().union(*(rates_in(f"per {entity}") for entity in short if entity.replace(" ", "").isalpha()))
    if not rates:
        return names
    return {
        entity: replace(name, context=name.context._replace(rates=name.context.rates | rates))
        for entity, name in names.items()
    }


def mention_spans(entities: Iterable[str], text: str) -> Iterator[tuple[int, int]]:
    """Half-open character offsets of each unbroken run of words that mentions one of `entities`."""
    tokens = tokenize(text)
    for mention in MentionFinder(text, tokens).find({entity: parse_name(entity) for entity in entities}, {}).values():
        for _, run in groupby(enumerate(mention.positions), lambda pair: pair[1] - pair[0]):
            positions = [position for _, position in run]
            yield tokens[positions[0]].start, tokens[positions[-1]].end


def nearest(positions: Sequence[int], anchor: int) -> int:
    """`positions` are sorted."""
    index = bisect_left(positions, anchor)
    return min(positions[max(0, index - 1) : index + 1], key=lambda position: abs(position - anchor))


def _can_be_in_order(mentions: Iterable[Mention]) -> bool:
    latest = 0
    for mention in mentions:
        if mention.positions[-1] < latest:
            return False
        latest = mention.positions[bisect_left(mention.positions, latest)]
    return True


def _is_symbol(character: str) -> bool:
    return unicodedata.category(character).startswith("S")


def _is_filler(word: Token) -> bool:
    return word.spelling in FILLERS or (word.spelling == "x" and not word.capital)  # "2 m × 3 m" is "2 m by 3 m".


def _is_minor(word: Token) -> bool:
    return word.is_word and (word.key in MINOR_WORDS or len(word.spelling) == 1)


def _numbers(name: Name, word: Token) -> bool:
    """Whether `word` tells a name from the others in its series: Apollo 12, Serie B, Elizabeth II."""
    return not word.is_word or word.is_literal or (word is name.core[-1] and bool(_SERIAL.fullmatch(word.spelling)))
