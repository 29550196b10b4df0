"""Checking texts from any source against their facts, one at a time or as a stream."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from prince_fairseq.check.checker import MAX_CHARACTERS, MAX_TRIPLES, Findings, Judge, check_text, is_checkable
from prince_fairseq.check.learning import load_wordings
from prince_fairseq.check.verifier.relations import shipped_relations
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.given import as_graph, as_graphs
from prince_fairseq.facts.readers.columns import ColumnChoice
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, read_templates, shipped_templates
from prince_fairseq.store.windows import windows_of

Told = tuple[Sequence[Triple], str]
_WINDOW = 256
_ENDED: Any = object()


class Checker:
    """Finds what a text leaves out of its facts, adds to them, or misstates. It takes facts as `Verbalizer` does.

    >>> Checker().check([("Imre Valko", "reportsTo", "Ana Ruiz")], "Ana Ruiz reports to Imre Valko.").misstated
    (Triple(subject='Imre Valko', property='reportsTo', object='Ana Ruiz'),)

    Without `relations` only the rules run, which need no download. The other arguments are the options of
    `prince check`.
    """

    def __init__(
        self,
        *,
        relations: bool = True,
        strict: bool = False,
        wordings: str | os.PathLike[str] | None = None,
        templates: str | os.PathLike[str] | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._strict, self._wordings = strict, None if wordings is None else load_wordings(Path(wordings))
        own_templates = {} if templates is None else read_templates(Path(templates), encoding)
        self._templates = {**shipped_templates(), **own_templates}
        self._judge = shipped_relations(self._templates, threads) if relations else None

    def check(
        self, facts: Any, text: str, *, subject: str | None = None, columns: ColumnChoice | None = None
    ) -> Findings:
        return next(self._findings([as_graph(facts, subject=subject, columns=columns)], [text]))

    def stream(
        self, inputs: Any, texts: Iterable[str], *, subject: str | None = None, columns: ColumnChoice | None = None
    ) -> Iterator[Findings]:
        """The findings for each input and its text, in order, and faster than one at a time."""
        if isinstance(texts, str):
            raise PrinceError("A stream takes a text for each input. Put the texts in a list, or call check.")
        if not isinstance(texts, Iterable) or isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise PrinceError(f"the texts are a {type(texts).__name__}. Give a list of texts, or one column.")
        return self._findings(as_graphs(inputs, subject=subject, columns=columns), texts)

    def _findings(self, graphs: Iterable[Sequence[Triple]], texts: Iterable[str]) -> Iterator[Findings]:
        return findings_of(_paired(graphs, texts), self._wordings, self._strict, self._templates, self._judge)


def findings_of(
    told: Iterable[Told], wordings: Wordings | None, strict: bool, templates: Templates | None, judge: Judge | None
) -> Iterator[Findings]:
    for window in windows_of(told, 1, _WINDOW if judge else 1):
        found = [
            (facts, check_text(facts, text, wordings, strict=strict, templates=templates)) for facts, text in window
        ]
        yield from judge(found) if judge else (findings for _, findings in found)


def _paired(graphs: Iterable[Any], texts: Iterable[Any]) -> Iterator[Told]:
    for number, (graph, text) in enumerate(zip_longest(graphs, texts, fillvalue=_ENDED), 1):
        if graph is _ENDED or text is _ENDED:
            fewer = "inputs" if graph is _ENDED else "texts"
            raise PrinceError(f"the {fewer} end after {number - 1:,}. Give one text for each input.")
        if text is None or type(text).__name__ == "NAType" or (isinstance(text, float) and text != text):
            text = ""  # A frame's empty cell.
        if not isinstance(text, str):
            raise PrinceError(f"text {number:,}: is a {type(text).__name__}. Give a str.")
        if not is_checkable(graph, text):
            raise PrinceError(
                f"input {number:,}: is over the limit of {MAX_TRIPLES} facts, or of {MAX_CHARACTERS:,} characters in "
                "its facts or its text. Check it in parts."
            )
        yield graph, text
