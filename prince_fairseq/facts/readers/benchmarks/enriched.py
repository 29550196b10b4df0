"""Enriched WebNLG's annotations of one text: the order of its triples, its sentences, and its entities' wordings."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.records import Reference, Triple


def annotated(text: str, lex: Element, triples: Sequence[Triple], reading: Reading) -> Reference:
    order = lex.find("sortedtripleset")
    plan = None if order is None else _plan(order, triples, reading)
    return Reference(text, plan, _wordings(lex, triples, reading))


def _key(spelling: str | None) -> str:
    """The annotations and the triples do not always agree on apostrophes."""
    return "".join((spelling or "").replace("'", "").split())


def _plan(order: Element, triples: Sequence[Triple], reading: Reading) -> tuple[tuple[int, ...], ...]:
    """The gold order, repaired so that it holds each triple once.

    Triples that the entry lacks, and repeats, are dropped. Triples that the order lacks go to the end of its last
    sentence, in the entry's order; so an empty order becomes the entry's order, as one sentence.
    """
    unplaced = {index: _key("|".join(triple)) for index, triple in enumerate(triples)}
    sentences, has_extras = [], False
    for sentence in order.findall("sentence") or [order]:
        indices = []
        for key in (_key(triple.text) for triple in sentence.iter("striple")):
            index = next((index for index, known in unplaced.items() if known == key), None)
            if index is None:
                has_extras = True
            else:
                indices.append(index)
                del unplaced[index]
        if indices:
            sentences.append(tuple(indices))
    if has_extras:
        reading.counts["gold orders repaired: foreign or repeated triples"] += 1
    elif unplaced:
        reading.counts[f"gold orders repaired: {'missing triples' if sentences else 'empty'}"] += 1
    last = sentences.pop() if sentences else ()
    return (*sentences, (*last, *unplaced))


def _wordings(lex: Element, triples: Sequence[Triple], reading: Reading) -> tuple[tuple[str, str], ...]:
    """Pronouns are no wording of an entity: "it" would count as a mention of anything."""
    entities = {_key(entity): entity for triple in triples for entity in (triple.subject, triple.object)}
    wordings: dict[tuple[str, str], None] = {}
    for mention in lex.iter("reference"):
        wording = " ".join((mention.text or "").split())
        if mention.get("type") == "pronoun" or not wording:
            continue
        if entity := entities.get(_key(mention.get("entity"))):
            wordings[entity, wording] = None
        else:
            reading.counts["wordings dropped: entity not in the triples"] += 1
    return tuple(wordings)
