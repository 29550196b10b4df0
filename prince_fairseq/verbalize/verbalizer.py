"""Facts in, text out."""

import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prince_fairseq.check.checker import Judge, check_text, entities_of, is_checkable
from prince_fairseq.check.verifier.bars import FOR_GENERAL, FOR_GUARD, Bars
from prince_fairseq.check.verifier.relations import shipped_relations
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.given import as_graph, as_graphs
from prince_fairseq.facts.readers.columns import ColumnChoice
from prince_fairseq.facts.templates import Templates, is_free_text, read_templates, shipped_templates
from prince_fairseq.store.cores import MAX_THREADS
from prince_fairseq.store.manifest import SHIPPED_MODELS, model_of
from prince_fairseq.store.windows import in_lanes, windows_of
from prince_fairseq.verbalize.choosing import Passage
from prince_fairseq.verbalize.guard import METHODS, Model, Writer, template_passages
from prince_fairseq.verbalize.plain_headers import PlainHeaders
from prince_fairseq.verbalize.readable import spelled_for_people
from prince_fairseq.verbalize.slips import Slips
from prince_fairseq.verbalize.splitting import Graph
from prince_fairseq.verbalize.verbatim import codes_of, with_names_as_typed, with_shared_surnames_in_full

CHOICES = {"verbatim": ("none", "figures", "all"), "precision": ("int8", "float32"), "device": ("cpu", "cuda")}
_MAX_BEAM = 64
_WINDOW_A_REPLICA = 128

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verbalization:
    """`missing` and `unsupported` are what `prince check` finds in `text`."""

    text: str
    missing: tuple[str, ...]
    unsupported: tuple[str, ...]
    method: str  # "model", "beam", "split" or "template"; "skipped" for an input without facts.
    relations_checked: bool | None = None  # None unless a model is guarded.
    score: float | None = None  # The verifier's, for the text's least sure passage.

    def __str__(self) -> str:
        return self.text


