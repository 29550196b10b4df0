"""Whom each clause of a plainly built text is about, to find a value that hangs on the wrong subject."""

import re
from collections.abc import Iterator, Sequence

from prince_fairseq.check.checker import Findings, Span, parts_of
from prince_fairseq.facts.names import clean_entity
from prince_fairseq.facts.records import Triple

_JOINT = re.compile(r",? and |; ")
_PRONOUN = re.compile(r"(?i)\s*(?:its?|they|their|s?he|his|her)\b")
_NEW_SUBJECT = re.compile(r"(?:the |an? )|[^a-z]")
_DESCRIBED = re.compile(r"(?: [a-z]+)?(?:,? (?:which|who|whose|where|that)\b|, (?:an?|the|[a-z]+ed) )")


def told_of_another(triples: Sequence[Triple], findings: Findings, sentences: Sequence[Span]) -> list[Triple]:
    """As the champions in "Alva FC plays in the Nord League, and its champions are Brin FC"."""
    subjects = {triple.subject for triple in triples}
    if len(subjects) < 2:
        return []
    clauses = list(_clauses(subjects, findings, sentences))
    wrong = []
    for triple in triples:
        starts = [start for start, _ in findings.mention_spans.get(parts_of(triple)[1], ())]
        about = [holders for (start, end), holders in clauses if any(start <= one < end for one in starts)]
        if about and not any(triple.subject in holders for holders in about):
            wrong.append(triple)
    return wrong


def _namings(subjects: set[str], findings: Findings) -> list[tuple[Span, str]]:
    """Where each subject is named, whole or by a word of its name."""
    whole = [(span, entity) for entity, spans in findings.mention_spans.items() for span in spans]
    found = [(span, entity) for span, entity in whole if entity in subjects]
    for subject in subjects:
        name = clean_entity(subject)  # A mention may lack the qualifier of "Abilene, Texas".
        found += [(one.span(), subject) for one in re.finditer(re.escape(name), findings.text) if "," in name]
        words = "|".join(word for word in re.findall(r"\w{3,}", name) if word.istitle())
        for word in re.finditer(rf"\b(?:{words})\b", findings.text) if words else ():
            if word[0] != "The" and not any(start <= word.start() < end for (start, end), _ in whole):
                found.append((word.span(), subject))
    return sorted(found)


def _clauses(subjects: set[str], findings: Findings, sentences: Sequence[Span]) -> Iterator[tuple[Span, set[str]]]:
    """Each clause, with all the subjects that it may be about."""
    text, namings = findings.text, _namings(subjects, findings)
    inside = {at for spans in findings.mention_spans.values() for span in spans for at in range(*span)}
    topics: set[str] = set()
    for first, last in sentences:
        described: set[str] = set()
        cuts = [joint.end() for joint in _JOINT.finditer(text, first, last) if joint.end() - 2 not in inside]
        for start, end in zip([first, *cuts], [*cuts, last], strict=True):
            named = [(span, subject) for span, subject in namings if start <= span[0] < end]
            if named and not _PRONOUN.match(text, start):
                if start == first:
                    topics = {named[0][1]}
                elif _NEW_SUBJECT.match(text, start):
                    topics = topics | {named[0][1]}
            described |= {subject for span, subject in named if _DESCRIBED.match(text, span[1])}
            yield (start, end), topics | described | {subject for _, subject in named}
