"""`prince compare`. Every rating here is made up for the test, and none is a result."""

import csv
import json
import random

import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from commands import prince, refusal
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.metrics import significance
from prince_fairseq.metrics.comparison import compare, read_systems
from prince_fairseq.metrics.gold import load_gold
from prince_fairseq.metrics.ratings import read_ratings, write_sheet
from prince_fairseq.metrics.tables import comparison_tables
from prince_fairseq.prepare.folder import prepare
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples


def test_tests_against_known_values():
    """Student's sleep data, as R's t.test reports it; and a binomial tail that can be summed on paper."""
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert significance.two_sample_t(first, second) == pytest.approx(0.07919, abs=1e-5)
    assert significance.paired_t(first, second) == pytest.approx(0.002833, abs=1e-6)
    assert significance.mcnemar(1, 9) == pytest.approx(2 * 11 / 1024)
    assert significance.two_sample_t([1.0], second) is None
    assert significance.paired_t(first, first) == significance.mcnemar(0, 0) == 1


def test_bootstrap_against_sacrebleus_randomization_test(tmp_path):
    chance = random.Random(0)
    references = [" ".join(chance.choices("abcdefghij", k=12)) for _ in range(300)]
    lines = (json.dumps({"triples": [["a", "b", "c"]], "references": [text]}) for text in references)
    (tmp_path / "test.jsonl").write_text("\n".join(lines))
    systems = {
        name: [" ".join("x" if chance.random() < noise else word for word in text.split()) for text in references]
        for name, noise in [("base", 0.3), ("alike", 0.3), ("near", 0.28), ("better", 0.2)]
    }
    _, theirs = PairedTest(list(systems.items()), {"BLEU": BLEU()}, [references], test_type="ar", n_samples=2000)()
    ours = compare(
        load_gold(tmp_path), {name: [run] for name, run in systems.items()}, metrics=["bleu"], resamples=2000
    )
    for name, result in list(zip(systems, theirs["BLEU"], strict=True))[1:]:
        found = ours["systems"][name]["all"]["bleu"]
        assert found["mean"] == pytest.approx(result.score)
        assert found["p_bootstrap"] == pytest.approx(result.p_value, abs=0.05)
        assert found["interval"][0] < found["difference"] < found["interval"][1]
    assert found["p_bootstrap"] < 0.001 and found["p_paired_t"] < 0.001


def test_seeds_and_examples(dataset, perfect, saved):
    good = saved(perfect, "good.txt")
    poor, worse = saved([*perfect[:3], "Gjøa."], "poor.txt"), saved([*perfect[:2], "", ""], "worse.txt")
    arguments = [dataset, f"base={poor},{worse}", f"new={good},{good}", "--metrics", "ser", "--examples", "3"]
    report = json.loads(prince("compare", *arguments, "--json").stdout)
    base, new = (report["systems"][name]["all"]["ser"] for name in ("base", "new"))
    assert base == {"mean": 35, "deviation": pytest.approx(450**0.5), "scores": [20, 50]}
    t = 35 / 15  # With two degrees of freedom, the distribution has a closed form.
    assert (new["difference"], new["p_two_sample_t"]) == (-35, pytest.approx(1 - t / (2 + t * t) ** 0.5))
    assert report["systems"]["new"]["seen"]["ser"]["p_bootstrap"] == 1
    (example,) = report["examples"]  # The first runs agree on all the others.
    assert (example["id"], example["systems"]["base"]["text"]) == ("4", "Gjøa.")
    assert "35.00 ± 21.21" in comparison_tables(report)


def test_pairs_give_plan_accuracy_and_the_mark_for_templates(dataset, saved, tmp_path, bart_vocabulary):
    pairs = tmp_path / "pairs"
    prepare(open_dataset(dataset), bart_vocabulary, pairs, InputFormat(plan="order-text", lexicalize="tagged"))
    targets = [example.targets[0] for example in read_examples(pairs, "test")]
    base, new = saved([*targets[:3], "No plan."], "base.txt"), saved(targets, "new.txt")
    printed = prince("compare", dataset, f"a={base}", f"b={new}", "--pairs", pairs, "--metrics=plan_accuracy", "--json")
    found = json.loads(printed.stdout)["systems"]["b"]
    assert (found["all"]["plan_accuracy"]["difference"], found["used_templates"]) == (25, True)
    other = saved(f"S-{number}\tother facts\nD-{number}\t-1\tA text." for number in range(4))
    with pytest.raises(PrinceError, match="generated from other inputs"):
        read_systems(load_gold(dataset, pairs=pairs), {"a": [base], "b": [other]})


