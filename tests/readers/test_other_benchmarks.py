"""DART, E2E, ViGGO and Rel2Text on small model-written files, and --skip-bad in every benchmark's reader."""

import json

import pytest

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import ReadOptions, open_dataset
from prince_fairseq.facts.readers.benchmarks import slot_tables
from prince_fairseq.facts.records import Entry, Reference, Triple

FACT, TEXT = ["Café Lune", "AREA", "riverside"], "Café Lune, by the river."
CAFE = ((Triple(*FACT),), (Reference(TEXT),))


def dart_json(*facts):
    texts = [{"source": "WikiSQL_lily", "text": TEXT}]
    return json.dumps([{"tripleset": [fact], "annotations": texts} for fact in facts], indent=1, ensure_ascii=False)


def xml(*facts, comment="good"):
    sets = (f"<modifiedtripleset><mtriple>{' | '.join(fact)}</mtriple></modifiedtripleset>" for fact in facts)
    entries = (f'<entry>{one}<lex comment="{comment}">{TEXT}</lex></entry>' for one in sets)
    return f"<benchmark>{''.join(entries)}</benchmark>"


def dart_xml(*facts):
    return xml(*facts, comment="WikiSQL_lily")


def webnlg_json(*facts):
    sets = ([dict(zip(Triple._fields, fact, strict=False))] for fact in facts)
    return json.dumps(
        {"entries": [{"1": {"modifiedtripleset": one, "lexicalisations": [{"lex": TEXT}]}} for one in sets]}
    )


def rel2text(*facts):
    inputs = (" ".join(map(" ".join, zip(["<head>", "<rel>", "<tail>"], fact, strict=False))) for fact in facts)
    return json.dumps({"data": [{"in": marked, "out": TEXT} for marked in inputs]}, indent=1, ensure_ascii=False)


def verdicts(*facts):
    return "state\tresponse\thead\trelation\ttail\n" + "".join("\t".join(["ok", TEXT, *fact]) + "\n" for fact in facts)


def e2e(*facts):
    return "mr,ref\n" + "".join(f'"name[{name}], {"[".join(rest)}]","{TEXT}"\n' for name, *rest in facts)


def read(folder, text, saved_as="utf-8", **options):
    (folder / "data").write_text(text, encoding=saved_as, newline="\r\n")
    dataset = open_dataset(folder / "data", ReadOptions(**options))
    return list(dataset.entries("all")), dataset


