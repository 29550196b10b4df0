"""The plan of a reference: the data set's own, or one read off the text."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from prince_fairseq.facts.names import clean_entity
from prince_fairseq.facts.records import Reference, Triple

_WORD = re.compile(r"\w+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SENTENCE_BREAK = re.compile(r"(?<=[^\sA-Z.][.!?])(?<!\b(?:St|Dr|Mr|Jr|No)\.)\s+(?=[\"']?[A-Z\d])")


def _words(text: str) -> list[str]:
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.lower())))


def mentions(triples: Sequence[Triple], text: str) -> dict[int, tuple[int, int]]:
    """(sentence, offset) of each triple's object, for those that the text mentions.

    The object is sought by its name, and then by the longest word of its name that its subject's name lacks.
    """
    sentences = [f" {' '.join(_words(sentence))} " for sentence in _SENTENCE_BREAK.split(text)]
    found = {}
    for index, (subject, _, object_) in enumerate(triples):
        name, subject_words = _words(clean_entity(object_)), _words(clean_entity(subject))
        own_words = sorted(
            (word for word in name if len(word) > 2 and word not in subject_words), key=len, reverse=True
        )
        for spelling in (" ".join(name), *own_words):
            places = ((number, sentence.find(f" {spelling} ")) for number, sentence in enumerate(sentences))
            if spelling and (place := next((place for place in places if place[1] >= 0), None)):
                found[index] = place
                break
    return found


def plan_of(triples: Sequence[Triple], reference: Reference) -> Sequence[Sequence[int]]:
    """For each sentence, indices into `triples`; each occurs once.

    Where the data set has no plan, triples go in the order in which the text first mentions their objects. Those with
    no mention end the last sentence.
    """
    if reference.plan is not None:
        return reference.plan
    places = mentions(triples, reference.text)
    told = sorted(places, key=places.__getitem__)
    sentences = [list(indices) for _, indices in groupby(told, key=lambda index: places[index][0])] or [[]]
    sentences[-1] += [index for index in range(len(triples)) if index not in places]
    return sentences
