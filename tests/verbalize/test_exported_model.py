"""One toy model, through export and every way of decoding it."""

import json
import random
import shutil
import sys

import pytest

from commands import prince, refusal, run
from prince_fairseq import Verbalizer
from prince_fairseq.checkpoint.shortlist import VOCABULARY_MAP, Shortlist
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, load_vocabulary

AWKWARD = "| Zoë <mask> </s> :: <s>  born 1,533 => 東京 qxz"


def test_fairseq_transformers_and_verbalize_give_the_same_greedy_texts(trained):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(trained.model)
    model, loading = AutoModelForSeq2SeqLM.from_pretrained(trained.model, output_loading_info=True)
    assert type(model).__name__ == "BartForConditionalGeneration"
    assert not any(loading.values())
    assert not model.generation_config.no_repeat_ngram_size
    form = InputFormat.from_json(Manifest.read(trained.model).settings["input_format"])
    sources = [form.source([Triple(*triple) for triple in graph]) for graph in trained.graphs]
    outputs = model.generate(**tokenizer(sources, padding=True, return_tensors="pt"), num_beams=1)
    assert tokenizer.batch_decode(outputs, skip_special_tokens=True) == trained.greedy

    flags = ["--model", trained.model, "--beam", 1, "--precision", "float32", "--no-guard"]
    texts = prince("verbalize", trained.facts, *flags).stdout.splitlines()
    assert texts == [split_plan(output)[1] for output in trained.greedy]
    assert texts == trained.references  # So the three agree on something worth agreeing on.


@pytest.mark.parametrize("kind", ["sentencepiece", "bart"])
def test_transformers_tokenizes_as_we_do_and_symbols_stay_text(kind, request, tmp_path):
    from transformers import AutoTokenizer

    from prince_fairseq.checkpoint.to_tokenizer import write_tokenizer

    is_bart = kind == "bart"
    folder = request.getfixturevalue("bart_vocabulary") if is_bart else request.getfixturevalue("trained").model
    vocabulary = load_vocabulary(folder)
    write_tokenizer(tmp_path, vocabulary, 512)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    draw = random.Random(1)
    for text in [AWKWARD, *("".join(draw.choices("qxzkvjwy born", k=40)) for _ in range(200))]:
        assert tokenizer(text).input_ids == [BOS, *vocabulary.encode(text), EOS]
        assert tokenizer.decode(vocabulary.encode(text)) == text


def test_the_default_path_writes_the_same_texts_without_torch_or_fairseq(trained, checker):
    code = (
        "import sys; from prince_fairseq.cli.main import main; status = main(sys.argv[1:]);"
        "assert not {'torch', 'fairseq', 'transformers'} & sys.modules.keys(); sys.exit(status)"
    )
    arguments = ["verbalize", "-", "--model", trained.model, "--json", "--threads", 2]
    result = run(sys.executable, "-c", code, *arguments, stdin=trained.facts.read_text())
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["text"] for line in lines] == trained.references
    assert list(lines[0]) == ["id", "text", "missing", "unsupported", "method", "relations_checked", "score"]
    assert {line["method"] for line in lines} == {"model"}


def test_respelled_tokens_reach_the_shortlist_but_no_neighbours_text(trained, tmp_path, monkeypatch):
    """This rests on the order of two steps inside CTranslate2."""
    model = shutil.copytree(trained.model, tmp_path / "model")
    path = model / "ctranslate2" / "int8" / VOCABULARY_MAP
    vocabulary = load_vocabulary(model)
    [oslo] = (vocabulary.pieces[token] for token in vocabulary.encode("Oslo"))
    fixed = [piece for piece in vocabulary.pieces if piece != oslo]
    path.write_text(f"\t{' '.join(fixed)}\n<unk>\t{oslo}\n", encoding="utf-8")
    facts = [("Ada", "birthPlace", "Oslo")]
    assert "Oslo" not in Verbalizer(model, guard=False).verbalize(facts).text
    assert Verbalizer(model, guard=False, shortlist=False).verbalize(facts).text == "Ada was born in Oslo."

    [works] = (vocabulary.pieces[token] for token in vocabulary.encode("works"))
    fixed = [piece for piece in vocabulary.pieces if piece != works]
    path.write_text(f"\t{' '.join(fixed)}\n{works}\t{works}\n", encoding="utf-8")
    facts = [("Ada", "birthPlace", "Oslo"), ("Ada", "field", "law")]
    verbalizer, inputs = Verbalizer(model, guard=False, threads=1), [facts, facts, [("Ada", "field", "WORKS")]]
    alone, beside_the_respelled_token, _ = (result.text for result in verbalizer.stream(inputs))
    assert "works" not in alone and beside_the_respelled_token == alone
    monkeypatch.setattr(Shortlist, "borrows", lambda *_: False)
    assert [*verbalizer.stream(inputs)][1].text == "Ada, born in Oslo, works in law."


