"""Joining tokens into ordinary text while keeping track of where each one lands."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from prince_preprocess._records import Counts, Span, tidy_spans
from prince_preprocess._sentences import Passage
from prince_preprocess._sources.two_way_marks import sides_of_marks

_SPELLINGS = {
    **{"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"},
    **{"``": '"', "''": '"', "`": "'", "--": "–"},
}
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’»]+|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{“‘«$£€#") | {"US$"}


def detokenize(tokens: Sequence[str], spans: Iterable[Span], counts: Counts) -> Passage:
    """`spans` are half-open ranges of tokens, and come back in characters. A token may hold several words."""
    split = [token.split() for token in tokens]
    words = [word for token in split for word in token]
    parts: list[str] = []
    starts, ends = [], []
    first_word = [0, *accumulate(map(len, split))]
    spans = list(spans)
    sides = sides_of_marks(words, set(first_word), {first_word[span.end] - 1 for span in spans})
    length, joins = 0, True
    for index, written in enumerate(words):
        word = _SPELLINGS.get(written.lower(), written)
        before, after = words[index - 1] if index else "", words[index + 1] if index + 1 < len(words) else ""
        left, right = bool(_JOINS_LEFT.fullmatch(word)), word in _JOINS_RIGHT
        if index in sides:
            left, right = sides[index]
        elif word == "/":
            left = right = before[-1:].isalnum() and after[:1].isalnum()
        elif word == "–":
            left = right = before.isdigit() and after.isdigit() and len(after) == len(before)  # 1914–1918
        if not (joins or left):
            parts.append(" ")
            length += 1
        parts.append(word)
        starts.append(length)
        length += len(word)
        ends.append(length)
        joins = right
    moved = []
    for span in spans:
        first, last = first_word[span.start], first_word[span.end] - 1
        start, end = (starts[first], ends[last]) if first <= last else (0, 0)
        moved.append(span._replace(start=start, end=end))
    text = "".join(parts)
    return Passage(text, tidy_spans(text, moved, counts))
