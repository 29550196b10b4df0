"""Finding the sentences of a text that are made of nothing but its facts' own template clauses."""

import re
from collections.abc import Iterator, Mapping, Sequence

from prince_fairseq.check.webnlg import spaced
from prince_fairseq.facts.names import clean_entity
from prince_fairseq.facts.prose import Clause, clause_of, clauses_by_subject
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, wording_of

_SENTENCE_END = re.compile(r"[.!?][\"'”)]?\s*$")
_JOINT = re.compile(r"(?:,? and |, )(?:its )?")
_STOP = re.compile(r"(?:\.|(?<=\.))(?!\S)")

Parts = Mapping[str, tuple[Triple, ...]]  # By their wording, the longest first.
Sentence = tuple[list[Triple], int]  # What it states, and where it ends.


def _parts(clauses: Sequence[Clause], form: str, text: str) -> Parts:
    found: dict[str, tuple[Triple, ...]] = {}
    for clause in sorted(clauses, key=lambda clause: -len(getattr(clause, form))):
        if (wording := spaced(getattr(clause, form))) and wording in text:
            found[wording] = (*found.get(wording, ()), *clause.triples)
    return found


def _openings(text: str, words: str) -> Iterator[int]:
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        if _SENTENCE_END.search(f".{text[max(0, start - 4) : start]}"):
            yield start


def _run_of(parts: Parts, text: str, position: int) -> Sentence | None:
    """The rest of a sentence, if it is `parts` joined."""
    stated: list[Triple] = []
    while True:
        for wording in (one for one in parts if text.startswith(one, position)):
            end = position + len(wording)
            joint = _JOINT.match(text, end)
            if joint and any(text.startswith(one, joint.end()) for one in parts):
                stated += parts[wording]
                position = joint.end()
                break
            if stop := _STOP.match(text, end):
                return [*stated, *parts[wording]], stop.end()
        else:
            return None


def _about(name: str, clauses: Sequence[Clause], text: str) -> Iterator[tuple[list[Triple], tuple[int, int]]]:
    predicates, possessed = _parts(clauses, "predicate", text), _parts(clauses, "possessed", text)
    found: list[tuple[int, Sentence | None]] = []
    for sentence, triples in _parts(clauses, "sentence", text).items():
        ends = ((start, start + len(sentence)) for start in _openings(text, sentence))
        found += [(start, ([*triples], end)) for start, end in ends if not text[end : end + 1].strip()]
    for opening, parts in ((f"{name} ", predicates), (f"{name}'s ", possessed)):
        found += [(start, _run_of(parts, text, start + len(opening))) for start in _openings(text, opening)]
    for start, read in found:  # It grows: a pronoun counts right after a sentence about its subject.
        if read:
            stated, end = read
            yield stated, (start, end)
            for opening, parts in ((" It ", predicates), (" Its ", possessed)):
                if text.startswith(opening, end):
                    found.append((end + 1, _run_of(parts, text, end + len(opening))))


def template_sentences(
    triples: Sequence[Triple], text: str, templates: Templates
) -> Iterator[tuple[list[Triple], tuple[int, int]]]:
    """The facts that each such sentence states, and its span."""
    text = spaced(text)
    for subject, clauses in clauses_by_subject(triples, templates).items():
        merged = [triple for clause in clauses if clause.triples[1:] for triple in clause.triples]
        alone = [clause_of([triple], wording_of(triple, templates)) for triple in merged]
        yield from _about(spaced(clean_entity(subject)), [*clauses, *alone], text)
