"""The corpus folder while it is being built: one run at a time, one set of settings, files whole or absent."""

import errno
import fcntl
import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import read_json
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest
from prince_preprocess._streams import after_last, read_pieces

INDEX_NAME = "wikidata.sqlite"
SHARD_FOLDER = "shards"
_WORK_FOLDER = "unfinished"
_SETTINGS = "settings.json"
_log = logging.getLogger(__name__)


def _check_same(out: Path, stored: dict[str, Any], settings: dict[str, Any]) -> None:
    if changed := [name for name in settings if stored.get(name) != settings[name]]:
        details = "; ".join(
            f"{name} was {stored.get(name)}, is now {settings[name]}"
            if isinstance(settings[name], int | float)
            else f"{name} changed"
            for name in changed
        )
        raise PrinceError(
            f"{out}: was made with other settings ({details}). Give the same ones, remove it, or choose another --out."
        )


def check_finished(corpus: Path) -> None:
    """Refuse to read a folder that `align` has begun but not completed."""
    if (corpus / _WORK_FOLDER / _SETTINGS).is_file() and not (corpus / MANIFEST_NAME).is_file():
        raise PrinceError(f"{corpus}: `prince align` has not finished it. Run that command again to go on.")


def check_whole(corpus: Path) -> None:
    """Refuse a corpus folder whose parts do not hold as many sentences as its manifest says."""
    files = [file for file in corpus.iterdir() if ".jsonl" in file.suffixes and not file.name.startswith(".")]
    parts = [file for file in files if file.name.startswith("part-")] or files
    wanted = Manifest.read(corpus, "corpus").counts.get("kept", {}).get("sentences", 0)
    pieces = (piece for part in parts for piece in read_pieces(part, 2**22, after_last(b"\n"), "line"))
    found = sum(1 for piece in pieces for line in piece.data.splitlines() if line.strip())
    if found != wanted:
        raise PrinceError(
            f"{corpus}: not whole, as it holds {found:,} sentences and its manifest says {wanted:,}. Copy it again, or "
            f"remove it and run `prince align` again. If you changed it on purpose, remove its {MANIFEST_NAME}."
        )


def finished_manifest(out: Path, settings: dict[str, Any]) -> Manifest | None:
    """The manifest of `out`, if an earlier run with these settings has completed it."""
    if not (out / MANIFEST_NAME).is_file():
        return None
    manifest = Manifest.read(out)
    if manifest.kind != "corpus":
        raise PrinceError(f"{out}: already exists and is not a corpus. Remove it, or choose another --out.")
    _check_same(out, manifest.settings, settings)
    check_whole(out)
    if (out / _WORK_FOLDER / _SETTINGS).is_file():  # That run was killed while it cleared up.
        shutil.rmtree(out / _WORK_FOLDER, ignore_errors=True)
    return manifest


@contextmanager
def work_folder(out: Path, settings: dict[str, Any]) -> Iterator[Path]:
    """Yield the folder for work in progress, new or as an earlier run left it. It is removed on success."""
    work = out.resolve() / _WORK_FOLDER
    existed, resumed = out.exists(), (work / _SETTINGS).is_file()
    if existed and not resumed and (not out.is_dir() or any(out.iterdir())):
        raise PrinceError(f"{out}: already exists and is not an empty folder. Remove it, or choose another --out.")
    try:
        (work / SHARD_FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PrinceError(f"{out}: cannot be created ({error.strerror}). Choose another --out.") from error
    with (work / "lock").open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):  # Other errors: a cluster file system that has no locks.
                raise PrinceError(f"{out}: another `prince align` is writing it. Wait for that one.") from error
        if resumed:
            _check_same(out, read_json(work / _SETTINGS), settings)
        else:
            with new_file(work / _SETTINGS) as scratch:
                scratch.write_text(json.dumps(settings), encoding="utf-8")
        try:
            yield work
        except PrinceError:
            if kept := len(list((work / SHARD_FOLDER).glob("*.extracted"))):
                _log.info("%s keeps its %d finished shards. The same command goes on from them.", out, kept)
            elif (work / INDEX_NAME).is_file():  # Hours of work, for the whole of Wikidata.
                _log.info("%s is kept. The same command goes on from it; --wikidata takes it too.", work / INDEX_NAME)
            elif list(out.iterdir()) == [out / _WORK_FOLDER]:
                # With nothing worth keeping, the mended command should not be refused for its other settings.
                shutil.rmtree(work if existed else work.parent, ignore_errors=True)
            raise
    shutil.rmtree(work, ignore_errors=True)
