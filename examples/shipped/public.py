"""The public data that the shipped models learn from. It has no WebNLG, and no test relation of Rel2Text."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Triple

Told = tuple[tuple[Triple, ...], str]


def rel2text(data: Path, split: str) -> Iterator[Told]:
    for entry in open_dataset(data / "rel2text" / "full").entries(split):
        yield entry.triples, entry.references[0].text


def rel2text_verdicts(data: Path, part: str) -> Iterator[tuple[Triple, str, str]]:
    """The raw responses with their verdicts. `dev` has Rel2Text's dev relations; `tuning` a tenth of the rest."""
    dev = {triples[0].property for triples, _ in rel2text(data, "dev")}
    for entry in open_dataset(data / "rel2text" / "annotated.tsv").entries("all"):
        (triple,) = entry.triples
        is_tuning = zlib.crc32(triple.property.encode()) % 10 == 0
        if entry.references and part == ("dev" if triple.property in dev else "tuning" if is_tuning else "train"):
            yield triple, entry.references[0].text, str(entry.category)


def dart(data: Path) -> Iterator[Told]:
    """Only the texts that DART's own writers wrote, from its dev split."""
    for entry in open_dataset(data / "dart").entries("dev"):
        if str(entry.category).startswith("Wiki") and not any("[" in "".join(triple) for triple in entry.triples):
            yield from ((entry.triples, reference.text) for reference in entry.references)


def viggo(data: Path) -> Iterator[Told]:
    for entry in open_dataset(data / "viggo").entries("train"):
        triples = tuple(triple for triple in entry.triples if triple.property != "dialogue act")
        if entry.category == "inform":
            yield from ((triples, one.text) for one in entry.references if not re.search(r"\b(?:I|you)\b", one.text))


def e2e(data: Path) -> Iterator[Told]:
    """The cleaned dev split, with up to three texts for an input."""
    for entry in open_dataset(data / "e2e" / "cleaned").entries("dev"):
        if (
            len({triple.property for triple in entry.triples}) == len(entry.triples)
            and entry.triples[0].subject != "it"
        ):
            yield from ((entry.triples, reference.text) for reference in entry.references[:3])
