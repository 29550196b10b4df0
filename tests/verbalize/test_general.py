"""`--model general`, on model-written rows."""

import csv
import json

import pytest

from commands import ROOT, prince
from prince_fairseq import Triple, Verbalizer
from prince_fairseq.store.manifest import SHIPPED_MODELS
from prince_fairseq.verbalize.plain_headers import with_lists, with_plain_header

ROWS = "name,WEIGHT_KG,Price (EUR),waterproof,reportsTo\nAster X2,1.2,1900,no,\nImre Valko,,,,Ana Ruiz\nNobody,,,,\n"


def test_a_table_comes_back_with_true_texts(checker, tmp_path):
    (tmp_path / "in.csv").write_text(ROWS)
    prince("verbalize", "in.csv", "--subject", "name", "--model", "general", "--out", "out.csv", cwd=tmp_path)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        thing, person, empty = csv.DictReader(file)
    assert all(words in thing["text"] for words in ("1.2 kg", "€1900", "is not waterproof"))
    assert person["text"] == "Imre Valko reports to Ana Ruiz." and empty["text"] == ""
    assert {thing["method"], person["method"]} <= {"model", "beam"} and 0.5 < float(thing["score"]) <= 1


def test_it_uses_a_template_of_the_users(checker, tmp_path):
    (tmp_path / "own.tsv").write_text("bl\t<subject> runs for <object>\n")
    result = Verbalizer("general", templates=tmp_path / "own.tsv").verbalize([("Aster X2", "bl", "9 hours")])
    assert "runs for 9 hours" in result.text and result.method != "template" and result.relations_checked


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (("LAST_AUDIT", "2024"), ("last audit", "2024")),
        (("VAT Number", "GB1"), ("VAT number", "GB1")),
        (("Has Ramp", "Y"), ("has ramp", "yes")),
        (("Blade Lengths (cm)", "9, 12"), ("blade lengths", "9, 12 cm")),
    ],
)
def test_a_header_reaches_it_in_plain_words(given, read):
    assert with_plain_header(Triple("Zeta", *given), {})[1:] == read


@pytest.mark.parametrize("model", ["general", "verifier"])
def test_a_shipped_model_is_small_and_has_a_card(model):
    assert sum(path.stat().st_size for path in (SHIPPED_MODELS / model).iterdir()) < 8_000_000
    assert all(word in (SHIPPED_MODELS / model / "README.md").read_text() for word in ("base_model: ", "CC BY-SA"))


def test_the_manual_counts_the_committed_labels():
    fresh = ROOT / "examples" / "shipped" / "fresh"
    rows = [json.loads(line) for line in (fresh / "records.jsonl").read_text(encoding="utf-8").splitlines()]
    counts = [sum(row[label] for row in rows) for label in ("right", "natural")]
    templated = sum(row["method"] == "template" for row in rows)
    assert f"| {counts[0]} | {counts[1]} | {templated} |" in (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("header", "values", "read"),
    [
        ("Allergen", ["nuts", "soy", "egg"], ("allergens", "nuts, soy and egg")),
        ("delivers_to", ["Bergen", "Oslo"], ("delivers to", "Bergen and Oslo")),
        ("shelf_width_cm", ["40", "60"], ("shelf width", "40 cm and 60 cm")),
        ("depot", ["Paris, Texas", "Lyon"], None),
        ("flavour", ["salt and vinegar", "plain"], None),
        ("partner", ["Zeta", "Eta"], None),
    ],
)
def test_a_repeated_header_is_read_as_a_list(header, values, read):
    facts = [Triple("Zeta", header, value) for value in values]
    assert with_lists(facts, {}) == ([("Zeta", *read)] if read else [with_plain_header(one, {}) for one in facts])


def test_a_later_item_of_a_list_counts_as_stated(checker):
    facts = [("Lumen Blind", "finish", "Slate"), ("Lumen Blind", "finish", "Umber"), ("Lumen Blind", "maker", "Holt")]
    assert not checker.check(facts, "Lumen Blind's maker is Holt. Its finishes are Slate and Umber.").count
    assert checker.check(facts, "Lumen Blind's finish is Slate. Its makers are Holt and Umber.").misstated
    assert "slate and umber" in Verbalizer("general").verbalize(facts).text.lower()


def test_a_note_is_quoted_and_kept_from_the_model(checker):
    verbalizer, note = Verbalizer("general"), ("Crate 7", "remarks", "do not open indoors")
    assert verbalizer.verbalize([note]).text == 'The remarks for Crate 7 read "do not open indoors".'
    result = verbalizer.verbalize([note, ("Crate 7", "weight_kg", "3")])
    assert result.text == 'Crate 7 weighs 3 kg. The remarks for Crate 7 read "do not open indoors".'
