"""Pairing a file of texts with the entries that they were written for."""

from collections.abc import Iterable, Iterator

from prince_fairseq.check.checker import MAX_CHARACTERS, MAX_TRIPLES, Findings, check_text, is_checkable
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Entry


def check_texts(
    entries: Iterable[Entry], texts: Iterator[str], texts_file: str, wordings: Wordings | None, *, strict: bool
) -> Iterator[tuple[Entry, Findings]]:
    """Check each entry against its text, which `texts_file` held. A skipped record's text is not checked."""
    fix = "Give one line for each input, an empty one for no text; `prince read` shows the inputs."
    count = 0
    for count, entry in enumerate(entries, 1):
        text = next(texts, None)
        if text is None:
            raise PrinceError(f"{texts_file}: ends after {count - 1:,} texts, before input {entry.id}. {fix}")
        if not is_checkable(entry.triples, text):
            raise PrinceError(
                f"{texts_file}, text {count:,}: input {entry.id} is over the limit of {MAX_TRIPLES} facts, or of "
                f"{MAX_CHARACTERS:,} characters in its facts or its text. Check it in parts."
            )
        yield entry, check_text(entry.triples, text if entry.triples else "", wordings, strict=strict)
    if any(text.strip() for text in texts):
        raise PrinceError(f"{texts_file}: has more texts than the {count:,} inputs. {fix}")
