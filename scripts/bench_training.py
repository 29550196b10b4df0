"""Training and decoding speed on a Linux CPU, against stock fairseq and transformers in the same run.

Every system trains bart-base on the same examples with the same threads, after one untimed update. The data is WebNLG
2.0 and the Wikipedia dumps in PRINCE_TEST_DATA, or without them the built-in sample. docs/results.md has the figures.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

import prince_fairseq
from prince_fairseq.checkpoint.import_bart import import_bart
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.prepare.pairs import Example, read_examples, write_split
from prince_fairseq.store.binarized import Rows, RowWriter
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, load_vocabulary

PACKAGE = Path(prince_fairseq.__path__[0])
BATCH, MAX_TOKENS, THREADS = 16, 2048, torch.get_num_threads()
TRAINING = (
    "--optimizer adam --adam-betas (0.9,0.98) --lr 1e-5 --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1 "
    "--max-epoch 2 --disable-validation --no-save --log-interval 1"
)


class Run(NamedTuple):
    seconds: float  # Of the second epoch.
    first_update_seconds: float
    peak_mb: int
    log: str


def run(name: str, command: Sequence[Any], threads: int | None = THREADS) -> Run:
    """With `threads` None, the command chooses them."""
    print(f"running {name}", file=sys.stderr)
    # Stock fairseq cannot read any checkpoint otherwise. These are ones that this script has just written.
    unrestricted = {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"} if "stock" in name else {}
    settings = {**os.environ, "PYTHONUNBUFFERED": "1", "OMP_NUM_THREADS": str(threads), **unrestricted}
    if threads is None:
        del settings["OMP_NUM_THREADS"]
    started = began = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    lines, updates, peak_kb = [], [], 0
    for line in process.stdout or ():
        lines.append(line)
        if "begin training epoch 2" in line:
            began = time.perf_counter()
        elif "| train_inner |" in line:
            updates.append(time.perf_counter())
            # The resource module would report this process's peak for a smaller child.
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak_kb = int(found[1]) if found else peak_kb
    if process.wait():
        sys.exit(f"{name} failed:\n{''.join(lines[-30:])}")
    updates = updates or [began]  # Decoding has none.
    return Run(updates[-1] - began, updates[0] - started, peak_kb // 1024, "".join(lines))


def fairseq(command: str, data: Any, flags: str, *more: Any, ours: bool) -> list[Any]:
    # Stock fairseq's denoising task needs a name that numpy has removed.
    start = f"import numpy, types; numpy.compat = types.SimpleNamespace(long=int); import fairseq_cli.{command} as c"
    shared = "--cpu --num-workers 0 --required-batch-size-multiple 1 --log-format json --distributed-world-size 1"
    plugin = ["--user-dir", PACKAGE] if ours else []
    return [sys.executable, "-c", f"{start}; c.cli_main()", data, *plugin, *shared.split(), *flags.split(), *more]


def with_torchs_kernel(command: list[Any]) -> list[Any]:
    """As on Intel's processors, where the tuned path keeps torch's own matrix product."""
    switch = "import prince_fairseq.plugin.tuned.linear as linear; linear._ONEDNN_IS_FASTER = False; "
    return [*command[:2], command[2].replace("c.cli_main()", f"{switch}c.cli_main()"), *command[3:]]


def prince(*arguments: Any) -> None:
    subprocess.run([sys.executable, "-m", "prince_fairseq", *map(str, arguments)], check=True, stdout=sys.stderr)


def real_data(name: str) -> Path | None:
    folder = Path(os.environ.get("PRINCE_TEST_DATA", "-"), name)
    return folder if folder.is_dir() else None


def gigaflops(multiply: Callable[[torch.Tensor, torch.Tensor], Any]) -> float:
    square, best = torch.randn(2048, 2048), float("inf")
    for _ in range(6):
        started = time.perf_counter()
        multiply(square, square)
        best = min(best, time.perf_counter() - started)
    return 2 * 2048**3 / best / 1e9


def shares_of_peak(sources: Sequence[int], pairs: Sequence[tuple[int, int]], seconds: float) -> dict[str, float]:
    """bart-base's products over real tokens, forward and backward. `pairs` are (source, target) lengths."""
    width, layers, symbols = 768, 6, 50265
    encoder = sum(layers * (14 * width**2 * size + 2 * width * size**2) for size in sources)
    decoder = sum((layers * 14 * width**2 + symbols * width) * target for _, target in pairs)
    attention = sum(layers * width * target * (target + 2 * source) for source, target in pairs)
    reached = 6 * (encoder + decoder + attention) / seconds / 1e9
    peak = best = gigaflops(torch.mm)
    if hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        best = max(peak, gigaflops(lambda a, b: torch.ops.mkldnn._linear_pointwise(a, b, None, "none", [], "")))
    return {
        "gflops": reached,
        "matmul_peak_gflops": peak,
        "share_of_matmul_peak": reached / peak,
        "best_kernel_gflops": best,
        "share_of_best_kernel": reached / best,
    }


