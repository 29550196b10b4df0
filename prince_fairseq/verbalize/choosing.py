"""Choosing among a model's candidates: first by the rules, which are cheap, and then by their relations."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from prince_fairseq.check.checker import Findings, Judge, Span, check_text, entities_of, parts_of
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.templates import Templates
from prince_fairseq.verbalize.pronouns import PRONOUN, guessed_pronouns
from prince_fairseq.verbalize.splitting import Graph
from prince_fairseq.verbalize.verbatim import reworded, with_figures_as_given

_SURE = 0.85  # A first candidate with this score spares the others the judge.
_WORD_TWICE = re.compile(r"\b(?!had |that )([a-z]{3,}) \1\b")

MoreRules = Callable[[Graph, Findings], Findings]


class Candidate(str):
    """A text, with the mean log-probability of its tokens."""

    score = 0.0
    with_plan = ""  # As the model wrote it.


class Passage(NamedTuple):
    """A stretch of a text, and the facts that it states."""

    triples: Graph
    text: str
    method: str
    score: float = 1.0


class Choice(NamedTuple):
    """`passage` passes the checks for its own facts. Without one, `kept` are those that a failed text had right."""

    passage: Passage | None
    kept: Graph


class Chooser:
    def __init__(
        self, templates: Templates, wordings: Wordings, verbatim: str, judge: Judge | None, slips: MoreRules | None
    ) -> None:
        self._rules = partial(check_text, wordings=wordings, strict=True, templates=templates)
        self._verbatim, self._judge, self._slips = verbatim, judge, slips
        # A model that has not learned he and she from its own texts can only be guessing.
        self._guesses_gender = bool(wordings.free_words) and not any(map(PRONOUN.fullmatch, wordings.free_words))

    def choose(self, beams: Mapping[Graph, Sequence[Candidate]]) -> dict[Graph, Choice]:
        checked = {graph: [self._check(graph, text) for text in beam] for graph, beam in beams.items()}
        sound = {graph: _sound_ranks(graph, found) for graph, found in checked.items()}
        self._judge_ranks(checked, {graph: ranks[:1] for graph, ranks in sound.items()})
        unsure = {graph: ranks for graph, ranks in sound.items() if ranks and not _is_sure(checked[graph][ranks[0]])}
        self._judge_ranks(checked, {graph: ranks[1:] for graph, ranks in unsure.items()})
        for graph, ranks in unsure.items():
            worth = {rank: beams[graph][rank].score + math.log(checked[graph][rank].score or 1e-9) for rank in ranks}
            sound[graph] = sorted((rank for rank in ranks if not checked[graph][rank].count), key=lambda at: -worth[at])
        return {
            graph: _whole(graph, found, sound[graph][0]) if sound[graph] else self._in_part(graph, found)
            for graph, found in checked.items()
        }

    def confirmed(self, passages: Sequence[Passage]) -> list[Passage | None]:
        """Each passage that states only a part of its candidate's facts, if the judge passes it too."""
        if not self._judge:
            return [*passages]
        judged = self._judge([(one.triples, self._check(one.triples, one.text)) for one in passages])
        return [
            None if found.count else one._replace(score=found.score or 1.0)
            for one, found in zip(passages, judged, strict=True)
        ]

    def _check(self, triples: Graph, text: str) -> Findings:
        findings = self._rules(triples, str(text))
        if self._verbatim != "none" and (respelled := with_figures_as_given(findings)) != text:
            findings = self._rules(triples, respelled)
        if self._verbatim == "all":
            findings = replace(findings, missing=(*findings.missing, *reworded(entities_of(triples), findings.text)))
        if self._guesses_gender and (guesses := guessed_pronouns(triples, findings.text)):
            findings = replace(findings, unsupported_spans=(*findings.unsupported_spans, *guesses))
        if stutters := _stutters(triples, findings.text):
            findings = replace(findings, unsupported_spans=(*findings.unsupported_spans, *stutters))
        return self._slips(triples, findings) if self._slips else findings

    def _judge_ranks(self, checked: dict[Graph, list[Findings]], ranks: Mapping[Graph, Sequence[int]]) -> None:
        if self._judge:
            places = [(graph, rank) for graph in ranks for rank in ranks[graph]]
            judged = self._judge([(graph, checked[graph][rank]) for graph, rank in places])
            for (graph, rank), findings in zip(places, judged, strict=True):
                checked[graph][rank] = findings

    def _in_part(self, triples: Graph, checked: Sequence[Findings]) -> Choice:
        best = Passage((), "", "split")
        # A "no" told as yes would pass a check without its fact, so a text that adds anything is dropped first.
        for findings in (one for one in checked if not one.unsupported and not one.misstated):
            stated = tuple(one for one in triples if set(parts_of(one)).isdisjoint(findings.missing))
            # Checked again without the other facts, which may be all that a stray or misspelt name rested on.
            if len(stated) > len(best.triples) and not self._check(stated, findings.text).count:
                best = Passage(stated, findings.text, "split")
        if wrong := min((one.misstated for one in checked if one.misstated), key=len, default=None):
            return Choice(None, tuple(triple for triple in triples if triple not in wrong))
        return Choice(best if best.triples else None, best.triples)


def _stutters(triples: Graph, text: str) -> list[Span]:
    """As in "a hall hall of 4", unless the facts have it."""
    given = " ".join(part for triple in triples for part in triple).lower().replace("_", " ")
    return [twice.span() for twice in _WORD_TWICE.finditer(text) if twice[0] not in given]


def _sound_ranks(triples: Graph, checked: Sequence[Findings]) -> list[int]:
    """Of the candidates without a finding. The one that rewords least comes first."""
    ranks = [rank for rank, findings in enumerate(checked) if not findings.count]
    return sorted(ranks, key=lambda rank: len(reworded(entities_of(triples), checked[rank].text)))


def _is_sure(findings: Findings) -> bool:
    return findings.score is None or (not findings.count and findings.score >= _SURE)


def _whole(triples: Graph, checked: Sequence[Findings], rank: int) -> Choice:
    return Choice(
        Passage(triples, checked[rank].text, "beam" if rank else "model", checked[rank].score or 1.0), triples
    )
