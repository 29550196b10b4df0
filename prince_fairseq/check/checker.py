"""Checking a text against its facts: what it leaves out, and what it adds."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from prince_fairseq.check.claims import is_claim, unsupported
from prince_fairseq.check.context import NO_CONTEXT, Context, context_of
from prince_fairseq.check.fits import Fit
from prince_fairseq.check.flags import FlagFinder
from prince_fairseq.check.mentions import MentionFinder
from prince_fairseq.check.names import Name, parse_name
from prince_fairseq.check.stated import template_sentences
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.flags import answer_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, shipped_templates

MAX_TRIPLES, MAX_CHARACTERS = 500, 50_000

_LOST_CHARACTERS = re.compile("\ufffd+")  # What a decoder writes for bytes that it cannot read.

Span = tuple[int, int]


@dataclass(frozen=True)
class Findings:
    """Entities are spelled as the facts spell them, and spans are half-open character offsets into `text`.

    A yes/no fact is named with its property, as in "parking: no". The verifier adds `misstated` to `score`.
    """

    text: str
    missing: tuple[str, ...]
    approximate: tuple[str, ...]  # Mentioned, but misspelt, rounded or shortened.
    unsupported_spans: tuple[Span, ...]
    mention_spans: dict[str, tuple[Span, ...]]
    misstated: tuple[Triple, ...] = ()  # Facts that the text does not state as given.
    misstating_sentences: tuple[Span, ...] = ()
    unsupported_sentences: tuple[Span, ...] = ()  # They claim something more, though they name nothing new.
    score: float | None = None  # From 0 to 1, which is faithful.
    opposite_spans: dict[str, tuple[Span, ...]] = field(default_factory=dict)  # The rules', by yes/no fact.

    @property
    def unsupported(self) -> tuple[str, ...]:
        spans = sorted((*self.unsupported_spans, *self.unsupported_sentences))
        return tuple(dict.fromkeys(self.text[start:end] for start, end in spans))

    @property
    def wrong_relations(self) -> tuple[Triple, ...]:
        """The misstated facts that lack no entity."""
        return tuple(triple for triple in self.misstated if set(parts_of(triple)).isdisjoint(self.missing))

    @property
    def count(self) -> int:
        return len(self.missing) + len(self.unsupported) + len(self.wrong_relations)


# Anything that adds its verdicts to the rules' findings, for many texts at once. The verifier is one.
Judge = Callable[[Sequence[tuple[Sequence[Triple], Findings]]], list[Findings]]


def parts_of(triple: Triple) -> tuple[str, str]:
    """The subject and the object, as findings name them."""
    return triple.subject, triple.object if answer_of(triple) is None else f"{triple.property}: {triple.object}"


def entities_of(triples: Sequence[Triple]) -> list[str]:
    """The subjects and objects, but for a yes or a no."""
    pairs = ((one.subject, one.object if answer_of(one) is None else one.subject) for one in triples)
    return list(dict.fromkeys(entity for pair in pairs for entity in pair))


def is_checkable(triples: Sequence[Triple], text: str) -> bool:
    size = sum(len(part) for triple in triples for part in triple)
    return len(triples) <= MAX_TRIPLES and max(len(text), size) <= MAX_CHARACTERS


def check_text(
    triples: Sequence[Triple],
    text: str,
    wordings: Wordings | None = None,
    *,
    strict: bool = False,
    templates: Templates | None = None,
) -> Findings:
    """With `strict`, an approximate mention counts as missing. Relations between the entities are not checked.

    The words of `templates`, by default the shipped ones, are no finding, nor is anything in a sentence made from one.
    """
    wordings, templates = wordings or Wordings(), shipped_templates() if templates is None else templates
    names, tokens = _names(triples), tokenize(text)
    mentions = MentionFinder(text, tokens).find(names, _other_wordings(triples, wordings))
    flags = [triple for triple in triples if answer_of(triple) is not None]
    tellings = FlagFinder(text, tokens, mentions).find(flags) if flags else {}
    found = {
        triple: (
            mentions.get(triple.subject),
            tellings[triple].mention if triple in tellings else mentions.get(triple.object),
        )
        for triple in triples
    }
    mentions |= {parts_of(flag)[1]: telling.mention for flag, telling in tellings.items() if telling.mention}

    # An entity that is a year is mentioned by a whole date, but does not support its day.
    used = {one for pair in found.values() for mention in pair if mention for one in mention.positions}
    unused = (position for position, token in enumerate(tokens) if position not in used or token.dates)
    claims = [position for position in unused if is_claim(tokens, position, len(triples), wordings.common_words)]
    added = unsupported(tokens, claims, names, mentions, _own_words(triples, wordings, templates)) if claims else set()
    added.update(position for telling in tellings.values() for position in telling.opposite)
    spans = sorted([*_spans(text, tokens, sorted(added)), *_lost_characters(triples, text)])

    loose = [
        (triple, part, mention)
        for triple, pair in found.items()
        for part, mention in zip(parts_of(triple), pair, strict=True)
        if not mention or mention.fit is Fit.APPROXIMATE
    ]
    if spans or loose:
        sentences = list(template_sentences(triples, text, templates))
        stated = {triple for told, _ in sentences for triple in told}
        inside = {offset for _, span in sentences for offset in range(*span)}
        spans = [span for span in spans if span[0] not in inside]
        named = set(entities_of([*stated]))
        loose = [
            (triple, part, mention) for triple, part, mention in loose if triple not in stated and part not in named
        ]
    return Findings(
        text=text,
        missing=tuple(dict.fromkeys(part for _, part, mention in loose if strict or not mention)),
        approximate=tuple(dict.fromkeys(part for _, part, mention in loose if mention)),
        unsupported_spans=tuple(spans),
        mention_spans={part: _spans(text, tokens, mention.positions) for part, mention in mentions.items()},
        opposite_spans={parts_of(flag)[1]: _spans(text, tokens, one.opposite) for flag, one in tellings.items()},
    )


def _lost_characters(triples: Sequence[Triple], text: str) -> list[Span]:
    spans = [lost.span() for lost in _LOST_CHARACTERS.finditer(text)]
    return [] if not spans or any(_LOST_CHARACTERS.search(part) for triple in triples for part in triple) else spans


def _names(triples: Sequence[Triple]) -> dict[str, Name]:
    contexts: dict[str, Context] = {}
    for triple in triples:
        context = context_of(triple.property)
        contexts[triple.object] = context.shared_with(contexts.get(triple.object, context))
    return {entity: parse_name(entity, contexts.get(entity, NO_CONTEXT)) for entity in entities_of(triples)}


def _other_wordings(triples: Sequence[Triple], wordings: Wordings) -> dict[str, list[str]]:
    """The learned wordings of each entity, and "$4 million" for a 4 under `revenue_usd_m`."""
    found = {entity: [*wordings.entities.get(entity, ())] for entity in entities_of(triples)}
    for triple in triples:
        if (worded := with_unit(triple)) != triple:
            found.setdefault(triple.object, []).append(worded.object)
    return found


def _own_words(triples: Sequence[Triple], wordings: Wordings, templates: Templates) -> Iterator[str]:
    """What a text may write for these facts besides their entities."""
    for triple in triples:
        yield from (triple.property, f"{triple.property}s", *wordings.properties.get(triple.property, ()))
        yield from templates.get(property_key(triple.property), ())
        yield from (*wordings.entities.get(triple.subject, ()), *wordings.entities.get(triple.object, ()))
        if answer_of(triple) is not None:
            yield triple.object


def _spans(text: str, tokens: Sequence[Token], positions: Iterable[int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for position in positions:
        token = tokens[position]
        joined = spans and text[spans[-1][1] : token.start] in ("", " ", "-", "–", "'", "’", ".", "/")
        spans.append((spans.pop()[0] if joined else token.start, token.end))
    return tuple(spans)
