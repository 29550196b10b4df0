import json
import random
import re
import sys
from collections import Counter
from itertools import product

import pytest

from commands import run
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_entity, clean_property
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.prepare import tags
from prince_fairseq.prepare.input_format import CHOICES, InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.prepare.predicted_plans import read_order
from prince_fairseq.store.vocabulary import load_vocabulary

# Table 3 of Yang et al. (2020).
TABLE_3 = [
    Triple("Antioquia_Department", "country", "Colombia"),
    Triple("Bandeja_paisa", "ingredient", "Chorizo"),
    Triple("Bandeja_paisa", "region", "Antioquia_Department"),
]
TEXT = "Chorizo is an ingredient in Bandeja paisa, a dish from the Antioquia Department region, in Colombia."
COUNTRY = "| Antioquia Department :: country => Colombia"
INGREDIENT = "| Bandeja paisa :: ingredient => Chorizo"
REGION = "| Bandeja paisa :: region => Antioquia Department"

AWKWARD = r"| :: => { } [ ] || >> << ; \| \\:: \>> \ <mask> </s> <subject> <object> 0: 7 Ærø 東京 a b \1".split()  # noqa: SIM905


def graph(text):
    return [Triple(*edge) for edge in text.split()]


def phrase(dice):
    return " ".join(dice.choices(AWKWARD, k=dice.randint(1, 3)))


def random_graphs(count=150):
    """Few nodes, so that cycles, loops, islands and repeated triples all occur."""
    for seed in range(count):
        dice = random.Random(seed)
        nodes, properties = [phrase(dice) for _ in range(dice.randint(1, 7))], [phrase(dice) for _ in range(3)]
        size = dice.randint(1, 9)
        yield dice, [Triple(dice.choice(nodes), dice.choice(properties), dice.choice(nodes)) for _ in range(size)]


def fields(source):
    """(tag, the value after it), by the documented rule and none of the package's code."""
    found = []
    for word in source.split(" "):
        bare = word.lstrip("\\")
        if bare not in ("|", "::", "=>", "{", "}", "[", "]", "||", ">>", "<<"):
            found[-1][1].append(word)
        elif bare == word:
            found.append((word, []))
        else:
            found[-1][1].append(word[1:])
    return [(tag, " ".join(words)) for tag, words in found]


def parse(source):
    """The triples of a flat or a tree input, in the order shown."""
    triples, parents, latest = [], [], None
    for tag, value in fields(source):
        if tag == "|":
            assert not parents
            latest = value
        elif tag == "{":
            parents.append(latest)
        elif tag == "}":
            parents.pop()
        elif tag == "::":
            property_ = value
        else:
            triples.append(Triple(parents[-1] if parents else latest, property_, value))
            latest = value
    assert not parents
    return triples


def test_table_3_baseline_and_dfs():
    assert InputFormat().source(TABLE_3) == f"{COUNTRY} {INGREDIENT} {REGION}"
    assert InputFormat(order="dfs").source(TABLE_3) == f"{INGREDIENT} {REGION} {COUNTRY}"
    assert InputFormat().target(TEXT) == TEXT


def test_table_3_templates():
    assert InputFormat(lexicalize="tagged", templates=shipped_templates()).source(TABLE_3) == (
        "| { Antioquia Department } is in [ Colombia ] "
        "| [ Chorizo ] is ingredient in the dish { Bandeja paisa } "
        "| { Bandeja paisa } is from [ Antioquia Department ]"
    )
    assert InputFormat(lexicalize="plain", templates=shipped_templates()).source(TABLE_3) == (
        "Antioquia Department is in Colombia. Chorizo is ingredient in the dish Bandeja paisa. "
        "Bandeja paisa is from Antioquia Department."
    )


@pytest.mark.parametrize(
    ("settings", "target"),
    [
        ({"plan": "order-text"}, f"1 2 0 >> {TEXT}"),  # Table 3
        ({"plan": "order-text", "order": "dfs"}, f"0 1 2 >> {TEXT}"),
        ({"plan": "text-order"}, f"{TEXT} << 1 2 0"),
        ({"plan": "order-text", "plan_content": "sentences"}, f"1 2 ; 0 >> {TEXT}"),
        ({"plan": "order-text", "plan_content": "triples"}, f"{INGREDIENT} {REGION} {COUNTRY} >> {TEXT}"),
        ({"plan": "order-only"}, "1 2 0 >>"),
        ({"plan": "two-decoders"}, TEXT),
    ],
)
def test_targets(settings, target):
    form = InputFormat(**settings)
    assert form.target(TEXT, form.plan_text(TABLE_3, [[1, 2], [0]])) == target


@pytest.mark.parametrize(
    ("edges", "dfs", "bfs"),
    [
        ("C3E A1B A2C B4D", "A1B B4D A2C C3E", "A1B A2C B4D C3E"),
        ("B2C C3A A1B", "B2C C3A A1B", "B2C C3A A1B"),  # a cycle
        ("C3D B2C A1C", "B2C C3D A1C", "B2C C3D A1C"),  # two roots
        ("X1Y Y2X A3B", "A3B X1Y Y2X", "A3B X1Y Y2X"),  # an island that is a cycle
        ("B3C A1A A2B", "A1A A2B B3C", "A1A A2B B3C"),  # a loop does not make a root an object
    ],
)
def test_traversals(edges, dfs, bfs):
    assert parse(InputFormat(order="dfs").source(graph(edges))) == graph(dfs)
    assert parse(InputFormat(order="bfs").source(graph(edges))) == graph(bfs)


