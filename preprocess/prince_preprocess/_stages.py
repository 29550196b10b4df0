"""The two things that a worker does to a shard.

`extract` needs only the shard itself. `finish` runs once every shard is extracted, since a redirect or the first copy
of a sentence may stand anywhere in the input.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_file
from prince_preprocess._overlap import find_overlaps
from prince_preprocess._records import Counts, Sentence, stable_key
from prince_preprocess._sentences import Passage, defect, split_sentences
from prince_preprocess._sources import read_documents
from prince_preprocess._sources.shards import Document, Findings, Shard
from prince_preprocess._terms import TOKEN, Repeats, Terms, read_terms
from prince_preprocess._title_index import resolve
from prince_preprocess._workspace import SHARD_FOLDER


@dataclass(frozen=True)
class Job:
    """What every task needs to know. The paths are absolute, and the same on every worker."""

    work: Path
    language: str
    min_entities: int
    max_tokens: int
    mark_repeats: bool
    require_qid: bool
    terms: tuple[Path, str] | None  # With its fingerprint, since a Dask worker outlives a run.
    downstream: Path | None
    qids: Path | None

    @property
    def redirects(self) -> Path:
        return self.work / "redirects.sqlite"

    def extracted(self, name: str) -> Path:
        """Three lines of JSON: counts, redirects, sentences. Once this file exists, the shard is not read again."""
        return self.work / SHARD_FOLDER / f"{name}.extracted"

    def spooled(self, name: str) -> Path:
        """A shard's data while it waits for a worker. A file costs less than a pipe, and spares a Dask scheduler."""
        return self.work / SHARD_FOLDER / f"{name}.input"

    def keys(self, name: str) -> Path:
        return self.work / SHARD_FOLDER / f"{name}.keys"


@lru_cache(maxsize=1)
def _terms(path: Path, fingerprint: str) -> Terms:
    return read_terms(path)


def _sentences(document: Document, job: Job, counts: Counts) -> Iterator[Passage]:
    repeats = Repeats(document.article, document.is_person) if job.mark_repeats and document.is_from_markup else None
    for text, spans, holes in document.passages:
        if job.terms:
            spans = _terms(*job.terms).mark(text, spans)
        if repeats:
            spans = repeats.mark(text, spans)
        passage = Passage(text, spans, holes)
        yield from [passage] if document.is_split else split_sentences(passage, job.language)


def _reason_to_drop(sentence: Passage, document: Document, job: Job, counts: Counts) -> str | None:
    text, spans, holes = sentence
    if holes:
        templates = {name for _, name in holes if name}
        counts["unknown_templates"].update(templates)
        return "unknown template" if templates else "formula or picture"
    if len(spans) < job.min_entities:
        return "too few entities"
    if not text.strip():
        return "empty"
    if len(text) > job.max_tokens and len(TOKEN.findall(text)) > job.max_tokens:
        return "too long"
    return defect(sentence) if document.is_from_markup else None


def extract(job: Job, task: tuple[str, Shard]) -> tuple[str, int]:
    """Write the sentences of a spooled shard that pass the filters. Returns its name and its position."""
    name, shard = task
    if not job.work.is_dir():
        raise PrinceError(f"{job.work.parent}: a worker cannot see it. Put --out on a file system that all share.")
    shard = replace(shard, data=job.spooled(name).read_bytes())
    counts, redirects = findings = Findings(Counts(), [])
    sentences = []
    for document in read_documents(shard, findings):
        counts["read"]["documents"] += 1
        for sentence in _sentences(document, job, counts):
            counts["read"]["sentences"] += 1
            if reason := _reason_to_drop(sentence, document, job, counts):
                counts["dropped_sentences"][reason] += 1
            else:
                sentences.append(Sentence(document.article, sentence.text, sentence.spans))
    if job.downstream:
        matches = find_overlaps(job.downstream, [sentence.text for sentence in sentences])
        counts["dropped_sentences"].update(f"{match} match in --exclude" for match in matches if match)
        sentences = [sentence for sentence, match in zip(sentences, matches, strict=True) if not match]
    with new_file(job.keys(name)) as scratch:
        np.array([stable_key(sentence.text) for sentence in sentences], "<u8").tofile(scratch)
    with new_file(job.extracted(name)) as scratch:
        scratch.write_text("".join(f"{json.dumps(part)}\n" for part in (counts, redirects, sentences)), "ascii")
    return name, shard.position


def read_extracted(job: Job, name: str, parts: int) -> list[Any]:
    path = job.extracted(name)
    try:
        with path.open("rb") as stream:
            return [json.loads(stream.readline()) for _ in range(parts)]
    except ValueError as error:
        raise PrinceError(f"{path}: damaged. Remove this file, and run the command again.") from error


def finish(job: Job, task: tuple[str, NDArray[np.uint8], Path]) -> Counts:
    """Write one file of the corpus: duplicates out, redirects followed, QIDs in."""
    name, duplicate_bits, path = task
    counts = Counts()
    extracted_counts, _, sentences = read_extracted(job, name, 3)
    counts.add(extracted_counts)
    titles = {title for _, _, spans in sentences for _, _, title, qid in spans if title and not qid}
    resolved = resolve(titles, job.qids, job.redirects)
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    lines = []
    duplicates = np.unpackbits(duplicate_bits, count=len(sentences)).tolist()
    for (article, text, spans), is_duplicate in zip(sentences, duplicates, strict=True):
        if is_duplicate:
            counts["dropped_sentences"]["duplicate"] += 1
            continue
        entities = []
        for start, end, title, qid in spans:
            if title and not qid:
                target, qid, is_loop = resolved[title]
                if is_loop or target != title:
                    counts["redirects"]["links into a loop" if is_loop else "links followed"] += 1
                title = target
            entities.append({"start": start, "end": end, "title": title, "qid": qid})
        aligned = [entity for entity in entities if entity["qid"]]
        counts["coverage"]["with a QID"] += len(aligned)
        counts["coverage"]["mentions"] += len(entities)
        if job.require_qid:
            counts["dropped_mentions"]["no QID"] += len(entities) - len(aligned)
            entities = aligned
            if len(entities) < job.min_entities:
                counts["dropped_sentences"]["too few entities with a QID"] += 1
                continue
        counts["kept"]["sentences"] += 1
        counts["kept"]["mentions"] += len(entities)
        lines.append(encode({"text": text, "entities": entities, "article": article}) + "\n")
    if lines:
        with new_file(path) as scratch:
            # Some readers of JSONL end a line at these.
            content = (
                "".join(lines).replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
            )
            scratch.write_bytes(content.encode())
    return counts
