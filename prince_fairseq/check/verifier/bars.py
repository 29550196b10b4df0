"""The least chances that pass. The check spares right texts; the guard can be stricter, as it only has to try again."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from prince_fairseq.facts.flags import AUXILIARIES, PREPOSITIONS, label_of, words_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates

_STEM = 5
_NEED_NO_TELLING = AUXILIARIES | PREPOSITIONS | words_of("count number num qty avg date name type year total time the")


class Bars(NamedTuple):
    fact: float
    reworded_fact: float  # One without a template, whose property's words are not all in the text.
    sentence: float

    def of_facts(self, triples: Sequence[Triple], text: str, templates: Templates) -> list[float]:
        if self.fact == self.reworded_fact:
            return [self.fact] * len(triples)
        said = {word[:size] for word in re.findall(r"[^\W\d_]+", text.lower()) for size in range(3, _STEM + 1)}
        return [self.fact if _needed_stems(one, templates) <= said else self.reworded_fact for one in triples]


def _needed_stems(triple: Triple, templates: Templates) -> set[str]:
    if property_key(triple.property) in templates:
        return set()
    words = re.findall(r"[^\W\d_]+", " ".join(label_of(with_unit(triple).property)).lower())
    return {
        word.removesuffix("s")[:_STEM]
        for word in words
        if len(word.removesuffix("s")) > 2 and word not in _NEED_NO_TELLING
    }


# Chosen on the tuning records and relations, and on WebNLG's dev split.
FOR_CHECK = Bars(fact=0.2, reworded_fact=0.2, sentence=0.45)
FOR_GUARD = Bars(fact=0.6, reworded_fact=0.6, sentence=0.45)
# A user's model has learned its own words for each property. The general model can only guess them.
FOR_GENERAL = Bars(fact=0.7, reworded_fact=0.92, sentence=0.45)
