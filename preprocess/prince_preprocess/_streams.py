"""Finding input files, and reading them as UTF-8 in pieces that end where a record ends."""

import codecs
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import DAMAGED_STREAM_ERRORS, open_binary
from prince_fairseq.store.manifest import MANIFEST_NAME

MAX_RECORD_BYTES = 64 * 2**20
_BLOCK_BYTES = 2**16


class Piece(NamedTuple):
    data: bytes
    line: int  # The number of its first line.
    position: int  # How much of the file on disk has been read, for progress.


def files_of(path: Path) -> list[Path]:
    """`path` itself, or the files below it in the order of their names, hidden ones aside."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        cause = "not a regular file" if path.exists() else "no such file or folder"
        raise PrinceError(f"{path}: {cause}. Give a file on disk (compressed, if you like) or a folder of them.")
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.name != MANIFEST_NAME
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
    ]
    if not files:
        raise PrinceError(f"{path}: holds no files. Check the path.")
    return files


def fingerprint(paths: Iterable[Path]) -> str:
    """Tells files apart by their sizes and both of their ends, without reading a dump of 100 GB."""
    digest = hashlib.sha256()
    for path in paths:
        size = path.stat().st_size
        with path.open("rb") as stream:
            digest.update(b"%d %s" % (size, stream.read(2**20)))
            stream.seek(max(stream.tell(), size - 2**20))
            digest.update(stream.read())
    return digest.hexdigest()[:16]


def read_blocks(path: Path) -> Iterator[tuple[bytes, int]]:
    """Yield (UTF-8 without a byte order mark, position on disk) from a file that may be compressed or in UTF-16."""
    done = 0
    with open_binary(path) as stream:
        try:
            block = stream.read(_BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
            wide = block[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            decoder = codecs.getincrementaldecoder("utf-16")()
            while block:
                yield decoder.decode(block).encode() if wide else block, os.lseek(stream.fileno(), 0, os.SEEK_CUR)
                done += len(block)
                block = stream.read(_BLOCK_BYTES)
        except (*DAMAGED_STREAM_ERRORS, UnicodeError) as error:
            raise PrinceError(
                f"{path}, after {done:,} bytes of content: cut short or damaged ({error}). Fetch it again."
            ) from error


def read_head(path: Path) -> bytes:
    """The start of a file's content, enough to tell its format."""
    return next(read_blocks(path), (b"", 0))[0]


def after_last(marker: bytes) -> Callable[[bytearray, int, int], int]:
    """A `cut` for `read_pieces`."""

    def cut(buffer: bytearray, start: int, end: int) -> int:
        found = buffer.rfind(marker, start, end)
        return found + len(marker) if found >= 0 else 0

    return cut


def after_blank_line(buffer: bytearray, start: int, end: int) -> int:
    return max(after_last(marker)(buffer, start, end) for marker in (b"\n\n", b"\n\r\n"))


def piece_size(done: int, largest: int) -> int:
    """Small at the start of a file, so that a short one keeps several workers busy; larger later, for fewer files."""
    return min(largest, max(2**20, done // 64))


def read_pieces(path: Path, largest: int, cut: Callable[[bytearray, int, int], int], record: str) -> Iterator[Piece]:
    """Yield a file's content in pieces of up to about `largest` bytes, and then whatever is left.

    `cut(buffer, start, end)` gives the last offset in that range at which a piece may end, or 0.
    """
    buffer = bytearray()
    line, position, done, searched = 1, 0, 0, 0
    for block, position in read_blocks(path):
        buffer += block
        while len(buffer) > searched + (size := piece_size(done, largest)):
            end = cut(buffer, max(0, searched - 64), searched + size)  # The overlap catches a marker on the border.
            if end:
                data = bytes(memoryview(buffer)[:end])
                yield Piece(data, line, position)
                del buffer[:end]
                line, done, searched = line + data.count(b"\n"), done + end, 0
            elif (searched := searched + size) > MAX_RECORD_BYTES:
                raise PrinceError(
                    f"{path}, line {line}: a {record} longer than the limit of {MAX_RECORD_BYTES // 2**20} MB. "
                    "Split it, or check that the file is whole."
                )
    if buffer:
        yield Piece(bytes(buffer), line, position)


def numbered_lines(data: bytes, name: str, first_line: int) -> Iterator[tuple[int, str]]:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise PrinceError(f"{name}, line {line}: not UTF-8 text. Save the file as UTF-8.") from error
    lines = text.split("\n" if "\n" in text else "\r")  # Excel on a Mac ends lines with CR alone.
    return enumerate((line.removesuffix("\r") for line in lines), first_line)
