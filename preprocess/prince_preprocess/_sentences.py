"""Cutting paragraphs into sentences, and telling whole sentences from the debris of markup."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sentencex

from prince_preprocess._false_ends import goes_on
from prince_preprocess._records import Span

_MARKUP = re.compile(r"[\x00-\x08{}|<>\\&](?:(?<!&)|#?\w+;)")  # One class first, which is searched for much faster.
_MARKUP_PAIRS = ("[[", "]]", "''", "==", "__", "://")
# What is left where something went missing: "( )", "(; born", "in , and", "the ."
_HOLES = re.compile(r"""[ (](?:[,;:)]|\.(?![.\w]| \.)(?<!\. \.))|[,;][,;.)]|:[,;)]|""|“”""")
_INCHES = re.compile(r'[0-9]["”]')
_WINDOW = 10_000


class Passage(NamedTuple):
    """A paragraph or a sentence."""

    text: str
    spans: list[Span]
    holes: Sequence[tuple[int, str]] = ()  # Where words are missing, and the template that held them, if one did.


def _sentence_ends(text: str, language: str) -> list[int]:
    """The splitter takes quadratic time over unpaired quotes, so it sees a very long paragraph a window at a time."""
    ends: list[int] = []
    start = 0
    while True:
        position = start
        for number, sentence in enumerate(sentencex.segment(language, text[start : start + _WINDOW])):
            position = text.index(sentence, position)
            if number:
                ends.append(position)
            position += len(sentence)
        if start + _WINDOW >= len(text):
            return [*ends, len(text)]
        start = max(ends[-1] if ends else 0, start + _WINDOW // 2)


def split_sentences(paragraph: Passage, language: str) -> Iterator[Passage]:
    """Split a paragraph whose spans are tidy. A boundary inside a mention is ignored, and so is a false one."""
    text, spans, holes = paragraph
    start = first_span = last_span = first_hole = last_hole = 0
    for end in _sentence_ends(text, language):
        while last_span < len(spans) and spans[last_span].start < end:
            last_span += 1
        mention_end = spans[last_span - 1].end if last_span else -1
        mention_follows = last_span < len(spans) and spans[last_span].start == end
        if mention_end > end or (end < len(text) and goes_on(text, start, end, mention_end, mention_follows)):
            continue
        while last_hole < len(holes) and holes[last_hole][0] < end:
            last_hole += 1
        sentence = text[start:end].lstrip()
        if sentence:
            shift = end - len(sentence)
            moved = spans[first_span:last_span]
            if shift and moved:
                moved = [Span(a - shift, b - shift, title, qid) for a, b, title, qid in moved]
            yield Passage(sentence.rstrip(), moved, holes[first_hole:last_hole])
        start, first_span, first_hole = end, last_span, last_hole


def defect(sentence: Passage) -> str | None:
    """Why text that was cut out of markup is not fit to train on, if it is not."""
    text = sentence.text
    if _MARKUP.search(text) or any(pair in text for pair in _MARKUP_PAIRS) or text.count("[") != text.count("]"):
        return "markup left"
    first_word = text.partition(" ")[0]
    starts_well = not first_word.islower() or (sentence.spans and sentence.spans[0].start == 0)
    if not (starts_well and (text[0].isalnum() or text[0] in "\"'“‘«([$£€¿¡")):
        return "not a whole sentence"
    if not text.rstrip("\"'”’»)]").endswith((".", "!", "?", "。", "！", "？", "।", "؟")):
        return "not a whole sentence"
    if text.count("(") != text.count(")") or text.startswith('" '):
        return "not a whole sentence"
    if sum(map(text.count, '"“”„')) % 2 and not _INCHES.search(text):
        return "part of a quotation"
    return "words missing" if _HOLES.search(text) else None
