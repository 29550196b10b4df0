"""The shipped verifier, through `Checker`, `prince check --relations` and `prince score`."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

from commands import prince, refusal
from prince_fairseq import Checker, PrinceError, Triple
from prince_fairseq.check.checker import check_text
from prince_fairseq.check.verifier.relations import SHIPPED, Relations
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.store.files import read_json
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.low_rank import merged

RELEASED = Path(__file__).parents[1] / "released" / "1"
BOSS, DESK = Triple("Imre Valko", "reportsTo", "Ana Ruiz"), Triple("Imre Valko", "office", "Lisbon")
RIGHT, SWAPPED = "Based in Lisbon, Imre Valko reports directly to Ana Ruiz.", "Ana Ruiz reports to Imre Valko."
LIFE = [("Oda Brandt", "birthPlace", "Bremen"), ("Oda Brandt", "deathPlace", "Graz")]
CRATE = [("Crate 7", "width_cm", "40"), ("Crate 7", "height_cm", "65")]


def test_the_int8_engine_agrees_with_transformers(checker):
    import torch
    from safetensors.numpy import load_file
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from prince_fairseq.check.verifier.entailment import Entailment

    base = local_folder(read_json(SHIPPED / "verifier.json")["base_model"], ["model.safetensors"])
    model, tokenizer = AutoModelForSequenceClassification.from_pretrained(base), AutoTokenizer.from_pretrained(base)
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    weights |= {name: one.astype(np.float32) for name, one in load_file(SHIPPED / "adapter.safetensors").items()}
    model.load_state_dict({name: torch.tensor(weight) for name, weight in merged(weights).items()})
    texts = [RIGHT, SWAPPED, "Imre Valko is in Lisbon.", "Zoë Ångström, of 東京, has 1,533 cats."]
    pairs = [(premise, claim) for premise in texts for claim in texts]
    with torch.no_grad():
        logits = model(**tokenizer(*zip(*pairs, strict=True), padding=True, return_tensors="pt")).logits
    errors = np.abs(logits.softmax(1)[:, model.config.label2id["entailment"]].numpy() - Entailment(SHIPPED, 1)(pairs))
    assert errors.mean() < 0.02 and errors.max() < 0.1


@pytest.mark.parametrize(
    ("facts", "right", "wrong"),
    [
        ([BOSS], "Imre Valko reports directly to Ana Ruiz.", SWAPPED),
        ([BOSS], "Imre Valko reports directly to Ana Ruiz.", "Imre Valko does not report to Ana Ruiz."),
        (LIFE, "Born in Bremen, Oda Brandt died in Graz.", "Born in Graz, Oda Brandt died in Bremen."),
        (CRATE, "Crate 7 is 40 cm wide and 65 cm high.", "Crate 7 is 65 cm wide and 40 cm high."),
        (LIFE[:1], "Oda Brandt's life began in Bremen.", "Oda Brandt was born in Bremen. It was a stormy night."),
    ],
    ids=["roles", "negation", "places", "figures", "added claim"],
)
def test_what_the_rules_pass_is_caught(checker, facts, right, wrong):
    assert not Checker(relations=False).check(facts, wrong).count
    passed, flagged = checker.stream([facts, facts], [right, wrong])
    assert not passed.count and flagged.count and flagged.score < passed.score


def test_a_fault_deep_in_a_long_text_is_found(checker):
    facts = [Triple(f"Agent {number}", "reportsTo", f"Chief {number + 500}") for number in range(60)]
    sentences = [f"{one.subject} reports directly to {one.object}." for one in facts]
    sentences[57] = "Chief 557 reports directly to Agent 57."
    found = checker.check(facts, " ".join(sentences))
    assert found.misstated == (facts[57],) and not found.unsupported
    assert [found.text[slice(*span)] for span in found.misstating_sentences] == [sentences[57]]


def test_no_text_is_cut_and_the_work_grows_in_step():
    def asked(count, ending):
        pairs, draw = [], random.Random(count)
        facts = [Triple(f"Item{number}", "maker", f"Firm{draw.randrange(10**6)}") for number in range(count)]
        text = " ".join(f"{one.object} made {one.subject}{ending}" for one in facts)
        judge = Relations(lambda more: pairs.extend(more) or [0.0] * len(more), shipped_templates())
        judge([(facts, check_text(facts, text))])
        assert set(text.split()) <= {word for _, claim in pairs for word in claim.split()}
        assert max(len(premise) + len(claim) for premise, claim in pairs) < 1300
        return sum(len(premise) + len(claim) for premise, claim in pairs)

    for ending in (".", ",", ""):
        assert asked(400, ending) < 6 * asked(100, ending)


@pytest.mark.parametrize("words", [30, 400])
def test_a_long_value_supports_all_of_its_words(words):
    def holds_every_word(pairs):
        return [float(set(re.findall(r"w\d+", claim)) <= set(re.findall(r"w\d+", premise))) for premise, claim in pairs]

    value = " ".join(f"w{number:04}" for number in range(words))
    facts, judge = [Triple("Kettle", "description", value)], Relations(holds_every_word, shipped_templates())
    assert not judge([(facts, check_text(facts, f"Kettle is described as {value}."))])[0].unsupported_sentences


def test_a_folder_named_as_a_publisher_does_not_hide_the_base(checker, tmp_path, monkeypatch):
    (tmp_path / "cross-encoder").mkdir()
    monkeypatch.chdir(tmp_path)
    assert local_folder(read_json(SHIPPED / "verifier.json")["base_model"], ["config.json"]).is_dir()


def test_any_text_gets_a_verdict(checker):
    draw, pieces = (
        random.Random(1),
        ["Ana Ruiz", "Imre Valko", "</s>", "\ud83d", "東京" * 90, ". ", "\n", " ", "\0", "…"],
    )
    texts = ["", " ", *("".join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(12))]
    for found in checker.stream([[BOSS]] * len(texts), texts):
        assert 0 <= found.score <= 1
        assert all(0 <= start < end <= len(found.text) for start, end in found.unsupported_sentences)
    assert checker.check([BOSS], "").misstated == (BOSS,)


def test_rows_are_checked_and_their_texts_must_match_them():
    rules, rows = Checker(relations=False), [{"name": "Aster", "weight_kg": 1.2}] * 2
    texts = ["Aster weighs 1.2 kg.", float("nan")]
    assert [found.missing for found in rules.stream(rows, texts, subject="name")] == [(), ("Aster", "1.2")]
    for bad, message in ((texts[:1], "texts end after 1"), (texts * 2, "inputs end"), ([3, 4], "Give a str")):
        with pytest.raises(PrinceError, match=message):
            list(rules.stream(rows, bad, subject="name"))


@pytest.fixture
def files(tmp_path):
    rows = [{"triples": [BOSS, DESK], "references": [RIGHT]}] * 3
    (tmp_path / "facts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    texts = [RIGHT, f"{SWAPPED} Imre Valko's office is in Lisbon.", "<b>Lisbon</b> fell."]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    return tmp_path / "facts.jsonl", tmp_path / "texts.txt"


def test_the_command_names_the_fact_and_the_sentence_worst_first(checker, files, tmp_path):
    lines = prince("check", *files, "--relations", "--html", tmp_path / "page.html", status=1).stdout.splitlines()
    assert lines[0].startswith("3: ")
    assert lines[-2:] == ["2: misstated: Imre Valko | reportsTo | Ana Ruiz", f"2: in the sentence: {SWAPPED}"]
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index("<h2>3 ") < page.index("<h2>2 ") < page.index("<h2>1 ")
    assert '<mark class="misstated"> reports to </mark>' in page and "<b>Lisbon" not in page


def test_the_metric_is_the_mean_of_the_commands_scores(checker, files):
    rows = [*map(json.loads, prince("check", *files, "--relations", "--json", status=1).stdout.splitlines())]
    assert [row["misstated"] for row in rows] == [[], [[*BOSS]], [[*BOSS], [*DESK]]]
    scores = json.loads(prince("score", *files, "--metrics", "faithfulness", "--json").stdout)
    assert scores["all"]["faithfulness"] == pytest.approx(100 * np.mean([row["score"] for row in rows]), abs=0.1)


def test_without_the_base_model_verbalize_goes_on_and_check_refuses(files, tmp_path):
    offline = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path / "hub", "XDG_CACHE_HOME": tmp_path}
    assert "hub did not supply it" in refusal("check", *files, "--relations", **offline)
    assert "score" not in prince("check", *files, "--json", status=1, **offline).stdout
    result = prince("verbalize", files[0], "--model", RELEASED / "exported", "--beam", 1, "--json", **offline)
    assert result.stderr.count("Relations are not checked") == 1
    assert [json.loads(line)["relations_checked"] for line in result.stdout.splitlines()] == [False] * 3


def test_of_two_sentences_with_a_value_the_wrong_one_is_marked(checker):
    facts = [("Oda Brandt", "birthPlace", "Graz"), ("Oda Brandt", "deathPlace", "Graz")]
    found = checker.check(facts, "Oda Brandt was born in Graz. Oda Brandt hated Graz.")
    assert [found.text[start:end] for start, end in found.misstating_sentences] == ["Oda Brandt hated Graz."]


@pytest.mark.parametrize("texts", [None, {"text": RIGHT}])
def test_a_stream_refuses_what_is_no_list_of_texts(texts):
    with pytest.raises(PrinceError, match="Give a list of texts"):
        Checker(relations=False).stream([[BOSS]], texts)
