"""The data of the shipped models, from examples/shipped."""

import importlib
import re
import sys

import pytest

from commands import ROOT
from prince_fairseq.check.checker import check_text
from prince_fairseq.facts.readers import open_dataset


@pytest.fixture(scope="module")
def shipped():
    pytest.importorskip("faker")
    sys.path.append(str(ROOT / "examples" / "shipped"))
    yield importlib.import_module
    sys.path.remove(str(ROOT / "examples" / "shipped"))


def test_generated_texts_are_seeded_and_tell_their_facts(shipped):
    domains = list(shipped("lexicon").read_lexicon())
    examples = list(shipped("general_data").generated(domains, 300, seed=9))
    assert examples[:20] == list(shipped("general_data").generated(domains, 20, seed=9))
    assert not [text for _, text in examples if re.search(r"[{}]|\$ |  |\b[Ss]he\b", text)]
    assert sum(bool(check_text(*example).count) for example in examples) < 0.1 * len(examples)


def test_a_spoiled_record_says_something_else(shipped):
    records = shipped("records").Records(shipped("lexicon").read_lexicon(), seed=4)
    faults = shipped("faults").Faults(records, 4)
    pairs = [(facts, faults.spoil(facts)) for facts in map(records.draw, records.lexicon)]
    spoiled = [(facts, found[0]) for facts, found in pairs if found]
    assert len(spoiled) > len(pairs) / 2 and all(facts != other for facts, other in spoiled)


def test_no_fresh_record_is_trained_on(shipped):
    trained, fresh = (
        {record.triples[0] for record in shipped("written").read_written(f"{folder}/*.txt")}
        for folder in ("written", "fresh")
    )
    assert len(fresh) > 200 and trained.isdisjoint(fresh)


def test_no_webnlg_text_comes_in_through_dart(shipped, real_data):
    webnlg = {one.text for entry in open_dataset(real_data / "webnlg_2017").entries("dev") for one in entry.references}
    texts = {text for _, text in shipped("public").dart(real_data)}
    assert texts and texts.isdisjoint(webnlg)
