"""The n-grams of a token sequence."""

from collections import Counter
from collections.abc import Sequence

ORDERS = (1, 2, 3, 4)


def ngram_counts(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*[tokens[start:] for start in range(order)], strict=False))
