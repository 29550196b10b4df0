"""Drawing records from the lexicon: rows as a table would hold them, with what a text may say for each cell."""

import random
import re
from dataclasses import dataclass, replace

from lexicon import Domain, Property
from values import Values

from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.records import Triple

_LINKS = {"{person}": "person", "{company}": "company", "{city}": "city", "{country}": "country"}
_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7)
_SPELLINGS = ("snake",) * 7 + ("camel",) * 4 + ("title",) * 4 + ("lower",) * 3 + ("sentence", "sentence", "upper")
_QUANTITY = re.compile(r"(?P<number>-?[\d.,]+(?:–[\d.,]+)?) ?(?P<unit>%|[A-Za-z°µ][\w/²³°]*)")
_AMOUNT = re.compile(r"(?P<unit>[$€£])(?P<number>[\d.,]+)")
_UNIT_WORDS = {"%": "pct", "$": "usd", "€": "eur", "£": "gbp", "km/h": "kmh", "m²": "sqm", "km²": "km2", "°C": "c"}
_WITH_ARTICLE = re.compile(r"United \w+|Netherlands|Philippines|Bahamas|Maldives|Gambia|\w+ (?:Republic|Islands)")


@dataclass(frozen=True)
class Entity:
    name: str
    domain: str
    kind: str
    article: str = ""  # "the ", or nothing.

    def __str__(self) -> str:
        return self.article + self.name


@dataclass(frozen=True)
class Fact:
    subject: Entity
    property: Property
    header: str
    cells: tuple[str, ...]  # A triple each.
    said: str  # The value as a text gives it.
    answer: bool | None = None
    link: Entity | None = None

    def triples(self) -> list[Triple]:
        return [Triple(self.subject.name, self.header, cell) for cell in self.cells]

    def linked_to(self, entity: Entity) -> "Fact":
        return replace(self, cells=(entity.name,), said=str(entity), link=entity)


def listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


class Records:
    def __init__(self, lexicon: dict[str, Domain], seed: int) -> None:
        self.lexicon, self._random, self._values = lexicon, random.Random(seed), Values(seed)
        self._spelling, self._answers, self._capitals = "snake", ("no", "yes"), False

    def draw(self, domain: str) -> list[Fact]:
        """Facts about one subject, and often about an entity that they link to."""
        draw = self._random
        self._values.next_record()
        self._spelling, self._capitals = draw.choice(_SPELLINGS), draw.random() < 0.4
        self._answers = draw.choice([("no", "yes")] * 3 + [("No", "Yes"), ("false", "true"), ("FALSE", "TRUE")])
        facts: list[Fact] = []
        subject = first = self._entity(domain)
        size, chains = draw.choice(_SIZES), draw.random() < 0.45
        for _ in range(50):
            if len(facts) == size:
                break
            links = [fact.link for fact in facts if fact.link]
            if chains and links and draw.random() < 0.45:
                subject = draw.choice([links[-1], links[-1], draw.choice(links), first])
            if fact := self.another(subject, facts, wants_link=chains and not links):
                facts.append(fact)
        return facts

    def another(self, subject: Entity, facts: list[Fact], *, wants_link: bool = False) -> Fact | None:
        """A fact with a property that `subject` has not got yet, now and then one that is near to one that it has."""
        draw, groups = self._random, self.lexicon[subject.domain].groups
        own = [fact.property for fact in facts if fact.subject == subject]
        group = draw.choice(groups)
        if own and draw.random() < 0.2:
            group = next((one for one in groups if own[-1] in one), group)
        elif wants_link and draw.random() < 0.6:
            group = draw.choice([one for one in groups if _LINKS.keys() & one[0].values] or groups)
        property_ = draw.choice((group[0], *group))
        if any(set(property_.headers) & set(one.headers) for one in own):
            return None
        fact = self.fact(subject, property_)
        same_kind = [one.link for one in facts if fact.link and one.link and one.link.domain == fact.link.domain]
        if same_kind and draw.random() < 0.25 and same_kind[-1] != subject:
            return fact.linked_to(same_kind[-1])
        return fact

    def fact(self, subject: Entity, property_: Property) -> Fact:
        draw, header = self._random, self.header(property_)
        if not property_.values:
            answer = draw.random() < 0.55
            return Fact(subject, property_, header, (self._answers[answer],), "", answer)
        if property_.is_list:
            patterns = draw.choices(property_.values, k=draw.choice((1, 2, 3, 3, 4)))
            items = list(dict.fromkeys(self._values.fill(pattern) for pattern in patterns))
            cells = [self._cell(item, pattern) for item, pattern in zip(items, patterns, strict=False)]
            is_one_cell = draw.random() < 0.6 and "," not in "".join(cells)
            cells = [draw.choice((", ", ", ", "; ")).join(cells)] if is_one_cell else cells
            return Fact(subject, property_, header, tuple(cells), listed(items))
        pattern = draw.choice(property_.values)
        if pattern in (*_LINKS, "{same}"):
            link = self._entity(_LINKS.get(pattern, subject.domain))
            if link.kind == subject.kind == "person" and draw.random() < 0.15:
                link = replace(link, name=f"{link.name.split()[0]} {subject.name.split()[-1]}")
            return Fact(subject, property_, header, (), "").linked_to(link)
        value = self._values.fill(pattern)
        quantity = _QUANTITY.fullmatch(value) or _AMOUNT.fullmatch(value)
        if quantity and "{" in pattern and not quantity["unit"].endswith("illion") and draw.random() < 0.4:
            header, cell = self._with_unit(header, quantity["unit"]), quantity["number"]
            folded = with_unit(Triple(subject.name, header, cell)).object
            return Fact(subject, property_, header, (cell,), value if folded == cell else folded)
        return Fact(subject, property_, header, (self._cell(value, pattern),), value)

    def header(self, property_: Property) -> str:
        words = self._random.choice(property_.headers).split()
        phrase = re.fullmatch(r"((?:is|was|has) [\w ]+ (?:by|in|of|to|for|on|at)) \$", property_.phrasings[0])
        if phrase and self._random.random() < 0.1:  # As a template would put it.
            return phrase[1]
        return {
            "snake": "_".join(words),
            "camel": words[0] + "".join(map(str.capitalize, words[1:])),
            "title": " ".join(map(str.capitalize, words)),
            "lower": " ".join(words),
            "sentence": " ".join(words).capitalize(),
            "upper": "_".join(words).upper(),
        }[self._spelling]

    def _with_unit(self, header: str, unit: str) -> str:
        word = _UNIT_WORDS.get(unit, unit)
        if self._spelling == "snake" and word.isalnum():
            return f"{header}_{word.lower() if unit in _UNIT_WORDS else word}"
        return f"{header} ({word.upper() if unit in '$€£' and self._random.random() < 0.7 else unit})"

    def _cell(self, value: str, pattern: str) -> str:
        """Tables leave articles out, and often give a common noun a capital."""
        value = re.sub("^(?:the|an?) ", "", value) if self._random.random() < 0.8 else value
        return value[0].upper() + value[1:] if self._capitals and "{" not in pattern and value.islower() else value

    def _entity(self, domain: str) -> Entity:
        name = self._values.fill(self._random.choice(self.lexicon[domain].names))
        has_article = name.startswith("the ") or (domain == "country" and _WITH_ARTICLE.fullmatch(name))
        return Entity(name.removeprefix("the "), domain, self.lexicon[domain].kind, "the " if has_article else "")
