"""Pairing a file of texts with the entries that they were written for."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

from prince_fairseq.check.checker import MAX_CHARACTERS, MAX_TRIPLES, Findings, Judge, is_checkable
from prince_fairseq.check.streaming import findings_of
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.templates import Templates
from prince_fairseq.store.outputs import Written, in_order_of

_logger = logging.getLogger(__name__)


def check_texts(
    entries: Iterable[Entry],
    texts: Iterator[Written],
    texts_file: str,
    wordings: Wordings | None,
    *,
    strict: bool,
    templates: Templates | None = None,
    judge: Judge | None = None,
) -> Iterator[tuple[Entry, Findings]]:
    """Check each entry against its text, which `texts_file` held. A skipped record's text is not checked."""
    pairs, ahead = tee(_within_limits(_paired(iter(entries), texts, texts_file), texts_file))
    told = ((entry.triples, text if entry.triples else "") for entry, text in ahead)
    found = findings_of(told, wordings, strict, templates, judge)
    return ((entry, findings) for findings, (entry, _) in zip(found, pairs, strict=True))


def _within_limits(pairs: Iterator[tuple[Entry, str]], name: str) -> Iterator[tuple[Entry, str]]:
    unchecked = 0
    for count, (entry, text) in enumerate(pairs, 1):
        unchecked += bool(text.strip() and not entry.triples)
        if not is_checkable(entry.triples, text):
            raise PrinceError(
                f"{name}, text {count:,}: input {entry.id} is over the limit of {MAX_TRIPLES} facts, or of "
                f"{MAX_CHARACTERS:,} characters in its facts or its text. Check it in parts."
            )
        yield entry, text
    if unchecked:
        _logger.warning("texts not checked, as their inputs have no facts: %s", f"{unchecked:,}")


def _paired(entries: Iterator[Entry], texts: Iterator[Written], name: str) -> Iterator[tuple[Entry, str]]:
    """Both stream, until a text's id is out of place. Then the rest are held, and paired by id."""
    fix = "Give one line for each input, an empty one for no text; `prince read` shows the inputs."
    count, is_sorted = 0, False
    while entry := next(entries, None):
        if (written := next(texts, None)) is None:
            raise PrinceError(f"{name}: ends after {count:,} texts, before input {entry.id}. {fix}")
        if written.id not in (None, entry.id) and not is_sorted:
            rest = [entry, *entries]
            held = in_order_of([one.id for one in rest], [written, *islice(texts, len(rest) - 1)], name)
            entries, texts, is_sorted = iter(rest), chain(held, texts), True
        else:
            count += 1
            yield entry, written.text
    if any(written.text.strip() for written in texts):
        raise PrinceError(f"{name}: has more texts than the {count:,} inputs. {fix}")
