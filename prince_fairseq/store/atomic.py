"""Writing files and folders that appear whole or not at all, and keeping two runs out of one folder."""

import errno
import fcntl
import glob
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from prince_fairseq.errors import PrinceError

_DISK_FAULTS = [os.strerror(code) for code in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)]


@contextmanager
def lock_folder(folder: Path, *, wait: bool = False) -> Iterator[bool | None]:
    """Yield whether we hold the folder's lock, or None on a file system without locks. A killed process holds none."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        held: bool | None = True
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            held = False if isinstance(error, BlockingIOError) else None
        yield held
    finally:
        os.close(descriptor)


def disk_fault(error: BaseException | None) -> str | None:
    """The system's words, if a full disk or a size limit caused `error`. Each library wraps them in its own type."""
    if error is None:
        return None
    return next((words for words in _DISK_FAULTS if words in str(error)), None) or disk_fault(error.__context__)


def _remove_abandoned(pattern: str, parent: Path) -> None:
    for scratch in parent.glob(pattern):
        with ExitStack() as stack:
            try:
                if stack.enter_context(lock_folder(scratch)):
                    shutil.rmtree(scratch, ignore_errors=True)
            except OSError:  # Its owner has just finished, or is another user.
                pass


def _scratch_prefix(path: Path) -> str:
    return f".{path.resolve().name[:60]}.partial-"


@contextmanager
def scratch_folder(path: Path, parent: Path) -> Iterator[Path]:
    """Yield a folder in `parent` for the work on `path`. It is removed after that, or by the next run after a kill."""
    with ExitStack() as stack:
        try:
            parent.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(f"{glob.escape(_scratch_prefix(path))}*", parent)
            # It gets the name that others look for only once it is locked.
            fresh = parent / f".{uuid.uuid4().hex[:8]}"
            fresh.mkdir()
            stack.enter_context(lock_folder(fresh))
            scratch = fresh.rename(parent / f"{_scratch_prefix(path)}{fresh.name[1:]}")
        except OSError as error:
            raise PrinceError(f"{path}: cannot be created ({error.strerror}). Choose another place.") from error
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        try:
            yield scratch
        except Exception as error:
            if isinstance(error, PrinceError) or not (cause := disk_fault(error)):
                raise
            raise PrinceError(
                f"{path}: could not be saved ({cause}). What was there is intact. Free some space, then run the same "
                "command again."
            ) from error


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` if the block succeeds. Two processes may write one file at once."""
    with scratch_folder(path, path.parent) as scratch:
        yield scratch / path.name
        os.replace(scratch / path.name, path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` if the block succeeds, and is removed if it does not."""
    final = path.resolve()
    if final.is_dir():
        _remove_abandoned(f"{glob.escape(_scratch_prefix(path))}*", final)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise PrinceError(f"{path}: already exists and is not an empty folder. Remove it, or choose another --out.")
    # A folder that exists may be a mount point, which cannot be replaced. It is filled, the manifest last.
    is_filled = final.is_dir()
    with scratch_folder(path, final if is_filled else final.parent) as scratch:
        yield scratch
        if is_filled:
            for made in sorted(scratch.iterdir(), key=lambda made: made.name == "manifest.json"):
                made.rename(final / made.name)
        else:
            os.replace(scratch, final)