def write_pairs(folder: Path, examples: Sequence[Example], whole: Path) -> list[tuple[list[int], list[int]]]:
    """A folder that both our task and stock `translation` read. Returns its token rows."""
    folder.mkdir()
    vocabulary = load_vocabulary(whole)
    vocabulary.save(folder)
    Manifest.read(whole).write(folder)
    write_split(folder, "train", examples, vocabulary)
    texts = [(example.source, target) for example in examples for target in example.targets]
    rows = [
        ([BOS, *vocabulary.encode(source), EOS], [BOS, *vocabulary.encode(target), EOS]) for source, target in texts
    ]
    for index, side in enumerate("ab"):
        (folder / f"dict.{side}.txt").write_bytes((folder / "dict.txt").read_bytes() + b"<mask> 1\n")
        with RowWriter(folder / f"train.a-b.{side}", len(vocabulary)) as writer:
            writer.add([row[index] for row in rows])
    return rows


def batches_like_a_full_epoch(whole: Path, count: int) -> list[list[Example]]:
    """Runs of entries of like length, evenly spread over all lengths, so that the peers have little padding."""
    examples, sizes = list(read_examples(whole, "train")), Rows(whole / "train.source").sizes
    order = sorted(range(len(examples)), key=lambda index: (sizes[index], max(map(len, examples[index].targets))))
    pairs = [(index, target) for index in order for target in examples[index].targets]
    batches = []
    for place in range(count):
        start, targets = int((place + 0.5) / count * (len(pairs) - BATCH)), {}
        for index, target in pairs[start : start + BATCH]:
            targets.setdefault(index, []).append(target)
        batches.append([Example(str(index), examples[index].source, tuple(texts)) for index, texts in targets.items()])
    return batches


def fine_tuning(work: Path, updates: int) -> dict[str, Any]:
    batches = batches_like_a_full_epoch(work / "pairs", updates)
    examples = [example for batch in batches for example in batch]
    epochs = [
        write_pairs(work / name, part, work / "pairs") for name, part in (("warm", batches[0]), ("timed", examples))
    ]
    grouped = [[rows[start : start + BATCH] for start in range(0, len(rows), BATCH)] for rows in epochs]
    (work / "batches.json").write_text(json.dumps(grouped))
    data, flags = f"{work / 'warm'}:{work / 'timed'}", f"{TRAINING} --batch-size {BATCH} --label-smoothing 0.1"
    paths = ("--finetune-from-model", work / "bart" / "model.pt", "--save-dir", work / "unused")
    ours = f"{flags} --task prince_data_to_text --arch prince_base --criterion prince_cross_entropy"
    stock = f"{flags} --task translation -s a -t b --arch bart_base --criterion label_smoothed_cross_entropy"
    peer = [sys.executable, Path(__file__).with_name("transformers_training.py"), work / "batches.json"]
    runs = {
        "ours": run("our fine-tuning", fairseq("train", data, ours, *paths, ours=True)),
        "ours_on_torchs_kernel": run(
            "ours on torch's kernel", with_torchs_kernel(fairseq("train", data, ours, *paths, ours=True))
        ),
        "fairseq": run("stock fine-tuning", fairseq("train", data, stock, *paths, ours=False)),
        "transformers": run("transformers", peer),
    }
    lengths = np.array([[len(source), len(target)] for source, target in epochs[1]])
    padded = lengths.reshape(-1, BATCH, 2).max(axis=1).sum() * BATCH
    return {
        "vs_fairseq": runs["fairseq"].seconds / runs["ours"].seconds,
        "vs_transformers": runs["transformers"].seconds / runs["ours"].seconds,
        "examples": len(lengths),
        "examples_per_second": {name: len(lengths) / each.seconds for name, each in runs.items()},
        "peak_memory_mb": {name: each.peak_mb for name, each in runs.items()},
        "peers_padding": 1 - lengths.sum() / padded,
        **shares_of_peak(Rows(work / "timed" / "train.source").sizes.tolist(), lengths.tolist(), runs["ours"].seconds),
    }


