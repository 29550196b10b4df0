"""Reading files as people save them."""

import bz2
import codecs
import gzip
import hashlib
import io
import json
import logging
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, cast

from prince_fairseq.errors import PrinceError

MAX_LINE_CHARACTERS = 64 * 2**20
MAX_JSON_ITEM_BYTES = 64 * 2**20
MAX_JSON_DEPTH = 200
DAMAGED_STREAM_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError)
UNDECODED = re.compile("[\ud800-\udfff]")

_BLOCK_BYTES = 2**14
_JSON_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "big5"),
)
# In English with a few accents, cp1250 often scores a little above cp1252, which is far commoner.
_PRIORS = {"cp1250": 0.75}

_logger = logging.getLogger(__name__)


def open_binary(path: Path) -> IO[bytes]:
    """Open a file for reading. gzip, bzip2 and xz are undone, known by their content and not by the name."""
    try:
        if not path.is_file():  # A pipe can be opened only once.
            return open(path, "rb")
        with open(path, "rb") as stream:
            magic = stream.read(10)
        if magic.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], gzip.open(path))
        if magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
            return bz2.open(path)
        if magic.startswith(b"\xfd7zXZ"):
            return lzma.open(path)
        return open(path, "rb")
    except OSError as error:
        raise PrinceError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def _encoding_of(sample: bytes, name: str, given: str | None) -> str:
    """UTF-8 stays UTF-8 despite a damaged byte, and despite an --encoding that is meant for a command's other file."""
    sound = sample.decode(errors="ignore")
    damaged, accented = len(sample) - len(sound.encode()), len(sound.encode()) - len(sound.encode("ascii", "ignore"))
    if 2 * damaged <= accented and b"\0" not in sample:
        return "utf-8"
    if given and not sample.startswith(_WIDE_MARKS):
        return given
    import chardet

    guesses = chardet.detect_all(sample, include_encodings=_ENCODINGS, compat_names=False, ignore_threshold=True)
    found = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"] or "", 1))["encoding"]
    if not found or found.startswith("utf") or not damaged:
        return found if found and found.startswith("utf") else "utf-8"
    word = re.search(r"\w{0,12}[^\x00-\x7f]\w{0,12}", sample.decode(found, "replace"))
    message = "%s: not UTF-8, so read as %s, which gives %r. If that is wrong, pass --encoding, or save it as UTF-8."
    _logger.warning(message, name, found, word and word[0])
    return found


def _text_blocks(stream: io.BufferedIOBase, name: str, encoding: str | None) -> Iterator[str]:
    """The first block that is not plain ASCII settles the encoding, so a pipe is never waited on for a sample."""
    "a".encode(encoding or "utf-8")  # Refuses a name that is not a text encoding's.
    decoder, is_settled = codecs.getincrementaldecoder(encoding or "utf-8")("surrogateescape"), False
    while block := stream.read1(_BLOCK_BYTES):
        if not is_settled and (is_settled := not block.isascii() or b"\0" in block):
            if not block.rstrip(b"\0").endswith((b"\n", b"\r")):
                block += stream.readline(_BLOCK_BYTES)
            decoder = codecs.getincrementaldecoder(_encoding_of(block, name, encoding))("surrogateescape")
        yield decoder.decode(block)
    yield decoder.decode(b"", final=True)


