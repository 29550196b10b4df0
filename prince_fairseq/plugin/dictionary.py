"""A vocabulary of ours in the two shapes that fairseq's commands want."""

from fairseq.data import Dictionary

from prince_fairseq.store.vocabulary import MASK_PIECE, SPECIAL_PIECES, Vocabulary


def build_dictionary(vocabulary: Vocabulary) -> Dictionary:
    dictionary = Dictionary()
    for piece in vocabulary.pieces[len(SPECIAL_PIECES) :]:
        dictionary.add_symbol(piece)
    return dictionary


class PieceCodec:
    """Stands in for `--bpe`: between text and the space-separated pieces that a `Dictionary` reads and prints."""

    def __init__(self, vocabulary: Vocabulary, dictionary: Dictionary, *, shows_masks: bool = False) -> None:
        self._vocabulary, self._dictionary = vocabulary, dictionary
        self._mask = f" {MASK_PIECE} " if shows_masks else None

    def encode(self, text: str) -> str:
        return " ".join(self._vocabulary.pieces[token] for token in self._vocabulary.encode(text))

    def decode(self, pieces: str) -> str:
        parts = pieces.split(MASK_PIECE) if self._mask else [pieces]
        texts = (self._vocabulary.decode(map(self._dictionary.index, part.split(" "))) for part in parts)
        text = (self._mask or "").join(texts)
        return " ".join(text.split())  # A generated tab or line break would break fairseq's line format.
