"""Corpus BLEU-4 under a named protocol."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU

from prince_fairseq.errors import PrinceError
from prince_fairseq.metrics.batch import Batch
from prince_fairseq.metrics.overlap import ORDERS, ngram_counts
from prince_fairseq.metrics.protocols import Protocol, Tokens, protocol_named, tokenize


def corpus_bleu(hypotheses: Sequence[str], references: Sequence[Sequence[str]], protocol: str = "kgpt") -> float:
    """BLEU in percent. `references[i]` lists the texts for `hypotheses[i]`; a hypothesis with none is left out.

    Only the `coco` protocol needs Java.
    """
    rules = protocol_named(protocol)
    if any(isinstance(texts, str) for texts in references):
        raise PrinceError("BLEU: a text stands where a list of references should. Write [[text], [text], ...].")
    if len(hypotheses) != len(references) or not any(references):
        raise PrinceError(
            f"BLEU: {len(hypotheses):,} hypotheses, and references for {sum(map(bool, references)):,}. "
            "Give a list of references for each hypothesis."
        )
    sides = tokenize(hypotheses, [texts[: rules.references] for texts in references], rules.bleu_tokens)
    rows = [statistics(hypothesis, texts, rules) for hypothesis, texts in zip(*sides, strict=True) if texts]
    return from_totals([sum(column) for column in zip(*rows, strict=True)], rules)


def signature(batch: Batch) -> str:
    return f"{batch.protocol.bleu_tokens},smooth={batch.protocol.smoothing}"


def measure(batch: Batch) -> list[list[int]]:
    return [statistics(*sides, batch.protocol) for sides in batch.tokens(batch.protocol.bleu_tokens)]


def from_totals(totals: Sequence[float], protocol: Protocol) -> float:
    counts = [round(total) for total in totals]
    return BLEU.compute_bleu(counts[2:6], counts[6:], counts[0], counts[1], smooth_method=protocol.smoothing).score


def statistics(hypothesis: Tokens, references: Sequence[Tokens], protocol: Protocol) -> list[int]:
    """The hypothesis's length, the closest reference length, then matched and total n-grams of each order."""
    lengths = [len(reference) for reference in references]
    if len(references) < (protocol.references or 0):
        lengths.append(0)
    closest = min(lengths, key=lambda length: (abs(length - len(hypothesis)), length))
    matched = []
    for order in ORDERS:
        found = ngram_counts(hypothesis, order)
        allowed: dict[tuple[str, ...], int] = {}
        for counts in (ngram_counts(reference, order) for reference in references):
            for ngram in found.keys() & counts.keys():
                allowed[ngram] = max(allowed.get(ngram, 0), counts[ngram])
        matched.append(sum(min(found[ngram], count) for ngram, count in allowed.items()))
    return [len(hypothesis), closest, *matched, *(max(0, len(hypothesis) - order + 1) for order in ORDERS)]
