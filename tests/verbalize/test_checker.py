import importlib.util
import random

import pytest

from commands import ROOT
from prince_fairseq.check.checker import check_text
from prince_fairseq.check.learning import learn_wordings
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Entry, Reference, Triple


def findings(value, wording, **options):
    return check_text([Triple("Zeta", "value", value)], f"Zeta has {wording} now.", **options)


@pytest.mark.parametrize(
    ("value", "wording"),
    [
        ("Lars_Løkke_Rasmussen", "Lars Lokke Rasmussen"),
        ("Zoë", "Zoe\u0308"),
        ("A.F.C._Fylde", "AFC Fylde"),
        ("Abilene,_Texas", "Abilene"),
        ("Arrow_(comicsCharacter)", "the Arrow"),
        ('"Paris"@fr', "Paris"),
        ("St. Louis", "Saint Louis"),
        ("Massachusetts Institute of Technology", "MIT"),
        ("United_States", "the U.S."),
        ("Netherlands", "Dutch roots"),
        ("Danish_language", "Danish"),
        ("Tomato", "tomatoes"),
        ('"Bacon,sausage"', "sausage and bacon"),
        ("1923-11-18", "November 18th, 1923"),
        ("1923-11-18", "the 18th of Nov. 1923"),
        ("1923-11-18", "18/11/1923"),
        ("1923-11-18", "11/18/23"),
        ("18 november 1923", "1923-11-18"),
        ("1777539", "1,777,539"),
        ("1533.0", "1,533m"),
        ('"6.81"(square kilometres)', "6,81 km2"),
        ("2500000", "2.5 million"),
        ("1.5e3", "1500"),
        ("121", "one hundred and twenty-one"),
        ("3", "the third"),
        ("42nd_Street", "42nd Street"),
        ("-3.5", "3.5 below zero"),
        ("0.5", ".50"),
        ("-$500", "minus $500"),
        ("3-1", "3 goals to 1"),
        ("2014–15_Serie_A", "the 2014-2015 Serie A"),
        ("00950", "00950"),
    ],
)
def test_a_whole_mention_passes_even_a_strict_check(value, wording):
    found = findings(value, wording, strict=True)
    assert (found.missing, found.unsupported) == ((), ())


@pytest.mark.parametrize(
    ("value", "wording"),
    [("Qiu_Xiaolong", "Qiu Xialong"), ("3360.12", "3360"), ("Williamson_County", "Williamson")],
)
def test_an_approximate_mention_fails_only_a_strict_check(value, wording):
    assert not findings(value, wording).count
    assert findings(value, wording, strict=True).missing == (value,)


@pytest.mark.parametrize(
    ("value", "wording", "unsupported"),
    [
        ("Apollo_12", "Apollo 14", ("14",)),
        ("Elizabeth_II", "Elizabeth", ()),
        ("2014–15_Serie_A", "2014–15 Serie B", ()),
        ("1923-11-18", "November 19, 1923", ("November 19, 1923",)),
        ("1923-11-18", "1923", ()),
        ("1.5", "15", ("15",)),
        ("1.4", "1", ("1",)),
        ("-7", "7", ()),
        ("7", "-7", ()),
        ("-7", "a hut below, and 7", ()),
        ("-$500", "$500", ()),
        (".5", "5", ("5",)),
        ("3-1", "1-3", ()),
        ("10:05", "5:10", ("5:10",)),
        ("78771100", "7877110", ("7877110",)),
        ("Austria", "Australia", ("Australia",)),
        ("Spanish_language", "Spain", ()),
        ("United_States", "given us joy", ()),
        ("Paul_Ryan", "Paul Simon", ("Simon",)),
        ("Labour", "New York", ("New York",)),
    ],
)
def test_a_near_miss_is_missing(value, wording, unsupported):
    found = findings(value, wording)
    assert (found.missing, found.unsupported) == ((value,), unsupported)


