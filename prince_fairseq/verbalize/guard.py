"""The guard: from a model's candidates to a text that passes the check. It sees facts, never references."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Protocol

from prince_fairseq.check.checker import Judge
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.prose import paragraphs
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates
from prince_fairseq.verbalize.choosing import Candidate, Choice, Chooser, MoreRules, Passage
from prince_fairseq.verbalize.splitting import Graph, by_subject, halves, parts_that_fit

METHODS = ("model", "beam", "split", "template")  # From the least to the most interference.
_RETRIES = 2


class Model(Protocol):
    def fits(self, triples: Sequence[Triple]) -> bool: ...

    def candidates(self, graphs: Sequence[Sequence[Triple]]) -> list[list[Candidate]]: ...


def template_passages(triples: Sequence[Triple], templates: Templates) -> list[Passage]:
    return [Passage(told, text, "template") for told, text in paragraphs(by_subject(triples), templates)]


class Writer:
    """Writes many graphs at once, so that each round of retries is one batch."""

    def __init__(
        self,
        model: Model,
        templates: Templates,
        wordings: Wordings,
        *,
        guard: bool,
        verbatim: str,
        judge: Judge | None = None,
        slips: MoreRules | None = None,
        is_quoted: Callable[[Triple], bool] = lambda _: False,
    ) -> None:
        """A fact that `is_quoted` goes to its template, and the model never sees it."""
        self._model, self._templates, self._guard = model, templates, guard
        self._chooser = Chooser(templates, wordings, verbatim, judge, slips)
        self._is_quoted = is_quoted

    def write(self, graphs: Sequence[Graph]) -> list[list[Passage]]:
        quoted = [tuple(filter(self._is_quoted, graph)) for graph in graphs]
        told = map(_without, graphs, quoted)
        written = self._write_parts([parts_that_fit(one, self._model.fits) if one else [] for one in told], _RETRIES)
        return [
            self._with_templates_joined([*passages, *template_passages(rest, self._templates)])
            for passages, rest in zip(written, quoted, strict=True)
        ]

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
        written: dict[Graph, list[Passage]] = {}
        to_retry: dict[Graph, list[Graph]] = {}
        partial: dict[Graph, Passage] = {}
        for part, (passage, kept) in self._choices([part for parts in divided for part in parts]).items():
            if passage and kept == part:
                written[part] = [passage]
            elif retries and len(part) > 1:
                # The best text is not kept: a model that drops an entity often leaves its relation behind.
                to_retry[part] = [kept, _without(part, kept)] if kept else [*halves(part)]
            elif passage:
                partial[part] = passage
            else:
                written[part] = template_passages(part, self._templates)
        for part, passage in zip(partial, self._chooser.confirmed([*partial.values()]), strict=True):
            rest = template_passages(_without(part, passage.triples if passage else ()), self._templates)
            written[part] = [passage, *rest] if passage else rest
        written.update(zip(to_retry, self._write_parts([*to_retry.values()], retries - 1), strict=True))
        return [[passage for part in parts for passage in written[part]] for parts in divided]

    def _choices(self, parts: Sequence[Graph]) -> dict[Graph, Choice]:
        choices = dict.fromkeys(parts, Choice(None, ()))
        decoded = [part for part in choices if self._model.fits(part)]
        beams = {part: beam for part, beam in zip(decoded, self._model.candidates(decoded), strict=True) if beam}
        if self._guard:
            return choices | self._chooser.choose(beams)
        return choices | {part: Choice(Passage(part, str(beam[0]), "model"), part) for part, beam in beams.items()}


def _without(triples: Graph, others: Graph) -> Graph:
    return tuple(triple for triple in triples if triple not in others)
