"""Changing a record as a model misreads one. Either may then be told, so a wrong text has no style of its own."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from lexicon import Property
from records import Fact, Records

_MUTUAL = re.compile(
    "spouse|married|twin|sister|border|neighbo|pairs|goes with|co ?located|interact|partner|rival|compet|sibling|"
    "collab|author|opponent|merged|colleague|teammate|allied|ally"
)
_HEDGES = (
    (r"^(is|was) (?!not)", (r"\1 not ", r"\1 not ", "will be ", "may be ", "should be ", "was never ")),
    (r"^is (?!not)", ("used to be ", "is no longer ", "was formerly ")),
    (r"^has (?=an? |\$)", ("does not have ", "will have ", "needs ", "once had ", "may have ")),
    (r"^([a-z]+[^aeihsx]|[a-z]+[^iohs]e)s (?!not)", (r"does not \1 ", r"used to \1 ", r"plans to \1 ", r"must \1 ")),
)
_BOUNDS = ("more than", "less than", "at least", "up to")
_UNITS = {"kg": "g", "g": "kg", "km": "miles", "m": "feet", "cm": "mm", "months": "years", "years": "months"}
_UNITS |= {"days": "weeks", "hours": "minutes", "minutes": "hours", "lb": "kg", "GB": "TB", "°C": "°F", "weeks": "days"}


def _shape(fact: Fact) -> str:
    if fact.link or fact.answer is not None:
        return "name" if fact.link else "flag"
    return "figure" if re.search(r"\d", fact.said) else "words"


def is_mutual(header: str) -> bool:
    return bool(_MUTUAL.search(header.lower()))


class Faults:
    """Each method takes the facts and the one to spoil, and gives what stands in their place; or None if it cannot."""

    def __init__(self, records: Records, seed: int) -> None:
        self._records, self._random = records, random.Random(seed)
        self._kinds: list[Callable[[list[Fact], Fact], dict[Fact, list[Fact]] | None]] = [
            *[self.swapped_roles, self.exchanged_values, self.near_relation] * 4,
            *[self.wrong_entity, self.other_property, self.negated, self.dropped] * 2,
            *[self.hedged, self.hedged, self.changed_value, self.added, self.added],
        ]

    def spoil(self, facts: list[Fact]) -> tuple[list[Fact], bool] | None:
        """Another record, and whether it could stand as the facts, too."""
        fault = self._random.choice(self._kinds)
        for fact in self._random.sample(facts, len(facts)):
            if changes := fault(facts, fact):
                changed = [new for old in facts for new in changes.get(old, [old])]
                return (changed, fault != self.hedged) if changed else None
        return None

    def swapped_roles(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        if not fact.link or is_mutual(" ".join(fact.property.headers)):
            return None
        return {fact: [replace(fact, subject=fact.link).linked_to(fact.subject)]}

    def exchanged_values(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        def is_alike(other: Fact) -> bool:
            differs = (other.said, other.answer) != (fact.said, fact.answer)
            is_chained = fact.subject == other.link or other.subject == fact.link
            return differs and _shape(other) == _shape(fact) and not is_chained

        others = sorted(filter(is_alike, facts), key=lambda one: one.property.values != fact.property.values)
        if not others:
            return None
        other = others[0]

        def with_value(one: Fact, giver: Fact) -> Fact:
            cells = giver.cells if giver.said in ("", *giver.cells) or giver.link else (giver.said,)
            header = one.header if one.said in ("", *one.cells) or one.link else self._records.header(one.property)
            return replace(giver, subject=one.subject, property=one.property, header=header, cells=cells)

        return {fact: [with_value(fact, other)], other: [with_value(other, fact)]}

    def wrong_entity(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        others = [one for other in facts for one in (other.subject, other.link) if one]
        others = [one for one in others if one not in (fact.subject, fact.link)]
        return {fact: [replace(fact, subject=self._random.choice(others))]} if others else None

    def near_relation(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        group = next(one for one in self._records.lexicon[fact.subject.domain].groups if fact.property in one)
        return self._under_one_of(facts, fact, [one for one in group if bool(one.values) == (fact.answer is None)])

    def other_property(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        group = self._random.choice(self._records.lexicon[fact.subject.domain].groups)
        other = self._records.fact(fact.subject, group[0])
        return self._under_one_of(facts, fact, [other.property]) if _shape(other) == _shape(fact) else None

    def _under_one_of(self, facts: list[Fact], fact: Fact, properties: list[Property]) -> dict[Fact, list[Fact]] | None:
        if not (unused := [one for one in properties if all(one != other.property for other in facts)]):
            return None
        property_ = self._random.choice(unused)
        cells = fact.cells if fact.link or fact.property.is_list or not fact.said else (fact.said,)
        return {fact: [replace(fact, property=property_, header=self._records.header(property_), cells=cells)]}

    def negated(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        if fact.answer is None:
            return None
        return {fact: [replace(fact, answer=not fact.answer, cells=("no" if fact.answer else "yes",))]}

    def hedged(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        """Denied, or told in another tense, mood or bound."""
        if fact.answer is not None:
            return None
        phrasing = self._random.choice(fact.property.phrasings)
        options = [re.sub(start, new, phrasing) for start, news in _HEDGES for new in news if re.match(start, phrasing)]
        is_bounded = re.search("max|min|most|least|up to|limit|every", " ".join(fact.property.phrasings))
        if re.fullmatch(r"\W?[\d.,]+ ?(?:[a-z]+|%)", fact.said) and not is_bounded:
            options += [phrasing.replace("$", f"{bound} $") for bound in _BOUNDS]
        if not options:
            return None
        return {fact: [replace(fact, property=replace(fact.property, phrasings=(self._random.choice(options),)))]}

    def changed_value(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        number, _, unit = fact.said.partition(" ")
        if unit in _UNITS and self._random.random() < 0.7:
            said, header = f"{number} {_UNITS[unit]}", self._records.header(fact.property)
            return {fact: [replace(fact, header=header, cells=(said,), said=said)]}
        other = self._records.fact(fact.subject, fact.property)
        return {fact: [other]} if other.said != fact.said and not fact.property.is_list else None

    def dropped(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        others = [one for one in facts if one != fact]
        remains = fact.link and any(fact.link in (one.subject, one.link) for one in others)
        return {fact: []} if remains or self._random.random() < 0.1 else None

    def added(self, facts: list[Fact], fact: Fact) -> dict[Fact, list[Fact]] | None:
        """A claim that no rule can see: it has no new name or figure."""
        new = self._records.another(fact.subject, facts)
        is_known = new and new.link and any(new.link == one.link for one in facts)
        return {fact: [fact, new]} if new and (is_known or not re.search(r"[A-Z\d]", new.said)) else None
