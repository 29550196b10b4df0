"""What the readers of users' own files share: the open file, its values, and its bad records."""

import io
import logging
import re
import unicodedata
from dataclasses import dataclass
from typing import IO

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.store.csv_files import Lines
from prince_fairseq.store.files import UNDECODED, decode_lines

_logger = logging.getLogger(__name__)

MAX_HELD_CHARACTERS = 64 * 2**20

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_FIXED_SPACE = re.compile("[\xa0\u2007\u202f]")
_CODE_FENCE = re.compile(r"\s*`{3,}[\w-]*\s*")


class Fault(Exception):
    """What is wrong with one record, and the fix. The reader that catches it adds the place."""

    def __init__(self, message: str, record: object = None) -> None:
        super().__init__(message)
        self.record = record  # As much as there is of one that cannot be parsed.


@dataclass(frozen=True)
class BadRecord:
    """Stands in the place of an input that cannot be read, so that the inputs after it keep theirs."""

    id: str
    message: str


@dataclass
class UserFile:
    name: str
    stream: IO[bytes]
    reading: Reading
    id_prefix: str = ""  # Of the ids that we make up, where several files share a split.
    unit: str = "line"
    has_record_a_line: bool = False  # Then a record with no id takes its line's number.
    line: int = 0  # Of the latest input.

    @property
    def subject(self) -> str | None:
        return self.reading.options.subject

    def lines(self) -> Lines:
        """Numbered lines, without the code fence that a paste brings along."""
        numbered = enumerate(decode_lines(self.stream, self.name, self.reading.options.encoding, lenient=True), 1)
        return ((number, line) for number, line in numbered if "```" not in line or not _CODE_FENCE.fullmatch(line))

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}" if line else self.name

    def note(self, reason: str, line: int = 0, detail: str = "") -> None:
        """Count something dropped or repaired. With a `detail`, its first case is warned of."""
        if detail and not self.reading.counts[reason] and not self.reading.is_survey:
            _logger.warning("%s: %s", self.place(line), detail)
        self.reading.counts[reason] += 1


def whole_text(lines: Lines, name: str = "the file") -> str:
    """The lines as one text, in which each keeps its number."""
    text, last, length = io.StringIO(), 1, 0
    for number, line in lines:
        length += text.write("\n" * (number - last) + line)
        last = number
        if length > MAX_HELD_CHARACTERS:
            raise PrinceError(
                f"{name}, line {number}: over the limit of {MAX_HELD_CHARACTERS:,} characters for a format that is "
                "read whole. Split the file, or save it as JSONL or CSV, which stream."
            )
    return text.getvalue()


def typed_value(text: str) -> str:
    """A value as it was typed, without what the typist could not see."""
    if not text.isprintable():
        if UNDECODED.search(text):
            raise Fault("holds bytes that are not text in the file's encoding. Retype it, and save the file as UTF-8.")
        text = _FIXED_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text).strip()


def quoted(text: str) -> str:
    """A user's text, short and safe to print in a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
