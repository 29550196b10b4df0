"""Text to token ids and back: BART's byte-level BPE, or sentencepiece.

Both keep BART's layout: `<s>`, `<pad>`, `</s>` and `<unk>` first, `<mask>` last. Encoding never yields one of those,
so a `<mask>` in a user's text stays text.
"""

import hashlib
import io
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.hub import adapter_base, local_folder
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest, kind_of, model_of

BOS, PAD, EOS, UNK = range(4)
SPECIAL_PIECES = ("<s>", "<pad>", "</s>", "<unk>")
MASK_PIECE = "<mask>"

_BPE_PIECES, _BPE_MERGES, _SENTENCEPIECE = "vocab.json", "merges.txt", "sentencepiece.model"
_DICTIONARY = "dict.txt"
_MAX_TRAINING_SENTENCES = 2_000_000


class Encoded(NamedTuple):
    ids: list[int]
    offsets: list[tuple[int, int]]  # Half-open, in characters. A token may include the space before it.


class Vocabulary(ABC):
    files: dict[str, bytes]
    pieces: list[str]

    @abstractmethod
    def encode_batch(self, texts: Sequence[str]) -> list[list[int]]:
        """Token ids of each text, without `<s>` and `</s>`."""

    @abstractmethod
    def encode_with_offsets(self, texts: Sequence[str]) -> list[Encoded]:
        """As `encode_batch`. The tokens that share one character's bytes all get that character's offsets."""

    @abstractmethod
    def _decode(self, ids: list[int]) -> str: ...

    def encode(self, text: str) -> list[int]:
        return self.encode_batch([text])[0]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of `ids`, leaving out the special symbols."""
        return self._decode([token for token in map(int, ids) if token in self.ordinary_ids])

    def __len__(self) -> int:
        return len(self.pieces)

    @property
    def mask_id(self) -> int:
        return len(self.pieces) - 1

    @cached_property
    def ordinary_ids(self) -> range:
        """The ids that text can produce. BART has a few filler symbols before `<mask>`."""
        end = self.mask_id
        while self.pieces[end - 1].startswith(("madeupword", "<|endoftext|>")):
            end -= 1
        return range(len(SPECIAL_PIECES), end)

    @cached_property
    def hash(self) -> str:
        """Equal for vocabularies whose ids mean the same, however their files are spelled."""
        return hashlib.sha256(json.dumps(self.pieces).encode()).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        """Write the vocabulary's own files, and the `dict.txt` that fairseq's stock tasks read."""
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        (folder / _DICTIONARY).write_bytes(self.listing)

    @property
    def listing(self) -> bytes:
        return "".join(f"{piece} 1\n" for piece in self.pieces[len(SPECIAL_PIECES) : self.mask_id]).encode()


class _ByteLevelBpe(Vocabulary):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        from tokenizers import Tokenizer, decoders, models, pre_tokenizers

        self.files = {name: files[name] for name in (_BPE_PIECES, _BPE_MERGES)}
        ids = json.loads(files[_BPE_PIECES])
        self.pieces = sorted(ids, key=ids.get)
        if [ids[piece] for piece in self.pieces] != list(range(len(ids))):
            raise ValueError("its ids have gaps")
        lines = files[_BPE_MERGES].decode("utf-8-sig").splitlines()
        halves = (line.split(" ") for line in lines if line and not line.startswith("#version"))
        self._tokenizer = Tokenizer(models.BPE(ids, [(left, right) for left, right in halves]))
        self._tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        self._tokenizer.decoder = decoders.ByteLevel()

    def encode_batch(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]

    def encode_with_offsets(self, texts: Sequence[str]) -> list[Encoded]:
        return [Encoded(encoding.ids, encoding.offsets) for encoding in self._tokenizer.encode_batch(list(texts))]

    def _decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids)


class _SentencePiece(Vocabulary):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        from sentencepiece import SentencePieceProcessor

        self.files = {_SENTENCEPIECE: files[_SENTENCEPIECE]}
        self._processor = SentencePieceProcessor(model_proto=files[_SENTENCEPIECE])
        self.pieces = [*self._processor.id_to_piece(list(range(len(self._processor)))), MASK_PIECE]

    def encode_batch(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._processor.encode(text) for text in texts]

    def encode_with_offsets(self, texts: Sequence[str]) -> list[Encoded]:
        return [
            Encoded(ids, self._offsets(text, ids)) for text, ids in zip(texts, self.encode_batch(texts), strict=True)
        ]

    @cached_property
    def _byte_lengths(self) -> list[int]:
        is_byte = self._processor.is_byte
        return [
            1 if is_byte(token) else len(piece.replace("▁", " ").encode())
            for token, piece in enumerate(self.pieces[:-1])
        ]

    def _offsets(self, text: str, ids: list[int]) -> list[tuple[int, int]]:
        # Our models do not normalise, so the pieces spell out the text after one added space.
        owner = [0] + [index for index, character in enumerate(text.replace("▁", " ")) for _ in character.encode()]
        offsets, start = [], 0
        for token in ids:
            end = start + self._byte_lengths[token]
            offsets.append((owner[start], owner[end - 1] + 1 if end > 1 else 0))
            start = end
        return offsets

    def _decode(self, ids: list[int]) -> str:
        return self._processor.decode(ids)


def vocabulary_from_files(files: Mapping[str, bytes], origin: str) -> Vocabulary:
    """Rebuild a vocabulary from its `files`. `origin` names their place in messages."""
    if _SENTENCEPIECE not in files and not {_BPE_PIECES, _BPE_MERGES} <= files.keys():
        raise PrinceError(
            f"{origin}: holds no vocabulary ({_BPE_PIECES} with {_BPE_MERGES}, or {_SENTENCEPIECE}). "
            "Give a hub id such as facebook/bart-base, or a folder made by `prince import` or `prince binarize`."
        )
    try:
        vocabulary = _SentencePiece(files) if _SENTENCEPIECE in files else _ByteLevelBpe(files)
    except Exception as error:  # tokenizers raises plain Exception.
        raise PrinceError(f"{origin}: its vocabulary files are damaged ({error}). Fetch or make them again.") from error
    if tuple(vocabulary.pieces[:4]) != SPECIAL_PIECES or vocabulary.pieces[-1] != MASK_PIECE:
        raise PrinceError(
            f"{origin}: the vocabulary does not start with {' '.join(SPECIAL_PIECES)} and end with {MASK_PIECE}. "
            "Use BART's, or train one with `prince binarize --train-vocab`."
        )
    return vocabulary


def _files_of_tokenizer_json(path: Path) -> dict[str, bytes]:
    """transformers 5 saves a tokenizer as this one file. Tokens that were added after `<mask>` are left out."""
    try:
        stored = json.loads(path.read_bytes())
        ids = stored["model"]["vocab"] | {token["content"]: token["id"] for token in stored["added_tokens"]}
        ids = {piece: token for piece, token in ids.items() if token <= ids.get(MASK_PIECE, token)}
        merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in stored["model"]["merges"]]
    except (ValueError, KeyError, TypeError) as error:
        raise PrinceError(f"{path}: not a byte-level BPE tokenizer. Use BART's.") from error
    return {_BPE_PIECES: json.dumps(ids).encode(), _BPE_MERGES: "\n".join(["#version: 0.2", *merges, ""]).encode()}


def load_vocabulary(source: str | Path) -> Vocabulary:
    """Load the vocabulary of a hub id or a folder, checking it against the folder's manifest if it has one."""
    own = model_of(source)
    name = adapter_base(own) if kind_of(own) == "adapter" else str(own) if own.is_dir() else str(source)
    folder = local_folder(name, [_BPE_PIECES, _BPE_MERGES, "tokenizer.json"])
    paths = (folder / name for name in (_BPE_PIECES, _BPE_MERGES, _SENTENCEPIECE))
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    if not files and (folder / "tokenizer.json").is_file():
        files = _files_of_tokenizer_json(folder / "tokenizer.json")
    vocabulary = vocabulary_from_files(files, str(source))
    if not (own / MANIFEST_NAME).is_file():
        return vocabulary
    if Manifest.read(own).vocabulary_hash not in (None, vocabulary.hash):
        raise PrinceError(
            f"{source}: the vocabulary files are not the ones that this folder was made with. "
            "Restore them, or make the folder again."
        )
    if (own / _DICTIONARY).is_file() and (own / _DICTIONARY).read_bytes().split() != vocabulary.listing.split():
        raise PrinceError(
            f"{own / _DICTIONARY}: does not fit this folder's vocabulary. Restore it, or make the folder again."
        )
    return vocabulary


def train_vocabulary(texts: Iterable[str], size: int) -> Vocabulary:
    """Train a lossless sentencepiece vocabulary of at most `size` symbols, 256 of them for raw bytes."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.set_random_generator_seed(1)
    try:
        sentencepiece.SentencePieceTrainer.train(
            # Odd white space is left to the byte pieces: fairseq splits its dictionaries and lines at it.
            sentence_iterator=(" ".join(text.split()) for text in texts),
            model_writer=model,
            model_type="bpe",
            vocab_size=size - 1,
            hard_vocab_limit=False,
            byte_fallback=True,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            input_sentence_size=_MAX_TRAINING_SENTENCES,
            bos_id=BOS,
            pad_id=PAD,
            eos_id=EOS,
            unk_id=UNK,
            minloglevel=2,
        )
    except (RuntimeError, ValueError) as error:
        raise PrinceError(
            f"cannot train a vocabulary of {size} symbols on these texts ({str(error).rpartition('] ')[2].strip()}). "
            "Raise --train-vocab: it must cover 256 bytes and the texts' common characters."
        ) from error
    return _SentencePiece({_SENTENCEPIECE: model.getvalue()})