def test_a_name_inside_another_is_no_mention_of_its_own():
    facts = [Triple("Aarhus_Airport", "cityServed", "Aarhus")]
    assert check_text(facts, "Aarhus Airport serves a city.").missing == ("Aarhus",)
    assert not check_text(facts, "Aarhus Airport serves Aarhus.").count
    assert not check_text([Triple("Peru", "leaderTitle", "President_of_Peru")], "The President of Peru leads.").count


def test_invented_details_are_unsupported_but_ordinary_words_are_not():
    facts = [Triple("Ada", "birthYear", "1815"), Triple("Ada", "ISNI_number", "77")]
    found = check_text(facts, "Born on 10 December 1815, Ada had forty cats. Byron was proud. Her two ids: ISNI 77.")
    assert (found.missing, found.unsupported) == ((), ("10 December 1815", "forty", "Byron"))


def test_wordings_are_learned_only_if_they_recur_and_change_no_figure():
    def entries(value, wording, count):
        return [Entry("1", (Triple("Zeta", "value", value),), (Reference(f"Zeta has {wording} now."),))] * count

    cases = [("Mumbai", "Bombay", 3), ("Chennai", "Madras", 2), ("1200", "1300", 9), ("Pune", "Mumbai", 9)]
    wordings = learn_wordings(entry for case in cases for entry in entries(*case))
    assert wordings.entities == {"Mumbai": ["Bombay"]}
    assert not findings("Mumbai", "Bombay", wordings=wordings).count
    assert findings("Delhi", "Bombay", wordings=wordings).count == 2


def test_any_text_can_be_checked_and_a_value_mentions_itself():
    draw = random.Random(1)
    bits = [
        *"aZé東ß İıſ²٣_-–.,/()\"'@\u0301\n",
        "1",
        "05",
        "1999",
        "1e9",
        "may",
        "ſep",
        "one",
        "million",
        "US",
        "the",
        " ",
    ]
    for _ in range(3000):
        value, text = ("".join(draw.choices(bits, k=draw.randint(1, 8))) for _ in range(2))
        found = check_text([Triple(value, text, value)], text)
        assert all(0 <= start < end <= len(text) for start, end in found.unsupported_spans)
        assert not check_text([Triple(value, "p", value)], value).count, value


@pytest.fixture
def bench():
    spec = importlib.util.spec_from_file_location("bench", ROOT / "scripts" / "bench_checking.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_peoples_yes_and_no_pass_and_fail_when_turned(bench, real_data):
    flags = bench.yes_no_flags(bench.e2e_answers(real_data / "e2e")[::8])
    assert sum(flags["yes_no"]) < 0.03 * len(flags["yes_no"])
    assert sum(flags["yes_no_turned"]) > 0.97 * len(flags["yes_no_turned"]) > 200


def test_damaged_texts_are_flagged_and_peoples_texts_seldom(bench, real_data):
    entries = open_dataset(real_data / "webnlg_enriched").entries("dev")
    texts = [(entry, reference) for entry in entries for reference in entry.references]
    passed = [(entry, one) for entry, one in texts if not check_text(entry.triples, one.text).count]
    assert len(passed) > 0.9 * len(texts)
    damaged = list(bench.damaged_texts(passed))
    for wanted in ("removed", "swapped"):
        flagged = [check_text(triples, text).count > 0 for kind, triples, text in damaged if kind == wanted]
        assert sum(flagged) >= 0.95 * len(flagged) > 1000


@pytest.mark.parametrize(
    ("first", "found"),
    [*((word, ()) for word in ("Call", "Invoice", "Orders", "Consignment", "Meanwhile")), ("John", ("John",))],
)
def test_an_ordinary_first_word_is_no_part_of_the_name_after_it(first, found):
    for name in ("Acme", "INV-1"):
        assert check_text([Triple(name, "city", "Oslo")], f"{first} {name} in Oslo.").unsupported == found
