"""The general model copies a header's words, capitals and all, so it is given them as a sentence would have them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from prince_fairseq.facts.flags import answer_of, label_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.lists import label_for_several, listed
from prince_fairseq.facts.names import clean_entity, property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, wording_of
from prince_fairseq.verbalize.choosing import Candidate
from prince_fairseq.verbalize.guard import Model

_NO_ITEM = re.compile(r"[,;|]| (?:and|or) ")


def with_plain_header(triple: Triple, templates: Templates) -> Triple:
    if property_key(triple.property) in templates:
        return triple
    answer, (subject, property_, value) = answer_of(triple), with_unit(triple, templates)
    return Triple(
        subject, " ".join(label_of(property_)) or property_, value if answer is None else "yes" if answer else "no"
    )


def with_lists(triples: Sequence[Triple], templates: Templates) -> list[Triple]:
    """Plain headers, with the values of a repeated one as a list. Otherwise the model repeats its whole clause."""
    groups: dict[tuple[str, str], list[Triple]] = defaultdict(list)
    for triple in triples:
        groups[triple.subject, triple.property].append(triple)
    subjects = {triple.subject for triple in triples}
    lists = {key: _as_list(group, subjects, templates) for key, group in groups.items() if group[1:]}
    return list(dict.fromkeys(lists.get(one[:2]) or with_plain_header(one, templates) for one in triples))


def _as_list(group: Sequence[Triple], subjects: set[str], templates: Templates) -> Triple | None:
    """None where the items could not be told apart, or more is said of one of them."""
    plain = [with_plain_header(triple, templates) for triple in group]
    items, (subject, label, _) = list(dict.fromkeys(clean_entity(triple.object) for triple in plain)), plain[0]
    if property_key(group[0].property) in templates or len(items) < 2 or any(map(_NO_ITEM.search, items)):
        return None
    if any(one.object in subjects or answer_of(one) is not None for one in group):
        return None
    several = label_for_several(label, wording_of(group[0], templates).template)
    return Triple(subject, several, listed(items)) if several and all(one.property == label for one in plain) else None


class PlainHeaders:
    def __init__(self, model: Model, templates: Templates) -> None:
        self._model, self._templates = model, templates

    def fits(self, triples: Sequence[Triple]) -> bool:
        return self._model.fits(with_lists(triples, self._templates))

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[Candidate]]:
        return self._model.candidates([with_lists(triples, self._templates) for triples in graphs])
