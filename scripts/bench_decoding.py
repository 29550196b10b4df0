"""Decoding speed against transformers and stock CTranslate2, and what the guard costs.

All systems get the same model, dev inputs and threads, with beam 4. Loading is not timed; tokenizing is. The peers get
their batches sorted by length. Without --model, bart-base is fine-tuned briefly on the data's training split, once.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from prince_fairseq import Verbalizer
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.metrics.bleu import corpus_bleu
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.manifest import Manifest

ROOT = Path(__file__).parent.parent
PRINCE = [sys.executable, "-m", "prince_fairseq"]
BEAM, BATCH = 4, 32


def fine_tuned_model(data, base, updates):
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "prince-fairseq")
    folder = cache / f"bench-{Path(base).name}-{data.name}-{updates}"
    start, pairs, run, model = (folder / name for name in ("start", "pairs", "run", "model"))
    settings = {"INIT": start, "UPDATES": updates, "WARMUP": updates // 10, "BATCH": 16, "LR": 1e-4, "METRIC": "loss"}
    settings["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    steps = {
        start: [*PRINCE, "import", base, "--out", start],
        pairs: [*PRINCE, "prepare", data, "--vocab", start, "--out", pairs],
        run / "checkpoint_last.pt": ["bash", ROOT / "examples/finetune.sh", pairs, run, "--disable-validation"],
        model: [*PRINCE, "export", run / "checkpoint_last.pt", "--out", model],
    }
    for product, command in steps.items():
        if not model.exists() and (not product.exists() or product.parent == run):  # Training resumes by itself.
            subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
    return model


def with_transformers(model, form, threads):
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(threads)
    tokenizer, bart = AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)

    def decode(graphs):
        sources = [form.source(graph) for graph in graphs]
        ordered, texts = sorted(sources, key=len), {}
        for start in range(0, len(ordered), BATCH // 2):
            batch = ordered[start : start + BATCH // 2]
            outputs = bart.generate(**tokenizer(batch, padding=True, return_tensors="pt"), num_beams=BEAM)
            texts.update(zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True))
        return [split_plan(texts[source])[1] for source in sources]

    return decode


def with_stock_ctranslate2(converted, model, form, **threads):
    import ctranslate2
    from transformers import AutoTokenizer

    tokenizer, translator = AutoTokenizer.from_pretrained(model), ctranslate2.Translator(str(converted), **threads)

    def decode(graphs):
        sources = [tokenizer.convert_ids_to_tokens(tokenizer.encode(form.source(graph))) for graph in graphs]
        size = BATCH // translator.num_translators
        results = translator.translate_batch(sources, [["<s>"]] * len(sources), beam_size=BEAM, max_batch_size=size)
        rows = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return [split_plan(text)[1] for text in tokenizer.batch_decode(rows, skip_special_tokens=True)]

    return decode


def convert_as_stock(model, out):
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_model(self, *arguments, **options):
            loaded = super().load_model(*arguments, **options)
            loaded.config.normalize_before = False  # The converter reads this field, which only old configs have.
            return loaded

    Converter(str(model)).convert(str(out), quantization="int8")


def with_verbalizer(model, threads, methods=None, **options):
    verbalizer = Verbalizer(model, beam=BEAM, threads=threads, **{"guard": False, **options})

    def decode(graphs):
        results = list(verbalizer.stream(graphs))
        if methods is not None:
            methods.clear()
            methods.update(result.method for result in results)
        return [result.text for result in results]

    return decode


def seconds_to_first_text(model, graphs, threads, scratch):
    facts = scratch / "facts.jsonl"
    facts.write_text("".join(json.dumps({"triples": graph}) + "\n" for graph in graphs))
    started = time.perf_counter()
    command = [*PRINCE, "verbalize", facts, "--model", model, "--threads", str(threads)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip()
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def measure(model, entries, threads, wanted, scratch):
    form = InputFormat.from_json(Manifest.read(model, "exported").settings["input_format"])
    graphs, stock, methods = [entry.triples for entry in entries], scratch / "stock", Counter()
    references = [[reference.text for reference in entry.references] for entry in entries]
    figures = {"first_text_seconds": round(seconds_to_first_text(model, graphs, threads, scratch), 2)}
    systems = {
        "prince": lambda: with_verbalizer(model, threads),
        "prince_guard": lambda: with_verbalizer(model, threads, methods, guard=True),
        "prince_shortlist": lambda: with_verbalizer(model, threads, shortlist=True),
        "prince_no_shortlist": lambda: with_verbalizer(model, threads, shortlist=False),
        "prince_float32": lambda: with_verbalizer(model, threads, precision="float32"),
        "ctranslate2": lambda: with_stock_ctranslate2(stock, model, form, intra_threads=threads),
        "ctranslate2_replicas": lambda: with_stock_ctranslate2(
            stock, model, form, inter_threads=threads, intra_threads=1
        ),
        "transformers": lambda: with_transformers(model, form, threads),
    }
    speeds, outputs, rows = {}, {}, {}
    for name, load in systems.items():
        if name != "prince" and name not in wanted:
            continue
        if name.startswith("ctranslate2") and not stock.exists():
            convert_as_stock(model, stock)
        decode = load()
        decode(graphs[:2])  # Warms it up.
        started = time.perf_counter()
        outputs[name] = decode(graphs)
        speeds[name] = len(graphs) / (time.perf_counter() - started)
        rows[name] = {
            "texts_per_second": round(speeds[name], 2),
            "bleu": round(corpus_bleu(outputs[name], references, "kgpt"), 2),
            "texts_unlike_ours": sum(a != b for a, b in zip(outputs[name], outputs["prince"], strict=True)),
        }
        print(name, rows[name], file=sys.stderr)
    ratios = {f"vs_{name}": speeds["prince"] / speed for name, speed in speeds.items() if "prince" not in name}
    if "prince_guard" in speeds:
        ratios["guard_time_ratio"] = speeds["prince"] / speeds["prince_guard"]
        if "ctranslate2_replicas" in speeds:
            ratios["guarded_vs_ctranslate2_replicas"] = speeds["prince_guard"] / speeds["ctranslate2_replicas"]
    ratios = {name: round(ratio, 2) for name, ratio in ratios.items()}
    return {**ratios, **figures, "inputs": len(graphs), "threads": threads, "guard_methods": methods, "systems": rows}


def main():
    usual = ["prince_guard", "prince_float32", "ctranslate2", "ctranslate2_replicas", "transformers"]
    parser = argparse.ArgumentParser(description=__doc__)
    data = Path(os.environ.get("PRINCE_TEST_DATA", "data")) / "webnlg_enriched"
    parser.add_argument("--model", type=Path, help="a folder made by `prince export`")
    parser.add_argument("--data", type=Path, default=data, help="a data set with a dev split (default: %(default)s)")
    parser.add_argument("--inputs", type=int, default=400, help="how many dev inputs to draw (default: %(default)s)")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--systems", nargs="*", default=usual, choices=[*usual, "prince_shortlist", "prince_no_shortlist"]
    )
    parser.add_argument("--base", default="facebook/bart-base", help="what to fine-tune, without --model")
    parser.add_argument("--updates", type=int, default=200, help="how long to fine-tune, without --model")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if not args.data.exists():
        parser.error(f"{args.data}: not found. Fetch Enriched WebNLG with `prince download`, and give it as --data.")
    model = args.model or fine_tuned_model(args.data, args.base, args.updates)
    entries = list(open_dataset(args.data).entries("dev"))
    entries = random.Random(1).sample(entries, min(args.inputs, len(entries)))
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(model, entries, args.threads, args.systems, Path(scratch))
    print(json.dumps(figures, indent=None if args.json else 2))


if __name__ == "__main__":
    main()
