"""Our vocabulary as the files that transformers' `AutoTokenizer` loads."""

import json
from pathlib import Path

from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from prince_fairseq.store.vocabulary import BOS, EOS, MASK_PIECE, SPECIAL_PIECES, Vocabulary

_SPACE = "▁"


def _byte_level(ids: dict[str, int], merges_file: bytes) -> Tokenizer:
    lines = [line for line in merges_file.decode("utf-8-sig").splitlines() if line and not line.startswith("#version")]
    tokenizer = Tokenizer(models.BPE(ids, [(left, right) for left, right in (line.split(" ") for line in lines)]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _sentencepiece(ids: dict[str, int]) -> Tokenizer:
    """sentencepiece's BPE always makes the piece that it lists first, so the pieces' order gives the merges."""
    cuts = ((piece[:cut], piece[cut:]) for piece in ids for cut in range(1, len(piece)))
    merges = [(left, right) for left, right in cuts if left in ids and right in ids]
    ordinary = [pair for pair in merges if "".join(pair) not in (*SPECIAL_PIECES, MASK_PIECE)]
    tokenizer = Tokenizer(models.BPE(ids, ordinary, byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend(_SPACE), normalizers.Replace(" ", _SPACE)])
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace(_SPACE, " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", left=1)]
    )
    return tokenizer


def write_tokenizer(folder: Path, vocabulary: Vocabulary, max_length: int, *, reads_masks: bool = False) -> None:
    ids = {piece: token for token, piece in enumerate(vocabulary.pieces)}
    merges = vocabulary.files.get("merges.txt")
    tokenizer = _sentencepiece(ids) if merges is None else _byte_level(ids, merges)
    tokenizer.add_special_tokens([*SPECIAL_PIECES, AddedToken(MASK_PIECE, lstrip=reads_masks)])
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", BOS), ("</s>", EOS)]
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        **dict(zip(("bos_token", "pad_token", "eos_token", "unk_token"), SPECIAL_PIECES, strict=True)),
        "mask_token": MASK_PIECE,
        "model_max_length": max_length,
        "model_input_names": ["input_ids", "attention_mask"],
        "clean_up_tokenization_spaces": False,
        "split_special_tokens": not reads_masks,  # A `<mask>` in a value stays text, as in fine-tuning.
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
