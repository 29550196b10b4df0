"""Both tasks through fairseq's four commands."""

import json
import shutil

import pytest
import sacrebleu
import torch

from commands import prince
from fairseq_commands import SAMPLE, fairseq, generated, logged, message, recipe, train
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.store.files import read_lines
from prince_fairseq.store.vocabulary import load_vocabulary, train_vocabulary

TASK = ("--task", "prince_data_to_text")
GROUPS = [f"{group}_{kind}" for group in ("entity_first", "entity_later", "other") for kind in ("loss", "accuracy")]


def generate(pairs, model, *flags, **options):
    return fairseq("generate", pairs, *TASK, "--path", model, "--beam", 4, "--max-len-b", 80, *flags, **options)


def entries(pairs, split):
    return [json.loads(line) for line in (pairs.parent / "triples" / f"{split}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(("noise", "fragments"), [("entity", "single"), ("common", "multi"), ("none", "single")])
def test_pretraining_learns_and_logs_each_kind_of_token(sample_corpus, tmp_path, noise, fragments):
    flags = (
        "--decoder-noise",
        noise,
        "--fragments",
        fragments,
        "--mask-ratio",
        0.7,
        "--max-update",
        12,
        "--validate-interval-updates",
        4,
    )
    checks = logged(train("denoising", sample_corpus, tmp_path, *flags), "valid")
    last = {name.removeprefix("valid_"): value for name, value in checks[-1].items()}
    assert last["loss"] < checks[0]["valid_loss"] - 0.3
    assert last.keys() >= set(GROUPS)
    assert min(last[name] for name in GROUPS[::2]) < last["nll_loss"] < max(last[name] for name in GROUPS[::2])

    model = ("--path", tmp_path / "checkpoint_last.pt", "--batch-size", 5, "--log-format", "json")
    again = fairseq("validate", sample_corpus, "--task", "prince_denoising", *model)
    assert logged(again, "valid")[-1]["valid_loss"] == pytest.approx(last["loss"], abs=0.002)


def test_shards_take_turns(sample_corpus, tmp_path):
    lines = next((sample_corpus.parent / "corpus").glob("*.jsonl*"))
    sentences = [f"{line}\n" for line in read_lines(lines)]
    sizes = []
    for name, part in {"a": sentences[:40], "b": sentences[40:120]}.items():
        (tmp_path / f"{name}.jsonl").write_text("".join(part), encoding="utf-8")
        prince("binarize", tmp_path / f"{name}.jsonl", "--vocab", sample_corpus, "--out", tmp_path / name)
        sizes.append(len(prince("preview", tmp_path / name, "--json", "-n", 999).stdout.splitlines()))
    run = train(
        "denoising",
        f"{tmp_path / 'a'}:{tmp_path / 'b'}",
        tmp_path / "out",
        "--max-epoch",
        3,
        "--batch-size",
        999,
        "--required-batch-size-multiple",
        1,
    )
    assert [epoch["train_bsz"] for epoch in logged(run, "train")] == [sizes[0], sizes[1], sizes[0]]


def test_13_inputs_give_13_outputs_that_score(sample_pairs, sample_model, tmp_path):
    output = generate(sample_pairs, sample_model, LC_ALL="C").stdout
    texts = generated(output)
    assert sorted(texts) == list(range(13))
    assert all(text and "<" not in text and "▁" not in text for text in texts.values())
    (tmp_path / "output.txt").write_text(output, encoding="utf-8")
    flags = ("--protocol", "kgpt", "--metrics", "bleu", "--json")
    assert (
        json.loads(prince("score", sample_pairs.parent / "triples", tmp_path / "output.txt", *flags).stdout)["all"][
            "bleu"
        ]
        > 0
    )


def test_interactive_agrees_with_generate(sample_pairs, sample_model):
    first, second = entries(sample_pairs, "test")[:2]
    typed = f"{json.dumps(first)}\n{' && '.join(' | '.join(triple) for triple in second['triples'])}\n"
    flags = (sample_pairs, *TASK, "--path", sample_model, "--beam", 4, "--max-len-b", 80)
    batch = generated(generate(sample_pairs, sample_model).stdout)
    assert generated(fairseq("interactive", *flags, stdin=typed).stdout) == {0: batch[0], 1: batch[1]}
    assert "input, line 1: not facts" in message(fairseq("interactive", *flags, stdin="a | b\n", status=2))


def test_validation_bleu_is_sacrebleus_over_all_references(sample_pairs, sample_model):
    texts = generated(generate(sample_pairs, sample_model, "--gen-subset", "valid").stdout)
    references = [entry["references"] for entry in entries(sample_pairs, "dev")]
    streams = [[(found + [None] * 3)[index] for found in references] for index in range(3)]
    assert any(streams[1])
    expected = sacrebleu.corpus_bleu([texts[index] for index in range(9)], streams, lowercase=True).score
    for size in (1, 64):  # With 1, an input's references straddle batches.
        flags = ("--path", sample_model, "--eval-bleu", "--batch-size", size, "--log-format", "json")
        run = fairseq("validate", sample_pairs, *TASK, *flags)
        assert logged(run, "valid")[-1]["valid_bleu"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("path", [[], ["--plain-path"]])
def test_bleu_chooses_the_best_checkpoint_and_leaves_training_alone(sample_pairs, sample_model, tmp_path, path):
    flags = ("--finetune-from-model", sample_model, "--max-update", 3, "--save-interval-updates", 1, *path)
    by_bleu = ("--best-checkpoint-metric", "bleu", "--maximize-best-checkpoint-metric")
    scores = [
        check["valid_bleu"]
        for check in logged(train("data_to_text", sample_pairs, tmp_path / "a", *flags, *by_bleu), "valid")
    ]
    assert read_checkpoint(tmp_path / "a" / "checkpoint_best.pt")["extra_state"]["val_loss"] == max(scores)
    train("data_to_text", sample_pairs, tmp_path / "b", *flags)
    weights = [read_checkpoint(tmp_path / name / "checkpoint_last.pt")["model"] for name in "ab"]
    torch.testing.assert_close(*weights, atol=0, rtol=0)


def test_two_decoders_start_alike_and_both_decode(sample_pairs, sample_model, tmp_path):
    pairs = tmp_path / "pairs"
    prince(
        "prepare", sample_pairs.parent / "triples", "--vocab", sample_pairs, "--out", pairs, "--plan", "two-decoders"
    )
    run = train("data_to_text", pairs, tmp_path, "--finetune-from-model", sample_model, "--max-update", 25)
    assert logged(run, "valid")[-1]["valid_plan_accuracy"] > 50
    texts, plans = (
        generated(generate(pairs, tmp_path / "checkpoint_last.pt", *flag).stdout) for flag in ([], ["--decode-plans"])
    )
    assert all(any(map(str.isalpha, text)) for text in texts.values())
    assert not any(any(map(str.isalpha, plan)) for plan in plans.values())
    assert "one decoder" in message(generate(sample_pairs, sample_model, "--decode-plans", status=2))


def test_the_recipes_run_from_corpus_to_score(sample_corpus, sample_pairs, tmp_path):
    first = recipe("pretrain.sh", sample_corpus, tmp_path / "pre")
    assert "--decoder-noise entity" in first.stderr
    second = recipe("finetune.sh", sample_pairs, tmp_path / "fine", INIT=tmp_path / "pre", ARCH="", METRIC="bleu")
    assert f"loading pretrained model from {tmp_path / 'pre'}" in second.stdout
    places = (sample_pairs.parent / "triples", sample_pairs, tmp_path / "fine")
    third = recipe(
        "evaluate.sh", *places, "--max-len-b", 5, PROTOCOL="kgpt", SCORE_FLAGS="--metrics bleu --json", cwd=tmp_path
    )
    assert json.loads(third.stdout)["protocol"] == "kgpt"
    assert len(generated((tmp_path / "fine" / "generate-test.txt").read_text())) == 13


@pytest.mark.one_route
def test_recipes_refuse_bad_settings(sample_pairs, tmp_path):
    usage = recipe("experiment.sh", status=2).stderr
    assert all(word in usage for word in ("Usage:", "DECODER", "METRIC", "INIT")) and "shellcheck" not in usage
    for settings, words in [({"INIT": tmp_path}, "no checkpoint"), ({"BATCH": 0}, "whole numbers")]:
        assert words in message(recipe("finetune.sh", sample_pairs, tmp_path / "out", status=2, **settings))


@pytest.fixture(scope="module")
def other_pairs(tmp_path_factory, sample_pairs):
    """The same facts, under a vocabulary of the same size whose ids mean other things."""
    folder = tmp_path_factory.mktemp("other")
    texts = (text.upper() for entry in entries(sample_pairs, "train") for text in entry["references"])
    vocabulary = train_vocabulary([*texts, *(SAMPLE / "wikipedia.xml").read_text().splitlines()], 500)
    assert len(vocabulary) == len(load_vocabulary(sample_pairs))
    vocabulary.save(folder)
    prince("prepare", sample_pairs.parent / "triples", "--vocab", folder, "--out", folder / "pairs")
    return folder / "pairs"


def test_another_vocabulary_is_refused(sample_pairs, other_pairs, sample_model, tmp_path):
    warm = ("--finetune-from-model", sample_model)
    assert "its vocabulary" in message(train("data_to_text", other_pairs, tmp_path, *warm, status=2))
    assert "its vocabulary" in message(generate(other_pairs, sample_model, status=2))
    assert "another vocabulary" in message(train("data_to_text", f"{sample_pairs}:{other_pairs}", tmp_path, status=2))
    (shutil.copytree(sample_pairs, tmp_path / "bare") / "sentencepiece.model").unlink()
    assert "holds no vocabulary" in message(train("data_to_text", tmp_path / "bare", tmp_path, status=2))


def test_another_input_format_is_refused(sample_pairs, sample_model, tmp_path):
    prince(
        "prepare", sample_pairs.parent / "triples", "--vocab", sample_pairs, "--out", tmp_path / "dfs", "--order", "dfs"
    )
    assert "they differ in order" in message(generate(tmp_path / "dfs", sample_model, status=2))
    flags = ("--path", sample_model, "--batch-size", 8)
    assert "they differ in order" in message(fairseq("validate", tmp_path / "dfs", *TASK, *flags, status=2))


def test_bad_starts_are_refused(sample_corpus, sample_pairs, sample_model, tmp_path):
    state = read_checkpoint(sample_model)
    state["model"] = {key: value[:-1] if len(value) == 500 else value for key, value in state["model"].items()}
    torch.save(state, tmp_path / "no_mask.pt")
    cases = [
        (["--finetune-from-model", tmp_path / "no_mask.pt"], "has no <mask> row"),
        (
            ["--finetune-from-model", sample_model, "--encoder-attention-heads", 2],
            "--encoder-attention-heads is 4, not 2",
        ),
        (["--finetune-from-model", tmp_path / "typo.pt"], "typo.pt: no such file"),
        (["--restore-file", tmp_path / "typo.pt"], "typo.pt: no such file"),
        (["--max-tokens", 20], "over the limit of 20 tokens"),
        (["--valid-subset", "dev"], "Choose one of: test, train, valid"),
    ]
    for flags, words in cases:
        assert words in message(train("data_to_text", sample_pairs, tmp_path / "out", *flags, status=2))
    assert "made by `prince prepare`" in message(train("data_to_text", sample_corpus, tmp_path / "out", status=2))


def test_long_examples_are_never_skipped_silently(sample_pairs, tmp_path):
    flags = ("--max-length", 70, "--disable-validation", "--max-epoch", 1, "--no-save")
    refused = message(train("data_to_text", sample_pairs, tmp_path, *flags, status=2))
    assert "over the limit of 70 tokens; the first is id" in refused
    count, _, total = refused.partition("train split: ")[2].split()[:3]
    run = train("data_to_text", sample_pairs, tmp_path, *flags, "--skip-long-examples")
    assert f"{count} of {total} examples" in run.stdout
    assert sum(step["bsz"] for step in logged(run, "train_inner")) == int(total) - int(count)
