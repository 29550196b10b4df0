"""The PRINCE objective: which tokens are masked, and what the decoder is fed.

    tokens          <s> Tom Cruise was born in New York City in the year 1962 . </s>
    source          <s> Tom Cruise was born in M   M    M    M  the year 1962 . </s>
    target                                     New York City in
    positions                                  6   7    8    9
    decoder input, noise "none"                in  New  York City
    decoder input, noise "entity"              in  M    M    City

`with_start` then puts BART's start symbols in front, where they carry no loss:

    target                                     .    .   New York City in
    positions                                  0    1   6   7    8    9
    decoder input                              </s> <s> in  M    M    City

A batch is noised at once, yet each row depends only on the seed, the epoch and the sentence's index.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.marks import ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, Vocabulary

FRAGMENT_MODES = ("single", "multi")
DECODER_NOISE_MODES = ("entity", "common", "none")
DECODER_STARTS = ("bart", "mass")
TARGETS = ("fragment", "sentence")

_CHOICES = {
    "fragments": FRAGMENT_MODES,
    "decoder_noise": DECODER_NOISE_MODES,
    "decoder_start": DECODER_STARTS,
    "target": TARGETS,
}
_COMMON_SHARE = 0.25
_MASK_SHARE, _RANDOM_SHARE = 0.8, 0.1
_WEIGHT_PER_ENTITY_TOKEN = 4

_Ints = NDArray[np.int64]
_Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class NoiseSettings:
    """The defaults are the PRINCE paper's (section 4.3). It does not say how the decoder starts."""

    mask_ratio: float = 0.3
    fragments: str = "single"
    decoder_noise: str = "entity"
    decoder_start: str = "bart"
    target: str = "fragment"

    def __post_init__(self) -> None:
        if not 0 < self.mask_ratio <= 1:
            raise PrinceError(f"--mask-ratio {self.mask_ratio}: not a share. Give a number above 0 and at most 1.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                flag = f"--{name.replace('_', '-')}"
                raise PrinceError(f"{flag} {getattr(self, name)}: unknown mode. Choose from {', '.join(choices)}.")
        if self.target == "sentence" and self.decoder_start == "mass":
            raise PrinceError(
                "--target sentence rebuilds a sentence from its start, as BART does, so it cannot take "
                "--decoder-start mass. Leave one of them out."
            )


class Noised(NamedTuple):
    """A row for each sentence, padded on the right. All but `source` have a column for each target token."""

    source: _Ints
    decoder_input: _Ints
    target: _Ints
    positions: _Ints
    target_marks: _Ints


class Dice:
    """Random numbers that are a hash (SplitMix64) of seed, epoch, sentence, purpose and column."""

    def __init__(self, seed: int, epoch: int, indices: _Ints) -> None:
        run = np.random.SeedSequence([seed % 2**64, epoch]).generate_state(1, np.uint64).astype(np.uint64)
        self._rows = self._mix(run + indices.astype(np.uint64))[:, None]

    @staticmethod
    def _mix(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
        state = state * np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return state ^ (state >> np.uint64(31))

    def roll(self, purpose: int, columns: int) -> NDArray[np.float64]:
        """Uniform numbers in [0, 1), a row for each sentence."""
        counters = np.arange(columns, dtype=np.uint64) + np.uint64(purpose << 32)
        return (self._mix(self._rows + counters) >> np.uint64(11)) * 2.0**-53


_START, _ENTITY_ORDER, _GROWTH, _COMMON, _KIND, _REPLACEMENT = range(6)


def _last_where(flags: _Flags, missing: int) -> _Ints:
    """For each column, the nearest flagged column at or before it."""
    return np.maximum.accumulate(np.where(flags, np.arange(flags.shape[1]), missing), axis=1)


def _next_where(flags: _Flags, missing: int) -> _Ints:
    """For each column, the nearest flagged column at or after it."""
    return np.minimum.accumulate(np.where(flags, np.arange(flags.shape[1]), missing)[:, ::-1], axis=1)[:, ::-1]


def _in_long_entity(marks: _Ints) -> _Flags:
    later = marks == ENTITY_LATER
    return later | np.roll(later, -1, axis=1)


def _single_fragment(marks: _Ints, lengths: _Ints, sizes: _Ints, dice: Dice) -> _Flags:
    """One span. Its weight grows with the tokens of the multi-token entities that it holds whole."""
    width = marks.shape[1]
    columns = np.arange(width)
    boundary = marks != ENTITY_LATER
    ends = np.minimum(columns + sizes, width - 1)
    inner_starts = _next_where(boundary, width - 1)
    inner_ends = np.take_along_axis(_last_where(boundary, 0), ends, axis=1)
    long = _in_long_entity(marks)
    before: _Ints = np.cumsum(long, axis=1) - long
    covered = np.take_along_axis(before, inner_ends, axis=1) - np.take_along_axis(before, inner_starts, axis=1)
    fits = (columns >= 1) & (columns + sizes <= lengths + 1)
    totals = np.cumsum(fits * (1 + _WEIGHT_PER_ENTITY_TOKEN * np.maximum(covered, 0)), axis=1)
    start = (totals <= dice.roll(_START, 1) * totals[:, -1:]).sum(axis=1, keepdims=True)
    return (columns >= start) & (columns < start + sizes)


def _multi_fragment(marks: _Ints, lengths: _Ints, sizes: _Ints, dice: Dice) -> _Flags:
    """Multi-token entities in random order, then the other entities, then their neighbours from the inside out."""
    width = marks.shape[1]
    columns = np.arange(width)
    entity = marks != OTHER
    anchor = columns == 1 + (dice.roll(_START, 1) * lengths).astype(np.int64)
    seeds = np.where(entity.any(axis=1, keepdims=True), entity, anchor)
    distance = np.minimum(columns - _last_where(seeds, -width), _next_where(seeds, 2 * width) - columns)
    entity_order = np.take_along_axis(dice.roll(_ENTITY_ORDER, width), _last_where(marks != ENTITY_LATER, 0), axis=1)
    keys = np.where(entity, entity_order + ~_in_long_entity(marks), 2 + distance + dice.roll(_GROWTH, width))
    keys[(columns < 1) | (columns > lengths)] = np.inf
    return np.argsort(np.argsort(keys, axis=1, kind="stable"), axis=1) < sizes


def draw_fragments(tokens: _Ints, marks: _Ints, settings: NoiseSettings, dice: Dice) -> _Flags:
    """Choose the tokens to mask. `tokens` holds rows of `<s>`, at least one token and `</s>`, padded on the right."""
    lengths = (tokens != PAD).sum(axis=1, keepdims=True) - 2
    sizes = np.maximum(np.rint(settings.mask_ratio * lengths), 1).astype(np.int64)
    return (_single_fragment if settings.fragments == "single" else _multi_fragment)(marks, lengths, sizes, dice)


def mask_fragments(
    tokens: _Ints, marks: _Ints, fragments: _Flags, settings: NoiseSettings, vocabulary: Vocabulary, dice: Dice
) -> Noised:
    """Make the model's inputs and targets for the given `fragments`."""
    predicted = fragments if settings.target == "fragment" else (tokens != PAD) & (tokens != BOS)
    sizes = predicted.sum(axis=1, keepdims=True)
    width = int(sizes.max())
    real = np.arange(width) < sizes
    positions = np.zeros(real.shape, np.int64)
    positions[real] = np.nonzero(predicted)[1]
    target = np.where(real, np.take_along_axis(tokens, positions, axis=1), PAD)
    target_marks = np.where(real, np.take_along_axis(marks, positions, axis=1), OTHER)
    decoder_input = np.where(real, np.take_along_axis(tokens, positions - 1, axis=1), PAD)
    if settings.decoder_noise != "none":
        if settings.decoder_noise == "entity":
            noised = target_marks == ENTITY_LATER
        else:
            noised = real & (dice.roll(_COMMON, width) < _COMMON_SHARE)
        if settings.decoder_start == "bart":
            noised &= decoder_input != BOS
        decoder_input = hide(decoder_input, noised, vocabulary, dice)
    return Noised(np.where(fragments, vocabulary.mask_id, tokens), decoder_input, target, positions, target_marks)


def hide(decoder_input: _Ints, chosen: _Flags, vocabulary: Vocabulary, dice: Dice) -> _Ints:
    """BERT's rule for the `chosen` inputs: mostly `<mask>`, sometimes a random token, and sometimes no change."""
    width, ordinary = decoder_input.shape[1], vocabulary.ordinary_ids
    kind = dice.roll(_KIND, width)
    random_tokens = ordinary.start + (dice.roll(_REPLACEMENT, width) * len(ordinary)).astype(np.int64)
    replacements = np.where(kind < _MASK_SHARE, vocabulary.mask_id, random_tokens)
    return np.where(chosen & (kind < _MASK_SHARE + _RANDOM_SHARE), replacements, decoder_input)


def with_start(noised: Noised, decoder_start: str) -> Noised:
    """What the decoder runs on. BART's has never run without `</s> <s>`, and is worse than a guess if they are gone."""
    if decoder_start == "mass":
        return noised
    has_bos = noised.positions[:, :1] == 1
    columns = np.arange(noised.target.shape[1] + 2)
    taken = columns + (has_bos & (columns > 0))

    def started(rows: _Ints, first: int, second: int, padding: int) -> _Ints:
        whole = np.pad(rows, ((0, 0), (2, 1)), constant_values=padding)
        whole[:, :2] = first, second
        return np.take_along_axis(whole, taken, axis=1)

    fed = started(noised.decoder_input, EOS, BOS, PAD)
    rest = started(noised.target, PAD, PAD, PAD), started(noised.positions, 0, 1, 0)
    marks = started(noised.target_marks, OTHER, OTHER, OTHER)
    width = int((fed != PAD).sum(axis=1).max())
    return Noised(noised.source, *(rows[:, :width] for rows in (fed, *rest, marks)))
