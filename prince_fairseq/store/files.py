"""Reading files as people save them."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from prince_fairseq.errors import PrinceError

MAX_LINE_CHARACTERS = 64 * 2**20
DAMAGED_STREAM_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError)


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


def decode_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    """Yield the lines of UTF-8 or UTF-16 text without their ends. Only LF and CRLF end a line."""
    number = 0
    try:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream))
        wide = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        # Bad bytes are let through at first, so that the message can name their line.
        text = io.TextIOWrapper(buffered, "utf-16" if wide else "utf-8-sig", errors="surrogateescape", newline="\n")
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise PrinceError(
                    f"{name}, line {number + 1}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
                    "Put one record on each line."
                )
            if not line.isascii():
                line.encode("utf-8")
            number += 1
            yield line.removesuffix("\n").removesuffix("\r")
    except UnicodeError as error:
        raise PrinceError(f"{name}, line {number + 1}: not UTF-8 text. Save the file as UTF-8.") from error
    except DAMAGED_STREAM_ERRORS as error:
        raise PrinceError(f"{name}, after line {number}: cut short or damaged ({error}). Fetch it again.") from error


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a text file, compressed or not."""
    with open_binary(path) as stream:
        yield from decode_lines(stream, str(path))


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
    return parse_json("\n".join(read_lines(path)), str(path))


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Yield (line number, value) for each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield number, parse_json(line, str(path), number)