class Verbalizer:
    """Writes a text for each list of (subject, property, object); or, with `subject`, each dict or row of a frame.

    >>> print(Verbalizer().verbalize([("Ada Lovelace", "birthPlace", "London")]))
    Ada Lovelace was born in London.

    `model` is "general", which ships, or a folder of your own; without one, the texts are template sentences. The
    other arguments are the options of `prince verbalize`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        guard: bool = True,
        verbatim: str = "figures",
        beam: int | None = None,
        precision: str = "int8",
        shortlist: bool = True,
        threads: int | None = None,
        device: str = "cpu",
        templates: str | os.PathLike[str] | None = None,
        raw_names: bool = False,
        encoding: str | None = None,
        readable: bool = False,
        relations: bool = True,
    ) -> None:
        for name, number, limit in (("beam", beam, _MAX_BEAM), ("threads", threads, MAX_THREADS)):
            if number is not None and number not in range(1, limit + 1):
                raise PrinceError(f"--{name} {number}: out of range. Give 1 to {limit}.")
        for name, choice in {"verbatim": verbatim, "precision": precision, "device": device}.items():
            if choice not in CHOICES[name]:
                raise PrinceError(f"--{name} {choice}: not known. Choose from {', '.join(CHOICES[name])}.")
        own_templates = {} if templates is None else read_templates(Path(templates), encoding)
        self._templates = {**shipped_templates(), **own_templates}
        self._raw_names, self._readable = raw_names, readable
        self._wordings = Wordings()
        self._writer: Writer | None = None
        self._relations_checked: bool | None = None
        self._first_window = self._full_window = self._slice = 1
        if model is not None:
            from prince_fairseq.verbalize.engine import Engine

            folder = model_of(os.fspath(model))
            engine = Engine(folder, beam=beam, precision=precision, shortlist=shortlist, threads=threads, device=device)
            engine.input_format = engine.input_format.with_templates(own_templates)
            self._templates |= {**engine.input_format.templates, **own_templates}
            self._wordings = Wordings.read(folder)
            is_general = folder.parent == SHIPPED_MODELS
            bars = FOR_GENERAL if is_general else FOR_GUARD
            reader: Model = PlainHeaders(engine, self._templates) if is_general else engine
            cores = engine.pool if device == "cpu" else None
            judge = _verifier(self._templates, threads, bars, cores) if guard and relations else None
            self._relations_checked = judge is not None if guard else None
            self._writer = Writer(
                reader,
                self._templates,
                self._wordings,
                guard=guard,
                verbatim=verbatim,
                judge=judge,
                slips=Slips(self._wordings, self._templates) if is_general else None,
                is_quoted=lambda triple: is_general and is_free_text(triple, self._templates),
            )
            self._first_window, self._full_window = engine.replicas, engine.replicas * _WINDOW_A_REPLICA
            self._slice = engine.capacity

    def verbalize(
        self, facts: Any, *, subject: str | None = None, columns: ColumnChoice | None = None
    ) -> Verbalization:
        return self._verbalize([as_graph(facts, subject=subject, columns=columns)])[0]

    def stream(
        self, inputs: Any, *, subject: str | None = None, columns: ColumnChoice | None = None
    ) -> Iterator[Verbalization]:
        """A result for each input, in order, and much faster than one at a time.

        Inputs are read in windows that start small, for an early first text, and grow to a fixed size. If reading
        fails, the texts of all earlier inputs come before the error.
        """
        graphs = as_graphs(inputs, subject=subject, columns=columns)
        for window in windows_of(graphs, self._first_window, self._full_window):
            yield from in_lanes(self._verbalize, window, self._slice, _length)

    def _verbalize(self, graphs: Sequence[Graph]) -> list[Verbalization]:
        filled = [graph for graph in graphs if graph]
        if self._writer:
            written = iter(self._writer.write(filled))
        else:
            written = (template_passages(graph, self._templates) for graph in filled)
        skipped = Verbalization("", (), (), "skipped", self._relations_checked)
        return [self._joined(graph, next(written)) if graph else skipped for graph in graphs]

    def _joined(self, graph: Graph, passages: Sequence[Passage]) -> Verbalization:
        if self._relations_checked is not None:  # Guarded.
            passages = [one._replace(text=with_shared_surnames_in_full(graph, *one[:2])) for one in passages]
        if self._readable:
            passages = [
                one._replace(text=spelled_for_people(one.triples, one.text, self._templates)) for one in passages
            ]
        *others, last = (passage.text for passage in passages)
        ended = [text if text.rstrip("\"'”)").endswith((".", "!", "?")) else f"{text}." for text in others]
        text = " ".join([*ended, last])
        if as_typed := entities_of(graph) if self._raw_names else codes_of(graph):
            text = with_names_as_typed(as_typed, text, entities_of(graph))
        checked = [(graph, text)] if is_checkable(graph, text) else [(one.triples, one.text) for one in passages]
        findings = [
            check_text(*pair, self._wordings, templates=self._templates) for pair in checked if is_checkable(*pair)
        ]
        methods = [passage.method for passage in passages] + ["split" for _ in others]
        return Verbalization(
            text,
            tuple(dict.fromkeys(entity for found in findings for entity in found.missing)),
            tuple(dict.fromkeys(name for found in findings for name in found.unsupported)),
            max(methods, key=METHODS.index),
            self._relations_checked,
            min(passage.score for passage in passages) if self._relations_checked else None,
        )


def _length(graph: Graph) -> int:
    """About that of its text. Texts of one length end together, and so keep their batch full."""
    return sum(len(triple.property) + len(triple.object) + 10 for triple in graph)


def _verifier(templates: Templates, threads: int | None, bars: Bars, cores: Executor | None) -> Judge | None:
    try:
        return shipped_relations(templates, threads, bars, cores)
    except PrinceError as error:
        _logger.warning("Relations are not checked, only names and figures: the verifier is unavailable. %s", error)
        return None