def shared_cores(work: Path, updates: int) -> dict[str, Any]:
    """Fine-tuning with the default threads against a fixed number, alone and beside a process that never rests."""
    batches = batches_like_a_full_epoch(work / "pairs", updates)
    write_pairs(work / "first", batches[0], work / "pairs")
    count = len(write_pairs(work / "rest", [example for batch in batches for example in batch], work / "pairs"))
    flags = f"{TRAINING} --batch-size {BATCH} --task prince_data_to_text --arch prince_base"
    more = ("--criterion", "prince_cross_entropy", "--save-dir", work / "unused")
    start = ("--finetune-from-model", work / "bart" / "model.pt")
    command = fairseq("train", f"{work / 'first'}:{work / 'rest'}", flags, *more, *start, ours=True)

    def rates(place: str, **choices: int | None) -> dict[str, float]:
        return {name: count / run(f"{name} {place}", command, threads).seconds for name, threads in choices.items()}

    alone = rates("alone", default=None, all_threads=THREADS)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = rates("beside a busy process", default=None, one_thread=1, all_threads=THREADS)
        finally:
            busy.kill()
    return {
        "default_vs_all_threads_alone": alone["default"] / alone["all_threads"],
        "default_vs_one_thread_shared": beside["default"] / beside["one_thread"],
        "shared_cores_examples_per_second": {"alone": alone, "beside_a_busy_process": beside},
    }


def write_sentences(folder: Path, chosen: Sequence[int], whole: Path, copies: int = 1) -> None:
    folder.mkdir()
    vocabulary = load_vocabulary(whole)
    vocabulary.save(folder)
    Manifest.read(whole).write(folder)
    for name, limit in (("train", len(vocabulary)), ("train.marks", 3)):
        rows = Rows(whole / name)
        values, sizes = np.concatenate([rows[index] for index in chosen]), rows.sizes[chosen].tolist()
        with RowWriter(folder / name, limit) as writer:
            for _ in range(copies):
                writer.add_flat(values, sizes)


