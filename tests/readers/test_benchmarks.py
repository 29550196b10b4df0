"""The real releases, against counts taken from their files by other means."""

import shutil
from collections import Counter

import pytest

from prince_fairseq.facts.readers import ReadOptions, open_dataset
from prince_fairseq.facts.records import Triple


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("webnlg_v2", {"train": (12876, 34352, 373), "dev": (1619, 4316, 288), "test": (1600, 4224, 291)}),
        ("webnlg_2017", {"train": (6940, 18102, 246), "dev": (872, 2268, 186), "test": (1862, 4928, 300)}),
    ],
)
def test_webnlg_entries_texts_and_properties(real_data, name, expected):
    dataset, found = open_dataset(real_data / name), {}
    for split in dataset.splits:
        entries = list(dataset.entries(split))
        properties = {triple.property for entry in entries for triple in entry.triples}
        found[split] = len({entry.id for entry in entries}), sum(len(e.references) for e in entries), len(properties)
    assert found == expected
    assert not dataset.counts


@pytest.mark.parametrize(
    ("name", "protocol", "sizes"),
    [
        ("webnlg_2020", "sacrebleu", {"train": 13211, "dev": 1667, "test": 1779}),
        ("webnlg_v2_constrained", "kgpt", {"train": 12895, "dev": 1594, "test": 1606}),
    ],
)
def test_entries_and_protocol(real_data, name, protocol, sizes):
    dataset = open_dataset(real_data / name)
    assert {split: len({entry.id for entry in dataset.entries(split)}) for split in dataset.splits} == sizes
    assert dataset.published.protocol == protocol


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dart", {"dev": (2768, 6980), "test": (5097, 12551)}),
        ("e2e/original", {"dev": (547, 4672), "test": (630, 4693)}),
        ("e2e/cleaned", {"dev": (1484, 4299), "test": (1847, 4693)}),
        ("viggo", {"train": (1675, 5103), "dev": (238, 714), "test": (359, 1083)}),
        ("rel2text", {"train": (3155, 3155), "dev": (326, 326), "test": (616, 616)}),
    ],
)
def test_entries_and_texts(real_data, name, expected):
    dataset = open_dataset(real_data / name)
    sizes = {split: [len(entry.references) for entry in dataset.entries(split)] for split in dataset.splits}
    assert {split: (len(texts), sum(texts)) for split, texts in sizes.items()} == expected
    assert dataset.counts == ({"empty references dropped": 1} if name == "dart" else {})


def test_categories_give_darts_sources_and_rel2texts_verdicts(real_data):
    own = (entry for entry in open_dataset(real_data / "dart").entries("dev") if entry.category.startswith("Wiki"))
    assert sum(len(entry.references) for entry in own) == 422
    verdicts = Counter(entry.category for entry in open_dataset(real_data / "rel2text/annotated.tsv").entries("all"))
    assert verdicts == {"ok": 3798, "noisy": 1065, "corrupted": 1444, "extra": 194}


@pytest.mark.parametrize(("name", "protocol"), [("webnlg_2017", "webnlg2017"), ("webnlg_2020/dev", "sacrebleu")])
def test_a_release_is_told_from_its_content(real_data, name, protocol):
    assert open_dataset(real_data / name).published.protocol == protocol


@pytest.mark.parametrize(
    ("split", "size", "texts", "exact"),
    [("train", 6940, 18102, 16934), ("dev", 872, 2262, 2033), ("test", 1862, 4928, 4686)],
)
def test_enriched_plans_hold_each_triple_once(real_data, split, size, texts, exact):
    dataset = open_dataset(real_data / "webnlg_enriched")
    entries = list(dataset.entries(split))
    for entry in entries:
        entities = {name for subject, _, object_ in entry.triples for name in (subject, object_)}
        for reference in entry.references:
            assert all(reference.plan)
            assert sorted(sum(reference.plan, ())) == list(range(len(entry.triples)))
            assert {entity for entity, _ in reference.wordings} <= entities
    repaired = sum(count for reason, count in dataset.counts.items() if reason.startswith("gold orders repaired"))
    assert (len(entries), sum(len(entry.references) for entry in entries), texts - repaired) == (size, texts, exact)
    assert dataset.counts["empty references dropped"] == (6 if split == "dev" else 0)


def test_enriched_test_set_is_in_the_order_of_2017(real_data):
    enriched = list(open_dataset(real_data / "webnlg_enriched").entries("test"))
    original = list(open_dataset(real_data / "webnlg_2017/test/testdata_with_lex.xml").entries("all"))
    assert [entry.id for entry in enriched] == [entry.id for entry in original]
    assert sum(ours.triples != theirs.triples for ours, theirs in zip(enriched, original, strict=True)) == 58


@pytest.mark.parametrize(("rule", "size"), [("either", 17278), ("both", 7776)])
def test_docred_sentences(real_data, rule, size):
    dataset = open_dataset(real_data / "docred", ReadOptions(docred_sentences=rule))
    assert dataset.splits == ("train",)  # Its test file has no labels.
    entries = list(dataset.entries("train"))
    assert len({entry.id for entry in entries}) == size
    assert size + dataset.counts["sentences dropped: no relation"] == 24256
    properties = Counter(triple.property for entry in entries for triple in entry.triples)
    assert len(properties) == 96 and "country" in properties
    if rule == "both":
        assert (
            Triple("Pasay City", "located in the administrative territorial entity", "Metro Manila")
            in entries[0].triples
        )
        assert "Pasay City, Metro Manila in the Philippines." in entries[0].references[0].text


def test_wikibio_layouts_agree(real_data):
    sample = open_dataset(real_data / "wikibio/wiki2bio_sample")
    assert {split: len(list(sample.entries(split))) for split in sample.splits} == {"train": 582, "dev": 72, "test": 72}
    native = list(open_dataset(real_data / "wikibio/native").entries("test"))
    assert len(native) == 3
    assert native[0] == next(sample.entries("test"))
    assert Triple("lenny randle", "birth_place", "long beach , california") in native[0].triples
    assert native[1].references[0].text.startswith("philippe adnot -lrb- born")


def test_an_archive_reads_like_its_folder(real_data, tmp_path):
    archive = shutil.make_archive(tmp_path / "wikibio", "zip", real_data, "wikibio/wiki2bio_sample")
    folder = open_dataset(real_data / "wikibio/wiki2bio_sample")
    assert list(open_dataset(archive).entries("valid")) == list(folder.entries("dev"))
