"""How the decoder starts, what it predicts, and the noise in fine-tuning; and using a pre-trained model as it is."""

import json
import math
import shutil

import numpy as np
import pytest
import torch

from commands import ROOT, prince, refusal
from fairseq_commands import fairseq, logged, message, train
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.denoising.noise import NoiseSettings
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.prepare.folder import prepare
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, load_vocabulary

VERSION_1 = ROOT / "tests" / "released" / "1"


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory, sample_corpus):
    """A run's folder, with its model exported to `exported`."""
    folder = tmp_path_factory.mktemp("pretrained")
    train("denoising", sample_corpus, folder, "--max-update", 12)
    prince("export", folder / "checkpoint_last.pt", "--out", folder / "exported")
    return folder


def transformers_bart(folder):
    return pytest.importorskip("transformers").BartForConditionalGeneration.from_pretrained(folder).eval()


def their_logits(bart, source, fed, positions):
    table = bart.model.decoder.embed_positions
    with torch.no_grad(), table.register_forward_hook(lambda *_: table.weight[torch.tensor([positions]) + 2]):
        return bart(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([fed])).logits[0]


@pytest.mark.parametrize("path", [[], ["--plain-path"]])
@pytest.mark.parametrize(
    "settings",
    [
        NoiseSettings(mask_ratio=0.8),  # Some of these fragments begin their sentence.
        NoiseSettings(decoder_start="mass", decoder_noise="common"),
        NoiseSettings(target="sentence", fragments="multi"),
    ],
)
def test_the_loss_is_transformers_on_the_same_tokens_and_positions(build, sample_corpus, pretrained, settings, path):
    flags = [part for name, value in vars(settings).items() for part in (f"--{name.replace('_', '-')}", value)]
    task, model, criterion = build("denoising", sample_corpus, *flags, *path)
    model.load_state_dict(read_checkpoint(pretrained / "checkpoint_last.pt")["model"])
    task.load_dataset("train")
    loss, size, _ = criterion(model.eval(), task.dataset("train").collater(range(20)))

    bart, losses, firsts = transformers_bart(pretrained / "exported"), [], set()
    sentences = Sentences(sample_corpus, "train", task.vocabulary, settings, 1)
    for index in range(20):
        source, fed, target, positions, _ = (rows[0].tolist() for rows in sentences.noised(np.array([index]), 1))
        start = [] if settings.decoder_start == "mass" else [EOS] if positions[0] == 1 else [EOS, BOS]
        logits = their_logits(bart, source, start + fed, [*range(len(start)), *positions])[len(start) :]
        losses += torch.nn.functional.cross_entropy(logits, torch.tensor(target), reduction="none").tolist()
        firsts.add(len(start))
    assert size == len(losses)
    assert loss.item() == pytest.approx(sum(losses), rel=1e-5)
    assert settings.mask_ratio < 0.8 or firsts == {1, 2}


def test_preview_shows_the_start_apart_from_the_fragment(sample_corpus):
    def records(*flags):
        return [json.loads(line) for line in prince("preview", sample_corpus, "--json", *flags).stdout.splitlines()]

    bart, mass, whole = records(), records("--decoder-start", "mass"), records("--target", "sentence")
    assert [{**record, "decoder_start": []} for record in bart] == mass
    assert all([*record["decoder_start"], *record["decoder_input"]][:2] == ["</s>", "<s>"] for record in bart + whole)
    assert all(record["target"] == record["tokens"][1:] for record in whole)
    assert [record["source"] for record in whole] == [record["source"] for record in bart]
    assert "cannot take" in refusal("preview", sample_corpus, "--target", "sentence", "--decoder-start", "mass")


