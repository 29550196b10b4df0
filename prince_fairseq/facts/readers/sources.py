"""The files of a data set, wherever they lie: on their own, in a folder, or in a zip or tar archive."""

import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.piped import Recording, scratch_space
from prince_fairseq.store.files import DAMAGED_STREAM_ERRORS, decode_lines, open_binary

STDIN_NAME = "standard input"
MAX_FILES = 100_000
MAX_TAR_BYTES = 16 * 2**30
HEAD_BYTES = 64 * 2**10
_COMPRESSED = (".gz", ".bz2", ".xz")
_DAMAGED = (*DAMAGED_STREAM_ERRORS, zipfile.BadZipFile, tarfile.TarError)


@dataclass(eq=False)
class Source:
    """One file. `name` is for messages; `path` is its place in the data set, without a compression suffix."""

    name: str
    path: PurePosixPath
    opener: Callable[[], IO[bytes]]
    siblings: dict[PurePosixPath, "Source"] = field(default_factory=dict, repr=False)
    start: bytes = field(default=b"", repr=False)  # Of a pipe, in which more may be long in coming.

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except _DAMAGED as error:
            raise PrinceError(f"{self.name}: cut short or damaged ({error}). Fetch it again.") from error

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            yield from decode_lines(stream, self.name)

    @cached_property
    def head(self) -> str:
        """The start of the file, decoded loosely: enough to tell its format."""
        if not (start := self.start):
            with self.open() as stream:
                start = stream.read(HEAD_BYTES)
        return start.decode("utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")

    def beside(self, name: str) -> "Source | None":
        """The file of that name in the same folder, if there is one."""
        return self.siblings.get(self.path.with_name(name))


def find_sources(path: Path) -> tuple[list[Source], bool]:
    """The files that `path` names, and whether it names a single one. It may go on inside an archive: `a.zip/b`."""
    if path.is_dir():
        return _linked(_in_folder(path)), False
    existing = next((place for place in (path, *path.parents) if place.exists()), path)
    members = _in_archive(existing) if existing.is_file() else None
    if members is None:
        if existing != path or not path.exists():
            raise PrinceError(f"{path}: no such file or folder. Check the path.")
        return [_lone_file(path)], True
    inner = _plain_path(path.relative_to(existing).as_posix()).parts
    sources = _linked(members)
    # Archives often wrap everything in one folder, which the user need not spell out.
    for skipped in (0, 1):
        if chosen := [source for source in sources if source.path.parts[skipped:][: len(inner)] == inner]:
            return chosen, len(chosen[0].path.parts) == skipped + len(inner) and len(chosen) == 1
    raise PrinceError(f"{path}: the archive holds no such file or folder. Check the path.")


def _plain_path(relative: str) -> PurePosixPath:
    path = PurePosixPath(relative)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _linked(found: Iterator[Source]) -> list[Source]:
    by_path: dict[PurePosixPath, Source] = {}
    for source in found:
        if not any(_is_litter(part) for part in source.path.parts):
            source.siblings = by_path
            by_path.setdefault(source.path, source)  # Of `a` and `a.gz`, the first is read.
        if len(by_path) > MAX_FILES:
            raise PrinceError(f"{source.name}: one of over {MAX_FILES:,} files. Name the data set's own folder.")
    return [by_path[path] for path in sorted(by_path)]


def _on_disk(path: Path, relative: str) -> Source:
    return Source(str(path), _plain_path(relative), partial(open_binary, path))


def _lone_file(path: Path) -> Source:
    if not path.is_file():
        return _piped(str(path), path.name, open_binary(path))
    source = _on_disk(path, path.name)
    neighbours = (_on_disk(other, other.name) for other in path.parent.glob("*.*"))
    source.siblings = {other.path: other for other in neighbours}
    return source


def standard_input() -> Source:
    return _piped(STDIN_NAME, "stdin", sys.stdin.buffer)


def _piped(name: str, relative: str, pipe: IO[bytes]) -> Source:
    recording = Recording(pipe)
    start = recording.start(HEAD_BYTES)
    if start.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ")):
        return Source(name, _plain_path(relative), _Spool().keep(recording.open()))
    return Source(name, _plain_path(relative), recording.open, start=start)


def _in_folder(folder: Path) -> Iterator[Source]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [
            name for name in folders if not (_is_litter(name) or here.is_relative_to((here / name).resolve()))
        ]
        for name in sorted(names):
            path = Path(parent, name)
            yield _on_disk(path, path.relative_to(folder).as_posix())


def _in_archive(path: Path) -> Iterator[Source] | None:
    with _on_disk(path, path.name).open() as stream:
        start = stream.read(262)
    if start[257:] == b"ustar":
        return _in_tar(path)
    if not start.startswith(b"PK\x03\x04"):
        return None
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise PrinceError(f"{path}: cut short or damaged ({error}). Fetch it again.") from error
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # A workbook is a zip file too.
        return None
    return (
        Source(f"{path}/{member.filename}", _plain_path(member.filename), partial(_open_zipped, archive, member))
        for member in archive.infolist()
        if not member.is_dir()
    )


def _open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        stream = archive.open(member)
    except RuntimeError as error:  # A password, or a method of compression that Python lacks.
        raise PrinceError(f"{archive.filename}: cannot be read ({error}). Unpack it first.") from error
    if not member.filename.lower().endswith(_COMPRESSED):
        return stream
    with stream:
        return _Spool().keep(stream)()


def _in_tar(path: Path) -> Iterator[Source]:
    """A compressed tar file can only be read from its start, so its members are copied out, once."""
    spool, size = _Spool(), 0
    with _on_disk(path, path.name).open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            size += member.size
            if size > MAX_TAR_BYTES:
                raise PrinceError(f"{path}: holds more than the limit of {MAX_TAR_BYTES >> 30} GiB. Unpack it first.")
            if member.isfile() and (content := archive.extractfile(member)):
                yield Source(f"{path}/{member.name}", _plain_path(member.name), spool.keep(content))


class _Spool:
    """Temporary copies, under names of our own, that last as long as something can still open them."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="prince-")
        self._kept = 0

    def keep(self, stream: IO[bytes]) -> Callable[[], IO[bytes]]:
        self._kept += 1
        with scratch_space(), Path(self._folder.name, str(self._kept)).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return partial(self._open, self._kept)

    def _open(self, number: int) -> IO[bytes]:
        return open_binary(Path(self._folder.name, str(number)))
