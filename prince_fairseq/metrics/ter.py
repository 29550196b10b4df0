"""Translation edit rate (Snover et al., 2006): the fewest edits to any reference, over the references' mean length.

The search for shifts is tercom's, with sacrebleu's limits. sacrebleu's own takes minutes for one WebNLG test set,
nearly all of it in edit distances, so here each word is one character and rapidfuzz computes them.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from rapidfuzz.distance.Levenshtein import distance

from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.protocols import Protocol, Tokens

_LONGEST_SHIFT = 10
_FURTHEST_SHIFT = 50
_MOST_TRIED = 1000


def signature(batch: Batch) -> str:
    return _tokenizer(batch.protocol)


def measure(batch: Batch) -> list[tuple[int, float]]:
    return [
        (min(edits(hypothesis, reference) for reference in references), sum(map(len, references)) / len(references))
        for hypothesis, references in batch.tokens(_tokenizer(batch.protocol))
    ]


def from_totals(totals: Sequence[float], protocol: Protocol) -> float:
    return 100 * totals[0] / totals[1]


def _tokenizer(protocol: Protocol) -> str:
    return protocol.ter_tokens or protocol.parent_tokens


def edits(hypothesis: Tokens, reference: Tokens) -> int:
    """Shifts are made greedily, while one lowers the edit distance. Each costs one edit."""
    letters = {word: chr(number) for number, word in enumerate(dict.fromkeys(reference), 1)}
    text, goal = ("".join(letters.get(word, "\0") for word in side) for side in (hypothesis, reference))
    cost, shifts, tried = distance(text, goal), 0, 0
    while True:
        options = [
            (distance(shifted := _shifted(text, start, length, place), goal), -length, start, place, shifted)
            for start, length, place in islice(_shifts(text, goal), _MOST_TRIED - tried)
        ]
        tried += len(options)
        if not options or tried == _MOST_TRIED or (best := min(options))[0] >= cost:
            return shifts + cost
        cost, text, shifts = best[0], best[-1], shifts + 1


def _shifted(text: str, start: int, length: int, place: int) -> str:
    rest = text[:start] + text[start + length :]
    place = place - length if place > start + length else place
    return rest[:place] + text[start : start + length] + rest[place:]


def _shifts(text: str, goal: str) -> Iterator[tuple[int, int, int]]:
    """(start, length, new place) of each run of words that `goal` has too, and that is not all matched on each side."""
    ends, is_matched, is_found = _alignment(text, goal)
    for start, letter in enumerate(text):
        there = max(0, start - _FURTHEST_SHIFT) - 1
        while (there := goal.find(letter, there + 1, start + _FURTHEST_SHIFT + 1)) >= 0:
            for length in range(1, min(_LONGEST_SHIFT, len(text) - start, len(goal) - there) + 1):
                if text[start + length - 1] != goal[there + length - 1]:
                    break
                if all(is_matched[start : start + length]) or all(is_found[there : there + length]):
                    continue
                if not start < ends[there + 1] <= start + length:
                    yield from ((start, length, place) for place, _ in groupby(ends[there : there + length + 1]))


def _alignment(text: str, goal: str) -> tuple[list[int], list[bool], list[bool]]:
    """How much of `text` each prefix of `goal` takes up, and which words of each side are matched.

    Of equally cheap steps, tercom prefers a match or substitution, and then dropping a word of `text`.
    """
    ends, is_matched, is_found = [0] * (len(goal) + 1), [False] * len(text), [False] * len(goal)
    here, there, cost = len(text), len(goal), distance(text, goal)
    while here and there:
        if text[here - 1] == goal[there - 1]:
            is_matched[here - 1] = is_found[there - 1] = True
            ends[there], here, there = here, here - 1, there - 1
            continue
        cost -= 1
        if distance(text[: here - 1], goal[: there - 1]) == cost:
            ends[there], here, there = here, here - 1, there - 1
        elif distance(text[: here - 1], goal[:there]) == cost:
            here -= 1
        else:
            ends[there], there = here, there - 1
    return ends, is_matched, is_found
