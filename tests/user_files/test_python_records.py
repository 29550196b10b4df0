import datetime as dt
import json
import random
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from prince_fairseq import PrinceError, Verbalizer, open_dataset
from prince_fairseq.facts.given import as_graph, as_graphs

FRAME = pd.DataFrame(
    {
        "id": [4, 5, 6],
        "Name": ["Aster", "Birch", "Cedar"],
        "Stock Level": [3, None, None],
        "weight_kg": np.array([1.2, 0.5, np.nan], dtype="float32"),
        "launched": pd.to_datetime(["2021-03-04", "2020-01-01", None]),
        "zip": ["00950", "N/A", None],
        "doors": pd.array([2, 4, None], dtype="Int64"),
    }
)


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        *[(none, []) for none in (None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT", "s"), Decimal("sNaN"), "", [], {})],
        ([3.0, -0.0, 1e-05, 0.1 + 0.2, 1e21], ["3", "0", "0.00001", "0.3", "1" + "0" * 21]),
        ([1234567890123456.0, 10**40, np.int8(-4), 0.5**10], ["1234567890123456", str(10**40), "-4", "0.0009765625"]),
        ([np.float32(1.2), float(np.float32(19.99)), np.float16(0.1)], ["1.2", "19.99", "0.1"]),
        ([Decimal("1.50"), Decimal("1E+3"), Decimal("1E-7")], ["1.50", "1000", "0.0000001"]),
        ([True, np.False_, 0], ["true", "false", "0"]),
        ([dt.date(1815, 12, 10), dt.datetime(2020, 1, 2), dt.time(9, 30)], ["1815-12-10", "2020-01-02", "09:30"]),
        (pd.Timestamp("2020-01-02 03:04:05.250"), ["2020-01-02 03:04:05.25"]),
        (dt.datetime(2020, 1, 2, tzinfo=dt.timezone.utc), ["2020-01-02 00:00 UTC"]),
        (np.array(["2020-01-02T10:00", "NaT"], dtype="datetime64[ns]"), ["2020-01-02 10:00"]),
        ([np.datetime64("2020-03"), pd.Period("2020Q1")], ["2020-03", "2020Q1"]),
        ([pd.Timedelta(days=3), np.timedelta64(90, "m")], ["3 days", "1:30:00"]),
        ({"b", "a"}, ["a", "b"]),
        (uuid.UUID(int=1), ["00000000-0000-0000-0000-000000000001"]),
    ],
)
def test_values_read_as_a_person_would_type_them(value, texts):
    assert [triple.object for triple in as_graph({"name": "A", "x": value}, subject="name")] == texts


@pytest.mark.parametrize("columns", [None, "doors,stock_level=stock"])
def test_a_frame_agrees_with_its_file_and_with_its_rows(tmp_path, columns):
    FRAME.astype({"Stock Level": "Int64"}).to_csv(tmp_path / "t.csv")
    options = {"subject": "name", "columns": columns}
    expected = [entry.triples for entry in open_dataset(tmp_path / "t.csv", **options).entries("all")]
    assert [len(triples) for triples in expected] == ([2, 1, 0] if columns else [5, 3, 0])
    for inputs in (FRAME, FRAME.set_index("Name"), pd.read_csv(tmp_path / "t.csv", dtype={"zip": str})):
        assert list(as_graphs(inputs, **options)) == expected
    assert [as_graph(row, **options) for _, row in FRAME.iterrows()] == expected
    assert as_graph(FRAME, **options) == sum(expected, ())


def test_dicts_agree_with_their_jsonl(tmp_path):
    chance = random.Random(3)

    def value(depth):
        nested = [[value(depth - 1), value(depth - 1)], {"Inner": value(depth - 1)}] if depth else []
        return chance.choice([None, True, " x ", "n/a", chance.randrange(-9, 99), chance.randrange(99) + 0.25, *nested])

    records = [{"name": f"N{at}", **{key: value(2) for key in chance.sample("aBcd", 3)}} for at in range(100)]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    for options in ({"subject": "name"}, {"subject": "name", "columns": "d=D,a.inner,b"}):
        from_file = [entry.triples for entry in open_dataset(tmp_path / "t.jsonl", **options).entries("all")]
        assert list(as_graphs(records, **options)) == list(as_graphs(iter(records), **options)) == from_file


def test_the_verbalizer_gives_a_result_for_each_row():
    frame = (
        pd.concat([FRAME, FRAME]).reindex(columns=["id", "Name", "weight_kg"]).reset_index(drop=True).reindex(range(7))
    )
    results = list(Verbalizer().stream(frame, subject="name"))
    assert [bool(result.text) for result in results] == [True, True, False, True, True, False, False]
    assert results[0] == Verbalizer().verbalize({"name": "Aster", "weight_kg": 1.2}, subject="name")
    assert results == list(Verbalizer().stream(frame.itertuples(), subject="name"))
    assert "1.2" in results[0].text


def test_triples_in_other_shapes():
    triples = (("Ada", "born", "1815-12-10"), ("Ada", "height", "1.65"))
    typed = [("Ada", "born", dt.date(1815, 12, 10)), ["Ada", "height", np.float32(1.65)]]
    frame = pd.DataFrame(typed, columns=["Subject", "Predicate", "Object"])
    for facts in (typed, iter(typed), frame, frame.to_dict("records"), {"triples": typed}, pd.Series(typed)):
        assert as_graph(facts) == triples
    assert as_graph(typed, columns={"height": "size"}) == (("Ada", "size", "1.65"),)


def test_a_column_that_is_not_told_may_hold_anything():
    record = {"name": "A", "photo": b"\x89PNG", "owner": object(), "size": 1}
    assert as_graph(record, subject="name", columns=["size"]) == (("A", "size", "1"),)


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (FRAME, {}, "Pass subject= with one of: 'id', 'Name'"),
        (FRAME, {"subject": "title"}, "has no 'title'. Pass subject= with one of: 'id', 'Name'"),
        (FRAME, {"subject": "name", "columns": "cost"}, "among: id, Name, Stock Level"),
        (iter([{"name": "A"}]), {"subject": "name", "columns": "cost"}, "no column or property 'cost'"),
        ([{"name": "A", "a": 1}, {"name": None, "a": 1}], {"subject": "name"}, "input 2: has nothing under 'name'"),
        ([{"name": "A", "photo": b"x"}], {"subject": "name"}, "'photo' holds an object that has no text"),
        ({"name": "A"}, {"subject": "name"}, "Put it in a list"),
        ([5], {}, "not a fact"),
    ],
)
def test_refusals(inputs, options, message):
    with pytest.raises(PrinceError, match=message):
        list(as_graphs(inputs, **options))


def test_a_record_that_holds_itself():
    record = {"name": "A"}
    record["self"] = record
    with pytest.raises(PrinceError, match="nested"):
        as_graph(record, subject="name")