@pytest.mark.parametrize(
    ("write", "category", "protocol"),
    [
        (dart_json, "WikiSQL_lily", "ukp"),
        (rel2text, None, "kgpt"),
        (verdicts, "ok", "kgpt"),
        (e2e, None, "kgpt"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_however_a_file_was_saved(tmp_path, write, category, protocol, encoding):
    entries, dataset = read(tmp_path, write(FACT), encoding, encoding="cp1252")
    assert (entries, dataset.published.protocol) == ([Entry("1", *CAFE, category)], protocol)


@pytest.mark.parametrize("write", [xml, webnlg_json, dart_json, dart_xml, rel2text, verdicts, e2e])
def test_a_bad_record_is_refused_or_keeps_its_place(tmp_path, write):
    text = write(["Inn", "AREA", "centre"], FACT[:2], FACT)
    with pytest.raises(PrinceError, match=r"data, (entry Id2|entry number 2|line 3): "):
        read(tmp_path, text)
    entries, dataset = read(tmp_path, text, skip_bad=True)
    assert [(entry.triples, entry.references) for entry in entries[1:]] == [((), ()), CAFE]
    assert dataset.published.protocol and dataset.counts == {"bad records skipped": 1}
    assert len({entry.id for entry in entries}) == 3


def test_a_bad_infobox_or_document_keeps_its_place(tmp_path):
    (tmp_path / "a.box").write_text("name_1:ann\nname\nname_1:bo\n")
    entries = open_dataset(tmp_path / "a.box", skip_bad=True).entries("all")
    assert [len(entry.triples) for entry in entries] == [1, 0, 1]
    assert read(tmp_path, '[{"vertexSet": 3, "labels": []}]', skip_bad=True)[0] == [Entry("1", ())]


@pytest.mark.parametrize("write", [webnlg_json, dart_json, dart_xml, rel2text])
def test_a_cut_file_is_refused_even_if_bad_records_are_skipped(tmp_path, write):
    with pytest.raises(PrinceError, match="cut short"):
        read(tmp_path, write(FACT, FACT)[:-25], skip_bad=True)


def test_darts_two_formats_agree_and_the_xml_is_preferred(tmp_path):
    (tmp_path / "d-dev.json").write_text(dart_json(FACT), encoding="utf-8")
    (tmp_path / "d-test.json").write_text(dart_json(FACT, FACT), encoding="utf-8")
    (tmp_path / "d-test.xml").write_text(dart_xml(FACT), encoding="utf-8")
    dataset = open_dataset(tmp_path)
    assert list(dataset.entries("test")) == list(dataset.entries("dev")) == [Entry("1", *CAFE, "WikiSQL_lily")]


@pytest.mark.parametrize(
    ("meaning", "facts"),
    [
        ("name[Inn], customer rating[5 out of 5]", ["Inn|customer rating|5 out of 5"]),
        ("name[Inn]", ["Inn|name|Inn"]),
        ("area[centre], name[Inn], name[Mill]", ["Inn|area|centre", "Inn|name|Mill"]),
        (
            "confirm(name[Orb (2)], genres[sport, puzzle])",
            ["Orb (2)|dialogue act|confirm", "Orb (2)|genres|sport, puzzle"],
        ),
        ("request_attribute(esrb[])", ["it|dialogue act|request_attribute", "it|esrb|?"]),
    ],
)
def test_slots_become_triples(tmp_path, meaning, facts):
    (entry,), _ = read(tmp_path, f'gem_id;mr;ref\nx;"{meaning}";A text.\n')
    assert ["|".join(triple) for triple in entry.triples] == facts


def test_rows_are_gathered_by_input_and_e2es_bare_test_file_adds_nothing(tmp_path):
    (tmp_path / "testset.csv").write_text('MR\n"name[A], food[x]"\nname[B]\n')
    (tmp_path / "testset_w_refs.csv").write_text('mr,ref\n"name[A], food[x]",1\nname[B],2\n\n"name[A], food[x]",3\n')
    entries = open_dataset(tmp_path).entries("test")
    assert [[one.text for one in entry.references] for entry in entries] == [["1", "3"], ["2"]]
    (tmp_path / "test-copy.csv").write_text("mr,ref\nname[B],2\n")
    with pytest.raises(PrinceError, match="has texts for this input too"):
        list(open_dataset(tmp_path).entries("test"))


@pytest.mark.parametrize("row", ['name[A],"An open quote', "name[A],A comma, unquoted", "name[A]"])
def test_a_broken_row_swallows_no_other(tmp_path, row):
    text = f'mr,ref\nname[A],First\n{row}\nname[B],"Last"\n'
    with pytest.raises(PrinceError, match="data, line 3: "):
        read(tmp_path, text)
    entries, _ = read(tmp_path, text, skip_bad=True)
    assert [entry.references for entry in entries] == [(Reference("First"),), (Reference("Last"),)]


def test_a_table_of_slots_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(slot_tables, "MAX_ROWS", 2)
    with pytest.raises(PrinceError, match="line 4: past the limit of 2 rows"):
        read(tmp_path, e2e(FACT, FACT, FACT))


def test_a_users_column_named_mr_is_not_e2e(tmp_path):
    entries, _ = read(tmp_path, "name,MR,note\nAnn,12,see[1]\n", subject="name")
    assert Triple("Ann", "MR", "12") in entries[0].triples
