"""The general model's own kinds of slip, which the check lets pass since a person's text may rightly look the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prince_fairseq.check.checker import Findings, Span
from prince_fairseq.check.context import context_of
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.check.verifier.questions import sentences_of
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import clean_entity, clean_property, clean_triple, property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, plain_sentence
from prince_fairseq.facts.units import readings_of
from prince_fairseq.verbalize.holders import told_of_another

_WORD_AGAIN = re.compile(r"\b([a-z]{4,}) [a-z]+ \1\b")  # "Has fitted bumpers fitted."
# "Its architect is Ana Ruiz and was completed in 2008."
_DANGLING = re.compile(
    r"(?:\b[Ii]ts|\w's) (?:[a-z-]+ ){1,4}?(?:is|are|was|were|include) [^,.]{1,80}? (and (?:is|was|has|had))\b"
)
_TWO_STOPS = re.compile(r"\w+\.\.")
_SHORT_WORD = 4  # One token, which cannot be garbled.
_ANY_FIGURE = ""  # A `currency` column serves them all.
_ENDING = re.compile(r"(?<=\w{3})(?:ie[sd]|e?s|ed|ing|e?ly|[eo]r|ation|ion|ment|e|y)$")


class Slips:
    def __init__(self, wordings: Wordings, templates: Templates) -> None:
        self._stock = {word.lower() for word in (*wordings.free_words, *wordings.common_words)}
        self._templates = templates

    def __call__(self, triples: Sequence[Triple], findings: Findings) -> Findings:
        text, tokens, sentences = findings.text, tokenize(findings.text), sentences_of(findings)
        given = " ".join(self._wording(triple) for triple in triples)
        spans = [
            *self._strange_words(tokens, given),
            *self._added_units(triples, tokens),
            *_figures_used_again(triples, tokens),
            *_repeated(text, sentences),
            *(() if any(_lone_brackets(" ".join(triple)) for triple in triples) else _lone_brackets(text)),
            *(found.span() for found in _TWO_STOPS.finditer(text) if ".." not in given),
            *(found.span() for found in _WORD_AGAIN.finditer(text) if found[0] not in given),
            *(found.span(1) for found in _DANGLING.finditer(text) if found[1] not in given),
            *(found.span() for found in re.finditer(";", text) if ";" not in self._plain(triples)),
        ]
        wrong = [triple for triple in triples if " or " in clean_entity(triple.object) and " or " not in text]
        return replace(
            findings,
            unsupported_spans=(*findings.unsupported_spans, *spans),
            misstated=tuple(dict.fromkeys([*wrong, *told_of_another(triples, findings, sentences)])),
        )

    def _plain(self, triples: Sequence[Triple]) -> str:
        return " ".join(plain_sentence(triple, self._templates) for triple in triples)

    def _wording(self, triple: Triple) -> str:
        templates = self._templates.get(property_key(triple.property), ())
        return " | ".join([*clean_triple(triple), self._plain([triple]), *templates])

    def _strange_words(self, tokens: Sequence[Token], given: str) -> Iterator[Span]:
        """Neither the model's stock nor the facts have them, so they are mostly miscopied."""
        known = {token.spelling for token in tokenize(given)}
        stems = {_ENDING.sub("", word) for word in known}
        for token in tokens:
            is_known = token.spelling in known or token.spelling in self._stock or token.place or token.is_mark
            is_plain = len(token.spelling) <= _SHORT_WORD or _ENDING.sub("", token.spelling) in stems
            if token.is_word and not is_known and (token.capital or not is_plain):
                yield token.start, token.end

    def _added_units(self, triples: Sequence[Triple], tokens: Sequence[Token]) -> Iterator[Span]:
        """A guess, as in "$45" for a price of 45."""
        allowed: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for triple in triples:
            own, context = tokenize(self._wording(triple).replace("(", "")), context_of(triple.property)
            readings = {one for token in own for one in _readings(token)}
            readings.update(context.unit.readings if context.unit else ())
            for key in [_ANY_FIGURE] if context.is_unit else [token.key for token in own]:
                allowed[key] |= readings
        for token in tokens:
            unit = None if token.is_word else token.marks.unit
            if unit and unit.readings.isdisjoint(allowed[token.key] | allowed[_ANY_FIGURE]):
                yield token.marks.span.start, token.marks.span.stop


def _readings(token: Token) -> frozenset[tuple[str, str]]:
    if token.marks.unit:
        return token.marks.unit.readings
    return readings_of("year" if token.spelling == "age" else token.spelling)


def _figures(text: str) -> Counter[str]:
    return Counter(token.key for token in tokenize(text) if not token.is_word)


def _figures_used_again(triples: Sequence[Triple], tokens: Sequence[Token]) -> Iterator[Span]:
    """The second use is another fact's place: "her salary is 1000234", which is her id."""
    in_subjects = _figures(" | ".join(clean_entity(triple.subject) for triple in triples))
    left: Counter[str] = Counter()
    for triple in triples:
        left += _figures(clean_entity(triple.object)) | _figures(clean_entity(with_unit(triple).object))
        left += _figures(clean_property(triple.property))
    for token in tokens:
        if not (token.is_word or token.is_mark or token.spelling.isalpha() or token.key in in_subjects):
            left[token.key] -= 1
            if left[token.key] < 0:
                yield token.start, token.end


def _lone_brackets(text: str) -> list[Span]:
    """The model drops a bracket that would open its text."""
    opened, lone = [], []
    for bracket in re.finditer(r"[()]", text):
        if bracket[0] == "(":
            opened.append(bracket.span())
        elif opened:
            opened.pop()
        else:
            lone.append(bracket.span())
    return [*lone, *opened]


def _repeated(text: str, sentences: Sequence[Span]) -> Iterator[Span]:
    first = {text[start:end].strip(): start for start, end in reversed(sentences)}
    return ((start, end) for start, end in sentences if first[text[start:end].strip()] != start)
