"""Tables on disk from a title to its QID or to its redirect's target, and following links through both.

A link is followed to the first title that has a QID, or to the end of the chain. A loop, or a chain of more than 100,
leaves the title as it was written.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file

MAX_REDIRECT_HOPS = 100
_APPLICATION_ID = 0x50524E43  # "PRNC"
_FORMAT_VERSION = 1
_QUERY_TITLES = 900  # Old SQLite builds take 999 parameters.


class Resolved(NamedTuple):
    title: str
    qid: str | None
    is_loop: bool = False


def is_index(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def write_index(path: Path, site: str, rows: Iterable[tuple[str, str]]) -> None:
    """Of two rows for one title, the first stays. Memory use does not grow with the number of rows."""
    try:
        with new_file(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.executescript(f"""
                PRAGMA journal_mode = OFF;
                PRAGMA cache_size = -65536;
                PRAGMA temp_store = FILE;
                PRAGMA application_id = {_APPLICATION_ID};
                PRAGMA user_version = {_FORMAT_VERSION};
                CREATE TABLE about (site TEXT);
                CREATE TABLE titles (title TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
                CREATE TEMPORARY TABLE unsorted (title TEXT, value TEXT);
            """)
            database.execute("INSERT INTO about VALUES (?)", [site])
            database.executemany("INSERT INTO unsorted VALUES (?, ?)", rows)
            # Sorted first, the rows fill the tree from left to right instead of all over the disk.
            database.execute("INSERT OR IGNORE INTO titles SELECT title, value FROM unsorted ORDER BY title, rowid")
            database.commit()
    except sqlite3.Error as error:
        raise PrinceError(f"{path}: cannot be written ({error}). Free some disk space there and in TMPDIR.") from error


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        # "immutable" takes no locks, which many workers on a network file system could not rely on.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise PrinceError(f"{path}: not a title index, or damaged ({error}). Build it again from its dump.") from error


def check_index(path: Path, site: str) -> None:
    with _reading(path) as database:
        stamp = [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
        if stamp != [_APPLICATION_ID, _FORMAT_VERSION]:
            raise sqlite3.DatabaseError("this release of `prince align` did not write it")
        (stored,) = database.execute("SELECT site FROM about").fetchone()
    if stored != site:
        raise PrinceError(f"{path}: holds the titles of {stored}, not {site}. Check --language, or give the dump.")


def all_rows(path: Path) -> Iterator[tuple[str, str]]:
    with _reading(path) as database:
        yield from database.execute("SELECT title, value FROM titles")


def look_up(path: Path | None, titles: Iterable[str]) -> dict[str, str]:
    if path is None:
        return {}
    ordered = sorted(titles)  # Neighbours share pages of the file.
    found: dict[str, str] = {}
    with _reading(path) as database:
        for start in range(0, len(ordered), _QUERY_TITLES):
            batch = ordered[start : start + _QUERY_TITLES]
            marks = ",".join("?" * len(batch))
            found.update(database.execute(f"SELECT title, value FROM titles WHERE title IN ({marks})", batch))
    return found


def resolve(titles: Iterable[str], qids: Path | None, redirects: Path) -> dict[str, Resolved]:
    """Follow redirects up to the first title that has a QID, or to their end. A loop leaves the title as it is."""
    resolved = {}
    reached = {title: title for title in titles}
    for _ in range(MAX_REDIRECT_HOPS + 1):
        if not reached:
            break
        current = set(reached.values())
        items = look_up(qids, current)
        targets = look_up(redirects, current - items.keys())
        resolved.update({title: Resolved(at, items.get(at)) for title, at in reached.items() if at not in targets})
        reached = {title: targets[at] for title, at in reached.items() if at in targets}
    return resolved | {title: Resolved(title, None, is_loop=True) for title in reached}
