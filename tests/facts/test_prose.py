"""Template text for readers. The headers and sentences are model-written."""

import random

import pytest

from commands import prince
from prince_fairseq import Verbalizer
from prince_fairseq.check.checker import check_text
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import plain_sentence, shipped_templates

SENTENCES = """
reportsTo | Bo Li | X reports to Bo Li.
defeated | Rovers | X defeated Rovers.
acquired | Acme | X acquired Acme.
acquired | 2019 | X was acquired in 2019.
acquired_by | Acme | X was acquired by Acme.
founded | 1998-04-01 | X was founded on 1998-04-01.
year_built | 1990 | X was built in 1990.
ships_from | Oslo | X ships from Oslo.
shipped_to | Oslo | X was shipped to Oslo.
assigned_to | Bo Li | X is assigned to Bo Li.
worked_for | Acme | X worked for Acme.
expires_on | 2026 | X expires in 2026.
created_at | 2024-05-01 | X was created on 2024-05-01.
last_serviced | March 2024 | X was last serviced in March 2024.
opens | 09:00 | X opens at 09:00.
deathDate | 1852 | X died in 1852.
manages | Bo Li | X manages Bo Li.
speaks_language | Dutch | X speaks the language Dutch.
found in taxon | Homo sapiens | X is found in the taxon Homo sapiens.
student of | Monet | X is a student of Monet.
member_since | 2015 | X has been a member since 2015.
seats | 5 | X seats 5.
bedrooms | 3 | X has 3 bedrooms.
bedrooms | 1 | X has 1 bedroom.
num_employees | 1200 | X has 1200 employees.
review_count | 12 | X has 12 reviews.
numberOfRooms | 1 | X has 1 room.
max_guests | 4 | X has a maximum of 4 guests.
phone numbers | 5551234 | The phone numbers of X are 5551234.
sales | 500 | The sales of X are 500.
units_sold | 2000 | X's units sold are 2000.
Price (EUR) | 45 | X costs €45.
price_per_night_usd | 90 | X's price per night is $90.
capacity_l | 40 | X has a capacity of 40 L.
temp_min_c | -5 | X has a minimum temperature of -5 °C.
JOB TITLE | Engineer | The job title of X is Engineer.
EPC RATING | B | The EPC rating of X is B.
Employee Id | E102 | The employee ID of X is E102.
NASA mission | Artemis | The NASA mission of X is Artemis.
colour | red; green; blue | The colours of X are red, green and blue.
tags | new, sale | The tags of X are new and sale.
city | Paris, Texas | X is in the city of Paris, Texas.
award | Oscar;Emmy | X won the awards Oscar and Emmy.
goals_against | 3 | The "goals against" value of X is 3.
linen_washed_by | Bo Li | X's linen was washed by Bo Li.
permitValidUntil | 2031-05-02 | X's permit is valid until 2031-05-02.
goals_scored_against | 3 | The "goals scored against" value of X is 3.
Weekly Footfall (visitors) | high | The weekly footfall (visitors) of X is high.
age_min | 7 | The minimum age of X is 7.
cereal_bars | 6 | X has 6 cereal bars.
pressure_bars | 6 | X has a pressure of 6 bar.
at | 10:00 | The "at" value of X is 10:00.
vans_in_yard | 4 | X's vans in yard are 4.
length_in_yards | 4 | X has a length of 4 yards.
spice_rubs | 3 | X has 3 spice rubs.
Depth (mm) | ±0.2 | The depth of X is ±0.2 mm.
bore_cm | 3/8 | The bore of X is 3/8 cm.
weight_kg | 750 g | X weighs 750 g.
languages | Tamil | The languages of X include Tamil.
Driver notes | do not tilt; ring twice. | The driver notes for X read "do not tilt; ring twice."
sold | 2000 | The "sold" value of X is 2000.
frobs | Bo Li | The "frobs" value of X is Bo Li.
waterproof | partly | The "waterproof" value of X is partly.
2021 | 5 | The "2021" value of X is 5.
"""
ROWS = [line.split(" | ") for line in SENTENCES.strip().splitlines()]


def told(subject, facts):
    result = Verbalizer().verbalize([(subject, *fact.split("=")) for fact in facts.split(", ")])
    assert (result.missing, result.unsupported) == ((), ())
    return result.text


@pytest.mark.parametrize(("header", "value", "sentence"), ROWS)
def test_a_header_is_read_as_its_grammar_says(header, value, sentence):
    assert plain_sentence(Triple("X", header, value)) == sentence


def test_the_facts_of_a_thing_are_joined():
    table = "name,weight_kg,Price (EUR),waterproof,colours\nAster X2,1.2,900,no,red; blue\n"
    text = prince("verbalize", "-", "--subject", "name", stdin=table).stdout
    assert text == "Aster X2 weighs 1.2 kg, costs €900 and is not waterproof. Its colours are red and blue.\n"
    assert told("Flat 4", "bedrooms=3, bathrooms=1, built=1990") == (
        "Flat 4 was built in 1990. It has 3 bedrooms and 1 bathroom."
    )


def test_whoever_may_be_a_person_keeps_the_name():
    assert told("Ada", "birthDate=1815-12-10, birthPlace=London, child=Byron, child=Anne, status=retired") == (
        "Ada was born in London on 1815-12-10. Ada's status is retired. Byron and Anne are children of Ada."
    )
    assert told("Bo", "founded=Acme, price=40, level=B") == "Bo founded Acme and costs 40. Bo's level is B."


@pytest.mark.parametrize(
    "text",
    [
        "Aster is waterproof and is not foldable. Birch is waterproof.",
        "Aster is not foldable but Birch is big and is waterproof. Birch is not waterproof.",
        "Aster is waterproof and is not foldable and is from Peru. Birch is not waterproof.",
    ],
)
def test_only_a_subjects_own_clauses_pass_unchecked(text):
    facts = [("Aster", "waterproof", "yes"), ("Aster", "foldable", "no"), ("Birch", "waterproof", "no")]
    assert check_text([Triple(*fact) for fact in facts], text).count


def test_joined_text_always_passes_the_strict_check():
    draw, verbalizer = random.Random(1), Verbalizer()
    names = ["Aster X2", "Acme Inc.", "No Limits", "It", "A_and_B", "Paris,_Texas", "12", "?", "<object>", "Yahoo!"]
    values = [*names, *(row[1] for row in ROWS), "yes", "no", "0", "a|b", "x, y", "wait...", "5 €", "-", "its", "A. B."]
    headers = [row[0] for row in ROWS] + draw.sample(sorted(shipped_templates()), 30) + ["birthPlace", "birthDate"]
    pieces = " ".join([*headers, "has is no the last # <subject> {}"]).replace("_", " ").split()
    for _ in range(400):
        subjects = draw.sample(names, draw.randint(1, 3))
        own = draw.sample(headers, 4) + [" ".join(draw.choices(pieces, k=draw.randint(1, 3))) for _ in range(3)]
        facts = [Triple(*map(draw.choice, (subjects, own, values))) for _ in range(draw.randint(1, 10))]
        text = verbalizer.verbalize(facts).text
        assert not check_text(facts, text, strict=True).count, (facts, text)
