"""Learning one order of properties that agrees with as many sibling pairs of the gold orders as it can."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.records import Entry, Reference
from prince_fairseq.prepare.gold_plans import mentions

_MAX_PASSES = 50


class PropertyOrder(NamedTuple):
    keys: tuple[str, ...]
    pairs: int  # Two triples with one subject and different properties, counted once for each text.
    agreeing: int


def _told_order(entry: Entry, reference: Reference) -> list[int]:
    if reference.plan is not None:
        return [index for sentence in reference.plan for index in sentence]
    places = mentions(entry.triples, reference.text)
    return sorted(places, key=places.__getitem__)


def _count_pairs(entries: Iterable[Entry]) -> Counter[tuple[str, str]]:
    before: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        for reference in entry.references:
            siblings = defaultdict(list)
            for index in _told_order(entry, reference):
                siblings[entry.triples[index].subject].append(property_key(entry.triples[index].property))
            before.update(pair for keys in siblings.values() for pair in combinations(keys, 2) if pair[0] != pair[1])
    return before


def _move_to_best_place(key: str, order: list[str], leads: Counter[str]) -> bool:
    """`leads[other]` is how much more often `key` comes before `other` than after. Returns whether it gained."""
    place = order.index(key)
    del order[place]
    score, scores = 0, [0]
    for other in order:
        score -= leads.get(other, 0)
        scores.append(score)
    gained = max(scores) > scores[place]
    order.insert(scores.index(max(scores)) if gained else place, key)
    return gained


def learn_property_order(entries: Iterable[Entry]) -> PropertyOrder:
    """The best order is NP-hard to find. This one is the best that moving one property at a time can reach."""
    before = _count_pairs(entries)
    leads: dict[str, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for (first, second), count in before.items():
        leads[first][second] += count
        leads[second][first] -= count
        totals.update({first: count, second: count})
    order = sorted(leads, key=lambda key: (-leads[key].total() / totals[key], key))
    for _ in range(_MAX_PASSES):
        if not sum(_move_to_best_place(key, order, leads[key]) for key in list(order)):
            break
    rank = {key: place for place, key in enumerate(order)}
    agreeing = sum(count for (first, second), count in before.items() if rank[first] < rank[second])
    return PropertyOrder(tuple(order), before.total(), agreeing)