def test_tree_and_indices():
    assert InputFormat(order="tree", indices=True).source(graph("A1B X4Y B2C A3D")) == (
        "| A { :: 0: 1 => B { :: 1: 2 => C } :: 2: 3 => D } | X { :: 3: 4 => Y }"
    )
    assert InputFormat(order="dfs", indices=True).source(graph("B2C A1B")) == "| 0: A :: 1 => B | 1: B :: 2 => C"


def test_property_order_moves_only_siblings_and_puts_unknown_properties_last():
    form = InputFormat(property_order=("q", "p"))
    assert parse(form.source(graph("AzB ApC XpY AyE AqD"))) == graph("AqD ApC XpY AzB AyE")


@pytest.mark.parametrize("order", ["dfs", "bfs", "tree"])
def test_a_chain_deeper_than_the_call_stack(order):
    chain = [Triple(f"n{n}", "next", f"n{n + 1}") for n in range(3000)]
    assert parse(InputFormat(order=order).source(chain[::-1])) == chain


@pytest.mark.parametrize("order", CHOICES["order"])
def test_no_ordering_loses_adds_or_changes_a_triple(order):
    for dice, triples in random_graphs():
        form = InputFormat(order=order, property_order=tuple(dice.sample(AWKWARD, dice.choice([0, 20]))))
        shown = parse(form.source(triples))
        assert Counter(shown) == Counter(triples)
        assert shown == [triples[index] for index in form.shown_order(triples)]


@pytest.mark.parametrize(("plan", "content"), list(product(["order-text", "text-order"], CHOICES["plan_content"])))
def test_a_plan_points_at_the_triples_shown_and_comes_off_the_text(plan, content):
    for dice, triples in random_graphs():
        form = InputFormat(order=dice.choice(CHOICES["order"]), plan=plan, plan_content=content)
        told, cut = dice.sample(range(len(triples)), len(triples)), dice.randrange(len(triples))
        text, sentences = f"{phrase(dice)} {phrase(dice)}", [part for part in (told[:cut], told[cut:]) if part]
        written, rest = split_plan(form.target(text, form.plan_text(triples, sentences)))
        shown = parse(form.source(triples))
        named = parse(written) if content == "triples" else [shown[int(n)] for n in re.findall(r"\d+", written)]
        assert (named, rest) == ([triples[index] for index in told], text)
        order, well_formed = read_order(written, triples, form)
        assert ([triples[index] for index in order], well_formed) == (named, True)


def test_a_text_cannot_forge_a_plan():
    for dice, _ in random_graphs(500):
        text = dice.choice(["7 >> ", "| a :: b => c >> ", ""]) + phrase(dice) + dice.choice([" << 7", ""])
        assert split_plan(InputFormat().target(text)) == (None, text)


@pytest.mark.parametrize(
    ("output", "plan", "text"),
    [
        ("1 1 9 >> Rome is old.", "1 1 9", "Rome is old."),
        (">> Rome is old.", "", "Rome is old."),
        ("Rome is old. <<", "", "Rome is old."),
        ("0 1 Rome is old.", None, "0 1 Rome is old."),
        ("1634 is a novel.", None, "1634 is a novel."),
        ("0 Rome is old. >> It is big.", None, "0 Rome is old. >> It is big."),
        ("Rome is old. << 0 It is big.", None, "Rome is old. << 0 It is big."),
        ("0 >> Rome is old. >> It is big.", "0", "Rome is old. >> It is big."),
        ("| Rome is old. >> It is big.", None, "| Rome is old. >> It is big."),
        ("", None, ""),
    ],
)
def test_a_malformed_plan_never_eats_the_text(output, plan, text):
    assert split_plan(output) == (plan, text)


@pytest.mark.parametrize(
    ("plan", "order"), [("2 2 7 0", [2, 0, 1]), ("", [0, 1, 2]), ("one -1 ² 1", [1, 0, 2]), ("1 0 2 2", [1, 0, 2])]
)
def test_a_bad_prediction_still_orders_every_triple(plan, order):
    assert read_order(plan, TABLE_3, InputFormat(plan="order-only")) == (order, False)


@pytest.mark.parametrize("choice", CHOICES["template_choice"])
def test_no_template_loses_adds_or_changes_an_entity(choice):
    known = sorted(shipped_templates())
    for dice, triples in random_graphs():
        triples = [Triple(s, dice.choice([p, dice.choice(known)]), o) for s, p, o in triples[:4]]
        form = InputFormat(lexicalize="tagged", template_choice=choice, templates=shipped_templates())
        for source in form.sources(triples):
            facts = []
            for tag, value in fields(source):
                if tag == "|":
                    facts.append(set())
                elif tag in ("{", "["):
                    facts[-1].add((tag, value))
            assert facts == [{("{", subject), ("[", object_)} for subject, _, object_ in triples]


