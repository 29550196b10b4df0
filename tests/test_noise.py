import json
import random

import numpy as np
import pytest

from commands import prince, refusal
from prince_fairseq.denoising.noise import Dice, NoiseSettings, draw_fragments, mask_fragments
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, load_vocabulary

WORDS = "<s> Tom Cruise was born in New York City in the year 1962 . </s>".split()  # noqa: SIM905
ENTITIES = [(1, 3), (6, 9), (12, 13)]


@pytest.fixture(scope="module")
def vocabulary(sample_corpus):
    return load_vocabulary(sample_corpus)


class AlwaysMask(Dice):
    def roll(self, purpose, columns):
        return np.zeros((1, columns))


def marks_of(length, entities):
    marks = np.full(length, OTHER)
    for start, end in entities:
        marks[start:end] = ENTITY_LATER
        marks[start] = ENTITY_FIRST
    return marks


def worked_example(vocabulary, start, end, noise):
    tokens = np.arange(10, 10 + len(WORDS))[None]
    fragment = np.isin(np.arange(len(WORDS)), range(start, end))[None]
    settings, dice = NoiseSettings(decoder_noise=noise), AlwaysMask(1, 1, np.arange(1))
    noised = mask_fragments(tokens, marks_of(len(WORDS), ENTITIES)[None], fragment, settings, vocabulary, dice)
    words = [" ".join("M" if t == vocabulary.mask_id else WORDS[t - 10] for t in row[0]) for row in noised[:3]]
    return *words, noised.positions[0].tolist()


@pytest.mark.parametrize(("noise", "fed"), [("none", "in New York City"), ("entity", "in M M City")])
def test_worked_example(vocabulary, noise, fed):
    source = "<s> Tom Cruise was born in M M M M the year 1962 . </s>"
    assert worked_example(vocabulary, 6, 10, noise) == (source, fed, "New York City in", [6, 7, 8, 9])


def test_a_cut_entity_is_noised_from_the_first_input_and_a_one_token_entity_never(vocabulary):
    assert worked_example(vocabulary, 7, 14, "entity")[1] == "M M City in the year 1962"


def random_batch(count, seed=0):
    draw = random.Random(seed)
    tokens, marks = np.full((count, 62), PAD), np.full((count, 62), OTHER)
    for row in range(count):
        length = draw.randint(1, 60)
        tokens[row, : length + 2] = [BOS, *(draw.randrange(10, 400) for _ in range(length)), EOS]
        place = draw.randint(1, 12)
        while place <= length:
            end = min(place + draw.randint(1, 4), length + 1)
            marks[row] += marks_of(62, [(place, end)])
            place = end + draw.randint(0, 14)
    return tokens, marks


def noise(vocabulary, tokens, marks, *, seed=1, epoch=1, indices=None, **settings):
    dice = Dice(seed, epoch, np.arange(len(tokens)) if indices is None else indices)
    fragments = draw_fragments(tokens, marks, NoiseSettings(**settings), dice)
    return mask_fragments(tokens, marks, fragments, NoiseSettings(**settings), vocabulary, dice)


@pytest.mark.parametrize("fragments", ["single", "multi"])
@pytest.mark.parametrize("ratio", [0.3, 0.01, 1.0])
def test_the_share_is_exact_and_the_target_is_what_was_masked(vocabulary, fragments, ratio):
    tokens, marks = random_batch(500)
    noised = noise(vocabulary, tokens, marks, fragments=fragments, mask_ratio=ratio, decoder_noise="none")
    for clean, source, fed, target, positions in zip(tokens, *noised[:4], strict=True):
        length, masked = (clean != PAD).sum() - 2, np.flatnonzero(source != clean)
        assert len(masked) == max(1, round(ratio * length))
        assert masked[0] >= 1 and masked[-1] <= length
        assert (source[masked] == vocabulary.mask_id).all()
        assert positions[target != PAD].tolist() == masked.tolist()
        assert target[target != PAD].tolist() == clean[masked].tolist()
        assert fed[target != PAD].tolist() == clean[masked - 1].tolist()
        assert fragments == "multi" or (np.diff(masked) == 1).all()


def test_a_single_fragment_favours_whole_entities_but_can_fall_anywhere(vocabulary):
    tokens = np.tile([BOS, *range(10, 23), EOS], (4000, 1))
    starts = noise(vocabulary, tokens, np.tile(marks_of(15, ENTITIES), (4000, 1))).positions[:, 0]
    assert set(starts) == set(range(1, 11))
    assert np.isin(starts, [1, 5, 6]).mean() > 0.7  # Three of the ten starts hold a whole entity.


def test_several_fragments_take_entities_first_and_grow_around_them(vocabulary):
    tokens, marks = random_batch(500)
    masked = noise(vocabulary, tokens, marks, fragments="multi").source != tokens
    for row, entity in zip(masked, marks != OTHER, strict=True):
        assert (row & entity).sum() == min(row.sum(), entity.sum())
        spans = np.split(np.flatnonzero(row), np.flatnonzero(np.diff(np.flatnonzero(row)) > 1) + 1)
        assert all(entity[span].any() for span in spans) or (len(spans) == 1 and not entity.any())


