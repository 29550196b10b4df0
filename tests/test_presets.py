"""The experiment runner, its presets and its report."""

import json
import lzma
import re
import runpy
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import yaml

from commands import ROOT, prince, run
from fairseq_commands import SAMPLE, recipe
from prince_fairseq.store.vocabulary import BOS, EOS

FOLDER = ROOT / "examples" / "experiments"
# A stand-in for a recipe: template sentences, of which a row and a seed lose the first few.
TOY = """
data: {FACTS: triples}
x-row: &row
  command: >-
    echo $SEED >>"$OUT/starts" && test ! -e "$OUT/../broken" &&
    sed "1,$((LOST + SEED))s/.*/Nothing./" "$SENTENCES/texts" >"$OUT/texts" &&
    prince score "$FACTS" "$OUT/texts" --metrics bleu --json
  texts: texts
shared:
  SENTENCES:
    command: echo once >>"$OUT/starts" && prince verbalize "$FACTS" >"$OUT/texts"
configurations:
  baseline: {<<: *row, settings: {LOST: 0}, seeds: [1, 2, 3]}
  alike: {<<: *row, settings: {LOST: 1}}
  worse: {<<: *row, settings: {LOST: 25}}
tables:
  bleu: {data: FACTS, metric: bleu, rows: {baseline: Base, alike: Alike, worse: Worse}, reported: {worse: "1.50"}}
  stored: {rows: {worse: Worse}, columns: {Score: all.bleu, Entries: entries.all}}
"""


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy.yaml").write_text(TOY)

    def call(script, *arguments, **options):
        places = ["--data", SAMPLE, "--results", tmp_path / "results"]
        places += ["--runs", tmp_path / "runs"] if script == "run.py" else []
        return run(sys.executable, FOLDER / script, tmp_path / "toy.yaml", *arguments, *places, **options)

    return call


def test_a_stopped_preset_resumes_and_its_results_make_the_tables(toy, tmp_path):
    runs, results = tmp_path / "runs" / "toy", tmp_path / "results" / "toy"
    toy("run.py", "base*", "--seeds", 1, 2)
    (runs / "broken").touch()
    assert "baseline-seed3.log: the run failed" in toy("run.py", status=2).stderr
    assert toy("run.py", "--list").stdout.count("finished") == 2
    assert "Not run: Alike; Worse." in toy("report.py").stdout
    (runs / "broken").unlink()
    toy("run.py")
    starts = {path.parent.name: len(path.read_text().split()) for path in runs.glob("*/starts")}
    assert (starts["sentences"], starts["baseline-seed1"], starts["baseline-seed3"]) == (1, 1, 2)

    result = json.loads((results / "worse-seed1.json").read_text())
    assert (result["seed"], result["settings"]) == (1, {"LOST": "25"})
    assert {"command", "commit", "machine", "seconds"} <= result.keys()
    assert str(tmp_path) not in json.dumps(result)
    assert lzma.decompress((results / "worse-seed1.txt.xz").read_bytes()).count(b"Nothing.") == 26

    shutil.rmtree(runs)
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- bleu -->old<!-- /bleu -->\n<!-- stored --><!-- /stored -->\nAfter\n")
    toy("report.py", "--page", page)
    text, bleu = page.read_text(encoding="utf-8"), result["scores"]["all"]["bleu"]
    assert re.search(rf"\| Worse \| 1 \| {bleu:.2f} \(-[\d.]+ to -[\d.]+\) \| 1.50 \|", text)
    assert f"| Worse | {bleu:.2f} | 40 |" in text
    assert re.search(r"Beyond that noise: Worse \(-[\d.]+, margin [\d.]+\)\. Within that noise: Alike ", text)
    assert text.startswith("Before") and text.endswith("After\n") and "old" not in text
    assert ">Alike<" in (tmp_path / "figures" / "bleu.svg").read_text()
    assert "other settings" in toy("run.py", "--set", "LOST=2", status=2).stderr


def test_two_runners_make_what_they_share_once(toy, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: toy("run.py", name), ["alike", "worse"]))
    assert (tmp_path / "runs" / "toy" / "sentences" / "starts").read_text() == "once\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("FACTS: triples", "FACTS: elsewhere", "--set FACTS=PATH"),
        ("seeds: [1, 2, 3]", "seeds: 3", "seeds are a list"),
        ("seeds: [1, 2, 3]", "seed: [3]", "'seed'"),
        ("configurations:", "configurations: [", "line "),
        ("  alike: {", "  ../alike: {", "../alike"),
        ("rows: {worse", "rows: {better", "better"),
        ('verbalize "$FACTS"', 'verbalize "$SENTENCES"', "made from itself"),
    ],
)
def test_a_faulty_preset_is_refused_before_any_run(toy, tmp_path, old, new, cause):
    (tmp_path / "toy.yaml").write_text(TOY.replace(old, new))
    message = toy("run.py", status=2).stderr
    assert cause in message and message.count("\n") == 1
    assert not (tmp_path / "runs").exists()


