"""Marking known names in text: a user's term list, or the names that an article has already linked."""

import re
from bisect import insort
from collections.abc import Iterator
from pathlib import Path

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.wikitext.titles import normalize_title
from prince_fairseq.store.files import read_lines
from prince_preprocess._records import QID, Span

TOKEN = re.compile(r"\w+|[^\w\s]")
_MAX_TERM_CHARACTERS = 200
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")


class Terms:
    """Finds whole words, the longest term first. A term in lower case is also found with a capital first letter."""

    def __init__(self) -> None:
        self._meanings: dict[str, tuple[str | None, str | None]] = {}
        self._lengths: dict[str, list[int]] = {}  # By the first token.

    def add(self, term: str, title: str | None, qid: str | None = None) -> None:
        """The first meaning that a term is given stays."""
        for spelling in (term, term[:1].upper() + term[1:]) if term.islower() else (term,):
            if (
                spelling not in self._meanings
                and len(term) <= _MAX_TERM_CHARACTERS
                and (first := TOKEN.match(spelling))
            ):
                self._meanings[spelling] = title, qid
                lengths = self._lengths.setdefault(first[0], [])
                if len(spelling) not in lengths:
                    insort(lengths, len(spelling))

    def mark(self, text: str, spans: list[Span]) -> list[Span]:
        """`spans`, and the terms that stand between them."""
        marked: list[Span] = []
        start = 0
        for span in spans:
            marked += *self.find(text, start, span.start), span
            start = span.end
        return [*marked, *self.find(text, start, len(text))]

    def find(self, text: str, position: int, limit: int) -> Iterator[Span]:
        for token in TOKEN.finditer(text, position, limit):
            if token[0] not in self._lengths or (start := token.start()) < position or _is_inside_word(text, start):
                continue
            for length in reversed(self._lengths[token[0]]):
                end = start + length
                if end <= limit and (meaning := self._meanings.get(text[start:end])) and not _is_inside_word(text, end):
                    yield Span(start, end, *meaning)
                    position = end
                    break


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1].isalnum() and text[offset].isalnum()


class Repeats:
    """Wikipedia links a name only once, and never an article's own subject. Give this the sentences in order."""

    def __init__(self, title: str, is_person: bool) -> None:
        self._terms = Terms()
        name = _DISAMBIGUATION.sub("", title)
        self._terms.add(name, title)
        surname = name.rpartition(" ")[2]
        if is_person and surname.istitle() and surname.isalpha() and " of " not in name:
            self._terms.add(surname, title)

    def mark(self, text: str, links: list[Span]) -> list[Span]:
        marked: list[Span] = []
        start = 0
        for link in links:
            marked += *self._terms.find(text, start, link.start), link
            start = link.end
            label, title = text[link.start : link.end], link.title or ""
            # A label such as "here" or "the war" names its target only where it stands.
            if title and len(label) > 1 and (label[0].isupper() or label.lower() == title.lower()):
                self._terms.add(label, title)
        return [*marked, *self._terms.find(text, start, len(text))]


def read_terms(path: Path) -> Terms:
    """A term on each line; after a tab, optionally, its title, its QID or both."""
    terms = Terms()
    empty = True
    for number, line in enumerate(read_lines(path), 1):
        term, *meanings = (" ".join(cell.split()) for cell in line.strip().split("\t"))
        if len(term) > _MAX_TERM_CHARACTERS:
            raise PrinceError(
                f"{path}, line {number}: a term longer than the limit of {_MAX_TERM_CHARACTERS} characters. "
                "Put one term on each line."
            )
        if term:
            qid = next((cell for cell in meanings if QID.fullmatch(cell)), None)
            title = next((cell for cell in meanings if cell and cell != qid), term)
            terms.add(term, None if "#" in title else normalize_title(title), qid)  # "C#" is not the page "C".
            empty = False
    if empty:
        raise PrinceError(f"{path}: holds no terms. Put one term on each line.")
    return terms
