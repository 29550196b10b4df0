"""Dumps and annotated text to a corpus of sentences with their entities marked."""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import read_json
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest
from prince_preprocess._duplicates import find_duplicates
from prince_preprocess._overlap import Downstream
from prince_preprocess._records import Counts, check_at_least
from prince_preprocess._sources import cut_into_shards, detect_format
from prince_preprocess._sources.mediawiki import site_of
from prince_preprocess._sources.shards import Shard
from prince_preprocess._stages import Job, extract, finish, read_extracted
from prince_preprocess._streams import files_of, fingerprint
from prince_preprocess._terms import read_terms
from prince_preprocess._title_index import check_index, is_index, write_index
from prince_preprocess._wikidata import read_pairs
from prince_preprocess._workers import Workers, dask_workers, local_workers, progress_bar, usable_cores
from prince_preprocess._workspace import INDEX_NAME, check_finished, check_whole, finished_manifest, work_folder

__all__ = ["AlignOptions", "align_corpus"]

_log = logging.getLogger(__name__)
_MAX_SHARD_KB = 2**16
_BYTES_PER_PROCESS = 2**18  # Less input than this does not pay for starting one.


@dataclass(frozen=True, kw_only=True)
class AlignOptions:
    """Whatever shapes the corpus, named as the flags of `prince align` are. The filters' defaults are the paper's."""

    wikidata: Sequence[Path] = ()
    exclude: Sequence[Path] = ()
    terms: Path | None = None
    min_entities: int = 3
    max_tokens: int = 256
    require_qid: bool = False
    mark_repeats: bool = False
    language: str = "en"
    shard_kb: int = 8192


