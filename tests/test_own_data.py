"""examples/own_data.sh, from a user's table to a model that `prince verbalize` runs."""

import csv
import json
from itertools import islice

from commands import prince
from fairseq_commands import recipe
from prince_fairseq import sample
from prince_fairseq.facts.readers import open_dataset


def test_one_recipe_takes_a_table_to_a_model(tmp_path, sample_model):
    facts, out = tmp_path / "my facts.csv", tmp_path / "my run"
    with facts.open("w", encoding="utf-16", newline="") as table:
        rows = csv.DictWriter(table, ["Country", "capital", "currency", "borders", "Text"], delimiter=";")
        rows.writeheader()
        entries = open_dataset(sample.TRIPLES).entries("train")
        fitting = (entry for entry in entries if all(triple.property in rows.fieldnames for triple in entry.triples))
        for entry in islice(fitting, 20):
            values = {triple.property: triple.object for triple in entry.triples}
            rows.writerow({"Country": entry.triples[0].subject, "Text": entry.references[0].text, **values})
    prince("export", sample_model, "--out", tmp_path / "bart")
    settings = {
        "BASE": tmp_path / "bart",
        "ARCH": "",
        "GENERATE_FLAGS": "--max-len-b 8",
        "SCORE_FLAGS": "--metrics bleu --json",
    }

    assert "--subject" in recipe("own_data.sh", facts, out, status=2, **settings).stderr
    assert not out.exists()
    result = recipe("own_data.sh", facts, out, "--subject", "country", **settings)

    assert f"Loaded checkpoint {out / 'start' / 'model.pt'}" in result.stderr
    assert "bleu" in json.loads(result.stdout)["all"]
    assert len((out / "pairs" / "test.jsonl").read_text(encoding="utf-8").splitlines()) == 2
    text = prince("verbalize", "-", "--model", out / "model", stdin="Chad | capital | N'Djamena\n").stdout
    assert "Chad" in text and "N'Djamena" in text
