"""Tests PRINCE's claim directly: how often does a pre-trained model write a masked multi-token entity exactly?

One entity of each sentence is masked, the same for every model. The model decodes greedily and is given no true token
of it. It is fed either its own earlier tokens, or masks, as PRINCE's noise feeds it.
"""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import checkpoint_utils
from scipy import stats
from tqdm import tqdm

from prince_fairseq.denoising.noise import (
    DECODER_STARTS,
    TARGETS,
    Dice,
    Noised,
    NoiseSettings,
    mask_fragments,
    with_start,
)
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.errors import PrinceError, exit_status
from prince_fairseq.plugin.denoising_task import PrinceDenoisingConfig, PrinceDenoisingTask
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER
from prince_fairseq.store.vocabulary import PAD, Vocabulary, load_vocabulary

_BATCH = 32


def load_model(folder: Path, checkpoint: Path, **flags: str | None) -> tuple[Any, NoiseSettings]:
    """The model, and how to feed it: as `prince_denoising` trained it, or else as `flags` say, but with no noise."""
    if not checkpoint.is_file():
        raise PrinceError(f"{checkpoint}: no such file. Give a checkpoint.")
    task = PrinceDenoisingTask(PrinceDenoisingConfig(data=str(folder), seed=1, decoder_noise="none", **flags))
    (model,), _ = checkpoint_utils.load_model_ensemble([str(checkpoint)], task=task)
    return model.eval().to("cuda" if torch.cuda.is_available() else "cpu"), task.noise


def one_entity(marks: np.ndarray, index: int) -> np.ndarray:
    """Flags on the tokens of one multi-token entity of a sentence, if it has any."""
    flags = np.zeros(len(marks), bool)
    starts = np.flatnonzero((marks[:-1] == ENTITY_FIRST) & (marks[1:] == ENTITY_LATER))
    if len(starts):
        start = np.random.default_rng(index).choice(starts)
        flags[start : start + 1 + np.argmin(marks[start + 1 :] == ENTITY_LATER)] = True
    return flags


@torch.inference_mode()
def _masked_scores(model: Any, noised: Noised, mask_id: int, *inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each decoder input, sentence and column: a masked target's bits, and whether another token is likelier."""
    device = next(model.parameters()).device
    is_masked = np.take_along_axis(noised.source, noised.positions, axis=1) == mask_id
    source, target, positions, fed = (
        torch.from_numpy(rows).to(device)
        for rows in (noised.source, np.where(is_masked, noised.target, PAD), noised.positions, np.concatenate(inputs))
    )
    index = torch.arange(len(source), device=device).repeat(len(inputs))
    (scores,) = model(source, source.ne(PAD).sum(dim=1), fed, positions[index], index, target=target[index])
    scored = np.broadcast_to(is_masked, (len(inputs), *is_masked.shape))
    bits, wrong = np.zeros(scored.shape), np.zeros(scored.shape, bool)
    bits[scored], wrong[scored] = scores.nll.cpu().numpy() / np.log(2), ~scores.correct.cpu().numpy()
    return bits, wrong


def written_exactly(model: Any, sentences: Sentences, vocabulary: Vocabulary, indices: np.ndarray) -> dict[str, list]:
    tokens, marks = sentences.clean(indices)
    fragments = np.array([one_entity(row, index) for row, index in zip(marks, indices, strict=True)])
    if not (kept := fragments.any(axis=1)).any():
        return {}
    settings, mask = sentences.settings, vocabulary.mask_id
    masked = mask_fragments(tokens[kept], marks[kept], fragments[kept], settings, vocabulary, Dice(0, 0, indices))
    masked = with_start(masked, settings.decoder_start)
    hidden = (masked.target_marks == ENTITY_LATER) & (np.take_along_axis(masked.source, masked.positions, 1) == mask)
    # Greedy decoding writes the entity if and only if each true token is the likeliest after the true ones before it.
    _, wrong = _masked_scores(model, masked, mask, masked.decoder_input, np.where(hidden, mask, masked.decoder_input))
    return dict(zip(("own_tokens", "masks"), (~wrong.any(axis=2)).tolist(), strict=True))


def _batches(sentences: Sentences, most: int, label: str) -> Iterable[np.ndarray]:
    chosen = np.random.default_rng(1).permutation(len(sentences))[:most]
    chosen = chosen[np.argsort(sentences.sizes[chosen], kind="stable")]
    return tqdm(np.split(chosen, range(_BATCH, len(chosen), _BATCH)), desc=label, unit=" batches", disable=None)


def fragment_bits(model: Any, settings: NoiseSettings, folder: Path, most: int) -> float:
    """The loss on a masked token of the validation split, which unlike training's own compares across objectives."""
    vocabulary = load_vocabulary(folder)
    sentences = Sentences(folder, "valid", vocabulary, settings, 1)
    total = tokens = 0
    for indices in _batches(sentences, most, "loss"):
        noised = with_start(sentences.noised(indices, 1), settings.decoder_start)
        total += _masked_scores(model, noised, vocabulary.mask_id, noised.decoder_input)[0].sum()
        tokens += (noised.source == vocabulary.mask_id).sum()
    return float(total / tokens)


def probe(model: Any, settings: NoiseSettings, folder: Path, split: str, most: int) -> dict[str, Any]:
    vocabulary = load_vocabulary(folder)
    sentences = Sentences(folder, split, vocabulary, settings, 1)
    exact: dict[str, list[bool]] = {}
    for indices in _batches(sentences, most, split):
        for name, flags in written_exactly(model, sentences, vocabulary, indices).items():
            exact.setdefault(name, []).extend(flags)
    if not exact:
        raise PrinceError(f"{folder}: its {split} split has no entity of several tokens. Give a larger corpus.")
    report: dict[str, Any] = {"entities": len(exact["masks"])}
    for name, flags in exact.items():
        interval = stats.binomtest(sum(flags), len(flags)).proportion_ci()
        report[name] = {"mean": 100 * sum(flags) / len(flags), "interval": [100 * interval.low, 100 * interval.high]}
    return report


def _probe_both_splits(args: argparse.Namespace) -> None:
    loaded = load_model(args.data, args.checkpoint, decoder_start=args.decoder_start, target=args.target)
    report = {split: probe(*loaded, args.data, split, args.sentences) for split in ("train", "valid")}
    print(json.dumps({**report, "bits": fragment_bits(*loaded, args.data, args.sentences)}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the binarized corpus that the model was trained on")
    parser.add_argument(
        "checkpoint", type=Path, metavar="CHECKPOINT", help="a checkpoint that pretrain.sh or prince import wrote"
    )
    parser.add_argument("--sentences", type=int, default=1000, metavar="N", help="of each split (default: 1000)")
    own = "a model that prince_denoising trained is fed as it was then; any other by this"
    parser.add_argument("--decoder-start", choices=DECODER_STARTS, help=f"{own} (default: bart)")
    parser.add_argument("--target", choices=TARGETS, help=f"{own} (default: fragment)")
    args = parser.parse_args()
    if args.sentences < 1:
        parser.error(f"--sentences {args.sentences}: give 1 or more.")
    return exit_status(parser.prog, lambda: _probe_both_splits(args))


if __name__ == "__main__":
    sys.exit(main())
