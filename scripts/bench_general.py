"""BLEU of `--model general` on the test splits of WebNLG 2017 and Rel2Text. It takes about 40 minutes on one core."""

import argparse
import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from prince_fairseq import Verbalizer, open_dataset
from prince_fairseq.metrics.bleu import corpus_bleu

WEBNLG, REL2TEXT = ("webnlg_2017", "webnlg2017"), ("rel2text/full", "kgpt")
ROWS = {  # The data and protocol, and the options.
    "webnlg": (WEBNLG, {}),
    "webnlg_no_relations": (WEBNLG, {"relations": False}),
    "webnlg_no_templates": (WEBNLG, {}),
    "rel2text": (REL2TEXT, {}),
    "rel2text_no_guard": (REL2TEXT, {"guard": False}),
}


def forget_templates(verbalizer):
    """From the model's input, the verifier's claims and the guard's last resort. No option does this."""
    engine = verbalizer._writer._model._model
    engine.input_format = replace(engine.input_format, templates={})
    verbalizer._templates.clear()


def measure(row, data, out):
    (folder, protocol), options = ROWS[row]
    entries, verbalizer = list(open_dataset(data / folder).entries("test")), Verbalizer("general", **options)
    if row == "webnlg_no_templates":
        forget_templates(verbalizer)
    results = list(tqdm(verbalizer.stream(entry.triples for entry in entries), row, len(entries), mininterval=20))
    texts = [result.text for result in results]
    if out:
        (out / f"{row}.txt").write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    bleu = corpus_bleu(texts, [[reference.text for reference in entry.references] for entry in entries], protocol)
    return {"bleu": round(bleu, 2), "methods": Counter(result.method for result in results)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("PRINCE_TEST_DATA", "data"))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--out", type=Path, help="a folder for the texts")
    args = parser.parse_args()
    for row in args.rows:
        print(json.dumps({row: measure(row, args.data, args.out)}), flush=True)


if __name__ == "__main__":
    main()
