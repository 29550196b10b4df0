"""`prince import`, with transformers and fairseq's own BART as the oracles."""

import argparse
import json
import shutil

import pytest
import torch

from commands import prince, refusal
from fairseq_commands import SAMPLE, logged, message, recipe, train
from prince_fairseq.checkpoint import keys
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.vocabulary import BOS, EOS, PAD, load_vocabulary

TEXTS = ["Łódź is a city in Poland, and São Paulo is not.", "Tom Cruise was born in 1962."]


def hub_model(name):
    try:
        return local_folder(name, ["config.json", "model.safetensors", "vocab.json", "merges.txt"])
    except PrinceError as error:
        pytest.skip(str(error))


def import_model(source, out, *flags):
    result = prince("import", source, "--out", out, *flags)
    return result, json.loads((out / "manifest.json").read_text())["settings"]["train_flags"]


def batch_of(vocabulary):
    rows = [torch.tensor([BOS, *vocabulary.encode(text), EOS]) for text in TEXTS]
    tokens = torch.nn.utils.rnn.pad_sequence(rows, True, PAD)
    source, real = tokens.clone(), tokens.ne(PAD)
    source[:, 3] = vocabulary.mask_id
    return source, torch.where(real, tokens.roll(1, 1).index_fill(1, torch.tensor(0), EOS), PAD), real


def our_logits(folder, tmp_path, dtype=torch.float32, **options):
    """Loads the checkpoint as fairseq-generate does."""
    from fairseq.checkpoint_utils import load_model_ensemble
    from omegaconf import OmegaConf

    from prince_fairseq.plugin.data_to_text_task import PrinceDataToTextConfig, PrinceDataToTextTask

    prince("prepare", SAMPLE / "triples" / "dev.jsonl", "--vocab", folder, "--out", tmp_path / "pairs")
    cfg = PrinceDataToTextConfig(data=str(tmp_path / "pairs"), seed=1, best_checkpoint_metric="loss")
    (model,), _ = load_model_ensemble([str(folder / "model.pt")], task=PrinceDataToTextTask(OmegaConf.structured(cfg)))
    source, fed, real = batch_of(load_vocabulary(folder))
    with torch.no_grad():
        return model.eval().to(dtype)(source, real.sum(dim=1), fed, **options)[0][real]


def their_logits(source_folder, folder, dtype=torch.float32):
    bart = pytest.importorskip("transformers").BartForConditionalGeneration.from_pretrained(source_folder).to(dtype)
    source, fed, real = batch_of(load_vocabulary(folder))
    with torch.no_grad():
        return bart.eval()(input_ids=source, attention_mask=real, decoder_input_ids=fed).logits[real]


@pytest.mark.one_route
def test_bart_base_gives_transformers_logits(tmp_path):
    source = hub_model("facebook/bart-base")
    assert import_model("facebook/bart-base", tmp_path / "bart")[1] == "--arch prince_base"
    difference = our_logits(tmp_path / "bart", tmp_path) - their_logits(source, tmp_path / "bart")
    assert difference.abs().max() < 1e-4
    shutil.rmtree(tmp_path / "bart")


@pytest.mark.slow
def test_a_large_bart_gives_transformers_logits_and_trains(tmp_path):
    source = hub_model("facebook/bart-large-mnli")
    result, flags = import_model(source, tmp_path / "bart")
    assert flags == "--arch prince_large"
    assert "classification head" in result.stderr
    # In float32, rounding alone takes this model's logits 1.4e-4 apart under transformers' two attention kernels.
    ours = our_logits(tmp_path / "bart", tmp_path, torch.float64)
    difference = ours - their_logits(source, tmp_path / "bart", torch.float64)
    assert difference.abs().max() < 1e-4
    prince("align", SAMPLE / "wikipedia.xml", "--out", tmp_path / "corpus")
    prince("binarize", tmp_path / "corpus", "--vocab", tmp_path / "bart", "--out", tmp_path / "data")
    flags = ["--no-save", "--log-format", "json", "--log-interval", 1, "--validate-interval-updates", 1]
    settings = {"ARCH": "", "INIT": tmp_path / "bart", "WARMUP": 0, "UPDATE_TOKENS": 256, "LR": 1e-5}
    run = recipe("pretrain.sh", tmp_path / "data", tmp_path / "out", *flags, "--max-valid-steps", 0, **settings)
    first, second = logged(run, "valid")
    assert second["valid_loss"] < first["valid_loss"]
    shutil.rmtree(tmp_path / "bart")


@pytest.fixture(scope="module")
def small_bart(tmp_path_factory, sample_corpus):
    """A Hugging Face folder with random weights, in a shape that no --arch has."""
    transformers = pytest.importorskip("transformers")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 48}
    shape = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
    config = transformers.BartConfig(vocab_size=len(load_vocabulary(sample_corpus)), d_model=32, init_std=0.2, **shape)
    folder = tmp_path_factory.mktemp("hugging_face")
    torch.manual_seed(0)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    shutil.copy(sample_corpus / "sentencepiece.model", folder)
    return folder


