"""Checking a text against its facts: what it leaves out, and what it adds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from prince_fairseq.check.english import AFTER_A_NAME, MINOR_WORDS, NEVER_NAMES
from prince_fairseq.check.mentions import Fit, Mention, MentionFinder, token_fit
from prince_fairseq.check.names import parse_name, property_tokens
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates

# A text that matches nothing costs its length times the number of entities.
MAX_TRIPLES, MAX_CHARACTERS = 500, 50_000

Span = tuple[int, int]


@dataclass(frozen=True)
class Findings:
    """Entities are spelled as the facts spell them, and spans are half-open character offsets into `text`."""

    text: str
    missing: tuple[str, ...]
    approximate: tuple[str, ...]  # Mentioned, but misspelt, rounded or shortened.
    unsupported_spans: tuple[Span, ...]
    mention_spans: dict[str, tuple[Span, ...]]

    @property
    def unsupported(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.text[start:end] for start, end in self.unsupported_spans))

    @property
    def count(self) -> int:
        return len(self.missing) + len(self.unsupported)


def entities_of(triples: Sequence[Triple]) -> list[str]:
    return list(dict.fromkeys(entity for triple in triples for entity in (triple.subject, triple.object)))


def is_checkable(triples: Sequence[Triple], text: str) -> bool:
    size = sum(len(part) for triple in triples for part in triple)
    return len(triples) <= MAX_TRIPLES and max(len(text), size) <= MAX_CHARACTERS


def check_text(
    triples: Sequence[Triple], text: str, wordings: Wordings | None = None, *, strict: bool = False
) -> Findings:
    """With `strict`, an approximate mention counts as missing. Relations between the entities are not checked."""
    wordings = wordings or Wordings()
    entities, tokens = entities_of(triples), tokenize(text)
    mentions = MentionFinder(tokens).find(entities, wordings.entities)
    fits = {entity: mentions[entity].fit if entity in mentions else None for entity in entities}
    too_loose = (None, Fit.APPROXIMATE) if strict else (None,)
    return Findings(
        text=text,
        missing=tuple(entity for entity, fit in fits.items() if fit in too_loose),
        approximate=tuple(entity for entity, fit in fits.items() if fit is Fit.APPROXIMATE),
        unsupported_spans=_spans(text, tokens, list(_unsupported(triples, tokens, mentions, wordings))),
        mention_spans={entity: _spans(text, tokens, mention.positions) for entity, mention in mentions.items()},
    )


def _spans(text: str, tokens: Sequence[Token], positions: Sequence[int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for position in positions:
        token = tokens[position]
        joined = spans and text[spans[-1][1] : token.start] in ("", " ", "-", "–", "'", "’", ".", "/")
        spans.append((spans.pop()[0] if joined else token.start, token.end))
    return tuple(spans)


def _unsupported(
    triples: Sequence[Triple], tokens: Sequence[Token], mentions: dict[str, Mention], wordings: Wordings
) -> Iterator[int]:
    """The positions of the names, numbers and dates that nothing in the facts accounts for."""
    # An entity that is a year is mentioned by a whole date, but does not support its day.
    used = {position for mention in mentions.values() for position in mention.positions if not tokens[position].dates}
    claims = [
        position
        for position in range(len(tokens))
        if position not in used and _is_claim(tokens, position, len(triples), wordings)
    ]
    if not claims:
        return
    entities = entities_of(triples)
    names = [parse_name(entity) for entity in entities]
    properties = dict.fromkeys(triple.property for triple in triples)
    learned = [wording for entity in entities for wording in wordings.entities.get(entity, ())]
    learned += [wording for name in properties for wording in wordings.properties.get(name, ())]
    learned += [wording for name in properties for wording in shipped_templates().get(property_key(name), ())]
    known = [token for name in names for token in name.tokens]
    known += [token for spelling in (*properties, *learned) for token in property_tokens(spelling)]
    keys = {token.key for token in known if token.is_word} | {short for name in names for short in name.initials}
    for position in claims:
        token = tokens[position]
        if keys.isdisjoint((token.key, token.spelling)) and not any(_supports(fact, token) for fact in known):
            yield position


def _supports(fact: Token, token: Token) -> bool:
    if token.dates:
        return any(date.implies(reading) for date in fact.dates for reading in token.dates)
    if fact.dates:
        return any(date.year == token.value for date in fact.dates)
    return fact.spelling == token.spelling or token_fit(fact, token) is not None


def _is_claim(tokens: Sequence[Token], position: int, fact_count: int, wordings: Wordings) -> bool:
    token = tokens[position]
    if token.dates:
        return True
    if token.value is not None:
        if token.spelling in ("2", "3") and position and tokens[position - 1].end == token.start:  # km2
            return False
        return not token.spelling.isalpha() or token.value > max(fact_count, 2)  # "Two leaders" only counts facts.
    if not token.capital or len(token.spelling) == 1:
        return False
    if token.spelling in NEVER_NAMES or token.key in NEVER_NAMES or token.key in MINOR_WORDS:
        return False
    if token.place:
        return True
    if token.key in wordings.common_words:
        return False
    if not token.opens_sentence:
        return True
    following = tokens[position + 1] if position + 1 < len(tokens) else None
    if following is None or token.spelling.endswith(("ed", "ing", "ly")):
        return False
    return following.spelling in AFTER_A_NAME or (following.capital and following.start == token.end + 1)
