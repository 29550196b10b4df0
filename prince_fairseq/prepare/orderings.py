"""Walks over the graph that triples form. Each visits every triple once, whatever the graph's shape.

A walk starts from each subject that is no other subject's object, in input order. What only a cycle reaches comes last,
starting from its first subject. A node's triples are visited where the node is first reached.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prince_fairseq.facts.records import Triple


class Step(NamedTuple):
    triple: int
    depth: int  # 0 for a triple of the node that the walk started from.
    starts_tree: bool


def _branches(triples: Sequence[Triple], ranks: Sequence[int] | None) -> dict[str, list[int]]:
    branches: dict[str, list[int]] = {}
    for index, triple in enumerate(triples):
        branches.setdefault(triple.subject, []).append(index)
    if ranks:
        for siblings in branches.values():
            siblings.sort(key=ranks.__getitem__)
    return branches


def _starts(triples: Sequence[Triple]) -> list[str]:
    objects = {triple.object for triple in triples if triple.object != triple.subject}
    return sorted(dict.fromkeys(triple.subject for triple in triples), key=objects.__contains__)


def depth_first(triples: Sequence[Triple], ranks: Sequence[int] | None = None) -> Iterator[Step]:
    """Siblings go by their `ranks`, and in input order where those tie."""
    unvisited = _branches(triples, ranks)
    for start in _starts(triples):
        stack = [(index, 0) for index in reversed(unvisited.pop(start, []))]
        first = True
        while stack:
            index, depth = stack.pop()
            yield Step(index, depth, first)
            first = False
            stack.extend((child, depth + 1) for child in reversed(unvisited.pop(triples[index].object, [])))


def breadth_first(triples: Sequence[Triple], ranks: Sequence[int] | None = None) -> Iterator[int]:
    unvisited = _branches(triples, ranks)
    for start in _starts(triples):
        queue = deque(unvisited.pop(start, []))
        while queue:
            index = queue.popleft()
            yield index
            queue.extend(unvisited.pop(triples[index].object, []))


def as_given(triples: Sequence[Triple], ranks: Sequence[int] | None = None) -> list[int]:
    """The input order. With `ranks`, siblings trade places among themselves."""
    siblings = {subject: iter(indices) for subject, indices in _branches(triples, ranks).items()}
    return [next(siblings[triple.subject]) for triple in triples]
