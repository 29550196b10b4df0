"""PARENT (Dhingra et al., 2019) with word-overlap entailment: n-grams are judged by the references and the facts."""

import math
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from prince_fairseq.facts.names import clean_entity
from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.overlap import ORDERS, ngram_counts
from prince_fairseq.metrics.protocols import Protocol, Tokens, tokenize

_SMOOTHING = 1e-5
_LAMBDA = 0.5


def signature(batch: Batch) -> str:
    return f"{batch.protocol.parent_tokens},overlap,lambda={_LAMBDA}"


def measure(batch: Batch) -> list[tuple[float, int]]:
    facts = []
    for entry in batch.entries:
        pairs = [(clean_entity(subject), clean_entity(object_)) for subject, _, object_ in entry.triples]
        if batch.protocol.infobox:
            facts.append([*dict.fromkeys(subject for subject, _ in pairs), *(value for _, value in pairs)])
        else:
            facts.append([" ".join(pair) for pair in pairs])
    _, tables = tokenize([], facts, batch.protocol.parent_tokens)
    texts = batch.tokens(batch.protocol.parent_tokens)
    return [(_best_f_score(*sides, table), 1) for sides, table in zip(texts, tables, strict=True)]


def from_totals(totals: Sequence[float], protocol: Protocol) -> float:
    return 100 * totals[0] / totals[1]


class _Ngrams:
    """A text's n-grams of one order. An n-gram is entailed as far as its words are among the table's values."""

    def __init__(self, tokens: Tokens, entailed: Sequence[bool], order: int) -> None:
        self.counts: Counter[tuple[str, ...]] = ngram_counts(tokens, order)
        self.total = max(0, len(tokens) - order + 1)
        self.entailed = sum(sum(entailed[start : start + self.total]) for start in range(order)) / order


def _best_f_score(hypothesis: Tokens, references: Sequence[Tokens], table: Sequence[Tokens]) -> float:
    values = {token for fact in table for token in fact}

    def ngrams(tokens: Tokens) -> list[_Ngrams]:
        entailed = [token in values for token in tokens]
        return [_Ngrams(tokens, entailed, order) for order in ORDERS]

    mentioned = sum(LCSseq.similarity(fact, hypothesis) / len(fact) for fact in table if fact)
    table_recall = mentioned / len(table) or _SMOOTHING
    written, best = ngrams(hypothesis), 0.0
    for reference in references:
        precisions, recalls = [], []
        for order, ours, theirs in zip(ORDERS, written, ngrams(reference), strict=True):
            shared = shared_words = 0
            for ngram in ours.counts.keys() & theirs.counts.keys():
                count = min(ours.counts[ngram], theirs.counts[ngram])
                shared += count
                shared_words += count * sum(map(values.__contains__, ngram))
            # An n-gram of the reference is right; any other is as right as it is entailed.
            precisions.append((shared + (ours.entailed - shared_words / order)) / ours.total if ours.total else 0.0)
            recalls.append(shared_words / order / theirs.entailed if theirs.entailed else 1.0)
        precision = _geometric_mean(precisions)
        recall = (_geometric_mean(recalls) or _SMOOTHING) ** (1 - _LAMBDA) * table_recall**_LAMBDA
        best = max(best, 2 * precision * recall / (precision + recall))
    return best


def _geometric_mean(by_order: Sequence[float]) -> float:
    """Zeros are smoothed, except that of single words."""
    return math.prod([by_order[0], *(share or _SMOOTHING for share in by_order[1:])]) ** (1 / len(by_order))
