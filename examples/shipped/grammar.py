"""Joining a record's phrasings into prose, as a writer would.

is a laptop; is made by Acme; weighs 1 kg    Aster is a laptop made by Acme. It weighs 1 kg.
was born in Lyon; was born on 1990-04-02     Imre Valko was born in Lyon on 1990-04-02.
reports to Ana Ruiz; (Ana) is a nurse        Imre Valko reports to Ana Ruiz, who is a nurse.
"""

import random
import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from records import Entity, Fact, listed

from prince_fairseq.facts.names import property_key

_PREPOSITION = "(?:by|in|on|at|to|from|for|with|of)"
_PARTICIPLE = re.compile(rf"(?:is|was) ((?:\w+ed|made|built|born|written|sold|held|run|led|known) {_PREPOSITION} .+)")
_PLACED = re.compile(r"is ((?:in|from|at|near) .+)")
_SHARED_VERB = re.compile(rf"((?:is|was) \w+) ({_PREPOSITION}) ")
_DENIAL = re.compile(r"\b(?:not|no|cannot)\b")
_CLASS = re.compile(r"(?:is|was) an? \$")
_AN = re.compile(r"(?!uni|use|eu|one)[aeiou]|hour|honou?r|8|1[18]\b(?![,.]\d{3})", re.IGNORECASE)


class Sentence(NamedTuple):
    text: str
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Clause:
    """`words` hold a NUL where the subject stands. Without one they follow it."""

    words: str
    facts: tuple[Fact, ...]
    is_class: bool = False
    is_closed: bool = False  # It ends in a relative clause, so nothing more can follow.

    @property
    def follows_subject(self) -> bool:
        return "\0" not in self.words

    def then(self, words: str, other: "Clause") -> "Clause":
        return Clause(f"{self.words}{words}", self.facts + other.facts, is_closed=other.is_closed)


def _article(word: str) -> str:
    is_spelled_out = re.match(r"[A-Z]{2,3}\b", word)
    return "an" if (word[0] in "AEFHILMNORSX" if is_spelled_out else _AN.match(word)) else "a"


