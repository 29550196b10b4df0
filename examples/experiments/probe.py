"""Tests PRINCE's claim directly: how often does a pre-trained model write a masked multi-token entity exactly?

One entity of each sentence is masked, the same for every model. The model decodes greedily and is given no true token
of it. It is fed either its own earlier tokens, or masks, as PRINCE's noise feeds it.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import checkpoint_utils
from scipy import stats
from tqdm import tqdm

from prince_fairseq.denoising.noise import Dice, NoiseSettings, mask_fragments
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.errors import PrinceError, exit_status
from prince_fairseq.plugin.denoising_task import PrinceDenoisingConfig, PrinceDenoisingTask
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER
from prince_fairseq.store.vocabulary import PAD, Vocabulary, load_vocabulary

_NO_NOISE = NoiseSettings(decoder_noise="none")
_BATCH = 32


def load_model(folder: Path, checkpoint: Path) -> Any:
    if not checkpoint.is_file():
        raise PrinceError(f"{checkpoint}: no such file. Give a checkpoint.")
    task = PrinceDenoisingTask(PrinceDenoisingConfig(data=str(folder), seed=1))
    (model,), _ = checkpoint_utils.load_model_ensemble([str(checkpoint)], task=task)
    return model.eval().to("cuda" if torch.cuda.is_available() else "cpu")


def one_entity(marks: np.ndarray, index: int) -> np.ndarray:
    """Flags on the tokens of one multi-token entity of a sentence, if it has any."""
    flags = np.zeros(len(marks), bool)
    starts = np.flatnonzero((marks[:-1] == ENTITY_FIRST) & (marks[1:] == ENTITY_LATER))
    if len(starts):
        start = np.random.default_rng(index).choice(starts)
        flags[start : start + 1 + np.argmin(marks[start + 1 :] == ENTITY_LATER)] = True
    return flags


@torch.inference_mode()
def written_exactly(model: Any, sentences: Sentences, vocabulary: Vocabulary, indices: np.ndarray) -> dict[str, list]:
    tokens, marks = sentences.clean(indices)
    fragments = np.array([one_entity(row, index) for row, index in zip(marks, indices, strict=True)])
    if not (kept := fragments.any(axis=1)).any():
        return {}
    masked = mask_fragments(tokens[kept], marks[kept], fragments[kept], _NO_NOISE, vocabulary, Dice(0, 0, indices))
    device = next(model.parameters()).device
    source, fed, target, positions, target_marks = (torch.from_numpy(rows).to(device) for rows in masked)
    # Greedy decoding writes the entity if and only if each true token is the likeliest after the true ones before it.
    inputs = {"own_tokens": fed, "masks": fed.masked_fill(target_marks == ENTITY_LATER, vocabulary.mask_id)}
    exact = {}
    for name, decoder_input in inputs.items():
        logits, _ = model(source, source.ne(PAD).sum(dim=1), decoder_input, positions)
        exact[name] = (logits.argmax(dim=-1).eq(target) | target.eq(PAD)).all(dim=1).tolist()
    return exact


def probe(model: Any, folder: Path, split: str, most: int) -> dict[str, Any]:
    vocabulary = load_vocabulary(folder)
    sentences = Sentences(folder, split, vocabulary, _NO_NOISE, 1)
    chosen = np.random.default_rng(1).permutation(len(sentences))[:most]
    chosen = chosen[np.argsort(sentences.sizes[chosen], kind="stable")]
    exact: dict[str, list[bool]] = {}
    for start in tqdm(range(0, len(chosen), _BATCH), desc=split, unit=" batches", disable=None):
        for name, flags in written_exactly(model, sentences, vocabulary, chosen[start : start + _BATCH]).items():
            exact.setdefault(name, []).extend(flags)
    if not exact:
        raise PrinceError(f"{folder}: its {split} split has no entity of several tokens. Give a larger corpus.")
    report: dict[str, Any] = {"entities": len(exact["masks"])}
    for name, flags in exact.items():
        interval = stats.binomtest(sum(flags), len(flags)).proportion_ci()
        report[name] = {"mean": 100 * sum(flags) / len(flags), "interval": [100 * interval.low, 100 * interval.high]}
    return report


def _probe_both_splits(args: argparse.Namespace) -> None:
    model = load_model(args.data, args.checkpoint)
    print(json.dumps({split: probe(model, args.data, split, args.sentences) for split in ("train", "valid")}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the binarized corpus that the model was trained on")
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT", help="a checkpoint that pretrain.sh wrote")
    parser.add_argument("--sentences", type=int, default=1000, metavar="N", help="of each split (default: 1000)")
    args = parser.parse_args()
    if args.sentences < 1:
        parser.error(f"--sentences {args.sentences}: give 1 or more.")
    return exit_status(parser.prog, lambda: _probe_both_splits(args))


if __name__ == "__main__":
    sys.exit(main())
