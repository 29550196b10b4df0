"""The general model copies a header's words, capitals and all, so it is given them as a sentence would have them."""

from collections.abc import Sequence

from prince_fairseq.facts.flags import answer_of, label_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates
from prince_fairseq.verbalize.choosing import Candidate
from prince_fairseq.verbalize.guard import Model


def with_plain_header(triple: Triple, templates: Templates) -> Triple:
    if property_key(triple.property) in templates:
        return triple
    answer, (subject, property_, value) = answer_of(triple), with_unit(triple, templates)
    return Triple(
        subject, " ".join(label_of(property_)) or property_, value if answer is None else "yes" if answer else "no"
    )


class PlainHeaders:
    def __init__(self, model: Model, templates: Templates) -> None:
        self._model, self._templates = model, templates

    def fits(self, triples: Sequence[Triple]) -> bool:
        return self._model.fits(self._plain(triples))

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[Candidate]]:
        return self._model.candidates([self._plain(triples) for triples in graphs])

    def _plain(self, triples: Sequence[Triple]) -> list[Triple]:
        return [with_plain_header(triple, self._templates) for triple in triples]
