"""Decoding speed against transformers and stock CTranslate2, and what the guard costs.

All systems get the same model, dev inputs and threads, with beam 4. Loading is not timed; tokenizing is. The peers get
their batches sorted by length. The systems take turns, and each figure is the median over the rounds. Without --model,
bart-base is fine-tuned briefly on the data's training split, once.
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
from statistics import median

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


def started_command(model, graphs, threads, scratch):
    facts = scratch / "facts.jsonl"
    facts.write_text("".join(json.dumps({"triples": graph}) + "\n" for graph in graphs))
    return subprocess.Popen(
        [*PRINCE, "verbalize", facts, "--model", model, "--threads", str(threads)], stdout=subprocess.PIPE
    )


def seconds_to_first_text(*arguments):
    started = time.perf_counter()
    with started_command(*arguments) as process:
        assert process.stdout.readline().strip()
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def peak_megabytes(model, graphs, threads, scratch):
    with started_command(model, graphs, threads, scratch) as process:
        assert sum(1 for _ in process.stdout) == len(graphs)
        return round(os.wait4(process.pid, 0)[2].ru_maxrss / 1024)


def measure(model, entries, args, scratch):
    threads = args.threads
    form = InputFormat.from_json(Manifest.read(model, "exported").settings["input_format"])
    graphs, stock, methods = [entry.triples for entry in entries], scratch / "stock", Counter()
    references = [[reference.text for reference in entry.references] for entry in entries]
    figures = {"first_text_seconds": round(seconds_to_first_text(model, graphs, threads, scratch), 2)}
    if args.memory:
        figures["guarded_peak_mb"] = {
            len(graphs) * times: peak_megabytes(model, graphs * times, threads, scratch) for times in (1, 10)
        }
    systems = {
        "prince": lambda: with_verbalizer(model, threads),
        "prince_guard": lambda: with_verbalizer(model, threads, methods, guard=True),
        "prince_shortlist": lambda: with_verbalizer(model, threads, shortlist=True),
        "prince_no_shortlist": lambda: with_verbalizer(model, threads, shortlist=False),
        "prince_float32": lambda: with_verbalizer(model, threads, precision="float32"),
        "prince_student": lambda: with_verbalizer(args.student, threads),
        "ctranslate2": lambda: with_stock_ctranslate2(stock, model, form, intra_threads=threads),
        "ctranslate2_replicas": lambda: with_stock_ctranslate2(
            stock, model, form, inter_threads=threads, intra_threads=1
        ),
        "transformers": lambda: with_transformers(model, form, threads),
    }
    wanted = {"prince", *args.systems, *(["prince_student"] if args.student else [])}
    if wanted & {"ctranslate2", "ctranslate2_replicas"}:
        convert_as_stock(model, stock)
    seconds, outputs = {name: [] for name in systems if name in wanted}, {}
    for name in [*seconds] * args.rounds:
        decode = systems[name]()  # Loaded anew, so that no round finds another's caches.
        decode(graphs[:2])  # Warms it up.
        started = time.perf_counter()
        outputs[name] = decode(graphs)
        seconds[name].append(time.perf_counter() - started)
        print(f"{name}: {len(graphs) / seconds[name][-1]:.2f} texts/s", file=sys.stderr)
    rows = {
        name: {
            "texts_per_second": round(len(graphs) / median(seconds[name]), 2),
            "bleu": round(corpus_bleu(texts, references, "kgpt"), 2),
            "texts_unlike_ours": sum(a != b for a, b in zip(texts, outputs["prince"], strict=True)),
        }
        for name, texts in outputs.items()
    }
    compared = {
        **{f"vs_{name}": ("prince", name) for name in seconds if "prince" not in name},
        "guard_time_ratio": ("prince", "prince_guard"),
        "guarded_vs_ctranslate2_replicas": ("prince_guard", "ctranslate2_replicas"),
        "student_vs_ctranslate2_replicas": ("prince_student", "ctranslate2_replicas"),
    }
    ratios = {
        name: round(median(theirs / ours for ours, theirs in zip(seconds[one], seconds[peer], strict=True)), 2)
        for name, (one, peer) in compared.items()
        if {one, peer} <= wanted
    }
    return {**ratios, **figures, "inputs": len(graphs), "threads": threads, "guard_methods": methods, "systems": rows}


def main():
    usual = ["prince_guard", "prince_float32", "ctranslate2", "ctranslate2_replicas", "transformers"]
    parser = argparse.ArgumentParser(description=__doc__)
    data = Path(os.environ.get("PRINCE_TEST_DATA", "data")) / "webnlg_enriched"
    parser.add_argument("--model", type=Path, help="a folder made by `prince export`")
    parser.add_argument("--data", type=Path, default=data, help="a data set with a dev split (default: %(default)s)")
    parser.add_argument("--inputs", type=int, default=400, help="how many dev inputs to draw (default: %(default)s)")
    parser.add_argument("--threads", type=int, default=2)
    every = [*usual, "prince_shortlist", "prince_no_shortlist"]
    parser.add_argument("--systems", nargs="*", default=usual, choices=every)
    parser.add_argument("--student", type=Path, help="the model's student, from `prince train --recipe distil`")
    parser.add_argument("--rounds", type=int, default=1, help="how many turns each system gets (default: %(default)s)")
    parser.add_argument("--memory", action="store_true", help="also the guarded command's peak, at ten times the input")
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
        figures = measure(model, entries, args, Path(scratch))
    print(json.dumps(figures, indent=None if args.json else 2))


if __name__ == "__main__":
    main()
