"""The named ways of scoring. The protocol alone moves BLEU by as much as most methods do."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anyascii import anyascii
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from prince_fairseq.errors import PrinceError
from prince_fairseq.metrics.ptb import ptb_tokens

Tokens = list[str]
Tokenizer = Callable[[Sequence[str]], list[Tokens]]

_WORD_OR_SYMBOL = re.compile(r"\w+|[^\w\s]")
_MTEVAL = Tokenizer13a()


def _mteval(texts: Sequence[str]) -> list[Tokens]:
    return [_MTEVAL(" ".join(text.split())).split() for text in texts]


def _mteval_lower(texts: Sequence[str]) -> list[Tokens]:
    return _mteval([text.lower() for text in texts])


def _symbols(texts: Sequence[str]) -> list[Tokens]:
    return [_WORD_OR_SYMBOL.findall(text.lower()) for text in texts]


def _symbols_ascii(texts: Sequence[str]) -> list[Tokens]:
    return [anyascii(" ".join(tokens)).split() for tokens in _symbols(texts)]


def _spaces(texts: Sequence[str]) -> list[Tokens]:
    return [text.lower().split() for text in texts]


_TOKENIZERS: dict[str, Tokenizer] = {
    "13a": _mteval,
    "13a-lower": _mteval_lower,
    "ptb-lower": ptb_tokens,
    "symbols-lower": _symbols,
    "symbols-lower-ascii": _symbols_ascii,
    "spaces-lower": _spaces,
}


def tokenize(
    hypotheses: Sequence[str], references: Sequence[Sequence[str]], tokenizer: str
) -> tuple[list[Tokens], list[list[Tokens]]]:
    """Tokenize both sides in one call, since one tokenizer has to start Java."""
    distinct = list(dict.fromkeys([*hypotheses, *(text for texts in references for text in texts)]))
    tokens = dict(zip(distinct, _TOKENIZERS[tokenizer](distinct), strict=True))
    return [tokens[text] for text in hypotheses], [[tokens[text] for text in texts] for texts in references]


@dataclass(frozen=True)
class Protocol:
    name: str
    bleu_tokens: str
    overlap_tokens: str  # For METEOR and ROUGE-L.
    parent_tokens: str
    smoothing: str = "none"
    # Only so many references are used. BLEU takes a missing one to have length 0, as multi-bleu.perl does.
    references: int | None = None
    cased: bool = False  # For chrF++.
    infobox: bool = False  # PARENT takes a fact to be its value alone, since all share one subject.
    ter_tokens: str | None = None  # By default, PARENT's.


PROTOCOLS = {
    protocol.name: protocol
    for protocol in [
        Protocol("kgpt", "13a-lower", "ptb-lower", "13a-lower", smoothing="exp"),
        Protocol("coco", "ptb-lower", "ptb-lower", "13a-lower"),
        Protocol("webnlg2017", "symbols-lower-ascii", "symbols-lower-ascii", "symbols-lower-ascii", references=3),
        Protocol("ukp", "symbols-lower", "symbols-lower", "symbols-lower", references=3),
        Protocol("wikibio", "spaces-lower", "spaces-lower", "spaces-lower", references=1, infobox=True),
        Protocol("sacrebleu", "13a", "13a-lower", "13a-lower", smoothing="exp", cased=True, ter_tokens="spaces-lower"),
    ]
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise PrinceError(f"{name}: no such protocol. Choose among: {', '.join(PROTOCOLS)}.")
    return PROTOCOLS[name]
