"""A name from the catalog to a checked folder, which appears whole or not at all."""

import hashlib
import json
import logging
import os
import re
import shutil
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.downloads.catalog import CATALOG, Benchmark, Dump
from prince_fairseq.facts.downloads.transfer import fetch, read_page
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.files import DAMAGED_STREAM_ERRORS, open_binary, read_json
from prince_fairseq.store.manifest import Manifest

_MAX_UNPACKED_BYTES = 16 * 2**30
_CHUNK_BYTES = 2**20
_DATES_TRIED = 10  # The newest folders may still be filling, or hold other kinds of dump.

_logger = logging.getLogger(__name__)


def download(name: str, out: Path, *, date: str | None = None, mirror: str | None = None) -> Manifest:
    """Fetch `name` into the folder `out`. A download that stops is kept beside `out`, for the next call to go on with.

    `date` (YYYYMMDD) picks a dump; the default is the newest. `mirror` stands in for each address's scheme and host.
    """
    item = _checked(name, date, mirror)
    kept = out.resolve().with_name(f".{out.resolve().name}.download-{name}")
    _logger.info("%s, by %s. Licence: %s.", name, item.credit, item.licence)
    with new_folder(out) as folder:
        kept.mkdir(exist_ok=True)
        if isinstance(item, Dump):
            addresses, counts = [_fetch_dump(item, date, mirror, kept, folder)], {}
        else:
            addresses = [_at(address, mirror) for address in item.addresses]
            counts = _fetch_benchmark(item, addresses, kept, folder)
        settings = {"name": name, "credit": item.credit, "licence": item.licence, "addresses": addresses}
        manifest = Manifest("download", settings, counts)
        manifest.write(folder)
    shutil.rmtree(kept)
    return manifest


def _checked(name: str, date: str | None, mirror: str | None) -> Benchmark | Dump:
    if name not in CATALOG:
        raise PrinceError(f"{name}: nothing to download by that name. Choose among: {', '.join(CATALOG)}.")
    if date is not None and not (isinstance(CATALOG[name], Dump) and re.fullmatch("[0-9]{8}", date)):
        raise PrinceError(f"--date {date}: only enwiki and wikidata take a date. Write it as YYYYMMDD.")
    if mirror is not None and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?(/[!-~]*)?", mirror, re.ASCII):
        raise PrinceError(f"--mirror {mirror}: not a web address. Write it as https://HOST or https://HOST/PATH.")
    return CATALOG[name]


def _at(address: str, mirror: str | None) -> str:
    return mirror.rstrip("/") + urlsplit(address).path if mirror else address


def _fetched(address: str, kept: Path) -> Path:
    path = kept / address.rpartition("/")[2]
    if not path.exists():
        _logger.info("fetching %s", address)
        fetch(address, path)
    return path


def _damaged(address: str, cause: object, path: Path) -> PrinceError:
    path.unlink()
    return PrinceError(f"{address}: what came is damaged ({cause}), and was deleted. Run the same command again.")


def _fetch_dump(dump: Dump, date: str | None, mirror: str | None, kept: Path, folder: Path) -> str:
    # A newer dump may come out during a long download, so the date that was chosen is kept with it.
    chosen = kept / "date.json"
    date = date or (read_json(chosen) if chosen.is_file() else None)
    index = _at(dump.index, mirror)
    dates = [date] if date else sorted(set(re.findall(r'href="([0-9]{8})/', read_page(index))), reverse=True)
    listed = re.compile(rf"^([0-9a-f]{{40}}) +\*?({dump.prefix}-[0-9]{{8}}-{re.escape(dump.ending)})\s*$", re.MULTILINE)
    for day in dates[:_DATES_TRIED]:
        if match := listed.search(read_page(f"{index}{day}/{dump.prefix}-{day}-sha1sums.txt")):
            break
    else:
        raise PrinceError(
            f"{index}: lists no finished {dump.ending}{f' for {date}' if date else ''}. "
            "Wikimedia keeps only recent dumps: look there for one, and give its --date."
        )
    chosen.write_text(json.dumps(day), encoding="utf-8")
    address = f"{index}{day}/{match[2]}"
    path = _fetched(address, kept)
    _logger.info("checking the SHA-1 of %s", path.name)
    digest = hashlib.sha1(usedforsecurity=False)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    if digest.hexdigest() != match[1]:
        raise _damaged(address, f"its SHA-1 is {digest.hexdigest()}, not {match[1]}", path)
    try:  # It stays in `kept` too, until the folder is whole.
        os.link(path, folder / path.name)
    except OSError:  # Another file system, or one without links.
        _logger.info("copying %s", path.name)
        shutil.copy(path, folder)
    return address


def _fetch_benchmark(benchmark: Benchmark, addresses: list[str], kept: Path, folder: Path) -> dict[str, int]:
    """These publishers list no checksums. The archives' own CRCs are checked, and then every entry is read."""
    paths = [_fetched(address, kept) for address in addresses]
    for address, path in zip(addresses, paths, strict=True):
        _place(address, path, benchmark.folder, folder)
    _logger.info("checking that every entry can be read")
    try:
        dataset = open_dataset(folder)
        return {split: sum(1 for _ in dataset.entries(split)) for split in dataset.splits}
    except PrinceError as error:
        cause = str(error).replace(f"{folder}/", "").replace(str(folder), benchmark.folder or "it")
        place = paths[0] if len(paths) == 1 else kept
        raise PrinceError(
            f"{place}: came whole and is kept there, but our reader refuses it ({cause}). To use it all the same, give "
            "that path as the DATASET, with --skip-bad. To fetch it anew, delete it."
        ) from error


def _place(address: str, path: Path, wanted: str, folder: Path) -> None:
    """Put a fetched file's content in `folder`. Only a file that fails its own checks is deleted."""
    try:
        if path.suffix == ".zip":
            _unpack(path, wanted, folder)
        else:
            with open_binary(path) as stream:
                while stream.read(_CHUNK_BYTES):
                    pass
            shutil.copy(path, folder)
    except (zipfile.BadZipFile, *DAMAGED_STREAM_ERRORS) as error:
        if isinstance(error, OSError) and error.errno:  # Our disk is at fault, not the file.
            raise
        raise _damaged(address, error, path) from error


def _unpack(path: Path, wanted: str, folder: Path) -> None:
    inner = PurePosixPath(wanted).parts
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise PrinceError(
                f"{path}: unpacks to over the limit of {_MAX_UNPACKED_BYTES >> 30} GiB. Unpack it yourself."
            )
        for member in archive.infolist():
            parts = PurePosixPath(member.filename).parts
            if parts[0] != "__MACOSX" and parts[1:][: len(inner)] == inner and parts[1 + len(inner) :]:
                member.filename = "/".join(parts[1 + len(inner) :]) + ("/" if member.is_dir() else "")
                archive.extract(member, folder)  # Which keeps any name inside `folder`.
