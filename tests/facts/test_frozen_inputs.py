"""The exact inputs that trained models expect. Never change an expected value here to make a test pass.

A checkpoint stores its format's settings and templates, but the tags, the cleaning of names, the traversals and the
rule-made templates are code. If their output changed, every model trained so far would be fed inputs that it has never
seen, with no error. A new behaviour needs a new field of `InputFormat`, whose default keeps these.
"""

import hashlib

import pytest

from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare import tags
from prince_fairseq.prepare.input_format import InputFormat

FACTS = [
    Triple("Abilene,_Texas", "isPartOf", "a | b"),
    Triple("Asterix_(comicsCharacter)", "1stRunwayLength", '"52.0"(minutes)'),
    Triple("Asterix_(comicsCharacter)", "assembledIn", "Abilene,_Texas"),
]
TEMPLATES = {"is part of": ("<subject> is in <object>", "<object> holds <subject>")}


def test_tags():
    spelled = {name: value for name, value in vars(tags).items() if name.isupper() and not name.startswith("_")}
    assert " ".join(f"{name} {value}" for name, value in sorted(spelled.items())) == (
        "ALTERNATIVE || CLOSE } CLOSE_OBJECT ] FACT | OBJECT => OPEN { OPEN_OBJECT [ PLAN_FOLLOWS << PROPERTY :: "
        "SENTENCE_END ; TEXT_FOLLOWS >>"
    )


@pytest.mark.parametrize(
    ("stored", "source"),
    [
        (
            {},
            r"| Abilene, Texas :: is part of => a \| b "
            "| Asterix (comics character) :: 1st runway length => 52.0 (minutes) "
            "| Asterix (comics character) :: assembled in => Abilene, Texas",
        ),
        (
            {"order": "dfs", "indices": True},
            "| 0: Asterix (comics character) :: 1st runway length => 52.0 (minutes) "
            "| 1: Asterix (comics character) :: assembled in => Abilene, Texas "
            r"| 2: Abilene, Texas :: is part of => a \| b",
        ),
        (
            {"order": "tree"},
            "| Asterix (comics character) { :: 1st runway length => 52.0 (minutes) "
            r":: assembled in => Abilene, Texas { :: is part of => a \| b } }",
        ),
        (
            {"plan": "pooled", "clean_names": False},
            r"text: | Abilene,_Texas :: isPartOf => a \| b "
            '| Asterix_(comicsCharacter) :: 1stRunwayLength => "52.0"(minutes) '
            "| Asterix_(comicsCharacter) :: assembledIn => Abilene,_Texas",
        ),
        (
            {"lexicalize": "tagged", "template_choice": "merged", "templates": TEMPLATES},
            r"| { Abilene, Texas } is in [ a \| b ] || [ a \| b ] holds { Abilene, Texas } "
            "| the 1st runway length of { Asterix (comics character) } is [ 52.0 (minutes) ] "
            "| { Asterix (comics character) } was assembled in [ Abilene, Texas ]",
        ),
        (
            {"lexicalize": "plain", "templates": TEMPLATES},
            r"Abilene, Texas is in a \| b. The 1st runway length of Asterix (comics character) is 52.0 (minutes). "
            "Asterix (comics character) was assembled in Abilene, Texas.",
        ),
    ],
)
def test_stored_formats(stored, source):
    assert InputFormat.from_json(stored).source(FACTS) == source


def test_random_templates():
    forms = (InputFormat(lexicalize="plain", template_choice="random", templates=TEMPLATES, seed=n) for n in range(24))
    assert "".join("01"["holds" in form.source(FACTS)] for form in forms) == "100101100011010011010011"


@pytest.mark.parametrize(("lexicalize", "digest"), [("none", "7d4a104c10828199"), ("plain", "17783a9a73da897e")])
def test_real_names_and_rule_made_templates(real_data, lexicalize, digest):
    form, dataset = InputFormat(lexicalize=lexicalize), real_data / "webnlg_2017" / "test" / "testdata_with_lex.xml"
    sources = "\n".join(form.source(entry.triples) for entry in open_dataset(dataset).entries("all"))
    assert hashlib.sha256(sources.encode()).hexdigest()[:16] == digest
