"""What the verifier is asked about a text. Its training data is put the same way.

    is the fact stated?          the text               ->  the fact's plain sentence
    is the sentence supported?   the facts' sentences   ->  the text's sentence

A long text is asked about in windows, and a long list of facts by those that share the most words with the sentence.
So each fact and each sentence costs a bounded amount, however many there are.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sentencex

from prince_fairseq.check.checker import Findings, Span, parts_of
from prince_fairseq.facts.names import one_line
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, plain_sentence
from prince_fairseq.facts.units import unit_at

_WINDOW = 700  # Characters of a premise.
_CLAIM_BYTES = 400  # A token has a byte at least, so a claim always leaves the model room for its premise.
_VALUE = 150  # Enough of a value to tell its relation. The rules check all of it.
_WINDOWS_A_FACT = 2
_PLACES_A_WORD = 64  # A commoner word hardly counts, and must not cost time.
_LAST_DIGIT, _LONE_CAPITAL, _STOP = re.compile(r"\d\b"), re.compile(r"(?<= )[A-Z]"), re.compile(r"\. +(?=[A-Z])")
_ITEM_JOINT, _ITEM_END = re.compile(r"(?:,|,? and) (?:an? |the )?"), re.compile(r"[.,;]| and |$")
_BREAKS = (re.compile(r"[;:] |, (?=and |but |which |who )"), re.compile(", "), re.compile(r"\s"))


class Question(NamedTuple):
    """It holds if any of the premises entails the claim. The shortest comes first, and mostly settles it."""

    premises: tuple[str, ...]
    claim: str


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:5] if word.isalpha() else word for word in re.findall(r"\w+", text.lower()))


class _Search:
    """Ranks passages by the words that they share with a query; a rare word counts more."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, passage in enumerate(passages):
            for stem in _stems(passage):
                self._places[stem].append(place)

    def best(self, count: int, *queries: str) -> list[int]:
        fits = defaultdict(float, {0: 0.0})
        for stem in (stem for query in queries for stem in sorted(_stems(query))):
            for place in self._places[stem][:_PLACES_A_WORD]:
                fits[place] += 1 / len(self._places[stem])
        return sorted(fits, key=lambda place: -fits[place])[:count]


def _short_enough(text: str, start: int, end: int) -> Iterator[Span]:
    if len(text[start:end].encode(errors="replace")) <= _CLAIM_BYTES:
        yield start, end
        return
    quarter, middle = (end - start) // 4, (start + end) // 2
    breaks = ([found.end() for found in one.finditer(text, start + quarter, end - quarter)] for one in _BREAKS)
    cut = min(next(filter(None, breaks), [middle]), key=lambda place: abs(place - middle))
    yield from _short_enough(text, start, cut)
    yield from _short_enough(text, cut, end)


def _after_values(findings: Findings) -> Iterator[int]:
    """Where a sentence starts after "8.5 m." or "grade A.", which the splitter takes for an abbreviation."""
    text = findings.text
    ends = {end for spans in findings.mention_spans.values() for _, end in spans}
    ends = {end for end in ends if _LONE_CAPITAL.match(text, end - 1)}
    ends.update(unit[1] for figure in _LAST_DIGIT.finditer(text) if (unit := unit_at(text, figure.end())))
    return (stop.end() for end in ends if (stop := _STOP.match(text, end)))


def sentences_of(findings: Findings) -> list[Span]:
    """The sentences of the text, a very long one in clauses. None ends inside a name, as at "St. Louis"."""
    text = findings.text
    named = {place for spans in findings.mention_spans.values() for span in spans for place in range(*span)}
    found = sentencex.get_sentence_boundaries("en", text.encode(errors="replace").decode())
    cuts = [*(one["start_index"] for one in found), *_after_values(findings)]
    starts = sorted({0, *(cut for cut in cuts if cut - 1 not in named)})
    parts = (part for span in pairwise([*starts, len(text)]) for part in _short_enough(text, *span))
    worded = ((start, text[start:end]) for start, end in parts if _stems(text[start:end]))
    return [(start + len(part) - len(part.lstrip()), start + len(part.rstrip())) for start, part in worded]


def _shortened(part: str) -> str:
    return part if len(part) <= _VALUE else part[:_VALUE].rsplit(" ", 1)[0]


def claim_of(triple: Triple, templates: Templates) -> str:
    sentence = plain_sentence(Triple(*map(_shortened, triple)), templates)
    return sentence.encode(errors="replace")[:_CLAIM_BYTES].decode(errors="ignore")


