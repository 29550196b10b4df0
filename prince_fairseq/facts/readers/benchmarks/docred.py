"""DocRED and Re-DocRED, turned round: each sentence is a text, and the relations of its entities are its input."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks.faults import MALFORMED, fault_of
from prince_fairseq.facts.readers.benchmarks.json_lists import numbered_records, small_table
from prince_fairseq.facts.readers.reading import DOCRED_SENTENCES, Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple

_RELATION_NAMES = "rel_info.json"


def claims(source: Source) -> bool:
    return source.head.lstrip().startswith("[") and '"vertexSet"' in source.head


def holds_no_facts(source: Source) -> bool:
    """True of the table of relation names, and of DocRED's own test.json, whose labels were never published."""
    return source.path.name == _RELATION_NAMES or (claims(source) and '"labels"' not in source.head)


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    from sacremoses import MosesDetokenizer  # Slow to import.

    if reading.options.docred_sentences not in DOCRED_SENTENCES:
        raise PrinceError(f"{reading.options.docred_sentences!r}: no such rule for DocRED. Choose either or both.")
    detokenizer = MosesDetokenizer("en")

    def join(tokens: list[str]) -> str:
        return detokenizer.detokenize(" ".join(tokens).split(), unescape=False)

    chosen = [source for source in sources if "distant" not in source.path.name] or sources
    if len(chosen) < len(sources):
        reading.counts["distantly supervised files left out"] += len(sources) - len(chosen)
    for source in chosen:
        names = _relation_names(source, reading)
        prefix = f"{source.path}:" if len(chosen) > 1 else ""
        for number, document in numbered_records(source, reading):
            try:
                entries = list(_entries(document, f"{prefix}{number}", names, join, reading))
            except MALFORMED as error:
                reading.bad_record(f"{source.name}, document {number}: {fault_of(error, 'DocRED')}")
                entries = [Entry(f"{prefix}{number}", ())]
            yield from entries


def _relation_names(source: Source, reading: Reading) -> dict[str, str]:
    table = source.beside(_RELATION_NAMES)
    if table is None:
        return {}
    names = small_table(table, reading)
    if not isinstance(names, dict) or not all(isinstance(name, str) for name in names.values()):
        raise PrinceError(f'{table.name}: not a table of names. Write {{"P17": "country"}}.')
    return names


def _entries(
    document: dict[str, Any], prefix: str, names: dict[str, str], join: Callable[[list[str]], str], reading: Reading
) -> Iterator[Entry]:
    sentences, entities = document["sents"], document["vertexSet"]
    mentions = [{mention["sent_id"]: mention for mention in reversed(entity)} for entity in entities]

    def name(entity: int, sentence: int) -> str:
        """As this sentence words it, if it does; else as the entity's first mention does."""
        mention = mentions[entity].get(sentence, entities[entity][0])
        start, end = mention["pos"]
        return join(sentences[mention["sent_id"]][start:end]) or mention["name"]

    facts: dict[int, dict[Triple, None]] = defaultdict(dict)
    for label in document["labels"]:
        head, tail = set(mentions[label["h"]]), set(mentions[label["t"]])
        held = head | tail if reading.options.docred_sentences == "either" else head & tail
        if not held:
            reading.counts["relations dropped: in no sentence"] += 1
        elif label["r"] not in names:
            reading.counts[f"relations left as Wikidata ids: not in a {_RELATION_NAMES} beside the file"] += 1
        for index in held:
            relation = names.get(label["r"], label["r"])
            facts[index][Triple(name(label["h"], index), relation, name(label["t"], index))] = None
    reading.counts["sentences dropped: no relation"] += len(sentences) - len(facts)
    for index in sorted(facts):
        yield Entry(f"{prefix}-{index + 1}", tuple(facts[index]), (Reference(join(sentences[index])),))
