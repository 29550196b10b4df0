"""Yes/no facts: their sentences, and their check. The records are model-written."""

import json
import random

import pytest

from commands import prince
from prince_fairseq import Verbalizer
from prince_fairseq.check.checker import check_text
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import plain_sentence, rule_made_template

CLAUSES = """
dogFriendly | is dog friendly | is not dog friendly
Wheelchair Accessible? | is wheelchair accessible | is not wheelchair accessible
refundable | is refundable | is not refundable
discontinued | is discontinued | is not discontinued
is_active | is active | is not active
isMember | is a member | is not a member
was_audited | was audited | was not audited
in stock | is in stock | is not in stock
good for groups | is good for groups | is not good for groups
available_on_Linux | is available on Linux | is not available on Linux
gluten-free | is gluten-free | is not gluten-free
capital | is a capital | is not a capital
outdoor seating | has outdoor seating | has no outdoor seating
WiFi | has WiFi | has no WiFi
hasBalcony | has a balcony | has no balcony
has a heated pool | has a heated pool | has no heated pool
has_paid | has paid | has not paid
has expired | has expired | has not expired
parking available | has parking | has no parking
no_ads | has no ads | has ads
accepts cards | accepts cards | does not accept cards
delivers | delivers | does not deliver
ships abroad | ships abroad | does not ship abroad
allow_returns | allows returns | does not allow returns
pets allowed | allows pets | does not allow pets
booking required | requires booking | does not require booking
canExport | can export | cannot export
opted_in | is opted in | is not opted in
loggedIn | is logged in | is not logged in
late check in | has late check in | has no late check in
"""


@pytest.mark.parametrize("line", CLAUSES.strip().splitlines())
def test_a_flag_is_told_in_words_which_pass_the_check_only_one_way(line):
    name, *clauses = line.split(" | ")
    for value, clause, opposite in zip(("TRUE", "no"), clauses, reversed(clauses), strict=True):
        fact = Triple("Zeta", name, value)
        assert plain_sentence(fact) == f"Zeta {clause}."
        assert not check_text([fact], f"We hear that Zeta {clause}, too.", strict=True).count
        assert check_text([fact], f"Zeta {opposite}.").missing == (f"{name}: {value}",)


@pytest.mark.parametrize(
    ("name", "value", "sentence"),
    [
        ("is_active", "0", "Zeta is not active."),
        ("has_lift", "Y", "Zeta has a lift."),
        ("towels included", "N", "Zeta does not include towels."),
        ("RAMP_ACCESS", "Y", "Zeta has ramp access."),
        ("contains nickel", "N", "Zeta does not contain nickel."),
        ("fare class", "Y", "The fare class of Zeta is Y."),
        ("grade", "N", "The grade of Zeta is N."),
        ("played in", "Yes", "Zeta played in Yes."),
        ("has children", "1", 'The "has children" value of Zeta is 1.'),
        ("floor", "0", "The floor of Zeta is 0."),
        ("country code", "NO", "The country code of Zeta is NO."),
        ("vote", "yes", "The vote of Zeta is yes."),
    ],
)
def test_what_is_a_flag(name, value, sentence):
    assert plain_sentence(Triple("Zeta", name, value)) == sentence


def test_a_models_input_does_not_change():
    assert rule_made_template("dogFriendly") == "the dog friendly of <subject> is <object>"


# What each text says, and the text.
TEXTS = """
non_toxic - | Zeta isn't non-toxic.
non_smoking - | Zeta is not a non-smoking hotel.
non_toxic +, washable - | Zeta is not washable and non-toxic.
washable - | It isn't true that Zeta is washable.
washable + | It is not the case that Zeta is not washable.
washable -, foldable + | It is false that Zeta is washable, but it is foldable.
washable + | There is no doubt that Zeta is washable.
washable + | Zeta is without a doubt washable.
washable - | No doubt Zeta is not washable.
parking -, wifi + | Zeta has no parking but offers Wi-Fi.
parking -, wifi + | Zeta doesn't have parking, and it has wifi.
parking -, wifi + | With no parking, Zeta still has wifi.
parking -, wifi + | At Zeta, wifi is available but parking is not.
parking -, wifi + | Zeta has wifi and parking is unavailable.
parking -, wifi + | Zeta. Parking: no, wifi: yes.
parking -, wifi + | The parking of Zeta is false and its wifi is true.
parking +, wifi + | Zeta has not only parking but also wifi.
parking +, wifi + | Zeta is not cheap, with parking and wifi free of charge.
parking -, wifi - | Zeta has neither parking nor wifi.
parking -, wifi - | Zeta lacks parking and wifi.
parking -, wifi - | Parking and wifi are not offered at Zeta.
parking -, wifi -, pool - | Zeta has no parking, wifi or pool.
parking -, is open + | Zeta has no parking and is open.
family friendly +, is open - | The family-friendly Zeta is not open.
family friendly +, is open - | Zeta welcomes children, but is closed.
family friendly -, is open + | Zeta is an open, non-family-friendly place.
family friendly - | Zeta is for adults only.
family friendly - | Zeta is not suitable for families with children.
is open - | Zeta opened last year and is no longer open.
indoor seating -, outdoor seating + | Zeta has outdoor but no indoor seating.
open +, open on Sunday - | Zeta is open, but closed on Sunday.
parking +, free parking - | Zeta has parking, but no free parking.
pets allowed -, delivery + | Pets are prohibited at Zeta, which delivers.
out of order -, open + | Zeta is open and is not out of order.
opted in -, logged in + | Zeta is logged in, but has not opted in.
refundable -, in stock - | Zeta is non-refundable and out of stock.
verified -, active - | Zeta is unverified and inactive.
gluten free +, contains nuts - | Zeta contains no gluten and is nut-free.
paid -, shipped - | Zeta has not yet been paid, and has yet to be shipped.
remote +, smoker -, delivery - | Zeta works remotely, and does not smoke or deliver.
reservation required - | At Zeta, reservations are optional.
"""