def test_the_margin_of_seed_noise_is_where_students_test_turns(monkeypatch):
    from scipy import stats

    monkeypatch.syspath_prepend(FOLDER)
    first, second = np.array([50.1, 50.9, 50.3]), np.array([51.0, 51.7])
    rows = {name: {"scores": scores, "mean": scores.mean()} for name, scores in (("a", first), ("b", second))}
    _, margins = runpy.run_path(str(FOLDER / "report.py"))["seed_noise"](rows)
    moved = second - second.mean() + first.mean() + margins["b"]
    assert stats.ttest_ind(first, moved).pvalue == pytest.approx(0.05)


def test_the_paper_preset_has_every_row_of_the_manual():
    def recipes(text):
        found = re.findall(r"(?:OBJECTIVE=(\w+) )?bash examples/(\w+)\.sh [^&`\n-]*([^&`\n]*)", text)
        return {(objective, name, flags.strip()) for objective, name, flags in found}

    preset = yaml.safe_load((FOLDER / "paper.yaml").read_text(encoding="utf-8"))
    jobs = [*preset["shared"].values(), *preset["configurations"].values()]
    rows = re.findall(r"(?m)^\| (?:PRINCE|Graph-to-text), .*", (ROOT / "docs" / "experiments.md").read_text("utf-8"))
    assert recipes("\n".join(job["command"] for job in jobs)) == recipes("\n".join(rows))


def test_the_results_page_shows_the_committed_results(real_data, tmp_path):
    page = shutil.copy(ROOT / "docs" / "results.md", tmp_path / "results.md")
    run(sys.executable, FOLDER / "report.py", "cpu", "--data", real_data, "--page", page)
    assert page.read_text(encoding="utf-8") == (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


def test_the_best_models_texts_get_their_stored_score(real_data):
    results = ROOT / "examples" / "results"
    scored = prince("score", real_data / "webnlg_2017", results / "webnlg2017-best.txt", "--metrics", "bleu", "--json")
    stored = json.loads((results / "cpu" / "best-seed1.json").read_text())["scores"]
    assert json.loads(scored.stdout)["all"]["bleu"] == stored["all"]["bleu"]


def test_the_probe_counts_what_greedy_decoding_writes(tmp_path):
    import torch

    torch.set_num_threads(1)
    names = ["Ada King Lovelace", "Grace Brewster Hopper", "Emmy Amalie Noether"]
    with (tmp_path / "corpus.jsonl").open("w") as corpus:
        for number in range(45):  # The year tells the name in two sentences of three.
            year, name = 1900 + number % 3, names[number % 3 if number % 9 < 6 else number // 9 % 3]
            spans = [{"start": 14, "end": 14 + len(name)}]
            print(json.dumps({"text": f"In {year} we met {name} {number} times.", "entities": spans}), file=corpus)
    data, checkpoint = tmp_path / "data", tmp_path / "run" / "checkpoint_last.pt"
    prince("binarize", tmp_path / "corpus.jsonl", "--train-vocab", 320, "--out", data, "--workers", 1)
    flags = ["--fragments", "multi", "--mask-ratio", 0.6, "--save-interval", 100, "--validate-interval", 100]
    recipe("pretrain.sh", data, checkpoint.parent, *flags, UPDATES=40, LR=3e-3, UPDATE_TOKENS=256, OBJECTIVE="mass")

    probe = runpy.run_path(str(FOLDER / "probe.py"))
    model, settings = probe["load_model"](data, checkpoint)
    vocabulary = probe["load_vocabulary"](data)
    sentences = probe["Sentences"](data, "train", vocabulary, probe["NoiseSettings"](), 1)
    exact = []
    for index in range(len(sentences)):
        (tokens,), (marks,) = sentences.clean(np.array([index]))
        places = np.flatnonzero(probe["one_entity"](marks, index))
        source = torch.tensor(tokens[None]).index_fill(1, torch.tensor(places), vocabulary.mask_id)
        written = [EOS, BOS, tokens[places[0] - 1]]
        for step in range(1, len(places) + 1):
            logits, _ = model(source, None, torch.tensor([written]), torch.tensor([[0, 1, *places[:step]]]))
            written.append(logits[0, -1].argmax().item())
        exact.append(written[3:] == tokens[places].tolist())
    assert 0 < sum(exact) < len(exact)
    assert probe["probe"](model, settings, data, "train", 1000)["own_tokens"]["mean"] == pytest.approx(
        100 * np.mean(exact)
    )
