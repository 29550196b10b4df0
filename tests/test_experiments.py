"""Every command in the table of docs/experiments.md, as it is written there, on `prince_tiny`."""

import json
import lzma
import math
import re
import runpy
import shutil
import sys

import pytest

from commands import ROOT, prince, run
from fairseq_commands import SAMPLE, fairseq, generated, quick_path, recipe
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.prepare.input_format import CHOICES, InputFormat
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.prepare.plans import split_plan

PAGE = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
ROWS = dict(re.findall(r"^\| (?:PRINCE|Graph-to-text), [^|]+ \| ([^|]+) \|[^|]+\| `(.+)` \|$", PAGE, re.MULTILINE))
# The other rows cover all the recipes and flags of these.
REPEATS = {
    "BART (160GB PT)",
    "PRINCE (14GB PT)",
    "No noising",
    "DFS",
    "BFS",
    "DFS w/ P-order",
    "MTL concat (order, text)",
    "P-Lex first-lex w/ tag",
    "Pre-train DocRED",
    "DFS + MTL",
    "DFS + MTL + P-Lex (best)",
    "DFS + MTL + Pre-train",
}
SIZES = {"train": 16, "dev": 3, "test": 5}
QUICK = {"BEAM": 2, "GENERATE_FLAGS": "--max-len-b 8", "SCORE_FLAGS": "--metrics bleu --json"}


