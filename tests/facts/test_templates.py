import json

import pytest

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import property_key
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import plain_sentence, read_templates, shipped_templates


@pytest.mark.parametrize(("name", "count"), [("webnlg_2017", 354), ("webnlg_v2", 373)])
def test_every_webnlg_property_has_templates(real_data, name, count):
    dataset = open_dataset(real_data / name)
    names = {
        triple.property for split in dataset.splits for entry in dataset.entries(split) for triple in entry.triples
    }
    assert len(names) == count
    assert {property_key(name) for name in names} <= shipped_templates().keys()


def test_every_docred_relation_has_templates(real_data):
    names = json.loads((real_data / "docred" / "rel_info.json").read_text()).values()
    assert len({property_key(name) for name in names} & shipped_templates().keys()) == 96


def test_each_shipped_property_offers_a_choice():
    assert {len(templates) for templates in shipped_templates().values()} == {2}


@pytest.mark.parametrize(
    ("triple", "sentence"),
    [
        # The two examples of section 3.2 in Yang et al. (2020).
        (("Julia_Morgan", "significantBuilding", "Hearst_Castle"), "Julia Morgan designed Hearst Castle."),
        (
            ("British_Hong_Kong", "representative", "Chris_Patten"),
            "Chris Patten served as representative of British Hong Kong.",
        ),
        (("Soap", "ingredient", "Lye"), "Soap contains Lye."),
        (("Ada", "Birth Place", "Washington,_D.C."), "Ada was born in Washington, D.C."),
        (("iPod", "batteryLife", "10 h"), "iPod has a battery life of 10 h."),
        (("iPod", "assembledIn", "China"), "iPod was assembled in China."),
        (("iPod", "compatible_with", "iTunes"), "iPod is compatible with iTunes."),
        (("iPod", "supports", "MP3"), "iPod supports MP3."),
        (("iPod", "hasPort", "USB"), "The port of iPod is USB."),
        (("<object>", "size", r"\1 <subject>"), r"The size of <object> is \1 <subject>."),
    ],
)
def test_plain_sentences(triple, sentence):
    assert plain_sentence(Triple(*triple)) == sentence


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_as_a_spreadsheet_saves_it(tmp_path, encoding, end):
    rows = [
        "Property\tTemplate\t",
        "# ours",
        'birthPlace\t"<subject>, ""né"" in <object>"\t',
        "\t\t",
        "\tbirth_place\t\t<object> bore <subject> \t",
    ]
    (tmp_path / "t.txt").write_bytes(end.join(rows).encode(encoding))
    assert read_templates(tmp_path / "t.txt") == {
        "birth place": ('<subject>, "né" in <object>', "<object> bore <subject>")
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\t<subject> is <object>\nb\t<subject> is nice", "line 2: .* lose or repeat"),
        ("a\t<subject> is <object> and <object>", "line 1: .* lose or repeat"),
        ("a,<subject> is <object>", "line 1: .* tab between"),
        ("\t<subject> is <object>", "line 1: .* tab between"),
        ("# nothing\n", "no templates"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, cause):
    (tmp_path / "t.tsv").write_text(content)
    with pytest.raises(PrinceError, match=cause):
        read_templates(tmp_path / "t.tsv")