def _in_full(triple: Triple, claim: str, templates: Templates) -> list[str]:
    """As a premise a fact needs all of its value. A very long one is told in parts."""
    if len(triple.object) <= _VALUE:
        return [claim]
    parts = [triple.object] if len(triple.object) <= _WINDOW else textwrap.wrap(triple.object, _CLAIM_BYTES)
    subject, property_ = map(_shortened, triple[:2])
    return [plain_sentence(Triple(subject, property_, part), templates) for part in parts] or [claim]


def _question(claim: str, *premises: str) -> Question:
    return Question(tuple(dict.fromkeys(map(one_line, premises))), claim)


def _end_of_telling(triple: Triple, findings: Findings, spans: Sequence[Span]) -> int:
    """Of the sentence by which the subject has been named, and the value for the last time."""
    of_subject, of_value = (findings.mention_spans.get(part) for part in parts_of(triple))
    named = max(of_subject[0][1], of_value[-1][1]) if of_subject and of_value else spans[-1][1]
    return next((end for _, end in spans if end >= named), len(findings.text))


def _as_first_item(triple: Triple, triples: Sequence[Triple], findings: Findings, end: int) -> Iterator[str]:
    """The text without the property's values that are listed before this one: the verifier doubts a later item."""
    text, mentions = findings.text, findings.mention_spans
    siblings = [one.object for one in triples if one[:2] == triple[:2] and one != triple]
    earlier = sorted((span for value in siblings for span in mentions.get(value, ())), reverse=True)
    for start, after in mentions.get(triple.object, ())[-1:]:
        first = start
        for span in earlier:
            first = span[0] if _ITEM_JOINT.fullmatch(text, span[1], first) else first
        if first < start and _ITEM_END.match(text, after):
            yield text[:first] + text[start:end]


def about_facts(
    triples: Sequence[Triple], claims: Sequence[str], findings: Findings, spans: Sequence[Span]
) -> list[Question]:
    text = findings.text
    if not spans:
        return [Question((), claim) for claim in claims]
    if len(text) <= _WINDOW:
        ends = (_end_of_telling(triple, findings, spans) for triple in triples)
        return [
            _question(claim, text[:end], *_as_first_item(triple, triples, findings, end), text)
            for triple, claim, end in zip(triples, claims, ends, strict=True)
        ]
    windows: list[Span] = []
    for place, (start, _) in enumerate(spans):
        end = max(end for _, end in spans[place : place + 3] if end - start <= _CLAIM_BYTES)
        if not windows or end > windows[-1][1]:
            windows.append((start, end))
    search = _Search(text[slice(*window)] for window in windows)

    def premise(subject: str, start: int, end: int) -> str:
        """A window that only says "it" starts with the last sentence that names the subject."""
        named = max((span[0] for span in findings.mention_spans.get(subject, ()) if span[0] < end), default=start)
        earlier = [text[slice(*span)] for span in spans if span[0] <= named < min(span[1], start)]
        return " ".join([*earlier, text[start:end]])

    return [
        _question(claim, *(premise(one.subject, *windows[best]) for best in search.best(_WINDOWS_A_FACT, claim)))
        for one, claim in zip(triples, claims, strict=True)
    ]


def about_sentences(
    triples: Sequence[Triple], claims: Sequence[str], findings: Findings, spans: Sequence[Span], templates: Templates
) -> list[Question]:
    sentences = [one_line(findings.text[slice(*span)]) for span in spans]
    claims = [told for pair in zip(triples, claims, strict=True) for told in _in_full(*pair, templates)]
    if len(claims) == len(triples) and len(everything := " ".join(claims)) <= _WINDOW:
        values = [findings.mention_spans.get(parts_of(triple)[1], ()) for triple in triples]

        def named_in(start: int, end: int) -> str:
            named = (
                claim for claim, at in zip(claims, values, strict=True) if any(start <= one < end for one, _ in at)
            )
            return " ".join(named) or everything

        return [_question(one, named_in(*span), everything) for one, span in zip(sentences, spans, strict=True)]
    search, questions = _Search(claims), []
    for place, sentence in enumerate(sentences):
        chosen = set(closest := search.best(2, sentence))
        room = _WINDOW - sum(len(claims[best]) for best in chosen)
        for best in search.best(20, sentence, " ".join(sentences[max(0, place - 2) : place + 1])):
            if best not in chosen and (room := room - len(claims[best])) >= 0:
                chosen.add(best)
        # Many facts that look alike confuse it, so the closest are tried first.
        premises = (" ".join(claims[best] for best in sorted(some)) for some in (closest[:1], closest, chosen))
        questions.append(_question(sentence, *premises))
    return questions
