"""The guard: from a model's candidates to a text that passes the check. It sees facts, never references."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple, Protocol

from prince_fairseq.check.checker import Findings, check_text, entities_of, parts_of
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.prose import paragraphs
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates
from prince_fairseq.verbalize.splitting import Graph, by_subject, halves, parts_that_fit
from prince_fairseq.verbalize.verbatim import reworded, with_figures_as_given

METHODS = ("model", "beam", "split", "template")  # From the least to the most interference.
_RETRIES = 2


class Model(Protocol):
    def fits(self, triples: Sequence[Triple]) -> bool: ...

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[str]]: ...


class Passage(NamedTuple):
    """A stretch of a text, and the facts that it states."""

    triples: Graph
    text: str
    method: str


def template_passages(triples: Sequence[Triple], templates: Templates) -> list[Passage]:
    return [Passage(told, text, "template") for told, text in paragraphs(by_subject(triples), templates)]


class Writer:
    """Writes many graphs at once, so that each round of retries is one batch."""

    def __init__(self, model: Model, templates: Templates, wordings: Wordings, *, guard: bool, verbatim: str) -> None:
        self._model, self._templates, self._wordings = model, templates, wordings
        self._guard, self._verbatim = guard, verbatim

    def write(self, graphs: Sequence[Graph]) -> list[list[Passage]]:
        written = self._write_parts([parts_that_fit(graph, self._model.fits) for graph in graphs], _RETRIES)
        return [self._with_templates_joined(passages) for passages in written]

    def _with_templates_joined(self, passages: Sequence[Passage]) -> list[Passage]:
        """Retries leave facts to the templates one by one."""
        joined: list[Passage] = []
        for method, run in groupby(passages, lambda passage: passage.method):
            if method == "template":
                joined += template_passages([triple for one in run for triple in one.triples], self._templates)
            else:
                joined += run
        return joined

    def _write_parts(self, divided: Sequence[Sequence[Graph]], retries: int) -> list[list[Passage]]:
        if not divided:
            return []
        parts = list(dict.fromkeys(part for parts in divided for part in parts))
        decoded = [part for part in parts if self._model.fits(part)]
        beams = dict(zip(decoded, self._model.candidates(decoded), strict=True))
        written: dict[Graph, list[Passage]] = {}
        to_retry: dict[Graph, list[Graph]] = {}
        for part in parts:
            best, rest = self._choose(part, beams.get(part, []))
            if rest and retries and len(part) > 1:
                # The best text is not kept: a model that drops an entity often leaves its relation behind.
                to_retry[part] = [best[0].triples, rest] if best else [*halves(part)]
            else:
                written[part] = best + template_passages(rest, self._templates)
        written.update(zip(to_retry, self._write_parts([*to_retry.values()], retries - 1), strict=True))
        return [[passage for part in parts for passage in written[part]] for parts in divided]

    def _check(self, triples: Graph, text: str) -> Findings:
        check = partial(check_text, triples, wordings=self._wordings, strict=True, templates=self._templates)
        findings = check(text)
        if self._verbatim != "none" and (respelled := with_figures_as_given(findings)) != text:
            findings = check(respelled)
        if self._verbatim == "all":
            return replace(findings, missing=(*findings.missing, *reworded(entities_of(triples), findings.text)))
        return findings

    def _choose(self, triples: Graph, beam: Sequence[str]) -> tuple[list[Passage], Graph]:
        """The candidate that states the most facts and nothing else, if any does, and the facts that it leaves."""
        if beam and not self._guard:
            return [Passage(triples, beam[0], "model")], ()
        checked = [self._check(triples, text) for text in beam]
        if sound := [(rank, findings.text) for rank, findings in enumerate(checked) if not findings.count]:
            rank, text = min(sound, key=lambda candidate: len(reworded(entities_of(triples), candidate[1])))
            return [Passage(triples, text, "beam" if rank else "model")], ()
        best = Passage((), "", "split")
        # A "no" told as yes would pass a check without its fact, so a text that adds anything is dropped first.
        for findings in (one for one in checked if not one.unsupported):
            stated = tuple(one for one in triples if set(parts_of(one)).isdisjoint(findings.missing))
            # Checked again without the other facts, which may be all that a stray or misspelt name rested on.
            if len(stated) > len(best.triples) and not self._check(stated, findings.text).count:
                best = Passage(stated, findings.text, "split")
        return [best] if best.triples else [], tuple(triple for triple in triples if triple not in best.triples)
