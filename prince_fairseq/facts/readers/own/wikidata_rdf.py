"""Wikidata's own RDF, put back into the shape of its JSON, so that ranks and qualifiers count alike in both."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from prince_fairseq.facts.readers.own.graph import LABELS, RDF, Statement, Term
from prince_fairseq.facts.readers.own.user_file import UserFile
from prince_fairseq.facts.readers.own.wikidata import label_of

_SITE, _ONTOLOGY = "http://www.wikidata.org/", "http://wikiba.se/ontology#"
_ENTITY = re.compile(rf"{re.escape(_SITE)}entity/([QP]\d+)")
_CLAIM = re.compile(rf"{re.escape(_SITE)}prop/(direct/)?(P\d+)")
_QUALIFIER = re.compile(rf"{re.escape(_SITE)}prop/qualifier/(P\d+)")
_MACHINERY = re.compile(r"https?://([\w-]+\.)*(wikiba\.se|wik\w+\.org|mediawiki\.org)/")
_DESCRIBING = re.compile(r"https?://(schema\.org|www\.w3\.org|wikiba\.se|www\.wikidata\.org)/")
_POINT = re.compile(r"Point\((\S+) (\S+)\)")
_PROPERTY_TYPES = {"ExternalId": "external-id", "Math": "math", "MusicalNotation": "musical-notation"}

_About = dict[Term, dict[str, list[Term]]]


def split_off_entities(
    file: UserFile, statements: Sequence[Statement]
) -> tuple[list[tuple[int, Any]], dict[str, str], Sequence[Statement]]:
    """(line, item) for the items with claims, the labels by id, and the statements that are not Wikidata's."""
    lines: dict[Term, int] = {}
    for one in statements:
        if _CLAIM.fullmatch(one.property.value) and one.subject.value.startswith(f"{_SITE}entity/Q"):
            lines.setdefault(one.subject, one.line)
    if not lines:
        return [], {}, statements
    about: _About = defaultdict(lambda: defaultdict(list))
    for one in statements:
        about[one.subject][one.property.value].append(one.object)
    entities = {term: _named(found[1], about[term]) for term in about if (found := _ENTITY.fullmatch(term.value))}
    labels = {entity["id"]: label for entity in entities.values() if (label := label_of(entity))}
    others = []
    for one in statements:
        is_wikidatas = _MACHINERY.match(one.subject.value) or _is_restriction(one.subject, about)
        if not (is_wikidatas and _DESCRIBING.match(one.property.value)) and not one.subject.value.startswith(
            (f"{_SITE}wiki/", "https://www.wikidata.org/wiki/", _ONTOLOGY)
        ):
            others.append(one)
        elif one.property.value in LABELS:
            others += [one] if one.subject in entities and one.object.language in ("", "en", "mul") else []
        elif not one.property.value.startswith(f"{_SITE}prop/"):
            file.note("statements left out: descriptions, links and Wikidata's bookkeeping")
    items = [(line, {**entities.get(item, {}), "claims": _claims(item, about)}) for item, line in lines.items()]
    return items, labels, others


def _is_restriction(term: Term, about: _About) -> bool:
    return term.kind == "blank" and "http://www.w3.org/2002/07/owl#onProperty" in about[term]


def _named(id_: str, properties: dict[str, list[Term]]) -> dict[str, Any]:
    labels = (label for name in reversed(LABELS) for label in properties.get(name, ()))
    return {"id": id_, "labels": {label.language.lower() or "en": {"value": label.value} for label in labels}}


def _first(about: _About, term: Term | None, property_: str) -> Term | None:
    return next(iter(about.get(term, {}).get(property_, ())), None) if term else None


def _text(about: _About, term: Term | None, name: str) -> str:
    found = _first(about, term, f"{_ONTOLOGY}{name}")
    return found.value.removeprefix(_ONTOLOGY) if found else ""


def _claims(item: Term, about: _About) -> dict[str, list[Any]]:
    """A direct claim repeats a full statement without its qualifiers, so it counts only where there are none."""
    claims: dict[str, list[Any]] = {}
    for name, values in about[item].items():
        if not (claim := _CLAIM.fullmatch(name)):
            continue
        id_ = claim[2]
        nodes = [node for node in about[item].get(f"{_SITE}prop/{id_}", ()) if node in about]
        if nodes:
            claims[id_] = [_statement(node, id_, about) for node in nodes]
        elif claim[1]:
            claims[id_] = [{"mainsnak": _snak(id_, value, None, about)} for value in values]
    return claims


def _statement(node: Term, id_: str, about: _About) -> dict[str, Any]:
    def snak(kind: str, id_: str) -> dict[str, Any]:
        value, details = (_first(about, node, f"{_SITE}prop/{kind}/{part}{id_}") for part in ("", "value/"))
        return _snak(id_, value, details, about)

    qualifiers = (found[1] for name in about[node] if (found := _QUALIFIER.fullmatch(name)))
    is_best = Term("iri", f"{_ONTOLOGY}BestRank") in about[node].get(f"{RDF}type", ())
    return {
        "rank": _text(about, node, "rank").removesuffix("Rank").lower() or ("preferred" if is_best else "normal"),
        "mainsnak": snak("statement", id_),
        "qualifiers": {qualifier: [snak("qualifier", qualifier)] for qualifier in qualifiers},
    }


def _snak(id_: str, term: Term | None, details: Term | None, about: _About) -> dict[str, Any]:
    if term is None or term.kind == "blank" or "/.well-known/genid/" in term.value:
        return {"snaktype": "somevalue"}
    datatype = _PROPERTY_TYPES.get(_text(about, Term("iri", f"{_SITE}entity/{id_}"), "propertyType"))
    value: Any
    if entity := _ENTITY.fullmatch(term.value):
        kind, value = "wikibase-entityid", {"id": entity[1]}
    elif term.kind == "iri":
        kind, value, datatype = "string", term.value, "url"
    elif term.datatype.endswith("#dateTime"):
        kind, value = "time", _time(term.value, _text(about, details, "timePrecision"))
    elif term.datatype.endswith("#decimal"):
        unit = _text(about, details, "quantityUnit")
        kind, value = "quantity", {"amount": term.value, "unit": "1" if unit.endswith("/Q199") else unit or "1"}
    elif point := _POINT.search(term.value) if term.datatype.endswith("#wktLiteral") else None:
        kind, value = "globecoordinate", {"longitude": point[1], "latitude": point[2]}
    else:
        kind, value = "monolingualtext", {"text": term.value, "language": term.language or "en"}
    return {"snaktype": "value", "datatype": datatype, "datavalue": {"type": kind, "value": value}}


def _time(stamp: str, precision: str) -> dict[str, Any]:
    """With no precision, 1 January may stand for a year and any first for a month. RDF counts 1 BC as the year 0."""
    if early := re.match(r"(-\d{1,12}|0000)(-.*)", stamp):
        stamp = f"-{1 - int(early[1])}{early[2]}"
    return {"time": stamp, "precision": precision or (9 if "-01-01T" in stamp else 10 if "-01T" in stamp else 11)}
