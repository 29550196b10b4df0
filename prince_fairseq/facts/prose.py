"""Template text for several facts: a subject's clauses are joined. `check/stated.py` reads these forms back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from prince_fairseq.facts.flags import AUXILIARIES, words_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.lists import for_several, listed
from prince_fairseq.facts.names import clean_entity, property_key
from prince_fairseq.facts.phrases import OBJECT, SUBJECT, kind_of
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, Wording, ended, wording_of
from prince_fairseq.facts.words import ACTIVE, ADVERBS, DONE_TO_A_NAME, LINKS

_MOST_IN_A_SENTENCE, _MOST_IN_A_LIST, _MOST_IN_A_PARAGRAPH = 3, 12, 24
_POSSESSED = re.compile(rf"(?:[Tt]he ([^<]+) of {SUBJECT}|{SUBJECT}'s ([^<]+?)) ((?:is|are|was|were) {OBJECT})")
_VERBS = AUXILIARIES | ACTIVE | ADVERBS | DONE_TO_A_NAME | words_of("became cost held made spent took")

_HAS_A_NUMBER = re.compile(r"has (?:an? [a-z ]+ of )?[-$€£]*\d\S*(?: [^\s,]+){0,3}")

# Model-written. "It" needs a sure sign of a thing, or two likely ones, and no header that a person may have.
_ONLY_OF_THINGS = words_of(
    """acreage barcode bathrooms bedrooms diameter dimensions ean elevation established floors founded headquarters
    ingredient ingredients inhabitants isbn issn manufacturer material population refundable sku subtotal upc vin
    voltage warranty waterproof wheelbase width"""
)
_MOSTLY_OF_THINGS = words_of(
    """architect area battery brand built calories capacity capital carrier color colour colours cuisine doors engine
    expires format fuel mileage opened price publisher quantity qty released rent rooms runtime runway seats shipped
    ships speed stock storage"""
)
_OF_PEOPLE = words_of(
    """age alma birth born child children citizenship club college death degree died dob education employer
    experience father gender hired job married mother nationality occupation party position profession reports role
    salary sex skills speaks spouse surname team"""
)
_NAMES_A_THING = re.compile(
    r"\b(?:Inc|Ltd|LLC|GmbH|PLC|Corp|Corporation|Airport|University|Hotel|Museum|Hospital|Stadium|Library|FC)\.?$"
    r"|^(?:Hotel|Invoice|Order|Project|Room|Flight|Ticket) "
)
_MAY_NAME_A_PERSON = re.compile(r"[^\W\d]\D* \D+")

Item = TypeVar("Item")


class Clause(NamedTuple):
    triples: tuple[Triple, ...]
    sentence: str
    predicate: str = ""  # What follows the subject, if it can: "weighs 14 kg".
    possessed: str = ""  # What follows "its", if it can: "colour is red".
    is_list: bool = False


def _in_runs(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few runs as can be, of like lengths."""
    count = -(-len(items) // most)
    return [items[len(items) * run // count : len(items) * (run + 1) // count] for run in range(count)]


def clause_of(triples: Sequence[Triple], wording: Wording) -> Clause:
    template, objects = wording
    clause = Clause(tuple(triples), wording.sentence(clean_entity(triples[0].subject)), is_list=len(objects) > 1)
    template = template.removesuffix(".")
    if parts := _POSSESSED.fullmatch(template):
        return clause._replace(possessed=f"{parts[1] or parts[2]} {parts[3]}".replace(OBJECT, listed(objects)))
    opening, _, rest = template.partition(" ")
    verb = rest.partition(" ")[0]
    is_verb = rest == OBJECT or verb in _VERBS or re.fullmatch("[a-z]{2,}(?:s|ed)", verb)
    if opening == SUBJECT and is_verb and not re.search("[.!?;:]", rest):
        return clause._replace(predicate=rest.replace(OBJECT, listed(objects)))
    return clause


def _with_times(clauses: list[Clause], wordings: list[Wording]) -> list[Clause]:
    """ "was born in London" and "was born on 1815-12-10" become one clause."""
    by_verb = defaultdict(list)
    for place, (template, objects) in enumerate(wordings):
        words = template.split()
        if clauses[place].predicate and len(words) > 3 and words[-2] in LINKS and words[-1] == OBJECT:
            is_time = words[-2] in ("in", "on") and all(kind_of(one) in ("day", "month", "year") for one in objects)
            by_verb[tuple(words[:-2])].append((is_time, place, f"{words[-2]} {listed(objects)}"))
    merged: dict[int, Clause | None] = dict(enumerate(clauses))
    for verb, uses in by_verb.items():
        if [is_time for is_time, _, _ in sorted(uses)] == [False, True] and verb[-1] not in AUXILIARIES:
            (_, first, _), (_, second, time) = sorted(uses)
            template, objects = wordings[first]
            both = Wording(f"{template} {time}", objects)
            merged[max(first, second)] = None
            merged[min(first, second)] = clause_of([*clauses[first].triples, *clauses[second].triples], both)
    return [clause for clause in merged.values() if clause]


def _with_numbers_listed(name: str, clauses: list[Clause]) -> list[Clause]:
    """ "has 3 bedrooms, 1 bathroom and an area of 85 m²"."""
    numbers = dict.fromkeys(one for one in clauses if _HAS_A_NUMBER.fullmatch(one.predicate) and not one.is_list)
    if len(numbers) < 2:
        return clauses
    merged = [clause for clause in clauses if clause not in numbers]
    for run in _in_runs([*numbers], _MOST_IN_A_SENTENCE):
        predicate = f"has {_joined([clause.predicate.removeprefix('has ') for clause in run])}"
        told = tuple(triple for clause in run for triple in clause.triples)
        merged.append(Clause(told, ended(f"{name} {predicate}"), predicate, is_list=True))
    return merged


def clauses_by_subject(triples: Sequence[Triple], templates: Templates) -> dict[str, list[Clause]]:
    """The values that share a subject and a template are one clause."""
    groups: dict[str, dict[object, list[tuple[Triple, Wording]]]] = defaultdict(lambda: defaultdict(list))
    for triple in dict.fromkeys(triples):
        wording = wording_of(triple, templates)
        is_flag = wording.template == f"{SUBJECT} {OBJECT}"
        groups[triple.subject][(not is_flag and for_several(wording.template)) or triple].append((triple, wording))
    found = {}
    for subject, by_template in groups.items():
        clauses, wordings = [], []
        for several, group in by_template.items():
            for run in _in_runs(group, _MOST_IN_A_LIST):
                objects = tuple(dict.fromkeys(one for _, wording in run for one in wording.objects))
                wordings.append(Wording(str(several), objects) if len(run) > 1 and objects[1:] else run[0][1])
                clauses.append(clause_of([triple for triple, _ in run], wordings[-1]))
        found[subject] = _with_numbers_listed(clean_entity(subject), _with_times(clauses, wordings))
    return found


def _is_thing(name: str, clauses: Sequence[Clause]) -> bool:
    facts = (with_unit(triple) for clause in clauses for triple in clause.triples)
    values = {property_key(property_): clean_entity(object_) for _, property_, object_ in facts}
    # Whoever founded Acme may well be a person.
    labels = {label for label, value in values.items() if label not in DONE_TO_A_NAME or value[:1].isdigit()}
    words = {word for label in labels for word in re.findall("[a-z]+", label)}
    hints = len(words & (_MOSTLY_OF_THINGS | _ONLY_OF_THINGS)) + any(map(str.isdigit, name))
    is_sure = _NAMES_A_THING.search(name) or (labels & _ONLY_OF_THINGS and not _MAY_NAME_A_PERSON.fullmatch(name))
    return bool(is_sure or hints > 1) and not words & _OF_PEOPLE


def _joined(parts: Sequence[str]) -> str:
    *others, last = parts
    is_crowded = any(", " in part or " and " in part for part in parts)
    return f"{', '.join(others)}{',' if is_crowded else ''} and {last}" if others else last


def _sentences(name: str, clauses: Sequence[Clause], *, is_thing: bool) -> Iterator[str]:
    """Predicates come first, then what the subject has, then the rest. So "it" always follows the name."""
    is_named = False
    predicates = [clause.predicate for clause in clauses if clause.predicate and not clause.is_list]
    predicates.sort(key=lambda predicate: not predicate.startswith("was born "))
    lists = [[clause.predicate] for clause in clauses if clause.predicate and clause.is_list]
    for run in chain(_in_runs(predicates, _MOST_IN_A_SENTENCE), lists):
        yield ended(f"{'It' if is_thing and is_named else name} {_joined(run)}")
        is_named = True
    owned = [clause for clause in clauses if clause.possessed]
    if owned and not is_named:
        yield owned.pop(0).sentence
    if is_thing:
        singles = [f"its {clause.possessed}" for clause in owned if not clause.is_list]
        lists = [[f"its {clause.possessed}"] for clause in owned if clause.is_list]
        yield from (ended(f"I{_joined(run)[1:]}") for run in chain(_in_runs(singles, _MOST_IN_A_SENTENCE), lists))
    else:
        takes_s = re.fullmatch(r"[^,]*[^\Ws]", name)
        yield from (ended(f"{name}'s {clause.possessed}") if takes_s else clause.sentence for clause in owned)
    yield from (clause.sentence for clause in clauses if not clause.predicate and not clause.possessed)


def paragraphs(triples: Sequence[Triple], templates: Templates) -> Iterator[tuple[tuple[Triple, ...], str]]:
    """Texts that each stand alone, with the facts that they state. Subjects keep their order."""
    for subject, clauses in clauses_by_subject(triples, templates).items():
        name = clean_entity(subject)
        is_thing = _is_thing(name, clauses)
        for run in _in_runs(clauses, _MOST_IN_A_PARAGRAPH):
            told = tuple(triple for clause in run for triple in clause.triples)
            yield told, " ".join(_sentences(name, run, is_thing=is_thing))
