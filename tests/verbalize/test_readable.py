"""`--readable`: dates and quantities as people spell them."""

import json

import pytest

from commands import prince
from prince_fairseq import Verbalizer
from prince_fairseq.facts.records import Triple
from prince_fairseq.verbalize.readable import spelled_for_people


@pytest.mark.parametrize(
    ("header", "value", "spelled"),
    [
        ("birthDate", "1815-12-10", "10 December 1815"),
        ("due", "25/12/2024", "25 December 2024"),
        ("population", "2500000", "2,500,000"),
        ("num_employees", "1200", "1,200"),
        ("balance_eur", "-12000.5025", "-€12,000.5025"),
        ("salary", "$45000-55000", "$45,000-55,000"),
        ("range", "12000 km", "12,000 km"),
        ("areaTotal", "140800.0 (square kilometres)", "140,800.0"),
    ],
)
def test_dates_and_quantities_are_spelled_and_pass_the_check(header, value, spelled):
    result = Verbalizer(readable=True).verbalize([("Zeta", header, value)])
    assert spelled in result.text
    assert (result.missing, result.unsupported) == ((), ())


def test_years_codes_and_doubtful_dates_never_change():
    values = "founded 1998, postcode 90210, plz 10115, phone 4155550123, order 100234, version 2024-01-15"
    values += ", firmware 10.2.2024"
    values += ", due 03/04/1990, sku 12345A, account 12345678, era 1200BC, model 5000X, seasons 1990-1995, total 007500"
    facts = [("Zeta", *pair.split()) for pair in values.split(", ")]
    assert Verbalizer(readable=True).verbalize(facts) == Verbalizer().verbalize(facts)


def test_in_any_text_only_the_mentions_of_a_quantity_change():
    facts = [Triple("Depot 12000", "capacity", "12000"), Triple("Depot 12000", "staff", "45000")]
    facts.append(Triple("Depot 12000", "zip", "45000"))
    text = "With 45000 staff, Depot 12000 holds 12000, at 45000."
    assert spelled_for_people(facts, text, {}) == text.replace("holds 12000", "holds 12,000")


def test_the_command_writes_what_check_accepts(tmp_path):
    (tmp_path / "t.csv").write_text("name,opened,visitors\nZeta,2001-02-03,1250000\n")
    text = prince("verbalize", tmp_path / "t.csv", "--subject", "name", "--readable", "--json").stdout
    assert "3 February 2001" in text and "1,250,000" in json.loads(text)["text"]
    assert prince("check", tmp_path / "t.csv", "-", "--subject", "name", "--strict", stdin=text).stdout == ""