def _split_lines(blocks: Iterable[str], has_cr_ends: bool | None) -> Iterator[str]:
    """Unless told, CR alone ends lines only if the text starts with no LF, since a system's text may hold one."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished, length = list[str](), 0
    for block in blocks:
        if has_cr_ends is None and ("\n" in block or "\r" in block[:-1]):
            has_cr_ends = "\n" not in block
        *lines, rest = (newlines.decode(block) if has_cr_ends else block).split("\n")
        if lines:
            lines[0], unfinished = "".join([*unfinished, lines[0]]), []
            yield from lines
        unfinished.append(rest)
        if (length := len(rest) + (0 if lines else length)) > MAX_LINE_CHARACTERS:
            raise OverflowError
    if last := "".join(unfinished) + ("\r" if newlines.decode("", final=True) else ""):
        yield last


def decode_lines(stream: IO[bytes], name: str, encoding: str | None = None, *, lenient: bool = False) -> Iterator[str]:
    """Yield lines without their ends, from text in any common encoding.

    If `lenient`, any CR ends a line, NULs go, and a bad byte becomes a character that `UNDECODED` finds.
    """
    number = 1
    try:
        for line in _split_lines(_text_blocks(cast(io.BufferedIOBase, stream), name, encoding), lenient or None):
            if not lenient and not line.isascii():
                line.encode("utf-8")
            yield (line.replace("\0", "") if lenient else line).removesuffix("\r").removeprefix("\ufeff")
            number += 1
    except OverflowError as error:
        raise PrinceError(
            f"{name}, line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
            "Put one record on each line."
        ) from error
    except LookupError as error:
        raise PrinceError(f"--encoding {encoding}: not a known encoding. Give one such as cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise PrinceError(f"{name}, line {number}: not {encoding or 'UTF-8'} text. Save the file as UTF-8.") from error
    except DAMAGED_STREAM_ERRORS as error:
        raise PrinceError(f"{name}, line {number}: cut short or damaged ({error}). Fetch it again.") from error


def read_lines(path: Path, encoding: str | None = None, *, lenient: bool = False) -> Iterator[str]:
    """Yield the lines of a text file, compressed or not."""
    with open_binary(path) as stream:
        yield from decode_lines(stream, str(path), encoding, lenient=lenient)


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    """Parse JSON that starts at `first_line` of the file `name`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise PrinceError(f"{name}, {place}: not valid JSON ({error.msg}). Mend it there.") from error
    except (RecursionError, ValueError) as error:
        raise PrinceError(
            f"{name}, line {first_line}: JSON nested too deeply, or with a number too long, to be read. Simplify it."
        ) from error


def read_json(path: Path) -> Any:
    return parse_json("\n".join(read_lines(path, "UTF-8")), str(path))


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Yield (line number, value) for each line that is not blank."""
    for number, line in enumerate(read_lines(path, "UTF-8"), 1):
        if line.strip():
            yield number, parse_json(line, str(path), number)


def json_items(blocks: Iterable[bytes], name: str, prefix: str = "item") -> Iterator[Any]:
    """Yield the values at an ijson `prefix` (by default, a list's items) of UTF-8 JSON of any size."""
    import ijson

    ready, events = ijson.sendable_list(), ijson.sendable_list()
    parser, scout = ijson.items_coro(ready, prefix), ijson.basic_parse_coro(events)
    count = waiting = 0
    depths = [0]
    try:
        for block in blocks:
            with suppress(ijson.JSONError):  # The parser will say so, once it has counted the records before.
                scout.send(block)
            steps = (_JSON_STEPS[kind] for kind, _ in events if kind in _JSON_STEPS)
            depths = list(accumulate(steps, initial=depths[-1]))
            events.clear()
            if max(depths) > MAX_JSON_DEPTH:  # The parser's memory grows with the square of the depth.
                raise ValueError(f"nested over {MAX_JSON_DEPTH} deep")
            parser.send(block)
            count, waiting = count + len(ready), 0 if ready else waiting + len(block)
            yield from ready
            ready.clear()
            if waiting > MAX_JSON_ITEM_BYTES:
                raise ValueError("too long")
        parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0][:80]
        raise PrinceError(
            f"{name}, record {count + len(ready) + 1}: cut short, not valid JSON in UTF-8, or over the limit of "
            f"{MAX_JSON_ITEM_BYTES >> 20} MB ({cause}). Fetch it again, or mend it there."
        ) from error
    finally:
        for coroutine in (scout, parser):
            with suppress(ijson.JSONError):
                coroutine.close()


def files_hash(*paths: Path) -> str:
    """The SHA-256 of the files' bytes, end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            while block := stream.read(2**22):
                digest.update(block)
    return digest.hexdigest()
