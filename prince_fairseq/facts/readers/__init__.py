"""Data sets in any format that we read, as streams of `Entry`.

A format is a module with two functions: `claims(source)` says whether a file is in that format, and
`read(sources, reading)` yields the entries of one split's files, with ids that are unique among them.
"""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks import (
    dart,
    docred,
    rel2text,
    slot_tables,
    webnlg_json,
    webnlg_xml,
    wikibio,
)
from prince_fairseq.facts.readers.benchmarks.published import Published, published_for
from prince_fairseq.facts.readers.columns import ColumnChoice, Columns
from prince_fairseq.facts.readers.custom import LineFormat
from prince_fairseq.facts.readers.kept_rows import KeptRows
from prince_fairseq.facts.readers.layout import SPLIT_NAMES, UNSPLIT, arrange, is_twin
from prince_fairseq.facts.readers.own.formats import OWN_FORMATS, OwnFormat, likeliest_format
from prince_fairseq.facts.readers.reading import NOT_CHOSEN, NOTHING_TO_TELL, Reading, ReadOptions
from prince_fairseq.facts.readers.sources import STDIN_NAME, Source, find_sources, standard_input
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.manifest import MANIFEST_NAME

__all__ = ["Dataset", "ReadOptions", "open_dataset", "register_reader"]

_logger = logging.getLogger(__name__)

# The first format that claims a file reads it.
_FORMATS: dict[str, ModuleType | OwnFormat | LineFormat] = {
    "DART": dart,
    "WebNLG XML": webnlg_xml,
    "WebNLG JSON": webnlg_json,
    "DocRED": docred,
    "WikiBio": wikibio,
    "Rel2Text": rel2text,
    "E2E or ViGGO": slot_tables,
    **OWN_FORMATS,
}


def register_reader(suffix: str, read: Callable[[Iterator[str]], Iterable[Entry]]) -> None:
    """Have `read` turn the lines of files whose names end in `suffix` into entries, ahead of our own readers."""
    suffix, others = f".{suffix.removeprefix('.').lower()}", {**_FORMATS}
    _FORMATS.clear()
    _FORMATS.update({suffix: LineFormat(suffix, read)} | {name: one for name, one in others.items() if name != suffix})


class Dataset:
    """Made by `open_dataset`."""

    def __init__(self, name: str, files: dict[str, tuple[str, list[Source]]], options: ReadOptions) -> None:
        self.name = name
        self.splits = tuple(files)
        self._files = files
        self.options = options
        self._readings: dict[str, Reading] = {}
        self._columns = None if options.columns is None else Columns(options.columns)

    @property
    def counts(self) -> Counter[str]:
        """What was dropped or repaired, by reason, in the latest pass over each split."""
        return sum((reading.counts for reading in self._readings.values()), Counter())

    @cached_property
    def published(self) -> Published:
        """How this data set is usually scored."""
        format_name, sources = self._files[self.splits[-1]]
        return published_for(format_name, _FORMATS[format_name].read(sources, Reading(self.options, is_survey=True)))

    def format(self, split: str) -> str:
        """The name of a split's format, such as "WikiBio"."""
        return self._files[self._known(split)][0]

    def entries(self, split: str, kept: KeptRows | None = None) -> Iterator[Entry]:
        split = self._known(split)
        if self._columns and self._columns.unseen:
            self._find_columns(self._columns)
        self._readings[split] = Reading(self.options, columns=self._columns, kept=kept)
        return self._read(split, self._readings[split])

    def _read(self, split: str, reading: Reading) -> Iterator[Entry]:
        format_name, sources = self._files[split]
        entries = _FORMATS[format_name].read(sources, reading)
        return _with_chosen_properties(entries, reading.columns, reading) if reading.columns else entries

    def _find_columns(self, columns: Columns) -> None:
        """Look ahead, since a key may first occur in any record of any split."""
        for split in self.splits:
            for _ in self._read(split, Reading(self.options, is_survey=True, columns=columns)):
                if not columns.unseen:
                    return
        columns.refuse_unseen(self.name)

    def _known(self, split: str) -> str:
        split = SPLIT_NAMES.get(split, split)
        if split not in self._files:
            raise PrinceError(f"{self.name}: has no split `{split}`. Choose among: {', '.join(self.splits)}.")
        return split


