"""Finding where a text tells a yes/no fact, and which way. The word lists are model-written."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from prince_fairseq.check.english import FILLERS
from prince_fairseq.check.fits import Fit
from prince_fairseq.check.mentions import Mention, nearest
from prince_fairseq.check.negation import NEGATORS, ON_OFFER, denied_positions
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.facts.flags import AUXILIARIES, answer_of, label_of, words_of
from prince_fairseq.facts.records import Triple

_REACH = 4  # Tokens between two words of one property.
_NO_CONTENT = FILLERS | AUXILIARIES | NEGATORS | {"out", "been"}
_VAGUE = ON_OFFER | words_of("friendly allow offer accept provide include contain support take good suitable")
_ENDING = re.compile(r"(?<=\w{3})(?:er)?(?:[ai]bility|[ai]ble|ation|ment|ship|ing|i?ed|e?ly|y|e)?$")
_SAME = {"kid": "family", "child": "family", "children": "family", "needed": "required", "need": "require"}
_SAME |= {"automatic": "auto", "automatically": "auto", "incl": "included", "frozen": "freeze", "met": "meet"}
_OPPOSITE_PAIRS = (
    "open closed, open shut, required optional, enabled disabled, family adult, public private, online offline, "
    "alive dead, stock soldout, multiplayer singleplayer"
)
_OPPOSITES = [pair.split() for pair in _OPPOSITE_PAIRS.split(", ")]
_ELLIPSIS = re.compile(
    r" (?:is|are|was|were|does|do|has|have|can)(?P<no> ?not|n?['’]t)?(?: too| either)?\s*(?:[.,;!]|$)", re.IGNORECASE
)
_NOT = words_of("not t no never cannot")
_OWN_FORM, _OPPOSITE, _OTHER_FORM = range(3)  # "Opened in 1990" tells "open" only if nothing tells it better.


class Telling(NamedTuple):
    mention: Mention | None  # None if the text is silent, or says the opposite.
    opposite: tuple[int, ...] = ()  # The positions where it does.


class _Label(NamedTuple):
    words: tuple[str, ...]
    needed: frozenset[str]  # "Pets" must be told for "pets allowed", but "allowed" need not.
    is_denied: bool  # "No smoking", "gluten free".


class _Place(NamedTuple):
    """Where a label's words stand together. The lowest rank is the best."""

    rank: tuple[int, int]
    positions: tuple[int, ...]
    says_yes: bool
    is_whole: bool


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return re.sub(r"(\w)\1$", r"\1", _ENDING.sub("", word))


@lru_cache(maxsize=4096)
def _read_label(property_: str) -> _Label:
    text = re.sub(r"(?i)\bwi[ -]fi\b", "wifi", " ".join(label_of(property_)))
    tokens = tokenize(text)
    kept = {position for position, token in enumerate(tokens) if token.spelling not in _NO_CONTENT}
    if len(kept) > 1 and tokens[-1].spelling == "free":
        kept.remove(len(tokens) - 1)
    words = tuple(_SAME.get(token.key, token.key) for one, token in enumerate(tokens) if one in kept or not kept)
    is_denied = not kept.isdisjoint(denied_positions(text, tokens, set()))
    return _Label(words, frozenset(words) - _VAGUE or frozenset(words), is_denied)


def _opposites(word: str) -> Iterator[str]:
    yield from (other for pair in _OPPOSITES if word in pair for other in pair if other != word)
    yield from (prefix + word for prefix in (("un", "non", "dis", "in", "im") if len(word) > 4 else ("un", "non")))
    yield f"{word}less"
    if bare := re.fullmatch(r"(?:un|non|in(?=active|valid|eligible|accessible|comp))(\w{4,})", word):
        yield bare[1]


