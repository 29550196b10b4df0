"""Cutting a graph into parts that each read well alone."""

from collections import Counter
from collections.abc import Callable, Sequence

from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.orderings import depth_first

Graph = tuple[Triple, ...]


def by_subject(triples: Sequence[Triple]) -> Graph:
    """Each subject's triples side by side, and a subject after the triple that introduces it."""
    walk = [triples[step.triple] for step in depth_first(triples)]
    first_seen = {subject: rank for rank, subject in enumerate(Counter(triple.subject for triple in walk))}
    return tuple(sorted(walk, key=lambda triple: first_seen[triple.subject]))


def halves(triples: Sequence[Triple]) -> tuple[Graph, Graph]:
    """Two triples or more, cut near the middle, and between two subjects where that is near enough."""
    graph = by_subject(triples)
    cuts = range(max(1, len(graph) // 4), len(graph) - max(1, len(graph) // 4) + 1)
    cut = min(cuts, key=lambda cut: (graph[cut - 1].subject == graph[cut].subject, abs(2 * cut - len(graph) - 0.5)))
    return graph[:cut], graph[cut:]


def parts_that_fit(triples: Graph, fits: Callable[[Graph], bool]) -> list[Graph]:
    """Every triple once. Only a part of one triple may be too large still."""
    if len(triples) < 2 or fits(triples):
        return [triples]
    return [part for half in halves(triples) for part in parts_that_fit(half, fits)]
