"""Fetching one file over HTTP, going on from wherever an earlier try stopped.

A server that takes no ranges, or whose file has changed, sends it all anew. A busy one is waited for as its Retry-After
says, up to 15 minutes in all. Requests carry our name and version as their User-Agent, as Wikimedia asks.
"""

import logging
import math
import re
import shutil
import sys
import time
from datetime import timezone
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from importlib import metadata
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from tqdm import tqdm

from prince_fairseq.errors import PrinceError

_TIMEOUT_SECONDS = 60
_WAITS_SECONDS = (0, 1, 4)
_MOST_ASKED_SECONDS = 900  # Of waiting in all, where the server says how long to.
_CHUNK_BYTES = 2**20
_MAX_PAGE_BYTES = 16 * 2**20
_NETWORK_ERRORS = (URLError, HTTPException, ConnectionError, TimeoutError)

_logger = logging.getLogger(__name__)


def read_page(address: str) -> str:
    """A small text, such as a list of checksums; "" if there is none at that address."""
    waits = _Waits(address)
    while True:
        try:
            with urlopen(Request(address, headers=_headers()), timeout=_TIMEOUT_SECONDS) as response:
                return str(response.read(_MAX_PAGE_BYTES).decode("utf-8", errors="replace"))
        except _NETWORK_ERRORS as error:
            if isinstance(error, HTTPError) and error.code == 404:
                return ""
            waits.after(error)


def fetch(address: str, path: Path) -> None:
    """`path` appears only when it is complete. Until then the bytes are kept in `path`.part."""
    part, version = path.with_name(f"{path.name}.part"), path.with_name(f"{path.name}.version")
    part.touch()
    waits, furthest = _Waits(address), part.stat().st_size
    while True:
        try:
            _continue(address, part, version)
            break
        except _NETWORK_ERRORS as error:
            if part.stat().st_size > furthest:
                waits, furthest = _Waits(address), part.stat().st_size
            waits.after(error)
    part.replace(path)
    version.unlink()


def _headers() -> dict[str, str]:
    """In the form that Wikimedia's policy asks for. It turns away Python's default."""
    ours, library = metadata.version("prince-fairseq"), "Python-urllib/{}.{}".format(*sys.version_info)
    return {"User-Agent": f"prince-fairseq/{ours} (data set downloader) {library}"}


class _Waits:
    """The pauses between tries that bring nothing new."""

    def __init__(self, address: str) -> None:
        self._address, self._ours, self._patience = address, list(_WAITS_SECONDS), _MOST_ASKED_SECONDS

    def after(self, error: Exception) -> None:
        """Wait for the next try, or give up."""
        asked = None
        if isinstance(error, HTTPError):
            if error.code < 500 and error.code not in (416, 429):
                raise _failure(self._address, error) from error
            asked = _seconds_asked(error.headers.get("Retry-After", ""))
        if asked is None and not self._ours:
            raise _failure(self._address, error) from error
        if asked is not None and asked > self._patience:
            raise PrinceError(
                f"{self._address}: the server is busy ({error}), and asks us to wait {asked:,} seconds more. "
                "Run the same command again after that, which goes on from where this stopped; or give a --mirror."
            ) from error
        seconds = self._ours.pop(0) if asked is None else asked
        self._patience -= asked or 0
        _logger.warning("%s: %s; trying again in %d s", self._address, error, seconds)
        time.sleep(seconds)


def _seconds_asked(retry_after: str) -> int | None:
    """The header is a number of seconds or a date. One that asks for no wait leaves it to us."""
    if re.fullmatch("[0-9]{1,18}", retry_after.strip()):
        return int(retry_after) or None
    try:
        date = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return None
    seconds = math.ceil(date.replace(tzinfo=date.tzinfo or timezone.utc).timestamp() - time.time())
    return seconds if seconds > 0 else None


def _failure(address: str, error: Exception) -> PrinceError:
    return PrinceError(
        f"{address}: could not be fetched ({error}). Check the network and run the same command again, "
        "which goes on from where this stopped; or give a --mirror."
    )


def _continue(address: str, part: Path, version: Path) -> None:
    headers, start = _headers(), part.stat().st_size
    # If-Range has the server send the whole file if it has changed. With nothing to tell that by, we start again.
    if start and version.is_file() and (known := version.read_text(encoding="utf-8")):
        headers |= {"Range": f"bytes={start}-", "If-Range": known}
    try:
        response = urlopen(Request(address, headers=headers), timeout=_TIMEOUT_SECONDS)
    except HTTPError as error:
        if error.code == 416:  # Nothing lies past `start`.
            if error.headers.get("Content-Range") == f"bytes */{start}":
                return
            part.write_bytes(b"")
        raise
    with response:
        if response.status != 206:
            start = 0
            part.write_bytes(b"")
            tag = response.headers.get("ETag", "W/")  # A weak tag may not be used for a range.
            known = response.headers.get("Last-Modified", "") if tag.startswith("W/") else tag
            version.write_text(known, encoding="utf-8")
        elif not re.match(rf"bytes {start}-", response.headers.get("Content-Range", "")):
            part.write_bytes(b"")
            raise HTTPException("the server sent another part of the file")
        _append(response, part, start)


def _append(response: HTTPResponse, part: Path, start: int) -> None:
    total = None if response.length is None else start + response.length
    if total and total - start > (free := shutil.disk_usage(part.parent).free):
        raise PrinceError(
            f"{part.parent}: {part.stem} needs {(total - start) / 1e9:,.1f} GB more, with {free / 1e9:,.1f} GB free. "
            "Make room, or choose another --out."
        )
    progress = tqdm(desc=part.stem, initial=start, total=total, unit="B", unit_scale=True, delay=1, mininterval=1)
    with progress, part.open("ab") as file:
        while chunk := _next_chunk(response):
            progress.update(file.write(chunk))
    if total is not None and part.stat().st_size != total:
        raise ConnectionError(f"the connection closed after {part.stat().st_size:,} of {total:,} bytes")


def _next_chunk(response: HTTPResponse) -> bytes:
    try:
        return response.read1(_CHUNK_BYTES)
    except OSError as error:  # TLS faults among them. Those of the disk must not be taken for the network's.
        raise ConnectionError(error) from error