@pytest.mark.parametrize(
    ("style", "name", "text"),
    [
        ("markdown", r"| a\_b\|c\*", r"\<b\>100% \\x"),
        ("latex", r"& a\_b\textbar{}c{*}", r"\textless{}b\textgreater{}100\% \textbackslash{}x"),
    ],
)
def test_users_text_stays_text_in_tables(dataset, perfect, style, name, text):
    systems = {"base": [perfect], "a_b|c": [[r"<b>100% \x", *perfect[1:]]]}
    report = compare(load_gold(dataset), systems, metrics=["bleu"], used_templates=["a_b|c"], examples=1)
    assert name in comparison_tables(report, style) and text in comparison_tables(report, style)


@pytest.mark.parametrize(
    ("systems", "message"), [(["a.txt"], "Write NAME=FILE"), (["a=x", "a=y"], "names two systems")]
)
def test_bad_systems(dataset, systems, message):
    assert message in refusal("compare", dataset, *systems)


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fill(sheet, out, answers, encoding="utf-8", delimiter=","):
    header, *rows = rows_of(sheet)
    with out.open("w", encoding=encoding, newline="") as file:
        filled = [[*row[:4], *answers(row[3])] for row in sorted(rows)]
        csv.writer(file, delimiter=delimiter).writerows([["Ratings"], [name.title() for name in header], *filled, []])
    return out


@pytest.fixture
def systems(perfect):
    return {"base": [[perfect[0], "=1+1", "0 >> Wrong.", "Wrong."]], "new": [perfect]}


def test_a_sheet_is_blind_and_reads_back(dataset, systems, perfect, saved, tmp_path):
    arguments = ["compare", dataset, *(f"{name}={saved(runs[0], name)}" for name, runs in systems.items())]
    sheet = tmp_path / "sheet.csv"
    prince(*arguments, "--write-sheet", sheet)
    assert sorted(row[3] for row in rows_of(sheet)[1:]) == sorted([*perfect, "'=1+1", "Wrong.", "Wrong."])
    assert not {"base", "new"} & {cell for row in rows_of(sheet) for cell in row}
    raters = [
        fill(sheet, tmp_path / "a.csv", lambda text: [int(text in perfect), "Yes", ""]),
        fill(sheet, tmp_path / "b.csv", lambda text: [text in perfect, "y", ""], "cp1252", ";"),
        fill(sheet, tmp_path / "c.csv", lambda text: ["1", "no", ""], "utf-16", "\t"),
    ]
    report = read_ratings(load_gold(dataset), systems, raters)
    assert report["systems"]["base"]["all"] == {
        "correctness": {"entries": 4, "yes": 25},
        "grammar": {"entries": 4, "yes": 100},
    }
    expected = {"entries": 4, "yes": 100, "wins": 3, "losses": 0, "p_mcnemar": 0.25}
    assert report["systems"]["new"]["all"]["correctness"] == expected
    assert report["counts"] == {"cells left empty": 21}
    printed = prince(*arguments, "--ratings", *raters[1:]).stdout
    assert "raters tied: 10" in printed and "correctness" in printed


def test_sheets_are_balanced_and_shuffled(dataset, perfect, tmp_path):
    gold, firsts = load_gold(dataset), []
    for seed in range(40):
        write_sheet(gold, {"a": [["a"] * 4], "b": [perfect]}, tmp_path / f"{seed}.csv", sample=2, seed=seed)
        texts = [row[3] for row in rows_of(tmp_path / f"{seed}.csv")[1:]]
        assert len(set(texts) & set(perfect[:2])) == len(set(texts) & set(perfect[2:])) == 1
        firsts.append(texts[0] == "a")
    assert 10 < sum(firsts) < 30


def test_bad_sheets(dataset, systems, perfect, tmp_path):
    gold, sheet = load_gold(dataset), tmp_path / "sheet.csv"
    write_sheet(gold, systems, sheet)
    with pytest.raises(PrinceError, match="never overwritten"):
        write_sheet(gold, systems, sheet)
    with pytest.raises(PrinceError, match="no entry is rated"):
        read_ratings(gold, systems, [sheet])
    with pytest.raises(PrinceError, match=r"a\.csv, line \d: 'maybe' is no answer to grammar"):
        read_ratings(gold, systems, [fill(sheet, tmp_path / "a.csv", lambda text: [1, "maybe", 1])])
    with pytest.raises(PrinceError, match="fits none of these systems"):
        read_ratings(gold, {"new": [perfect]}, [sheet])
    with pytest.raises(PrinceError, match="has no header"):
        read_ratings(gold, systems, [dataset / "test.jsonl"])