class FlagFinder:
    def __init__(self, text: str, tokens: Sequence[Token], mentions: Mapping[str, Mention]) -> None:
        self._mentions = mentions
        names = {position for mention in mentions.values() for position in mention.positions}  # "The Open Door"
        self._denied = denied_positions(text, tokens, names)
        self._tokens = tokens
        # The names that end in "and Birch is not", and whether they do have the "not".
        self._ellipses = {one: bool(rest["no"]) for one in names if (rest := _ELLIPSIS.match(text, tokens[one].end))}
        self._sentences = list(accumulate(("." in text[a.end : b.start] for a, b in pairwise(tokens)), initial=0))
        self._by_word: dict[str, list[range]] = defaultdict(list)
        self._by_stem: dict[str, list[range]] = defaultdict(list)
        for start in range(len(tokens)):
            letters = ""
            for end, token in enumerate(tokens[start : start + 3], start + 1):  # "Wi-Fi" is one word too.
                if end - 1 in names:
                    break
                word = _SAME.get(letters + token.key, letters + token.key)
                self._by_word[word].append(range(start, end))
                self._by_stem[_stem(word)].append(range(start, end))
                letters += token.spelling

    def find(self, flags: Sequence[Triple]) -> dict[Triple, Telling]:
        by_label: dict[_Label, list[Triple]] = defaultdict(list)
        for flag in flags:
            by_label[_read_label(flag.property)].append(flag)
        uses = Counter(word for label in by_label for word in set(label.words))
        longest: dict[int, int] = {}  # For a position, the words of the longest label that is told there.
        tellings: dict[Triple, Telling] = {}
        for label in sorted(by_label, key=lambda label: -len(label.words)):
            # Of "indoor seating" and "outdoor seating", only the first words tell which is meant.
            places = self._places(label, {word for word in label.needed if uses[word] == 1})
            # "Not open on Sunday" does not say "not open", but "free parking" says "parking".
            own = [place for place in places if longest.get(place.positions[-1], 0) <= len(label.words)]
            places = own or [place for place in places if place.says_yes]
            for position in (one for place in places if place.is_whole for one in place.positions):
                longest.setdefault(position, len(label.words))
            by_subject = self._by_subject(places, {flag.subject for flag in by_label[label]})
            tellings |= {flag: _telling(by_subject[flag.subject], answer_of(flag)) for flag in by_label[label]}
        return tellings

    def _forms(self, word: str) -> dict[int, tuple[int, range]]:
        """The kind and the span of each form of `word`, by its start."""
        opposites = [span for other in _opposites(word) for span in self._by_word.get(other, ())]
        forms = {span.start: (_OTHER_FORM, span) for span in self._by_stem.get(_stem(word), ())}
        forms |= {span.start: (_OWN_FORM, span) for span in self._by_word.get(word, ())}
        # In "non-smoking", the word itself is found, and denied.
        return forms | {span.start: (_OPPOSITE, span) for span in opposites if span[-1] not in forms or len(span) == 1}

    def _places(self, label: _Label, distinct: set[str]) -> list[_Place]:
        forms = {word: self._forms(word) for word in label.words}
        starts = {word: sorted(found) for word, found in forms.items() if found}
        anchors = distinct or label.needed
        places = []
        for anchor in sorted({start for word in anchors for start in forms[word]}):
            closest = {word: nearest(positions, anchor) for word, positions in starts.items()}
            found = {
                word: forms[word][start]
                for word, start in closest.items()
                if abs(start - anchor) <= _REACH and self._sentences[start] == self._sentences[anchor]
            }
            is_whole = label.needed <= found.keys()
            if is_whole or (distinct and 2 * len(label.needed & found.keys()) >= len(label.needed)):
                is_denied = any(found[word][1].start in self._denied for word in anchors & found.keys())
                is_opposite = any(kind == _OPPOSITE for kind, _ in found.values())
                rank = -len(found), min(found[word][0] for word in anchors & found.keys())
                positions = tuple(sorted({position for _, span in found.values() for position in span}))
                places.append(_Place(rank, positions, (is_denied != is_opposite) == label.is_denied, is_whole))
        return places

    def _by_subject(self, places: list[_Place], subjects: set[str]) -> Mapping[str, list[_Place]]:
        """Where several subjects have the property, a place is about the last one named, or the last list of them."""
        if len(subjects) == 1:
            return dict.fromkeys(subjects, places)
        named = sorted(
            (one, name) for name in subjects & self._mentions.keys() for one in self._mentions[name].positions
        )
        about = defaultdict(list)
        for place in places if named else ():
            first = last = max(0, bisect_left(named, (place.positions[0], "")) - 1)
            while first and named[first][0] - named[first - 1][0] <= 2:
                first -= 1
            for subject in {name for _, name in named[first : last + 1]}:
                about[subject].append(place)
        starts = [place.positions[0] for place in places]
        for position, subject in named:
            if position in self._ellipses and (index := bisect_left(starts, position)):
                about[subject] += self._echo(places[index - 1], position)
        return about

    def _echo(self, place: _Place, position: int) -> list[_Place]:
        """What "and Birch is not", with its name at `position`, takes over from the place before it."""
        start, end = place.positions[0], place.positions[-1]
        if position - end > 2 * _REACH or self._sentences[position] - self._sentences[end] > 1:
            return []
        was_denied = start in self._denied and any(
            one.spelling in _NOT for one in self._tokens[max(0, start - _REACH) : start]
        )
        return [place._replace(says_yes=place.says_yes == (was_denied == self._ellipses[position]))]


def _telling(places: Sequence[_Place], answer: bool | None) -> Telling:
    rank = min((place.rank for place in places), default=None)
    best = [place for place in places if place.rank == rank]
    if opposite := {one for place in best if place.says_yes != answer for one in place.positions}:
        return Telling(None, tuple(sorted(opposite)))
    if not best:
        return Telling(None)
    fit = Fit.REWORDED if any(place.is_whole for place in best) else Fit.APPROXIMATE
    return Telling(Mention(fit, tuple(sorted({one for place in best for one in place.positions}))))