def as_docred(entry):
    """A document of one sentence that names the entry's entities."""
    names = list(dict.fromkeys(name for triple in entry.triples for name in (triple.subject, triple.object)))
    return {
        "labels": [{"h": names.index(s), "t": names.index(o), "r": "P17"} for s, _, o in entry.triples],
        "vertexSet": [[{"name": name, "sent_id": 0, "pos": [n, n + 1]}] for n, name in enumerate(names)],
        "sents": [[*names, "."]],
    }


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """What the page's variables stand for, in miniature."""
    root = tmp_path_factory.mktemp("inputs")
    data, docred, corpus, bart = (root / name for name in ("data", "docred", "corpus", "bart"))
    data.mkdir()
    for split, size in SIZES.items():
        lines = (SAMPLE / "triples" / f"{split}.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
        (data / f"{split}.jsonl").write_text("".join(lines[:size]), encoding="utf-8")
    docred.mkdir()
    (docred / "train_annotated.json").write_text(json.dumps(list(map(as_docred, open_dataset(data).entries("train")))))
    (docred / "rel_info.json").write_text('{"P17": "country"}')
    prince("align", SAMPLE / "wikipedia.xml", "--out", root / "aligned", "--workers", 1)
    prince("binarize", root / "aligned", "--train-vocab", 800, "--out", corpus, "--workers", 1)
    shutil.copytree(corpus, bart)
    recipe("pretrain.sh", corpus, root / "start", OBJECTIVE="bart")
    shutil.copy(root / "start" / "checkpoint_last.pt", bart / "model.pt")
    return {"DATA": data, "DOCRED": docred, "CORPUS": corpus, "BART": bart}


def test_the_table_has_every_row_and_every_variant():
    assert len(ROWS) == len(set(ROWS.values())) == 33
    usual = [command for row, command in ROWS.items() if row not in REPEATS]
    assert set(" ".join(usual).split()) == set(" ".join(ROWS.values()).split())
    commands = " ".join([*usual, (ROOT / "examples" / "pipeline.sh").read_text()])
    for name, choices in CHOICES.items():
        for choice in choices[1:]:
            assert f"--{name.replace('_', '-')} {choice}" in commands


@pytest.mark.parametrize("row", [pytest.param(row, marks=pytest.mark.slow) if row in REPEATS else row for row in ROWS])
def test_row(row, inputs, tmp_path):
    command, out = ROWS[row], tmp_path / "out"
    (tmp_path / "row.sh").write_text(command)
    result = recipe(tmp_path / "row.sh", OUT=out, **inputs, **QUICK)

    logs = {path.parent.name: path.read_text() for path in out.glob("*/train.log")}
    assert len(logs) == (3 if "unshuffle" in command else 2 if re.search("pretrain|pipeline|docred", command) else 1)
    for log in logs.values():
        assert re.search(r"\| num_updates 2 ", log)
        assert all(math.isfinite(float(loss)) for loss in re.findall(r"\| loss (\S+)", log))
    for earlier in {"pt", "docred"} & logs.keys():
        assert f"Loaded checkpoint {out / earlier}" in logs["model"]
    if "unshuffle" in command:
        assert re.findall(r"^(\S+): exact match", result.stdout, re.MULTILINE) == ["none", "order-text", "text-order"]
        return
    (output,) = out.glob("*/generate-test.txt")
    assert sorted(generated(output.read_text(encoding="utf-8"))) == list(range(SIZES["test"]))
    assert 0 <= json.loads(result.stdout.splitlines()[-1])["all"]["bleu"] <= 100
    if "pipeline" in command:
        counts = json.loads((out / "writer-pairs" / "manifest.json").read_text())["counts"]
        assert [counts[split]["predicted_plans"] for split in ("valid", "test")] == [SIZES["dev"], SIZES["test"]]


@pytest.mark.parametrize(
    ("preset", "names"),
    [
        ("cpu", ["plan"]),
        pytest.param("cpu", ["baseline", "d*", "templates"], marks=pytest.mark.slow),
        pytest.param("cpu", ["noise*", "probe*", "best"], marks=pytest.mark.slow),
        pytest.param("paper", [], marks=pytest.mark.slow),
    ],
)
def test_a_preset_runs_with_its_sizes_turned_down(preset, names, inputs, tmp_path):
    given = dict.fromkeys(("ENRICHED", "WEBNLG_2017", "WEBNLG_2", "WIKIBIO"), inputs["DATA"])
    given |= dict.fromkeys(("BART", "BART_BASE", "BART_LARGE", "INIT"), inputs["BART"])
    given |= {"DOCRED": inputs["DOCRED"], "REDOCRED": inputs["DOCRED"], "WIKINEURAL": inputs["DOCRED"]}
    given |= {"WIKIPEDIA": SAMPLE / "wikipedia.xml", "WIKIDATA": SAMPLE / "wikidata.json"}
    given |= {"ARCH": "prince_tiny", "UPDATES": 2, "WARMUP": 1, "BATCH": 8, "UPDATE_TOKENS": 512, "METRIC": "loss"}
    given |= {"SCORE_FLAGS": QUICK["SCORE_FLAGS"], "BEAM": 1, "MIN_ENTITIES": 3, "HELD_OUT": 20}
    if preset == "paper":
        del given["INIT"]  # Only the best model's recipe needs it, to stay off the hub.
        given |= QUICK
    folder, places = ROOT / "examples" / "experiments", ["--results", tmp_path / "results"]
    flags = [*places, "--runs", tmp_path, "--seeds", 1, *(f"--set={name}={value}" for name, value in given.items())]
    run(sys.executable, folder / "run.py", preset, *names, *flags, DEVICE="cpu", PATH=quick_path())
    assert "to do" not in run(sys.executable, folder / "run.py", preset, *names, *flags, "--list").stdout
    logs = [path.read_text() for path in (tmp_path / preset).glob("**/train.log")]
    assert logs and all(re.search(r"\| num_updates [12] ", log) for log in logs)
    for path in (tmp_path / "results").glob("*/*.txt.xz"):
        assert lzma.decompress(path.read_bytes()).count(b"\n") == SIZES["test"]


def test_a_second_decoder_learns_plans_that_a_writer_can_follow(inputs, tmp_path):
    facts = [["Chad", "capital", "Abc"], ["Chad", "currency", "Xyz"]]
    (tmp_path / "data").mkdir()
    for split in SIZES:
        (tmp_path / "data" / f"{split}.jsonl").write_text(json.dumps({"triples": facts, "references": ["Xyz, Abc."]}))
    settings = {**QUICK, "PAPER": "prince", "UPDATES": 40, "LR": 3e-3, "GENERATE_FLAGS": "--max-len-b 20"}
    out = tmp_path / "out"
    recipe("experiment.sh", tmp_path / "data", out, "--plan", "two-decoders", VOCAB=inputs["CORPUS"], **settings)
    assert generated((out / "model" / "generate-test.txt").read_text()) == {0: "Xyz, Abc."}

    model = ["--task", "prince_data_to_text", "--path", out / "model" / "checkpoint_best.pt"]
    (tmp_path / "plans.txt").write_text(fairseq("generate", out / "pairs", *model, "--decode-plans").stdout)
    follow = ["--plan", "follow", "--plans-from", tmp_path / "plans.txt"]
    prince("prepare", tmp_path / "data", "--vocab", out / "pairs", "--out", tmp_path / "writer", *follow)
    (example,) = read_examples(tmp_path / "writer", "test")
    assert example.source == "| Chad :: currency => Xyz | Chad :: capital => Abc"


def test_a_recipe_resumes_but_not_with_other_flags(inputs, tmp_path):
    arguments, settings = ["experiment.sh", inputs["DATA"], tmp_path], {"INIT": inputs["BART"], **QUICK}
    recipe(*arguments, **settings)
    assert "@ 2 updates" in recipe(*arguments, UPDATES=3, **settings).stderr.partition("Loaded checkpoint")[2][:300]
    assert "differ in order" in recipe(*arguments, "--order", "dfs", status=2, **settings).stderr


def test_a_recipe_scores_a_table_as_it_prepared_it(inputs, tmp_path):
    (tmp_path / "data").mkdir()
    for split in SIZES:
        (tmp_path / "data" / f"{split}.csv").write_text("capital,the land,text\nAbc,Chad,Abc is in Chad.\n")
    arguments = ["experiment.sh", tmp_path / "data", tmp_path / "out", "--subject", "the land", "--order", "dfs"]
    result = recipe(*arguments, VOCAB=inputs["CORPUS"], **QUICK)
    assert json.loads(result.stdout)["entries"]["all"] == 1


def test_wikibio_runs_from_its_sample_to_a_score(inputs, real_data, tmp_path):
    sample, settings = real_data / "wikibio" / "wiki2bio_sample", {"INIT": inputs["BART"], "PROTOCOL": "wikibio"}
    result = recipe("experiment.sh", sample, tmp_path, "--order", "tree", PAPER="prince", **settings, **QUICK)
    assert len(generated((tmp_path / "model" / "generate-test.txt").read_text(encoding="utf-8"))) == 72
    assert json.loads(result.stdout)["protocol"] == "wikibio"


def test_an_unshuffling_plan_puts_the_blocks_in_the_texts_order():
    shuffled = runpy.run_path(str(ROOT / "examples" / "unshuffle.py"))["shuffled"]
    examples = list(shuffled(open_dataset(SAMPLE / "triples").entries("dev"), InputFormat(plan="order-text"), 5))
    for example in examples:
        blocks, (plan, text) = f" {example.source}".split(" | ")[1:], split_plan(example.targets[0])
        assert " ".join(blocks[int(index)] for index in plan.split()) == text == example.references[0]
    assert len({example.plans for example in examples}) > 20


def test_unshuffling_is_scored_by_exact_match_without_the_plan(inputs, tmp_path):
    script, pairs = [sys.executable, ROOT / "examples" / "unshuffle.py"], tmp_path / "pairs"
    run(
        *script,
        "prepare",
        inputs["DATA"],
        "--vocab",
        inputs["CORPUS"],
        "--plan",
        "text-order",
        "--blocks",
        3,
        "--out",
        pairs,
    )
    first, *others = (example.targets[0] for example in read_examples(pairs, "test"))
    (tmp_path / "output.txt").write_text("\n".join([first.lower(), *others]), encoding="utf-8")
    assert f"({len(others)} of {len(others) + 1})" in run(*script, "score", pairs, tmp_path / "output.txt").stdout


def test_unshuffling_refuses_a_split_without_texts(inputs, tmp_path):
    data = shutil.copytree(inputs["DATA"], tmp_path / "data")
    (data / "test.jsonl").write_text('{"triples": [["a", "b", "c"]]}')
    flags = ["--vocab", inputs["CORPUS"], "--plan", "none", "--blocks", 3, "--out", tmp_path / "pairs"]
    result = run(sys.executable, ROOT / "examples" / "unshuffle.py", "prepare", data, *flags, status=2)
    assert "no texts to shuffle" in result.stderr
