"""The general model's kinds of slip, on model-written texts."""

import pytest

from prince_fairseq.check.checker import check_text
from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.store.manifest import SHIPPED_MODELS
from prince_fairseq.verbalize.slips import Slips
from prince_fairseq.verbalize.verbatim import with_shared_surnames_in_full

WORDINGS = Wordings.read(SHIPPED_MODELS / "general")
LEAGUE = "Alva FC | league | Nord League; Nord League | champions | Brin FC"
PLAN = "Ida Berg | plan | Gold; Gold | fee | €9; Ida Berg | locker | 4"


def facts(typed):
    return tuple(Triple(*part.split(" | ")) for part in typed.split("; "))


def slips(typed, text):
    found = Slips(WORDINGS, shipped_templates())(facts(typed), check_text(facts(typed), text, WORDINGS))
    return [*found.unsupported, *(triple.property for triple in found.misstated)]


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        (LEAGUE, "Alva FC plays in the Nord League, and its champions are Brin FC.", "champions"),
        (PLAN, "Ida Berg is on the Gold plan. Berg has locker 4 and a fee of €9.", "fee"),
        ("Oak | height_m | 9; Oak | rings | 90; Elm | bark | grey", "Oak is 9 m. Elm has 90 rings.", "rings"),
        ("Oak | grade | B; Oak | rings | 90; Elm | bark | grey", "Oak is grade B. Elm has 90 rings.", "rings"),
        ("Oak | price | 45", "Oak costs $45.", "$45"),
        ("(7) Oak | owner | Bo Li", "7) Oak is owned by Bo Li.", ")"),
        ("Oak | owner | Holt Inc.", "Oak is owned by Holt Inc..", "Inc.."),
        ("Oak | lean | 3; Oak | girth_cm | 80", "Oak has a lean of 3 cm and a girth of 80 cm.", "3 cm"),
        ("Oak | tag | 71; Oak | rings | 90", "Oak has the tag 71. Oak has 71 rings and 90 rings.", "71"),
        ("Oak | periapsis | 7", "Oak has a peripaisis of 7.", "peripaisis"),
        ("Oak | paid in | cash or gold", "Oak is paid in cash and gold.", "paid in"),
        ("Oak | owner | Bo Li; Oak | sold | 1990", "Oak's owner is Bo Li and was sold in 1990.", "and was"),
        ("Oak | owner | Bo Li", "Bo Li owns Oak. Bo Li owns Oak.", "Bo Li owns Oak."),
    ],
)
def test_a_slip_is_found(typed, text, found):
    assert slips(typed, text) == [found]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (LEAGUE, "Alva FC plays in the Nord League, whose champions are Brin FC."),
        (LEAGUE, "Alva FC plays in the Nord League, and the champions of the Nord League are Brin FC."),
        ("Oak | owner | Bo; Bo | grows | rye; Bo | grows | flax", "Oak is owned by Bo, who grows rye and flax."),
        (PLAN, "Ida Berg is on the Gold plan. Berg has locker 4. Gold has a fee of €9."),
        ("Oak | price | 45; Oak | currency | USD", "Oak costs $45."),
        ("Lot 5 | age | 30; Lot 5 | rest days | 2", "Lot 5 has 2 days of rest, and Lot 5 is 30 years old."),
        (
            "Oak | revenue_usd_m | 4; Oak | plot | 9 (square metres)",
            "Oak has $4 million and a plot of 9 square metres.",
        ),
        ("7) Oak | owner | Holt (UK) Inc.", "7) Oak is owned by Holt (UK) Inc."),
        ("Oak | pollard | Bo Li", "Oak was pollarded by Bo Li."),
    ],
)
def test_a_right_text_has_none(typed, text):
    assert slips(typed, text) == []


def test_a_surname_that_two_people_share_is_written_in_full():
    both, text = (
        facts("Ida Berg | mentor | Jon Berg; Ida Berg | desk | 4"),
        "Ida Berg has desk 4. Berg's mentor is Jon Berg.",
    )
    assert with_shared_surnames_in_full(both, both, text) == "Ida Berg has desk 4. Ida Berg's mentor is Jon Berg."
    assert with_shared_surnames_in_full(both[1:], both[1:], text) == text