@pytest.mark.parametrize("line", TEXTS.strip().splitlines())
def test_each_flag_is_read_on_its_own(line):
    said, text = line.split(" | ")
    facts = [Triple("Zeta", one[:-2], "yes" if one.endswith("+") else "no") for one in said.split(", ")]
    assert not check_text(facts, text, strict=True).count
    for place, fact in enumerate(facts):
        other = fact._replace(object="no" if fact.object == "yes" else "yes")
        found = check_text([*facts[:place], other, *facts[place + 1 :]], text)
        assert found.missing == (f"{other.property}: {other.object}",)
        assert found.unsupported


def test_a_flag_that_is_left_out_is_missing_and_a_name_tells_nothing():
    facts = [Triple("The Open Door", "is open", "yes"), Triple("The Open Door", "near", "No Limits")]
    found = check_text(facts, "The Open Door is near No Limits.")
    assert (found.missing, found.unsupported) == (("is open: yes",), ())
    assert not check_text(facts, "Near No Limits stands the open place The Open Door.").count


def test_each_subject_has_its_own_answer():
    facts = [Triple("Alder", "open", "yes"), Triple("Birch", "open", "no"), Triple("Cedar", "open", "no")]
    assert not check_text(facts, "Alder is open, while Birch and Cedar are closed.").count
    assert check_text(facts, "Alder and Birch are open, while Cedar is not open.").missing == ("open: no",)
    assert check_text(facts, "Alder is open. Birch is open. Cedar is not open.").missing == ("open: no",)


@pytest.mark.parametrize(
    ("name", "answers", "text"),
    [
        ("heated", ("yes", "no"), "Alder is heated, but Cedar isn't."),
        ("heated", ("no", "yes"), "Alder is not heated, though Cedar is."),
        ("heated", ("no", "no"), "Alder is not heated and Cedar is not either."),
        ("delivers", ("yes", "no"), "Alder delivers. Cedar does not."),
        ("sugar-free", ("yes", "no"), "Alder is sugar-free and Cedar is not."),
    ],
)
def test_a_bare_verb_takes_the_property_before_it(name, answers, text):
    facts = [Triple("Alder", name, answers[0]), Triple("Cedar", name, answers[1])]
    assert not check_text(facts, text, strict=True).count
    assert check_text([facts[0], Triple("Cedar", name, "no" if answers[1] == "yes" else "yes")], text).missing


def test_template_sentences_always_pass():
    draw = random.Random(1)
    names = ["is open", "open", "no smoking", "not", "minus", "BC", "pm", "below zero", "version", "has", "is a"]
    values = ["yes", "No", "0", "5", "-5", "5 m", "07", "$", "C++", "7:30", "44 BC", "A-", "X_1", "St.", "Not Open"]
    graphs = [
        [(draw.choice(values), draw.choice(names), draw.choice(values)) for _ in range(draw.randint(1, 5))]
        for _ in range(400)
    ]
    assert [result for result in Verbalizer().stream(graphs) if result.missing or result.unsupported] == []


def test_the_words_of_a_users_template_are_no_finding(tmp_path):
    rows = [
        "range\t<subject> goes <object> km below zero on 4 AAA cells in Turbo Mode",
        "lit\t<subject>, lit: <object>",
    ]
    (tmp_path / "own.tsv").write_text("\n".join(rows))
    facts = "Zeta | range | 30\nZeta | lit | no\nZeta | dimmable | no\n"
    result = json.loads(prince("verbalize", "-", "--templates", tmp_path / "own.tsv", "--json", stdin=facts).stdout)
    assert result["text"].endswith("in Turbo Mode and is not dimmable. Zeta, lit: no.")
    assert (result["missing"], result["unsupported"]) == ([], [])