@pytest.mark.one_route
def test_untouched_bart_base_needs_under_six_bits(real_data, tmp_path):
    try:
        local_folder("facebook/bart-base", ["model.safetensors"])
    except PrinceError as error:
        pytest.skip(str(error))
    prince("import", "facebook/bart-base", "--out", tmp_path / "bart")
    prince("align", real_data / "wikineural", "--out", tmp_path / "corpus", "--workers", 1)
    held_out = ["--valid-sentences", 100, "--workers", 1]
    prince("binarize", tmp_path / "corpus", "--vocab", tmp_path / "bart", "--out", tmp_path / "data", *held_out)
    start = ["--arch", "prince_base", "--finetune-from-model", tmp_path / "bart" / "model.pt", "--no-save"]
    still = ["--optimizer", "sgd", "--lr", 0, "--max-update", 1, "--batch-size", 1, "--batch-size-valid", 25]
    run = train("denoising", tmp_path / "data", tmp_path / "out", *start, *still, "--decoder-noise", "none")
    shutil.rmtree(tmp_path / "bart")
    assert 4 < logged(run, "valid")[0]["valid_loss"] <= 6.0


def test_a_released_pre_training_resumes_as_it_began(tmp_path):
    from test_released_formats import SHAPE

    flags = ("denoising", VERSION_1 / "binarized", tmp_path, *SHAPE.split(), "--decoder-noise", "common")
    shutil.copy(VERSION_1 / "pretraining.pt", tmp_path / "checkpoint_last.pt")
    assert "--decoder-start was mass, not bart" in message(train(*flags, "--decoder-start", "bart", status=2))
    assert "--target was fragment, not sentence" in message(train(*flags, "--target", "sentence", status=2))
    runs = [train(*flags, "--max-update", updates) for updates in (4, 5)]
    # As the release that saved the checkpoint logs them.
    assert [logged(run, "train_inner")[0]["loss"] for run in runs] == pytest.approx([8.936, 8.921], abs=0.0011)
    assert logged(runs[1], "valid")[0]["valid_loss"] == pytest.approx(8.938, abs=0.0011)
    assert read_checkpoint(tmp_path / "checkpoint_last.pt")["task_state"]["decoder_start"] == "mass"


@pytest.mark.parametrize("target", ["fragment", "sentence"])
def test_fairseq_generate_fills_the_masks_as_transformers_would(sample_corpus, pretrained, tmp_path, target):
    state = read_checkpoint(pretrained / "checkpoint_last.pt")
    state["task_state"]["target"] = target
    torch.save(state, tmp_path / "model.pt")
    flags = ["--task", "prince_denoising", "--path", tmp_path / "model.pt", "--gen-subset", "valid", "--batch-size", 4]
    flags += ["--fragments", "multi"]

    def lines(kind, output):
        fields = (line.split("\t") for line in output.splitlines() if line.startswith(f"{kind}-"))
        return {int(name[2:]): rest for name, *rest in fields}

    greedy, wide = (fairseq("generate", sample_corpus, *flags, "--beam", beam).stdout for beam in (1, 4))
    vocabulary, bart = load_vocabulary(sample_corpus), transformers_bart(pretrained / "exported")
    sentences = Sentences(sample_corpus, "valid", vocabulary, NoiseSettings(fragments="multi", target=target), 1)
    assert sorted(lines("H", greedy)) == list(range(len(sentences)))
    for index in range(len(sentences)):
        source, _, _, positions, _ = (rows[0].tolist() for rows in sentences.noised(np.array([index]), 1))
        start, filled = [EOS] if positions[0] == 1 else [EOS, BOS], list(source)
        for step, place in enumerate(positions, 1):
            if source[place] == vocabulary.mask_id:
                fed = start + [filled[one - 1] for one in positions[:step]]
                logits = their_logits(bart, source, fed, [*range(len(start)), *positions[:step]])
                filled[place] = 4 + int(logits[-1, 4 : vocabulary.mask_id].argmax())
        written = [vocabulary.pieces[filled[place]] for place in positions if filled[place] != EOS]
        assert lines("H", greedy)[index][1].split() == written
        assert lines("S", greedy)[index][0].count("<mask>") == source.count(vocabulary.mask_id)
    narrow, broad = (sum(float(score) for score, _ in lines("H", output).values()) for output in (greedy, wide))
    assert broad >= narrow - 1e-4
    assert "--prefix-size" in message(fairseq("generate", sample_corpus, *flags, "--prefix-size", 1, status=2))


