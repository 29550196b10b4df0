"""A corpus to fairseq's memory-mapped rows, with a mark for each token and a train/valid split by article."""

import heapq
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.binarized import RowWriter
from prince_fairseq.store.files import parse_json
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import EOS, Vocabulary, load_vocabulary, train_vocabulary
from prince_preprocess._records import Counts, Sentence, Span, check_at_least, parse_corpus_record, stable_key
from prince_preprocess._streams import Piece, after_last, files_of, numbered_lines, read_pieces
from prince_preprocess._workers import local_workers, progress_bar, usable_cores
from prince_preprocess._workspace import check_finished, check_whole

__all__ = ["binarize_corpus"]

_BATCH_BYTES = 2**20
_VALID_SHARE, _MAX_DEFAULT_VALID = 0.05, 5000
_VOCABULARY_SAMPLE_BYTES = 2**29


class _Batch(NamedTuple):
    """Rows end to end, with each row's length and the key of its article."""

    tokens: NDArray[Any]
    marks: NDArray[Any]
    sizes: NDArray[Any]
    articles: NDArray[Any]


def binarize_corpus(
    corpus: Path,
    out: Path,
    *,
    vocab: str | Path | None = None,
    train_vocab: int | None = None,
    max_tokens: int = 512,
    valid_sentences: int | None = None,
    workers: int | None = None,
) -> Manifest:
    """Write the folder `out` from a corpus folder or JSONL file. The arguments are those of `prince binarize`."""
    if (vocab is None) == (train_vocab is None):
        raise PrinceError("give either --vocab or --train-vocab.")
    check_at_least(1, train_vocab=train_vocab, max_tokens=max_tokens, valid_sentences=valid_sentences, workers=workers)
    files = _corpus_files(corpus)
    size = sum(file.stat().st_size for file in files)
    wanted = _MAX_DEFAULT_VALID if valid_sentences is None else valid_sentences
    counts = Counts()
    with new_folder(out) as folder, TemporaryFile(dir=folder) as spool:
        vocabulary = load_vocabulary(vocab) if vocab is not None else _train(corpus, files, size, train_vocab or 0)
        vocabulary.save(folder)
        # The split depends on the whole corpus, so the rows wait on disk until all of it has been seen.
        lowest: Counter[int] = Counter()
        batches = total = 0
        with local_workers(min(workers or usable_cores(), 1 + size // _BATCH_BYTES)) as pool:
            for batch, tally in pool.map(partial(_encode, folder, max_tokens), _pieces(files, "Encoding")):
                for array in batch:
                    np.save(spool, array)
                counts.add(tally)
                batches, total = batches + 1, total + len(batch.sizes)
                lowest.update(batch.articles.tolist())
                if len(lowest) > 4 * (wanted + 1):
                    lowest = Counter(dict(heapq.nsmallest(wanted + 1, lowest.items())))
        _check_not_empty(corpus, len(lowest), counts)
        if valid_sentences is None:
            wanted = min(wanted, round(_VALID_SHARE * total))
        elif wanted >= total:
            raise PrinceError(
                f"{corpus}: its {total:,} sentences leave the train split empty. Lower --valid-sentences."
            )
        spool.seek(0)
        _write_splits(spool, batches, _last_valid_article(lowest, wanted), folder, len(vocabulary), counts)
        settings = {"train_vocab": train_vocab, "max_tokens": max_tokens, "valid_sentences": valid_sentences}
        manifest = Manifest("binarized", settings, counts.to_json(), vocabulary.hash)
        manifest.write(folder)
    return manifest


def _corpus_files(corpus: Path) -> list[Path]:
    if not corpus.is_dir():
        return files_of(corpus)
    check_finished(corpus)
    if (corpus / MANIFEST_NAME).is_file():
        check_whole(corpus)
        if not Manifest.read(corpus, "corpus").counts.get("kept"):
            _check_not_empty(corpus, 0, Counts())
    files = [file for file in files_of(corpus) if ".jsonl" in file.suffixes]
    if not files:
        raise PrinceError(f"{corpus}: holds no .jsonl files. Give a folder made by `prince align`, or a JSONL file.")
    return files


def _pieces(files: Sequence[Path], description: str) -> Iterator[tuple[str, Piece]]:
    with progress_bar(description, sum(file.stat().st_size for file in files)) as bar:
        before = 0
        for file in files:
            for piece in read_pieces(file, _BATCH_BYTES, after_last(b"\n"), "line"):
                yield str(file), piece
                bar.update(before + piece.position - bar.n)
            before += file.stat().st_size


def _sentences(name: str, piece: Piece, counts: Counts) -> Iterator[Sentence]:
    for number, line in numbered_lines(piece.data, name, piece.line):
        if line.strip():
            sentence = parse_corpus_record(parse_json(line, name, number), f"{name}, line {number}", counts)
            if sentence.text.strip():
                yield sentence
            else:
                counts["dropped_sentences"]["empty"] += 1


def _train(corpus: Path, files: Sequence[Path], size: int, symbols: int) -> Vocabulary:
    step = 1 + size // _VOCABULARY_SAMPLE_BYTES
    texts = [
        sentence.text
        for index, (name, piece) in enumerate(_pieces(files, "Sampling"))
        if index % step == 0
        for sentence in _sentences(name, piece, Counts())
    ]
    if not texts:
        _check_not_empty(corpus, 0, Counts())
    return train_vocabulary(texts, symbols)


_saved_vocabulary = lru_cache(maxsize=1)(load_vocabulary)


def _encode(folder: Path, max_tokens: int, task: tuple[str, Piece]) -> tuple[_Batch, Counts]:
    counts = Counts()
    vocabulary = _saved_vocabulary(folder)
    sentences = list(_sentences(*task, counts))
    tokens: list[int] = []
    marks = bytearray()
    sizes, articles = [], []
    encodings = vocabulary.encode_with_offsets([sentence.text for sentence in sentences])
    for sentence, (ids, offsets) in zip(sentences, encodings, strict=True):
        if len(ids) + 2 > max_tokens:
            counts["dropped_sentences"]["too long"] += 1
            continue
        tokens += ids
        tokens.append(EOS)
        marks += _token_marks(offsets, sentence.spans, counts)
        sizes.append(len(ids) + 1)
        articles.append(stable_key(sentence.article))
    token_array = np.array(tokens, np.min_scalar_type(len(vocabulary)))
    batch = _Batch(token_array, np.array(marks, np.uint8), np.array(sizes, np.int32), np.array(articles, np.uint64))
    return batch, counts


def _token_marks(offsets: Sequence[tuple[int, int]], spans: Sequence[Span], counts: Counts) -> bytearray:
    """A token that shares a character with a mention is part of it. One mark more is added, for `</s>`."""
    marks = bytearray([OTHER]) * (len(offsets) + 1)
    end = 0
    for span in spans:
        first = bisect_right(offsets, span.start, end, key=itemgetter(1))
        end = bisect_left(offsets, span.end, first, key=itemgetter(0))
        if first == end:
            counts["dropped_mentions"]["shares its only token with another"] += 1
        else:
            marks[first:end] = [ENTITY_FIRST] + [ENTITY_LATER] * (end - first - 1)
    return marks


def _check_not_empty(corpus: Path, articles: int, counts: Counts) -> None:
    if too_long := not articles and counts["dropped_sentences"]["too long"]:
        raise PrinceError(
            f"{corpus}: all {too_long:,} sentences are too long, so both splits are empty. Raise --max-tokens."
        )
    if not articles:
        raise PrinceError(f"{corpus}: holds no sentences, so both splits would be empty. Give a corpus with text.")
    if articles == 1:
        raise PrinceError(
            f"{corpus}: all its sentences come from one article, so the valid split would be empty. "
            'Add text from other articles, or leave out the "article" key.'
        )


def _last_valid_article(lowest: Counter[int], wanted: int) -> int:
    """Whole articles go to validation in the order of their keys: at least one, and never all."""
    taken = 0
    for key in sorted(lowest)[:-1]:
        taken += lowest[key]
        if taken >= wanted:
            break
    return key


def _write_splits(spool: IO[bytes], batches: int, last_valid: int, folder: Path, symbols: int, counts: Counts) -> None:
    with ExitStack() as stack:
        writers = {
            split: (
                stack.enter_context(RowWriter(folder / split, symbols)),
                stack.enter_context(RowWriter(folder / f"{split}.marks", ENTITY_LATER + 1)),
            )
            for split in ("train", "valid")
        }
        for _ in range(batches):
            batch = _Batch(*(np.load(spool) for _ in _Batch._fields))
            is_valid = batch.articles <= np.uint64(last_valid)
            for split, rows in (("train", ~is_valid), ("valid", is_valid)):
                chosen, sizes = np.repeat(rows, batch.sizes), batch.sizes[rows].tolist()
                marks = batch.marks[chosen]
                writers[split][0].add_flat(batch.tokens[chosen], sizes)
                writers[split][1].add_flat(marks, sizes)
                counts[split].update(
                    sentences=len(sizes), tokens=len(marks), entities=int(np.sum(marks == ENTITY_FIRST))
                )
