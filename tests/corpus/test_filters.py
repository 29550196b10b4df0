import random
import re

import numpy as np
import pytest

from commands import prince
from corpus.dumps import align, json_lines, page, shown, write, xml
from prince_fairseq.errors import PrinceError
from prince_preprocess import _duplicates


def test_the_papers_filters_are_the_defaults(tmp_path):
    longest = "[[A]] [[B]] [[C]]" + " word" * 252 + "."
    pages = [page("A", f"[[A]] met [[B]].\n\n{longest}\n\nThe {longest}"), page("B", longest)]
    result = prince("align", write(tmp_path / "dump", xml(pages)), "--out", tmp_path / "out")
    assert [len(text.split()) for text in shown(tmp_path / "out")] == [255]
    assert re.findall(r" +1  (.*)", result.stdout) == ["duplicate", "too few entities", "too long"]


def test_duplicates_are_found_in_several_rounds_as_a_set_finds_them(tmp_path, monkeypatch):
    monkeypatch.setattr(_duplicates, "_KEYS_AT_ONCE", 50)
    rng = random.Random(1)
    pool = [rng.getrandbits(64) for _ in range(150)]
    shards = [rng.choices(pool, k=size) for size in (0, 7, 100, 8, 93)]
    for index, keys in enumerate(shards):
        np.array(keys, "<u8").tofile(tmp_path / str(index))
    found = _duplicates.find_duplicates([tmp_path / str(index) for index in range(len(shards))])
    flags = [flag for bits, keys in zip(found, shards, strict=True) for flag in np.unpackbits(bits)[: len(keys)]]
    keys = [key for shard in shards for key in shard]
    assert flags == [key in keys[:index] for index, key in enumerate(keys)]


def test_exclude_catches_other_spellings_and_spares_other_sentences(tmp_path):
    references = [
        "zoe lane -lrb- born 3 may 1950 -rrb- is n't a well-known painter from new york .",
        "The Aare flows through Bern and joins the Rhine at Koblenz, at kilometre 295. It is long.",
    ]
    entries = [{"id": str(n), "triples": [["a", "b", "c"]], "references": [text]} for n, text in enumerate(references)]
    exact = "'''Zoë Lane''' (born 3 May 1950) isn't a well-known [[painter]] from [[New York]]. It is long."
    near = (
        "Zoë Lane ({{lang-de|Soe}}; born 3 May 1950) isn't a well-known painter from New York City. "
        "The Aare flows through Bern and joins the Rhine."
    )
    other = ["Zoë Lane left New York in 1970 and took up sculpture.", "The Aare flows through three lakes on its way."]
    dump = xml([page("A", f"{exact} {near} {' '.join(other)}")])
    counts = align(tmp_path, dump, exclude=[write(tmp_path / "set.jsonl", json_lines(entries))])
    assert shown(tmp_path / "out") == other
    assert counts["dropped_sentences"] == {"exact match in --exclude": 2, "near match in --exclude": 2}


def test_a_set_without_texts_is_refused(tmp_path):
    entries = write(tmp_path / "set.jsonl", json_lines([{"id": "1", "triples": [["a", "b", "c"]]}]))
    with pytest.raises(PrinceError, match="holds no texts"):
        align(tmp_path, xml([]), exclude=[entries])


def as_wikipedia_spells_it(sentence):
    for token, mark in (("-lrb- ", "("), (" -rrb-", ")"), ("`` ", '"'), (" ''", '"'), (" --", "&nbsp;&ndash;")):
        sentence = sentence.replace(token, mark)
    sentence = re.sub(r" ([,.;:]|'s)", r"\1", sentence.strip()).replace("(, ", "(").replace("(; ", "(")
    sentence = re.sub(r"\b[a-z]{6,}\b(?![;'])", lambda word: f"[[{word[0].title()}]]", sentence)
    return sentence[0].upper() + sentence[1:].replace("(born", "({{IPAc-en|x}}; {{lang-fr|Nom}}; born")


@pytest.mark.parametrize(
    ("dataset", "texts", "least"),
    [("wiki2bio_sample", "wiki2bio_sample/test.summary", 60), ("native", "native/test/test.sent", 10)],
)
def test_planted_wikibio_test_sentences_do_not_survive(real_data, tmp_path, dataset, texts, least):
    planted = (real_data / "wikibio" / texts).read_text(encoding="utf-8").splitlines()
    control = "Ada Quill (born 1 May 1901) mapped the caves of Mars for a living."
    pages = [page(str(n), as_wikipedia_spells_it(text)) for n, text in enumerate(planted)] + [page("Ada", control)]
    counts = align(tmp_path, xml(pages), exclude=[real_data / "wikibio" / dataset])
    assert shown(tmp_path / "out") == [control]
    assert sum(count for reason, count in counts["dropped_sentences"].items() if "--exclude" in reason) >= least
