"""What every format's reader is handed: the user's options, and the tally of what it drops or repairs."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.columns import ColumnChoice, Columns
from prince_fairseq.facts.readers.kept_rows import KeptRows
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.store.files import decode_lines

DOCRED_SENTENCES = ("either", "both")
NOT_CHOSEN = "values left out by --columns"
NOTHING_TO_TELL = "inputs with nothing to tell"

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    # DocRED: a sentence gets a relation if it mentions "either" of the relation's arguments, or "both".
    docred_sentences: str = "either"
    # WikiBio: an infobox is cut before the field that takes its triples past this many words.
    max_infobox_words: int = 300
    # Users' own files: the column or key that names each row's entity, where a row is not a triple.
    subject: str | None = None
    # A bad record is warned of, counted, and yielded as an entry with no triples.
    skip_bad: bool = False
    # The encoding of text, where it is not to be detected.
    encoding: str | None = None
    # The columns, keys or properties to tell, in that order and with their labels, where not all are wanted.
    columns: ColumnChoice | None = None


@dataclass
class Reading:
    """One pass over one split."""

    options: ReadOptions
    counts: Counter[str] = field(default_factory=Counter)
    is_survey: bool = (
        False  # A pass that only looks at categories or names, and leaves warnings to the pass that reads.
    )
    columns: Columns | None = None
    kept: KeptRows | None = None
    has_entity_rows: bool = False  # Of the latest file. Its reader then applies `columns` itself.

    def lines(self, source: Source) -> Iterator[str]:
        with source.open() as stream:
            yield from decode_lines(stream, source.name, self.options.encoding)

    def bad_record(self, message: str) -> None:
        """Refuse it, or count it. If this returns, the reader must yield an entry with no triples in its place."""
        if self.is_survey:
            return
        if not self.options.skip_bad:
            raise PrinceError(message)
        _logger.warning("skipped: %s", message)
        self.counts["bad records skipped"] += 1

    def text(self, raw: str | None) -> str:
        """A reference on one line. An empty one is counted: the reader must drop it."""
        text = " ".join(filter(None, map(str.strip, (raw or "").splitlines())))
        if not text:
            self.counts["empty references dropped"] += 1
        return text
