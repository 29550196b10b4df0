"""A name from the catalog to a checked folder, which appears whole or not at all."""

import hashlib
import json
import logging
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
from prince_fairseq.store.files import DAMAGED_STREAM_ERRORS, read_json
from prince_fairseq.store.manifest import Manifest

_MAX_UNPACKED_BYTES = 16 * 2**30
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


def _damaged(address: str, cause: object, *paths: Path) -> PrinceError:
    for path in paths:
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
        while chunk := file.read(2**20):
            digest.update(chunk)
    if digest.hexdigest() != match[1]:
        raise _damaged(address, f"its SHA-1 is {digest.hexdigest()}, not {match[1]}", path)
    path.replace(folder / path.name)
    return address


def _fetch_benchmark(benchmark: Benchmark, addresses: list[str], kept: Path, folder: Path) -> dict[str, int]:
    """These publishers list no checksums. The archives' own CRCs are checked, and then every entry is read."""
    paths = [_fetched(address, kept) for address in addresses]
    try:
        for path in paths:
            if path.suffix == ".zip":
                _unpack(path, benchmark.folder, folder)
            else:
                shutil.copy(path, folder)
        _logger.info("checking that every entry can be read")
        dataset = open_dataset(folder)
        return {split: sum(1 for _ in dataset.entries(split)) for split in dataset.splits}
    except (PrinceError, zipfile.BadZipFile, *DAMAGED_STREAM_ERRORS) as error:
        if isinstance(error, OSError):  # Our disk is at fault, not the files.
            raise
        raise _damaged(addresses[0], str(error).replace(f"{folder}/", ""), *paths) from error


def _unpack(path: Path, wanted: str, folder: Path) -> None:
    inner = PurePosixPath(wanted).parts
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise zipfile.BadZipFile(f"it unpacks to more than {_MAX_UNPACKED_BYTES >> 30} GiB")
        for member in archive.infolist():
            parts = PurePosixPath(member.filename).parts
            if parts[0] != "__MACOSX" and parts[1:][: len(inner)] == inner and parts[1 + len(inner) :]:
                member.filename = "/".join(parts[1 + len(inner) :]) + "/" * member.is_dir()
                archive.extract(member, folder)  # Which keeps any name inside `folder`.