def align_corpus(
    inputs: Sequence[Path],
    out: Path,
    options: AlignOptions | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Manifest:
    """Write the corpus folder `out`, or go on with it where an earlier call stopped."""
    options = options or AlignOptions()
    _check_options(options, workers)
    counts = Counts()
    sources = _find_sources(inputs, out, options, counts)
    wikidata = [file for path in options.wikidata for file in files_of(path)]
    site = f"{options.language.replace('-', '_')}wiki"
    for path, format in sources:
        if format == "mediawiki" and (own := site_of(path)) and own != site:
            _log.warning("%s: a dump of %s, but sentences and QIDs follow %s. Check --language.", path, own, site)
    terms = None
    if options.terms:
        read_terms(options.terms)  # Its faults should show before any long work.
        terms = options.terms.resolve(), fingerprint([options.terms])
    downstream = Downstream(options.exclude) if options.exclude else None
    settings = asdict(options) | {
        "inputs": [path.name for path, _ in sources],
        "wikidata": fingerprint(wikidata) if wikidata else None,
        "exclude": downstream.digest() if downstream else None,
        "terms": terms[1] if terms else None,
    }
    # An unfinished folder may go on with a mended dump, as each shard is known by its own content.
    final_settings = settings | {"input_content": fingerprint(path for path, _ in sources)}
    if manifest := finished_manifest(out, final_settings):
        _log.info("%s is complete already.", out)
        return manifest

    size = sum(path.stat().st_size for path, _ in sources)
    processes = min(workers or usable_cores(), 1 + size // min(_BYTES_PER_PROCESS, 1024 * options.shard_kb))
    with work_folder(out, settings) as work, dask_workers(scheduler) if scheduler else local_workers(processes) as pool:
        job = Job(
            work=work,
            language=options.language,
            min_entities=options.min_entities,
            max_tokens=options.max_tokens,
            mark_repeats=options.mark_repeats,
            require_qid=options.require_qid,
            terms=terms,
            downstream=work / "downstream" if downstream else None,
            qids=_wikidata_index(wikidata, site, work, counts) if wikidata else None,
        )
        if downstream and job.downstream:
            downstream.save(job.downstream)
            del downstream  # The workers map the files instead.
        names = _extract_all(sources, 1024 * options.shard_kb, job, pool)
        write_index(job.redirects, site, (row for name in names for row in read_extracted(job, name, 2)[1]))
        _finish_all(names, job, pool, counts)
        if not counts["kept"]["sentences"]:
            _log.warning("No sentence was kept; the summary says why. Perhaps lower --min-entities.")
        if (work / INDEX_NAME).is_file():
            os.replace(work / INDEX_NAME, out / INDEX_NAME)
        manifest = Manifest("corpus", final_settings, counts.to_json())
        manifest.write(work)
        os.replace(work / MANIFEST_NAME, out / MANIFEST_NAME)
    return manifest


def _check_options(options: AlignOptions, workers: int | None) -> None:
    check_at_least(0, min_entities=options.min_entities)
    check_at_least(1, max_tokens=options.max_tokens, shard_kb=options.shard_kb, workers=workers)
    if options.shard_kb > _MAX_SHARD_KB:
        raise PrinceError(f"--shard-kb {options.shard_kb}: too large. Give at most {_MAX_SHARD_KB}.")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*|simple", options.language):
        raise PrinceError(f"--language {options.language}: not a language code. Give the dump's own, such as en or de.")


def _find_sources(inputs: Sequence[Path], out: Path, options: AlignOptions, counts: Counts) -> list[tuple[Path, str]]:
    """Each file with its format. One of unknown format is refused if it was named, and skipped if its folder was."""
    sources: list[tuple[Path, str]] = []
    for given in inputs:
        before = len(sources)
        if given.resolve() != out.resolve():
            check_finished(given)
            if (given / MANIFEST_NAME).is_file() and any(given.glob("part-*.jsonl*")):
                check_whole(given)
        for path in files_of(given):
            if given.is_dir() and out.resolve() in path.resolve().parents and out.resolve() != given.resolve():
                continue  # What an earlier run of this command wrote.
            format = detect_format(path)
            if format and (format != "plain text" or options.terms):
                sources.append((path, format))
            elif given.is_dir():
                _log.warning("%s: skipped, as it is in no format that marks spans.", path)
                counts["skipped_files"]["in no format that marks spans"] += 1
        if len(sources) == before:
            raise PrinceError(
                f"{given}: empty, or in no format that marks spans. Give a MediaWiki XML dump, KGText, DocRED, CoNLL, "
                "the JSON of WikiExtractor or HotpotQA, corpus JSONL, or plain text with --terms."
            )
    if options.require_qid and not (options.wikidata or options.terms or any("json" in kind for _, kind in sources)):
        raise PrinceError("--require-qid would drop every mention, since none has a QID. Add --wikidata.")
    return sources


def _wikidata_index(files: Sequence[Path], site: str, work: Path, counts: Counts) -> Path:
    if len(files) == 1 and is_index(files[0]):
        check_index(files[0], site)
        return files[0].resolve()
    index, counted = work / INDEX_NAME, work / "wikidata.json"
    if not (index.is_file() and counted.is_file()):
        tally = Counts()["wikidata"]
        write_index(index, site, read_pairs(files, site, tally))
        with new_file(counted) as scratch:
            scratch.write_text(json.dumps(tally), encoding="utf-8")
    counts["wikidata"].update(read_json(counted))
    return index


def _extract_all(sources: Sequence[tuple[Path, str]], shard_bytes: int, job: Job, pool: Workers) -> list[str]:
    """Extract the shards that no earlier run has. Returns the names of all, in the order of the input."""
    names: list[str] = []
    finished = 0

    def unfinished() -> Iterator[tuple[str, Shard]]:
        nonlocal finished
        before = 0
        for path, format in sources:
            for shard in cut_into_shards(path, format, shard_bytes):
                names.append(f"{len(names):06d}-{hashlib.sha256(shard.data).hexdigest()[:16]}")
                if job.extracted(names[-1]).is_file():
                    finished += 1
                else:
                    job.spooled(names[-1]).write_bytes(shard.data)
                    yield names[-1], replace(shard, data=b"", position=before + shard.position)
            before += path.stat().st_size

    with progress_bar("Extracting", sum(path.stat().st_size for path, _ in sources)) as bar:
        for name, position in pool.map(partial(extract, job), unfinished()):
            job.spooled(name).unlink()
            bar.update(position - bar.n)
    if finished:
        _log.info("Skipped %d of %d shards, which an earlier run had finished.", finished, len(names))
    return names


def _finish_all(names: Sequence[str], job: Job, pool: Workers, counts: Counts) -> None:
    out = job.work.parent
    for stale in out.glob("part-*.jsonl"):
        stale.unlink()
    duplicates = find_duplicates([job.keys(name) for name in names])
    paths = [out / f"part-{index:06d}.jsonl" for index in range(len(names))]
    with progress_bar("Writing", len(names), "shard") as bar:
        for tally in pool.map(partial(finish, job), zip(names, duplicates, paths, strict=True)):
            counts.add(tally)
            bar.update()
    for scratch in out.glob(".*.partial-*"):  # Of a worker that was killed, in this run or an earlier one.
        shutil.rmtree(scratch)
