"""A pipe that can be read many times, and whose first lines are there before its last have been written."""

import io
import os
import re
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import disk_fault

_CHUNK_BYTES = 64 * 2**10
# A whole JSON object, or a line that starts no document: either tells the format, and the next may be long in coming.
_TELLING_LINE = re.compile(rb"\s*(\{[^\n{].*\}\r?|[^\s{\[<#`/\x00-\x1f\x80-\xff].*)\n")


@contextmanager
def scratch_space() -> Iterator[None]:
    """Blame a temporary folder that is full, and not the file that was being read."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        is_sqlite = isinstance(error, sqlite3.Error)
        if not (cause := str(error) if is_sqlite else disk_fault(error)):
            raise
        folder = os.environ.get("TMPDIR") or ("/var/tmp" if is_sqlite else tempfile.gettempdir())
        raise PrinceError(
            f"{folder}: the temporary folder could not be written to ({cause}). Free some space on its disk, or set "
            "TMPDIR to another."
        ) from error


def _discard(copy: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing tries the failed write again.
        copy.close()


class Recording:
    """What has been read is kept in a scratch file, for detection and for commands that make several passes."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = cast(io.BufferedReader, pipe)
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, _discard, self._copy)
        self._has_ended = False

    def read_at(self, position: int, size: int) -> bytes:
        """Up to `size` bytes. Waits only if there are none."""
        self._copy.seek(position)
        if (kept := self._copy.read(size)) or self._has_ended:
            return kept
        fresh = self._pipe.read1(size)
        with scratch_space():
            self._copy.write(fresh)
            self._copy.flush()
        self._has_ended = not fresh
        return fresh

    def start(self, most: int) -> bytes:
        start = b""
        while len(start) < most and not _TELLING_LINE.match(start):
            if not (more := self.read_at(len(start), most - len(start))):
                break
            start += more
        return start

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Replay(self), _CHUNK_BYTES)


class _Replay(io.RawIOBase):
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._recording.read_at(self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