def _with_chosen_properties(entries: Iterable[Entry], columns: Columns, reading: Reading) -> Iterator[Entry]:
    for entry in entries:
        chosen = entry if reading.has_entity_rows else columns.of_triples(entry)
        if dropped := len(entry.triples) - len(chosen.triples):
            reading.counts[NOT_CHOSEN] += dropped
            if not chosen.triples:
                reading.counts[NOTHING_TO_TELL] += 1
        yield chosen


def open_dataset(
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    *,
    subject: str | None = None,
    skip_bad: bool = False,
    columns: ColumnChoice | None = None,
) -> Dataset:
    """Open one file, a folder or an archive. Splits and formats are detected; entries are read on demand.

    The path `-` is standard input. `subject`, `skip_bad` and `columns` are short for the options of those names.
    """
    options = options or ReadOptions()
    options = replace(options, subject=subject or options.subject or None, skip_bad=skip_bad or options.skip_bad)
    options = options if columns is None else replace(options, columns=columns)
    name = STDIN_NAME if os.fspath(path) == "-" else os.fspath(path)
    sources, is_one_file = ([standard_input()], True) if os.fspath(path) == "-" else find_sources(Path(path))

    def format_of(source: Source) -> str | None:
        if docred.holds_no_facts(source) or source.path.name == webnlg_xml.PARTS_FILE:
            return None
        claimed = next((name for name, module in _FORMATS.items() if module.claims(source)), None)
        is_meant = is_one_file or (options.subject and source.suffix == ".json")
        return claimed or (likeliest_format(source) if is_meant else None)

    splits = {UNSPLIT: sources} if is_one_file else arrange(name, sources, lambda source: bool(format_of(source)))
    files, unread = {}, []
    for split, members in splits.items():
        by_format: dict[str | None, list[Source]] = {}
        for source in members:
            by_format.setdefault(format_of(source), []).append(source)
        unread += [source for source in by_format.pop(None, []) if source.path.name != webnlg_xml.PARTS_FILE]
        if len(by_format) > 1:
            examples = " and ".join(f"{found[0].name} ({format_name})" for format_name, found in by_format.items())
            raise PrinceError(f"{name}: one split is in several formats: {examples}. Keep one, or name one file.")
        for format_name, found in by_format.items():
            files[split] = str(format_name), found
    if not files:
        raise PrinceError(f"{name}: holds no facts in a format that we read. Give one of: {', '.join(_FORMATS)}.")
    for source in unread:
        _logger.warning("%s: left out, since it holds no facts in a format that we read", source.name)
    _warn_of_strays(sources, [source for members in splits.values() for source in members], format_of)
    return Dataset(name, files, options)


def _warn_of_strays(sources: list[Source], in_splits: list[Source], format_of: Callable[[Source], str | None]) -> None:
    """Name the files that hold facts but belong to no split. Our own outputs and WebNLG's twins are no strays."""
    placed = set(in_splits)
    ours = {source.path.parent for source in sources if source.path.name == MANIFEST_NAME}
    ours -= {folder for source in in_splits for folder in source.path.parents}
    strays = [
        source.name
        for source in sources
        if source not in placed
        and source.path.name != MANIFEST_NAME
        and ours.isdisjoint(source.path.parents)
        and not is_twin(source.path, in_splits[0].path)
        and format_of(source)
    ]
    if strays:
        more = f" and {len(strays) - 1:,} more" if strays[1:] else ""
        _logger.warning("%s%s: left out, as no part of the train, dev or test split", strays[0], more)
