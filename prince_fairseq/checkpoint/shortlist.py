"""The output shortlist: the tokens that a text may use, so that the decoder need not score the whole vocabulary.

A text is made of its model's stock of words, and of its facts' words in some spelling. The first part is fixed at
export, in CTranslate2's vocabulary map. The second is worked out for each input.
"""

import calendar
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from anyascii import anyascii

from prince_fairseq.check.tokens import tokenize
from prince_fairseq.check.wordings import WORD
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.vocabulary import Vocabulary

VOCABULARY_MAP = "vmap.txt"

_FREQUENT = 8000  # Both kinds of vocabulary list their commonest pieces first.


def _tokens_of(words: Iterable[str], vocabulary: Vocabulary) -> set[int]:
    """A word is cut into other pieces at the start of a text, with a capital, and without one."""
    forms = {form for word in words for form in (word, word.lower(), word.capitalize())}
    return set(chain.from_iterable(vocabulary.encode_batch([*forms, *(f" {form}" for form in forms)])))


def _frequent(vocabulary: Vocabulary) -> range:
    return range(min(_FREQUENT, len(vocabulary) // 4))


def write_vocabulary_map(folder: Path, vocabulary: Vocabulary, free_words: Iterable[str]) -> int | None:
    """Write the map and return the size of its fixed part, unless that is too large to save any time."""
    pieces = vocabulary.pieces
    fixed = {*_frequent(vocabulary), *_tokens_of([*free_words, *calendar.month_name], vocabulary)}
    # With every single character, no name is out of reach. Plans are written in numbers and tags.
    fixed.update(token for token in vocabulary.ordinary_ids if len(pieces[token].lstrip("Ġ▁")) < 2)
    fixed.update(_tokens_of([*map(str, range(100)), "|", "::", "=>", ">>", "<<", ";"], vocabulary))
    if 2 * len(fixed) > len(pieces):
        return None
    lines = ["\t" + " ".join(pieces[token] for token in sorted(fixed))]
    lines += [f"{pieces[token]}\t{pieces[token]}" for token in vocabulary.ordinary_ids if token not in fixed]
    (folder / VOCABULARY_MAP).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return len(fixed)


class Shortlist:
    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        lines = [line.partition(b"\t")[2].split(b" ") for line in path.read_bytes().splitlines()]
        ids = {piece.encode(): token for token, piece in enumerate(vocabulary.pieces)}
        # CTranslate2 takes a map that is cut short, and then writes empty texts.
        if not {ids.get(piece) for line in lines for piece in line}.issuperset(vocabulary.ordinary_ids):
            raise PrinceError(f"{path}: is cut short or damaged. Export the model again, or give --no-shortlist.")
        self._mapped = {ids[piece] for piece in lines[0] if piece in ids}
        self._frequent = set(_frequent(vocabulary))  # The maps of older exports have fewer.

    def additions(self, sources: Sequence[str]) -> set[int]:
        """The tokens that a batch needs besides those of the map and of its sources."""
        return (self._frequent | _respelled_tokens(sources, self._vocabulary)) - self._mapped

    def borrows(self, source: str, written: set[int]) -> bool:
        """Whether a text has a token that only another source of its batch can have brought."""
        rare = written - self._mapped - self._frequent - set(self._vocabulary.encode(source))
        return bool(rare and rare - _respelled_tokens([source], self._vocabulary))


def _respelled_tokens(sources: Sequence[str], vocabulary: Vocabulary) -> set[int]:
    """The tokens of the sources' words in other cases, without accents, inflected, as demonyms, and with commas."""
    words = {word for source in sources for word in WORD.findall(source)}
    words |= {anyascii(word) for word in words}
    stems = [word.removesuffix("e") for word in words if word.islower()]
    words |= {word.removesuffix("s") if word.endswith("s") else f"{word}s" for word in words if word.isalpha()}
    words |= {stem + ending for stem in stems for ending in ("ed", "ing")}
    for token in chain.from_iterable(map(tokenize, sources)):
        if token.value is not None:
            words.add(f"{token.value:,f}")
        elif token.place:
            words.update(token.place.spellings)
        else:
            words.add(token.spelling.upper() if len(token.spelling) < 5 else token.spelling)  # A.F.C. as AFC
    return _tokens_of(words, vocabulary)
