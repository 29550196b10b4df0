"""WikiBio: an infobox a line in `.box`, with its texts in `.sent` and `.nb`, or in `.summary`. It is streamed."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.benchmarks.faults import BadRecord
from prince_fairseq.facts.readers.reading import Reading
from prince_fairseq.facts.readers.sources import Source
from prince_fairseq.facts.records import Entry, Reference, Triple

_COMPANIONS = (".sent", ".nb", ".title", ".summary", ".id", ".url", ".contributors")
_TITLE_FIELD = "article_title"


def claims(source: Source) -> bool:
    return source.suffix == ".box" or (source.suffix in _COMPANIONS and _companion(source, ".box") is not None)


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Entry]:
    boxes = dict.fromkeys(source if source.suffix == ".box" else _companion(source, ".box") for source in sources)
    for box in filter(None, boxes):
        for number, line, title, sentence in _articles(box, reading):
            identifier = f"{box.path}:{number}" if len(boxes) > 1 else str(number)
            try:
                triples = _triples(_fields(line), title, reading)
            except BadRecord as fault:
                reading.bad_record(f"{box.name}, line {number}: {fault}")
                yield Entry(identifier, ())
                continue
            if not triples:
                reading.counts["articles dropped: empty infobox"] += 1
                continue
            text = "" if sentence is None else reading.text(sentence)
            yield Entry(identifier, triples, (Reference(text),) if text else ())


def _companion(source: Source, suffix: str) -> Source | None:
    return source.beside(source.path.stem + suffix)


def _articles(box: Source, reading: Reading) -> Iterator[tuple[int, str, str | None, str | None]]:
    """(line number, infobox, title, first sentence), with every file checked to be as long as `box`."""
    titles, summaries = _companion(box, ".title"), _companion(box, ".summary")
    sentences, sizes = _companion(box, ".sent"), _companion(box, ".nb")
    columns = {}
    if titles:
        columns["title"] = titles, reading.lines(titles)
    if sentences and sizes:
        columns["text"] = sizes, _first_sentences(sentences, sizes, reading)
    elif summaries:
        columns["text"] = summaries, reading.lines(summaries)
    elif sentences or sizes:
        raise PrinceError(f"{box.name}: its .sent and .nb files are read together, and one is missing. Add it.")
    number = 0
    for number, line in enumerate(reading.lines(box), 1):
        row = {key: next(values, None) for key, (_, values) in columns.items()}
        if not line.strip() and not any(row.values()):
            continue  # A blank line in every file.
        for key, value in row.items():
            if value is None:
                raise _unequal(columns[key][0], f"ends before article {number} of {box.name}")
        yield number, line, row.get("title"), row.get("text")
    for source, values in columns.values():
        if any(value.strip() for value in values):
            raise _unequal(source, f"goes on after article {number}, the last of {box.name}")


def _first_sentences(sentences: Source, sizes: Source, reading: Reading) -> Iterator[str]:
    lines, number = reading.lines(sentences), 0
    for number, size in enumerate(reading.lines(sizes), 1):
        if not size.strip():
            continue
        if not re.fullmatch(r"[0-9]{1,6}", size.strip()):
            raise PrinceError(f"{sizes.name}, line {number}: {size!r:.50} is not a number of sentences. Mend it there.")
        article = list(islice(lines, int(size)))
        if len(article) < int(size):
            raise _unequal(sentences, f"ends before the end of article {number} of {sizes.name}")
        yield article[0] if article else ""
    if any(line.strip() for line in lines):
        raise _unequal(sentences, f"goes on after article {number}, the last of {sizes.name}")


def _unequal(source: Source, cause: str) -> PrinceError:
    return PrinceError(f"{source.name}: {cause}. The files of a split must hold the same articles: fetch them again.")


def _fields(line: str) -> list[tuple[str, list[str]]]:
    """`name_1:ada<TAB>name_2:king<TAB>image:<none>` gives [("name", ["ada", "king"])]."""
    fields: list[tuple[str, list[str]]] = []
    for item in filter(None, line.split("\t")):
        key, colon, token = item.partition(":")
        if not colon:
            raise BadRecord(f"{item!r:.100} is not `field_N:token`. Mend it, or fetch the file again.")
        name, _, position = key.rpartition("_")
        if not position.isdigit():
            name = key
        if token == "<none>" or not token.strip() or not name.strip():
            continue
        if fields and fields[-1][0] == name and position != "1":
            fields[-1][1].append(token)
        else:
            fields.append((name, [token]))
    return fields


def _triples(fields: list[tuple[str, list[str]]], title: str | None, reading: Reading) -> tuple[Triple, ...]:
    values = {name: " ".join(tokens) for name, tokens in fields if name in (_TITLE_FIELD, "name")}
    subject = (title or "").strip() or values.get(_TITLE_FIELD) or values.get("name") or "this person"
    triples: list[Triple] = []
    words = 0
    # The title is every triple's subject already, so it is a fact of its own only where there is no other.
    for name, tokens in [field for field in fields if field[0] != _TITLE_FIELD] or fields:
        words += subject.count(" ") + 2 + len(tokens)
        if triples and words > reading.options.max_infobox_words:
            reading.counts["long infoboxes cut"] += 1
            break
        triples.append(Triple(subject, name, " ".join(tokens)))
    return tuple(triples)