@pytest.mark.parametrize("fragments", ["single", "multi"])
def test_entity_noise_touches_only_prefixes_80_10_10(vocabulary, fragments):
    tokens, marks = random_batch(4000)
    noised = noise(vocabulary, tokens, marks, fragments=fragments)
    clean = noise(vocabulary, tokens, marks, fragments=fragments, decoder_noise="none").decoder_input
    later = np.take_along_axis(marks, noised.positions, axis=1) == ENTITY_LATER
    assert (noised.decoder_input[~later] == clean[~later]).all()
    fed = noised.decoder_input[later]
    masked, kept = fed == vocabulary.mask_id, fed == clean[later]
    assert [masked.mean(), kept.mean(), (~masked & ~kept).mean()] == pytest.approx([0.8, 0.1, 0.1], abs=0.015)
    assert all(token in vocabulary.ordinary_ids for token in fed[~masked].tolist())


def test_common_noise_takes_a_quarter_of_all_inputs(vocabulary):
    noised = noise(vocabulary, *random_batch(4000), decoder_noise="common")
    masked = noised.decoder_input == vocabulary.mask_id
    assert not masked[noised.target == PAD].any()
    for mark in (OTHER, ENTITY_LATER):
        assert masked[(noised.target != PAD) & (noised.target_marks == mark)].mean() == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("fragments", ["single", "multi"])
def test_noise_depends_on_seed_epoch_and_index_alone(vocabulary, fragments):
    tokens, marks = random_batch(40)
    together = noise(vocabulary, tokens, marks, fragments=fragments)
    for index in range(40):
        rows = np.s_[index : index + 1, : (tokens[index] != PAD).sum()]
        alone = noise(vocabulary, tokens[rows], marks[rows], indices=np.array([index]), fragments=fragments)
        assert all((one[0] == many[index, : one.shape[1]]).all() for one, many in zip(alone, together, strict=True))
    for change in ({"seed": 2}, {"epoch": 2}):
        assert not np.array_equal(noise(vocabulary, tokens, marks, fragments=fragments, **change)[1], together[1])


def preview(*arguments):
    return [json.loads(line) for line in prince("preview", *arguments, "--json").stdout.splitlines()]


def test_the_rules_hold_on_non_ascii_text_through_the_commands(tmp_path, bart_vocabulary):
    names = ["Łódź", "São Paulo", "東京都", "Zürich", "Αθήνα", "🦀 Rust", "Ōsaka Bay", "Reykjavík"]
    draw, lines = random.Random(0), {}
    for number in range(150):
        text, entities = f"Route №{number}", []
        for name, word in zip(draw.sample(names, 3), [" left ", " for ", " — über "], strict=True):
            text += word + name
            entities.append({"start": len(text) - len(name), "end": len(text), "title": None, "qid": None})
        lines[f"{text}."] = entities
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps({"text": text, "entities": found}) + "\n" for text, found in lines.items()))
    prince("binarize", corpus, "--vocab", bart_vocabulary, "--out", tmp_path / "data", "--workers", 1)
    vocabulary = load_vocabulary(bart_vocabulary)
    ids = {piece: token for token, piece in enumerate(vocabulary.pieces)}
    prefixes = []
    for record in preview(tmp_path / "data", "-n", 999):
        tokens, text = record["tokens"], vocabulary.decode(map(ids.get, record["tokens"]))
        spelled = [vocabulary.decode(map(ids.get, tokens[start:end])).strip() for start, end in record["entities"]]
        assert spelled == [text[entity["start"] : entity["end"]] for entity in lines[text]]
        assert record["source"].count("<mask>") == len(record["target"]) == round(0.3 * (len(tokens) - 2))
        for place, fed in zip(record["positions"], record["decoder_input"], strict=True):
            if any(start < place < end for start, end in record["entities"]):
                prefixes.append(fed == "<mask>")
            else:
                assert fed == tokens[place - 1]
    assert np.mean(prefixes) == pytest.approx(0.8, abs=0.06)


def test_preview_changes_with_the_epoch_except_for_validation(sample_corpus):
    assert preview(sample_corpus) != preview(sample_corpus, "--epoch", 2)
    assert preview(sample_corpus, "--split", "valid") == preview(sample_corpus, "--split", "dev", "--epoch", 2)


def test_preview_shows_pairs_as_text(sample_pairs):
    (record,) = preview(sample_pairs, "-n", 1)
    assert list(record) == ["id", "source", "target"]
    assert f"source         {record['source']}\n" in prince("preview", sample_pairs).stdout


def test_preview_refuses_bad_input(sample_corpus, tmp_path):
    assert "Choose one of: train, valid" in refusal("preview", sample_corpus, "--split", "test")
    assert "--mask-ratio 30" in refusal("preview", sample_corpus, "--mask-ratio", 30)
    assert "prince binarize" in refusal("preview", tmp_path)