def pretraining(work: Path, updates: int) -> dict[str, Any]:
    sizes = Rows(work / "sentences" / "train").sizes + 1
    order, chosen = np.argsort(sizes, kind="stable"), []
    for place in range(updates):
        end = int((place + 0.5) / updates * len(order))
        chosen += order[:end][-(MAX_TOKENS // sizes[order[end]]) :].tolist()
    write_sentences(work / "warm-sentences", chosen[:8], work / "sentences")
    write_sentences(work / "timed-sentences", chosen, work / "sentences")
    data, flags = f"{work / 'warm-sentences'}:{work / 'timed-sentences'}", f"{TRAINING} --max-tokens {MAX_TOKENS}"
    paths = ("--finetune-from-model", work / "bart" / "model.pt", "--save-dir", work / "unused")
    ours = f"{flags} --task prince_denoising --arch prince_base --criterion prince_cross_entropy"
    stock = (
        f"{flags} --task denoising --arch bart_base --criterion cross_entropy --sample-break-mode eos --mask 0.3 "
        "--mask-length span-poisson --poisson-lambda 3.5 --replace-length 1 --mask-random 0.1 --rotate 0"
    )
    runs = {
        "ours": run("our pre-training", fairseq("train", data, ours, *paths, ours=True)),
        "plain_path": run("our plain pre-training", fairseq("train", data, ours, *paths, "--plain-path", ours=True)),
        "fairseq": run("stock denoising", fairseq("train", data, stock, *paths, ours=False)),
    }
    lengths = [(size, max(1, round(0.3 * (size - 2)))) for size in sizes[chosen].tolist()]
    return {
        "vs_fairseq": runs["fairseq"].seconds / runs["ours"].seconds,
        "from_objective": runs["fairseq"].seconds / runs["plain_path"].seconds,
        "from_code": runs["plain_path"].seconds / runs["ours"].seconds,
        "sentences": len(chosen),
        "sentences_per_second": {name: len(chosen) / each.seconds for name, each in runs.items()},
        "peak_memory_mb": {name: each.peak_mb for name, each in runs.items()},
        **shares_of_peak(sizes[chosen].tolist(), lengths, runs["ours"].seconds),
    }


def decoder_start(work: Path, updates: int) -> dict[str, Any]:
    """What BART's start symbols cost. That is less than two runs differ by, so the two take turns in one process."""
    from fairseq.checkpoint_utils import load_model_ensemble

    from prince_fairseq.plugin.denoising_task import PrinceDenoisingConfig, PrinceDenoisingTask

    datasets, seconds = {}, {"bart": 0.0, "mass": 0.0}
    for start in seconds:
        task = PrinceDenoisingTask(PrinceDenoisingConfig(data=str(work / "sentences"), seed=1, decoder_start=start))
        datasets[start] = task.open_split(work / "sentences", "train")
    (model,), _ = load_model_ensemble([str(work / "bart" / "model.pt")], task=task)
    order = datasets["bart"].ordered_indices()
    for place in range(-1, updates):  # The first is not timed.
        end = int((max(place, 0) + 0.5) / updates * len(order))
        indices = order[:end][-(MAX_TOKENS // 4 // datasets["bart"].sizes[order[end]]) :]
        for start in sorted(seconds, reverse=place % 2 == 0):
            started, batch = time.process_time(), datasets[start].collater(indices)
            model.train()(**batch["net_input"], target=batch["target"])[0].loss.backward()
            if place >= 0:
                seconds[start] += time.process_time() - started
    return {"bart_start_vs_mass_start": seconds["mass"] / seconds["bart"]}


def data_loading(work: Path) -> dict[str, Any]:
    from prince_fairseq.plugin.denoising_task import PrinceDenoisingConfig, PrinceDenoisingTask

    count = len(Rows(work / "sentences" / "train"))
    copies = -(-10_000_000 // count)
    write_sentences(work / "large", list(range(count)), work / "sentences", copies)
    flags = f"{TRAINING} --task prince_denoising --arch prince_tiny --criterion prince_cross_entropy --max-update 1"
    more = ("--max-tokens", MAX_TOKENS, "--save-dir", work / "unused")
    opening = run("a large corpus", fairseq("train", work / "large", flags, *more, ours=True))

    task = PrinceDenoisingTask(PrinceDenoisingConfig(data=str(work / "large"), seed=1))
    task.load_dataset("train")
    batches = task.get_batch_iterator(task.dataset("train"), max_tokens=MAX_TOKENS, num_workers=1).next_epoch_itr()
    next(batches)
    started = time.perf_counter()
    sentences = sum(next(batches)["nsentences"] for _ in range(1000))
    return {
        "worker_sentences_per_second": sentences / (time.perf_counter() - started),
        "corpus_sentences": count * copies,
        "seconds_to_first_update": opening.first_update_seconds,
        "peak_memory_mb": opening.peak_mb,
    }


def generation(work: Path) -> dict[str, Any]:
    """The same weights on both sides, made to write 30 tokens for each input."""
    batches = batches_like_a_full_epoch(work / "pairs", 48)
    inputs = [Example(batch[0].id, batch[0].source, batch[0].targets[:1]) for batch in batches]
    write_pairs(work / "inputs", inputs, work / "pairs")
    state = read_checkpoint(work / "bart" / "model.pt")
    state["cfg"]["model"].arch = state["cfg"]["model"]._name = "bart_base"
    torch.save(state, work / "stock.pt")
    flags, seconds = "--gen-subset train --beam 4 --batch-size 24 --min-len 30 --max-len-b 30 --quiet", {}
    for name, task, path in (("ours", "prince_data_to_text", "bart/model.pt"), ("stock", "translation", "stock.pt")):
        command = fairseq(
            "generate", work / "inputs", flags, "--task", task, "--path", work / path, ours=name == "ours"
        )
        seconds[name] = float(re.findall(r"tokens\) in ([\d.]+)s", run(f"{name} decoding", command).log)[0])
    return {
        "vs_fairseq": seconds["stock"] / seconds["ours"],
        "texts_per_second": {name: len(inputs) / each for name, each in seconds.items()},
    }


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    return round(float(value), 2) if isinstance(value, float) else value


def main() -> None:
    parts = ["fine-tuning", "pretraining", "data", "generation", "shared-cores", "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--updates", type=int, default=8, help="timed in fine-tuning; the other parts time half")
    args = parser.parse_args()
    dataset, dumps = real_data("webnlg_v2"), real_data("enwiki_xml")
    figures: dict[str, Any] = {"threads": torch.get_num_threads(), "real_data": bool(dataset and dumps)}
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        import_bart("facebook/bart-base", work / "bart")
        if {"fine-tuning", "generation", "shared-cores"} & set(args.only):
            prince("prepare", dataset or PACKAGE / "sample/triples", "--vocab", work / "bart", "--out", work / "pairs")
        if {"pretraining", "data", "start"} & set(args.only):
            prince("align", dumps or PACKAGE / "sample/wikipedia.xml", "--out", work / "corpus")
            prince("binarize", work / "corpus", "--vocab", work / "bart", "--out", work / "sentences")
        if "fine-tuning" in args.only:
            figures = {**fine_tuning(work, args.updates), **figures}
        if "shared-cores" in args.only:
            figures = {**shared_cores(work, max(1, args.updates // 2)), **figures}
        if "start" in args.only:
            figures = {**decoder_start(work, args.updates), **figures}
        if "pretraining" in args.only:
            figures["pretraining"] = pretraining(work, max(1, args.updates // 2))
        if "generation" in args.only:
            figures["generation"] = generation(work)
        if "data" in args.only:
            figures.setdefault("pretraining", {})["data"] = data_loading(work)
    print(json.dumps(rounded(figures), indent=None if args.json else 2))


if __name__ == "__main__":
    main()
