"""Lines of text from a file saved in any common encoding, with any line ends."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from itertools import chain, islice

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import DAMAGED_STREAM_ERRORS, MAX_LINE_CHARACTERS

_logger = logging.getLogger(__name__)

UNDECODED = re.compile("[\ud800-\udfff]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WESTERN = ("cp1252", "mac_roman")
_OTHERS = ("cp1250", "cp1251", "cp932", "gb18030", "cp949", "big5")
_LINES_TO_GUESS_FROM = 2000
_LEAST_BYTES_TO_GUESS_FROM = 40
# What Western text hardly ever holds, and other code pages misread as it nearly always do: a run of accented letters,
# a symbol inside a word, a capital after a small letter, a stray accent.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{3}|[A-Za-zÀ-ÿ][¡-¬®-¶¸-¿×÷‚„†‡‰‹›∂-◊][A-Za-zÀ-ÿ]|[a-z][À-ÖØ-ÞŠŒŽŸ]|[¤¦¨¬¯¸ˆ˜ƒ\x80-\x9f]|[¡-¿][À-ÿ]{2}|£[A-Za-zÀ-ÿ]"
)


def saved_lines(stream: io.BufferedReader, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield lines without their ends. A byte that cannot be decoded becomes a character that `UNDECODED` finds."""
    head = stream.peek(64)[:64]
    known = next((found for mark, found in _MARKS if head.startswith(mark)), encoding or _unmarked_utf16(head))
    lines = _decoded(stream, name, known or "utf-8")
    return lines if known else _utf8_or_guessed(lines, name)


def _unmarked_utf16(head: bytes) -> str | None:
    for half, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if 2 * half.count(0) > len(half) and 2 * half.count(0) > 1.8 * head.count(0):
            return encoding
    return None


def _decoded(stream: io.BufferedReader, name: str, encoding: str) -> Iterator[str]:
    number = 0
    try:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        while line := text.readline(MAX_LINE_CHARACTERS):
            number += 1
            if len(line) == MAX_LINE_CHARACTERS:
                raise PrinceError(
                    f"{name}, line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
                    "Put one record on each line."
                )
            yield line.removesuffix("\n").replace("\0", "").removeprefix("\ufeff")
    except LookupError as error:
        raise PrinceError(f"--encoding {encoding}: not a known encoding. Give one such as cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise PrinceError(f"{name}, after line {number}: not {encoding} text. Save the file as UTF-8.") from error
    except DAMAGED_STREAM_ERRORS as error:
        raise PrinceError(f"{name}, after line {number}: cut short or damaged ({error}). Fetch it again.") from error


def _utf8_or_guessed(lines: Iterator[str], name: str) -> Iterator[str]:
    """The first lines that are not ASCII decide."""
    for number, line in enumerate(lines, 1):
        if not UNDECODED.search(line):
            yield line
            if line.isascii():
                continue
            yield from lines
            return
        ahead = [line, *islice(lines, _LINES_TO_GUESS_FROM)]
        foreign = [_bytes(one) for one in ahead if not one.isascii()]
        if 2 * sum(bool(UNDECODED.search(one)) for one in ahead) <= len(foreign):  # UTF-8, with a damaged line.
            yield from chain(ahead, lines)
            return
        encoding = _guess(foreign, f"{name}, line {number}")
        _logger.warning(
            "%s: not UTF-8, so read as %s, which gives %r on line %d. If that is wrong, pass --encoding.",
            *(name, encoding, _example(foreign[0], encoding), number),
        )
        yield from (_bytes(one).decode(encoding, "surrogateescape") for one in chain(ahead, lines))
        return


def _bytes(line: str) -> bytes:
    return line.encode("utf-8", "surrogateescape")


def _example(line: bytes, encoding: str) -> str:
    found = re.search(r"\w{0,12}[^\x00-\x7f][^\x00-/:-@]{0,12}", line.decode(encoding, "replace"))
    return found[0] if found else ""


def _guess(lines: list[bytes], place: str) -> str:
    sample = b"\n".join(lines)[: 2**18].rpartition(b"\n")[0] if sum(map(len, lines[1:])) > 2**18 else b"\n".join(lines)
    readings = {encoding: sample.decode(encoding, "replace") for encoding in _WESTERN + _OTHERS}
    possible = [encoding for encoding, text in readings.items() if "\ufffd" not in text]
    for encoding in _WESTERN:
        if encoding in possible and 20 * len(_NOT_WESTERN.findall(readings[encoding])) < len(lines):
            return encoding
    words = b" ".join(word for word in re.split(rb"[\s,;\"]+", sample) if not word.isascii())
    if len(words) >= _LEAST_BYTES_TO_GUESS_FROM:
        from charset_normalizer import from_bytes

        best = from_bytes(words, cp_isolation=list(_OTHERS), preemptive_behaviour=False).best()
        if best and best.encoding in possible and (best.coherence >= 0.5 or best.multi_byte_usage >= 0.3):
            return best.encoding
    choices = ", ".join(f"{encoding} gives {_example(lines[0], encoding)!r}" for encoding in possible)
    raise PrinceError(
        f"{place}: not UTF-8, and its encoding is not clear ({choices}). Save the file as UTF-8, or pass --encoding."
    )