def test_an_exported_pre_trained_model_is_a_bart_that_cannot_verbalize(build, sample_corpus, pretrained):
    _, model, _ = build("denoising", sample_corpus)
    model.load_state_dict(read_checkpoint(pretrained / "checkpoint_last.pt")["model"])
    bart = transformers_bart(pretrained / "exported")
    tokenizer = pytest.importorskip("transformers").AutoTokenizer.from_pretrained(pretrained / "exported")
    source, fed = (
        tokenizer("Rome is the <mask> of Italy.", return_tensors="pt").input_ids,
        torch.tensor([[EOS, BOS, 9]]),
    )
    assert source.eq(load_vocabulary(sample_corpus).mask_id).sum() == 1
    torch.testing.assert_close(model.eval()(source, None, fed)[0], bart(source, decoder_input_ids=fed).logits)
    said = refusal("verbalize", "-", "--model", pretrained / "exported", stdin="Italy | capital | Rome\n")
    assert "has not been fine-tuned" in said


FACTS = [["Lower_Quenby", "mayor", "Odile Varga"], ["Lower_Quenby", "founded", "1871-03-04"]]
TEXT = "Odile Varga is mayor of Lower Quenby, a town founded on 4 March 1871."


def pairs_of(tmp_path, vocabulary, **form):
    (tmp_path / "facts").mkdir()
    for split in ("train", "dev"):
        (tmp_path / "facts" / f"{split}.jsonl").write_text(json.dumps({"triples": FACTS, "references": [TEXT]}))
    prepare(open_dataset(tmp_path / "facts"), vocabulary, tmp_path / "pairs", InputFormat(**form))
    return tmp_path / "pairs"


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"order": "tree", "indices": True},
        {"indices": True, "plan": "text-order", "plan_content": "triples"},
        {"lexicalize": "tagged", "plan": "order-text"},
    ],
)
def test_fine_tuning_noises_the_values_that_the_text_mentions(build, sample_corpus, tmp_path, form):
    task, _, _ = build("data_to_text", pairs_of(tmp_path, sample_corpus, **form), "--decoder-noise", "entity")
    for split in ("train", "valid"):
        task.load_dataset(split, epoch=1)
    batch, clean = (task.dataset(split).collater([0]) for split in ("train", "valid"))
    entities = []
    for token, mark in zip(batch["target"][0].tolist(), batch["target_marks"][0].tolist(), strict=True):
        if mark == ENTITY_FIRST:
            entities.append([])
        if mark:
            entities[-1].append(token)
    assert [task.vocabulary.decode(one).strip() for one in entities] == ["Odile Varga", "Lower Quenby", "4 March 1871"]
    changed = batch["net_input"]["prev_output_tokens"] != clean["net_input"]["prev_output_tokens"]
    assert changed.any() and batch["target_marks"][changed].eq(ENTITY_LATER).all()
    assert batch["target"].equal(clean["target"]) and PAD not in batch["target"]


def test_fine_tuning_logs_the_share_that_it_masks_and_keeps_its_noise(sample_pairs, tmp_path):
    run = train("data_to_text", sample_pairs, tmp_path, "--decoder-noise", "entity", "--max-update", 2)
    assert all(5 < step["masked"] < 70 and math.isfinite(step["loss"]) for step in logged(run, "train_inner"))
    assert "valid_masked" not in logged(run, "valid")[0]
    assert "was entity, not none" in message(train("data_to_text", sample_pairs, tmp_path, status=2))


@pytest.mark.parametrize("form", [{"lexicalize": "plain"}, {"plan": "order-only"}])
def test_pairs_without_values_or_texts_take_no_noise(build, sample_corpus, tmp_path, form):
    with pytest.raises(PrinceError, match="--decoder-noise entity"):
        build("data_to_text", pairs_of(tmp_path, sample_corpus, **form), "--decoder-noise", "entity")