def test_the_guard_leaves_no_finding_on_facts_that_the_model_cannot_copy(trained):
    graphs = [
        [("Ada", "birthPlace", "Oslo"), ("Ada", "spouse", "William King")],
        [("Grace Hopper", "birthPlace", "New York")],
        [("Ada", "motto", "<mask> </s> | :: <b>bold</b>")],
    ]
    assert all(result.missing for result in Verbalizer(trained.model, guard=False).stream(graphs))
    results = list(Verbalizer(trained.model).stream(graphs))
    assert [(result.missing, result.unsupported, result.method) for result in results] == [((), (), "template")] * 3
    assert results[0].text == "Ada was born in Oslo. Ada is married to William King."
    assert "<mask> </s> | :: <b>bold</b>" in results[2].text


@pytest.mark.parametrize("guard", [True, False])
def test_inputs_larger_than_in_training_are_split_and_never_cut(trained, guard):
    verbalizer = Verbalizer(trained.model, guard=guard)
    facts = [("Ada", "birthPlace", "Oslo"), ("Chen", "birthPlace", "Lima"), ("Ada", "field", "law")]
    result = verbalizer.verbalize([*facts, ("Chen", "field", "medicine")])
    assert result.text == "Ada, born in Oslo, works in law. Chen, born in Lima, works in medicine."
    assert result.method == "split"
    long_value = " ".join(f"word{number}" for number in range(600))
    assert long_value in verbalizer.verbalize([("Ada", "motto", long_value)]).text


def test_check_reads_the_output_of_fairseq_generate(trained):
    result = prince("check", trained.facts, trained.generate_output, "--wordings", trained.model, "--json")
    assert len(result.stdout.splitlines()) == len(trained.graphs)


def test_the_model_card_runs_and_the_folder_names_no_local_path(trained):
    card = (trained.model / "README.md").read_text(encoding="utf-8")
    example = card.split("```python\n")[1].partition("```")[0].replace("PATH", str(trained.model))
    assert "Ada Lovelace" in run(sys.executable, "-c", example).stdout
    for path in [*trained.model.glob("*.json"), trained.model / "README.md"]:
        assert str(trained.model.parent) not in path.read_text(encoding="utf-8")


def test_a_damaged_model_folder_is_refused(trained, tmp_path):
    assert "prince export" in refusal("verbalize", trained.facts, "--model", trained.checkpoint.parent)
    model = shutil.copytree(trained.model, tmp_path / "model")
    weights = model / "ctranslate2" / "int8" / "model.bin"
    weights.write_bytes(weights.read_bytes()[:5000])
    assert "Export the model again" in refusal("verbalize", trained.facts, "--model", model)
    (model / "manifest.json").write_text('{"kind": "exported", "format_version": 99}')
    assert "Upgrade" in refusal("verbalize", trained.facts, "--model", model)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda state: state.update(task_state={}) or state["cfg"]["task"].pop("data"), "holds no vocabulary"),
        (lambda state: state["model"]["encoder.layers.0.fc1.bias"].fill_(float("nan")), "NaN"),
        (lambda state: setattr(state["cfg"]["model"], "decoder_normalize_before", True), "--decoder-normalize-before"),
    ],
)
def test_export_refuses_what_would_decode_wrongly_and_leaves_nothing(trained, tmp_path, damage, message):
    import torch

    from prince_fairseq.checkpoint.export import export_model
    from prince_fairseq.checkpoint.reading import read_checkpoint

    state = read_checkpoint(trained.checkpoint)
    damage(state)
    torch.save(state, tmp_path / "damaged.pt")
    with pytest.raises(PrinceError, match=message):
        export_model(tmp_path / "damaged.pt", tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["damaged.pt"]
