"""What the model will see in pre-training, as plain records and as coloured text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from prince_fairseq.denoising.noise import NoiseSettings, with_start
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER
from prince_fairseq.store.vocabulary import MASK_PIECE, load_vocabulary

_ENTITY, _NOISED = "36", "1;31"


def preview(folder: Path, split: str, settings: NoiseSettings, *, seed: int, epoch: int) -> Iterator[dict[str, Any]]:
    """A record for each sentence of a binarized folder."""
    vocabulary = load_vocabulary(folder)
    sentences = Sentences(folder, split, vocabulary, settings, seed)
    for index in range(len(sentences)):
        (tokens,), (marks,) = sentences.clean(np.array([index]))
        noised = sentences.noised(np.array([index]), epoch)
        starts = np.flatnonzero(marks == ENTITY_FIRST).tolist()
        rows = {"source": noised.source[0], "decoder_input": noised.decoder_input[0], "target": noised.target[0]}
        fed = with_start(noised, settings.decoder_start).decoder_input[0]
        yield {
            "tokens": [vocabulary.pieces[token] for token in tokens],
            "entities": [[start, start + 1 + int(np.argmin(marks[start + 1 :] == ENTITY_LATER))] for start in starts],
            **{name: [vocabulary.pieces[token] for token in row] for name, row in rows.items()},
            "positions": noised.positions[0].tolist(),
            "decoder_start": [vocabulary.pieces[token] for token in fed[: -len(noised.target[0])]],
        }


def render(record: dict[str, Any], *, colour: bool) -> str:
    """Entities are bracketed, and in colour cyan; what noise changed is red."""

    def paint(text: str, code: str, wanted: bool) -> str:
        return f"\033[{code}m{text}\033[0m" if colour and wanted else text

    def row(name: str, cells: list[str]) -> str:
        return f"{name:<15}{' '.join(cells)}".rstrip() + "\n"

    tokens, positions = record["tokens"], record["positions"]
    in_entity = {place for start, end in record["entities"] for place in range(start, end)}
    shown = [paint(token, _ENTITY, place in in_entity) for place, token in enumerate(tokens)]
    for start, end in record["entities"]:
        shown[start] = f"[{shown[start]}"
        shown[end - 1] += "]"
    inputs, targets = [*record["decoder_start"]], [" " * len(symbol) for symbol in record["decoder_start"]]
    for fed, target, place in zip(record["decoder_input"], record["target"], positions, strict=True):
        width = max(len(fed), len(target))
        inputs.append(paint(fed.ljust(width), _NOISED, fed != tokens[place - 1]))
        targets.append(paint(target.ljust(width), _ENTITY, place in in_entity))
    source = [paint(token, _NOISED, token == MASK_PIECE) for token in record["source"]]
    return row("tokens", shown) + row("source", source) + row("decoder input", inputs) + row("target", targets)