class Grammar:
    """A `plain` writer mostly takes the first phrasing and never guesses a gender. The other is more like anyone."""

    def __init__(self, seed: int, *, plain: bool) -> None:
        self._random, self._plain = random.Random(seed), plain

    def tell(self, facts: list[Fact]) -> list[Sentence]:
        waiting: dict[Entity, list[Clause]] = {}
        for fact in facts if self._plain else [facts[0], *self._random.sample(facts[1:], len(facts) - 1)]:
            waiting.setdefault(fact.subject, []).append(self._clause(fact))
        names = [entity.name for fact in facts for entity in (fact.subject, fact.link) if entity]
        sentences: list[Sentence] = []
        while waiting:
            subject = next(iter(waiting))
            clauses = sorted(waiting.pop(subject), key=lambda clause: not clause.is_class)
            clauses = self._fused([self._with_relative(clause, waiting) for clause in clauses], subject)
            is_topic = False
            for place, run in enumerate(self._runs(clauses, subject)):
                name = self._reference(subject, names, is_topic) if place else str(subject)
                text = self._sentence(run, name, self._reference(subject, names, True), subject)
                sentences.append(Sentence(text, tuple(fact for clause in run for fact in clause.facts)))
                is_topic = not any(one.is_closed or (one.facts[0].link and not one.follows_subject) for one in run)
        return sentences

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _clause(self, fact: Fact) -> Clause:
        phrasings = fact.property.phrasings
        if self._plain and self._chance(0.6):  # Keeping the header's words is the safe habit.
            stems = {word[:4] for word in property_key(fact.header).split() if len(word) > 2}
            phrasings = tuple(one for one in phrasings if all(stem in one.lower() for stem in stems)) or phrasings
        phrasing = phrasings[0] if self._chance(0.8 if self._plain else 0.2) else self._random.choice(phrasings)
        if fact.answer is not None:
            return Clause(phrasing.split(" / ")[not fact.answer].replace("@", "\0"), (fact,))
        said = fact.said.removeprefix("the ") if re.search(r"\b(?:the|an?) \$", phrasing) else fact.said
        words = re.sub(r"\ban? \$", f"{_article(said)} $", phrasing).replace("@", "\0")
        if fact.property.is_list and " and " not in said:
            words = re.sub(r"(?<=\w)(?<![se])s are \$$", " is $", words)
        return Clause(words.replace("$", said), (fact,), is_class=bool(_CLASS.fullmatch(phrasing)))

    def _with_relative(self, clause: Clause, waiting: dict[Entity, list[Clause]]) -> Clause:
        """Tell the facts of a linked entity where it is named, if they are few."""
        link = clause.facts[0].link
        if not link or not 0 < len(waiting.get(link, ())) < 3 or not clause.words.endswith(link.name):
            return clause
        first, *others = told = waiting[link]
        if all(one.follows_subject for one in told) and self._chance(0.75):
            words = f"{'who' if link.kind == 'person' else 'which'} {self._coordinated(told)}"
            words = first.words.partition(" ")[2] if first.is_class and not others else words
        elif not others and first.words.startswith("\0's ") and first.words.count("\0") == 1:
            words = first.words.replace("\0's", "whose")
        else:
            return clause
        facts = tuple(fact for one in (clause, *waiting.pop(link)) for fact in one.facts)
        return Clause(f"{clause.words}, {words}", facts, is_closed=True)

    def _fused(self, clauses: list[Clause], subject: Entity) -> list[Clause]:
        fused = clauses[:1]
        for clause in clauses[1:]:
            both = self._fusion(fused[-1], clause, subject) if clause.follows_subject else None
            fused[-1:] = [both] if both else [fused[-1], clause]
        return fused

    def _fusion(self, first: Clause, second: Clause, subject: Entity) -> Clause | None:
        if first.is_class and not second.is_class:
            if reduced := _PARTICIPLE.fullmatch(second.words) or _PLACED.fullmatch(second.words):
                return first.then(f" {reduced[1]}", second)
            if re.match(r"has (?:an? |\d)", second.words):
                return first.then(f" with {second.words[4:]}", second)
            return first.then(f" {'who' if subject.kind == 'person' else 'that'} {second.words}", second)
        one, other = _SHARED_VERB.match(first.words), _SHARED_VERB.match(second.words)
        if one and other and one[1] == other[1] and one[2] != other[2] and not first.is_closed:
            return first.then(second.words.removeprefix(other[1]), second)
        return None

    def _runs(self, clauses: list[Clause], subject: Entity) -> list[list[Clause]]:
        """The clauses of each sentence."""
        if self._plain:  # Clauses of one shape join better.
            clauses = sorted(clauses, key=lambda clause: not clause.follows_subject)
        runs: list[list[Clause]] = []
        for follows, group in groupby(clauses, key=lambda clause: clause.follows_subject):
            rest = list(group)
            while rest:
                size = 3 if follows and len(rest) != 4 and len(rest[0].facts) == 1 else 2
                size = size if self._plain else self._random.randint(1, size + 1)
                size = next((place for place, one in enumerate(rest[:size], 1) if one.is_closed), size)
                runs.append(rest[:size])
                rest = rest[size:]
        if len(runs) > 1 and len(runs[-1]) == 1 and subject.kind != "person":
            *earlier, before, (last,) = runs
            if len(before) == 1 and not before[0].is_closed and last.words.startswith("\0's "):
                return [*earlier, [*before, last]]
        return runs

    def _reference(self, subject: Entity, names: list[str], is_topic: bool) -> str:
        """What a later sentence calls its subject."""
        if subject.kind == "person":
            surname = subject.name.split()[-1]
            if not self._plain and is_topic and self._chance(0.7):
                return "she" if len(subject.name) % 2 else "he"
            return subject.name if any(surname in name and name != subject.name for name in names) else surname
        if not self._plain and is_topic and self._chance(0.3):
            return f"{self._random.choice(('the', 'this'))} {subject.domain.rpartition('_')[2]}"
        return "it" if is_topic else str(subject)

    def _coordinated(self, clauses: list[Clause]) -> str:
        words = [clause.words for clause in clauses]
        if len(words) == 2 and clauses[1].facts[0].answer is False and clauses[0].facts[-1].answer:
            return " but ".join(words)
        has_things = all(re.match(r"has (?:an? |\d)", one) for one in words)
        if has_things and not _DENIAL.search(" ".join(words)):
            return f"has {listed([one[4:] for one in words])}"
        has_inner_list = any(" and " in one for one in words[:-1])
        return f"{', '.join(words[:-1])}, and {words[-1]}" if has_inner_list else listed(words)

    def _sentence(self, run: list[Clause], name: str, later: str, subject: Entity) -> str:
        first, *others = run
        fronted = _PARTICIPLE.fullmatch(first.words) if len(first.facts) == 1 else None
        if not all(clause.follows_subject for clause in run):
            parts = [self._about(first, name), *(self._about(clause, later) for clause in others)]
            text = (", and " if len(parts[0]) > 45 or first.follows_subject else " and ").join(parts)
        elif others and fronted and self._chance(0.1 if self._plain else 0.35):
            text = f"{fronted[1]}, {name} {self._coordinated(others)}"
        elif others and name == str(subject) and not self._plain and self._chance(0.25):
            relative = replace(first, words=f"{'who' if subject.kind == 'person' else 'which'} {first.words}")
            text = f"{name}, {relative.words}, {self._coordinated(others)}"
        else:
            text = f"{name} {self._coordinated(run)}"
        keeps_case = text.startswith(subject.name) or any(text.startswith(fact.cells[0]) for fact in first.facts)
        return f"{text if keeps_case else text[0].upper() + text[1:]}{'' if text.endswith('.') else '.'}"

    def _about(self, clause: Clause, name: str) -> str:
        if clause.follows_subject:
            return f"{name} {clause.words}"
        if self._plain and re.search("of \0(?!'s)", clause.words):  # Not "the president of it".
            return clause.words.replace("\0", str(clause.facts[0].subject))
        if name in ("it", "he", "she"):
            owner, object_ = {"it": ("its", "it"), "he": ("his", "him"), "she": ("her", "her")}[name]
            words = clause.words.replace("\0's", owner)
            return re.sub("^\0", name, words).replace("\0", object_)
        noun = re.fullmatch("\0's ([\\w -]+?) ((?:is|was|are) [^\0]+)", clause.words)
        if noun and " " in name and " of " not in noun[1] and self._chance(0.6):
            return f"the {noun[1]} of {name} {noun[2]}"
        return clause.words.replace("\0", name)