@pytest.fixture(scope="module")
def small_import(small_bart, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported") / "model"
    import_model(small_bart, folder)
    return folder


def test_any_shape_imports_and_the_recipes_start_from_it(small_bart, small_import, sample_corpus, tmp_path):
    torch.testing.assert_close(our_logits(small_import, tmp_path), their_logits(small_bart, small_import))
    recipe("pretrain.sh", sample_corpus, tmp_path / "out", ARCH="", INIT=small_import, LR=1e-9)
    start, end = (
        read_checkpoint(path)["model"] for path in (small_import / "model.pt", tmp_path / "out/checkpoint_last.pt")
    )
    torch.testing.assert_close(start, end)


def test_explicit_positions_use_the_rows_that_bart_would(small_bart, small_import, tmp_path):
    natural = torch.arange(batch_of(load_vocabulary(small_import))[0].shape[1]).expand(2, -1)
    theirs = their_logits(small_bart, small_import)
    torch.testing.assert_close(our_logits(small_import, tmp_path / "a", positions=natural), theirs)
    assert not torch.allclose(our_logits(small_import, tmp_path / "b", positions=natural + 1), theirs, atol=0.01)


def test_the_key_table_inverts(small_bart, small_import):
    from safetensors.torch import load_file

    exported = keys.to_transformers(read_checkpoint(small_import / "model.pt")["model"], "model")
    torch.testing.assert_close(exported, load_file(small_bart / "model.safetensors"))


def fairseq_release(folder, vocabulary, *, with_mask=True):
    """A BART laid out like fairseq's bart.base: filler symbols before `<mask>`, flags in `args`, pickled meters."""
    from fairseq.data import Dictionary
    from fairseq.logging.meters import AverageMeter
    from fairseq.models.bart import BARTModel
    from fairseq.models.bart.model import bart_large_architecture

    from prince_fairseq.checkpoint.shapes import SHAPES

    folder.mkdir()
    vocabulary.save(folder)
    with (folder / "dict.txt").open("a") as listed:
        listed.writelines(f"madeupword{number:04} 0\n" for number in range(9))
    dictionary = Dictionary.load(str(folder / "dict.txt"))
    if with_mask:
        dictionary.add_symbol("<mask>")
    args = argparse.Namespace(arch="bart_base", task="denoising", **SHAPES["prince_tiny"])
    bart_large_architecture(args)
    bart = BARTModel.build_model(args, argparse.Namespace(source_dictionary=dictionary, target_dictionary=dictionary))
    state = {"args": args, "model": bart.state_dict(), "extra_state": {"train_meters": {"loss": AverageMeter()}}}
    torch.save(state, folder / "model.pt", _use_new_zipfile_serialization=False)
    return bart.eval()


def test_fairseqs_layout_keeps_its_mask_row(sample_corpus, tmp_path):
    vocabulary = load_vocabulary(sample_corpus)
    bart = fairseq_release(tmp_path / "bart.base", vocabulary)
    assert import_model(tmp_path / "bart.base", tmp_path / "out")[1] == "--arch prince_tiny"
    source, fed, real = batch_of(vocabulary)
    with torch.no_grad():
        theirs = bart(source.masked_fill(source == vocabulary.mask_id, vocabulary.mask_id + 9), real.sum(dim=1), fed)[0]
    torch.testing.assert_close(
        our_logits(tmp_path / "out", tmp_path), theirs[real][:, [*range(vocabulary.mask_id), -1]]
    )


def test_a_model_with_no_mask_row_is_refused(sample_corpus, tmp_path):
    fairseq_release(tmp_path / "bart.cnn", load_vocabulary(sample_corpus), with_mask=False)
    assert "has no <mask> row" in refusal("import", tmp_path / "bart.cnn", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.one_route
def test_the_real_summarization_model_is_refused_before_its_weights_are_fetched(bart_vocabulary, tmp_path):
    assert "has no <mask> row" in refusal("import", "facebook/bart-large-cnn", "--out", tmp_path / "out")


def test_other_faults_are_refused(small_bart, small_import, bart_vocabulary, sample_corpus, tmp_path):
    out = ("--out", tmp_path / "out")
    assert "embedding rows" in refusal("import", small_bart, *out, "--vocab", bart_vocabulary)
    assert "Give a BART" in refusal("import", tmp_path, *out)
    damaged = shutil.copytree(small_bart, tmp_path / "damaged") / "model.safetensors"
    damaged.write_bytes(damaged.read_bytes()[:5000])
    assert "model.safetensors: damaged" in refusal("import", damaged.parent, *out)
    run = train("denoising", sample_corpus, tmp_path, "--finetune-from-model", small_import / "model.pt", status=2)
    assert "its --encoder-embed-dim is 32, not 128" in message(run)
