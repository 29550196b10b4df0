"""Files of texts, as `check` and `score` pair them with their inputs."""

import json
import tracemalloc

import pytest

from commands import prince
from prince_fairseq.check.texts import check_texts
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Entry, Triple
from prince_fairseq.prepare.written_texts import read_texts
from prince_fairseq.store.outputs import read_outputs

RIVERS = {"1": ("Paris", "Seine"), "2": ("Rome", "Tiber"), "3": ("Cairo", "Nile")}
ENTRIES = [Entry(id_, (Triple(town, "river", river),)) for id_, (town, river) in RIVERS.items()]
TEXTS = [f"{town} is on the {river}." for town, river in RIVERS.values()]


def saved(tmp_path, ids, order):
    lines = (json.dumps({"id": id_, "text": TEXTS[place]}) + "\n" for id_, place in zip(ids, order, strict=True))
    (tmp_path / "t.jsonl").write_text("".join(lines))
    return tmp_path / "t.jsonl"


def findings(path):
    return [found.count for _, found in check_texts(ENTRIES, read_texts(str(path)), "t", None, strict=False)]


@pytest.mark.parametrize(("ids", "order"), [("312", (2, 0, 1)), ((1, 3, 2), (0, 2, 1)), ("xyz", (0, 1, 2))])
def test_texts_are_paired_by_id_where_the_ids_are_the_inputs(tmp_path, warned, ids, order):
    path = saved(tmp_path, ids, order)
    assert read_outputs(path, 3, "test", ids=list(RIVERS)) == TEXTS
    assert findings(path) == [0, 0, 0]
    assert len(warned) == (2 if ids == "xyz" else 0)


def test_an_id_that_is_missing_is_named(tmp_path):
    path = saved(tmp_path, "311", (2, 0, 0))
    for pair in (findings, lambda path: read_outputs(path, 3, "test", ids=list(RIVERS))):
        with pytest.raises(PrinceError, match="no text with the id '2'"):
            pair(path)


def test_too_many_texts_are_counted_and_not_held(tmp_path):
    (tmp_path / "t.txt").write_text(f"{TEXTS[0] * 10}\n" * 20_000)
    tracemalloc.start()
    with pytest.raises(PrinceError, match="holds 20,000 texts"):
        read_outputs(tmp_path / "t.txt", 3, "test")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_encoding_reaches_texts_and_templates_and_spares_utf8(tmp_path):
    facts, texts, templates = (tmp_path / name for name in ("facts.txt", "texts.txt", "templates.tsv"))
    facts.write_bytes("Győr | river | Rába\n".encode())
    texts.write_bytes("Győr is on the Rába.\r".encode("cp852"))
    templates.write_bytes("river\t<object> is the folyó of <subject>\n".encode("cp852"))
    assert prince("check", facts, texts, "--strict", "--encoding", "cp852").stdout == ""
    told = prince("verbalize", facts, "--templates", templates, "--encoding", "cp852").stdout
    assert told == "Rába is the folyó of Győr.\n"