def test_plain_templates_state_each_entity_once():
    triples = [Triple(f"S{n}x", name, f"O{n}x") for n, name in enumerate([*shipped_templates(), *AWKWARD])]
    source = InputFormat(lexicalize="plain", templates=shipped_templates()).source(triples)
    assert Counter(re.findall(r"[SO]\d+x", source)) == Counter(name for s, _, o in triples for name in (s, o))


def test_template_choices():
    table = {"p": ("<subject> likes <object>", "<object> pleases <subject>")}
    form = {
        name: InputFormat(lexicalize="plain", template_choice=name, templates=table)
        for name in CHOICES["template_choice"]
    }
    assert form["merged"].source(graph("ApB")) == "A likes B. || B pleases A."
    assert list(form["first"].sources(graph("ApB CpD"))) == ["A likes B. C likes D."]
    assert len(set(form["all"].sources(graph("ApB CpD")))) == 4
    assert form["all"].source(graph("ApB CpD")) == "A likes B. C likes D."
    drawn = [form["random"].source([Triple(str(n), "p", "B")]) for n in range(200)]
    assert 70 < sum("likes" in source for source in drawn) < 130
    assert drawn == [form["random"].source([Triple(str(n), "p", "B")]) for n in range(200)]


@pytest.mark.parametrize(
    ("name", "cleaned"),
    [
        ("Abilene,_Texas", "Abilene, Texas"),
        ('"Aarhus, Denmark"', "Aarhus, Denmark"),
        ('"100305.0"(minutes)', "100305.0 (minutes)"),
        ('"Paris"@fr', "Paris"),
        ('"1.5"^^xsd:double', "1.5"),
        ('"Squeezed" or "smashed"', '"Squeezed" or "smashed"'),
        ("Asterix_(comicsCharacter)", "Asterix (comics character)"),
        ("McDonnell_Douglas", "McDonnell Douglas"),
        ("iPhone", "iPhone"),
        ("ada_king@example.org", "ada_king@example.org"),
        ("https://example.org/a_b", "https://example.org/a_b"),
        ("two\nlines\u2028or\u00a0three", "two lines or three"),
        ("_", "_"),
    ],
)
def test_entity_names(name, cleaned):
    assert clean_entity(name) == cleaned


@pytest.mark.parametrize(
    ("name", "cleaned"),
    [
        ("birthPlace", "birth place"),
        ("birth_place", "birth place"),
        ("ISBN_number", "ISBN number"),
        ("UTCOffset", "UTC offset"),
        ("1stRunwaySurfaceType", "1st runway surface type"),
        ("elevationAboveTheSeaLevel_(in_feet)", "elevation above the sea level (in feet)"),
        ("pH", "pH"),
    ],
)
def test_property_names(name, cleaned):
    assert clean_property(name) == cleaned


def test_raw_names():
    assert InputFormat(clean_names=False).source([Triple("a_b", "cdEfg", '"h"')]) == '| a_b :: cdEfg => "h"'


def test_a_stored_format_uses_its_own_templates_and_not_the_shipped_ones():
    form = InputFormat(
        lexicalize="plain", templates={"country": ("<subject> lies in <object>",)}, property_order=("region",)
    )
    stored = InputFormat.from_json(json.loads(json.dumps(form.to_json())))
    assert stored == form
    assert stored.source(TABLE_3) == (
        "Antioquia Department lies in Colombia. The region of Bandeja paisa is Antioquia Department. "
        "The ingredient of Bandeja paisa is Chorizo."
    )


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"version": 2}, "Upgrade"),
        ({"order": "random"}, "Choose from given"),
        ({"colour": 1}, "damaged"),
        ({"lexicalize": "plain", "templates": {"p": ["<subject> is nice"]}}, "damaged"),
        (None, "damaged"),
        ("", "damaged"),
    ],
)
def test_a_bad_stored_format_is_refused(stored, cause):
    with pytest.raises(PrinceError, match=cause):
        InputFormat.from_json(stored)


def test_each_tag_is_one_piece_of_barts_vocabulary(bart_vocabulary):
    vocabulary = load_vocabulary(bart_vocabulary)
    spelled = [value for name, value in vars(tags).items() if name.isupper() and not name.startswith("_")]
    assert [len(vocabulary.encode(f" {tag}")) for tag in spelled] == [1] * 11


def test_the_format_imports_nothing_heavy():
    script = "import sys, prince_fairseq.prepare.input_format, prince_fairseq.prepare.plans; print(*sys.modules)"
    assert not {"numpy", "torch", "tokenizers", "tqdm"} & set(run(sys.executable, "-c", script).stdout.split())


def test_own_templates_replace_those_of_a_format_that_shows_templates():
    own, facts = {"boss": ("<subject> answers to <object>",)}, [Triple("Ada", "boss", "Bo")]
    assert InputFormat(lexicalize="plain").with_templates(own).source(facts) == "Ada answers to Bo."
    assert InputFormat().with_templates(own) == InputFormat()
