"""Runs the GPU tests and benchmarks within a time limit, and writes report.md, report.json and a log for each part.

It needs no network and no data: the weights are random, the texts are the built-in sample's, and the vocabulary is
padded to BART's size. So it measures speed and memory, and says nothing of quality. It uses one GPU.
"""

import argparse
import json
import os
import platform
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "prince_fairseq" / "sample"
PRINCE = [sys.executable, "-m", "prince_fairseq"]
BART_SYMBOLS = 50265
LIBRARIES = ("torch", "ctranslate2", "apex", "fairseq", "cublas", "cudnn")


def call(*command):
    """Run a command, and return its standard output, which also goes to the log."""
    result = subprocess.run([str(part) for part in command], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    print(result.stdout, flush=True)
    result.check_returncode()
    return result.stdout


def data(args):
    from tokenizers import ByteLevelBPETokenizer

    tokenizer, vocabulary = ByteLevelBPETokenizer(), args.work / "vocabulary"
    texts = [str(SAMPLE / "wikipedia.xml"), str(SAMPLE / "triples" / "train.jsonl")]
    tokenizer.train(texts, 2000, show_progress=False, special_tokens=["<s>", "<pad>", "</s>", "<unk>"])
    vocabulary.mkdir()
    tokenizer.save_model(str(vocabulary))
    ids = tokenizer.get_vocab()
    ids |= {f"unused{token}": token for token in range(len(ids), 0 if args.tiny else BART_SYMBOLS - 1)}
    (vocabulary / "vocab.json").write_text(json.dumps({**ids, "<mask>": len(ids)}))
    short = ("--max-length", 128)  # A model that has hardly been trained writes on up to the limit.
    call(*PRINCE, "prepare", SAMPLE / "triples", "--vocab", vocabulary, *short, "--out", args.work / "pairs")
    call(*PRINCE, "align", SAMPLE / "wikipedia.xml", "--out", args.work / "corpus", "--workers", 1)
    call(*PRINCE, "binarize", args.work / "corpus", "--vocab", vocabulary, "--out", args.work / "sentences")
    return {"symbols": len(ids) + 1}


def train(args, task, folder, arch, *flags):
    """The median update of a real `fairseq-train`, which leaves out its start and the turns of its short epochs."""
    from prince_fairseq.training.machine import Machine

    machine = Machine(args.device, "fp32" if args.device == "cpu" else None, 1).settled()
    usual = "--criterion prince_cross_entropy --optimizer adam --lr 1e-4 --clip-norm 0.1 --disable-validation"
    quiet = "--num-workers 0 --log-format json --log-interval 1 --no-epoch-checkpoints --save-interval 9999"
    size = ["--arch", "prince_tiny", "--max-update", 3] if args.tiny else ["--arch", arch, "--max-update", 60]
    places = [args.work / folder, "--user-dir", ROOT / "prince_fairseq", "--save-dir", args.work / args.part]
    command = [*machine.launcher(), *places, "--task", task, *machine.flags(), *usual.split(), *quiet.split(), *size]
    lines = [line for line in call(*command, *flags).splitlines() if "| train_inner | " in line]
    steps = [json.loads(line.partition("| train_inner | ")[2]) for line in lines]
    steps = [step for step in steps if "loss" in step]  # An update that overflowed in fp16 has none.
    figures = {
        "precision": machine.precision,
        "target_tokens_per_second": round(statistics.median(float(step["wps"]) for step in steps[1:])),
        "first_loss": float(steps[0]["loss"]),
        "last_loss": float(steps[-1]["loss"]),
    }
    if args.device == "cuda":
        import torch

        total = torch.cuda.get_device_properties(0).total_memory / 2**30
        figures["peak_gb"] = round(total - min(float(step["gb_free"]) for step in steps), 1)
    return figures


def fine_tuning(args, *flags):
    batch = ("--batch-size", 8 if args.tiny else 64)
    return train(args, "prince_data_to_text", "pairs", "prince_base", *batch, "--no-save-optimizer-state", *flags)


def pretraining(args, *flags):
    tokens = 256 if args.tiny else 2048
    return train(args, "prince_denoising", "sentences", "prince_large", "--max-tokens", tokens, "--no-save", *flags)


def attention(args):
    """Milliseconds for a forward and backward pass on a shape that is new, by kernel."""
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel

    on_gpu, figures = args.device == "cuda", {}
    kernels = ("EFFICIENT_ATTENTION", "CUDNN_ATTENTION", "MATH") if on_gpu else ("FLASH_ATTENTION", "MATH")
    for name in kernels:
        seconds = []
        try:
            for length in range(20, 23 if args.tiny else 32):
                rows = torch.randn(16, 12, length, 64, device=args.device, dtype=torch.half if on_gpu else torch.float)
                real = torch.ones(16, 1, 1, length, dtype=torch.bool, device=args.device)
                started, rows = time.perf_counter(), rows.requires_grad_()
                with sdpa_kernel(getattr(SDPBackend, name)):
                    torch.nn.functional.scaled_dot_product_attention(rows, rows, rows, real).sum().backward()
                rows.grad.sum().item()  # Waits for the device.
                seconds.append(time.perf_counter() - started)
            figures[f"{name.lower()}_ms"] = round(1000 * statistics.median(seconds), 2)
        except RuntimeError as error:
            figures[f"{name.lower()}_ms"] = str(error).partition("\n")[0]
    return figures


def decoding(args):
    """Texts a second with beam 4, from the model of `fine-tuning`. Its texts are poor, and may be long."""
    from prince_fairseq import Verbalizer, open_dataset
    from prince_fairseq.checkpoint.export import export_model

    export_model(args.work / "fine-tuning" / "checkpoint_last.pt", args.work / "model")
    graphs = [entry.triples for entry in open_dataset(SAMPLE / "triples").entries("train")][: 2 if args.tiny else 512]
    figures = {}
    for precision, replicas in (("int8", 1), ("int8", 2), ("float32", 1)):
        options = {"precision": precision, "threads": replicas, "device": args.device}
        verbalizer = Verbalizer(args.work / "model", guard=False, beam=1 if args.tiny else 4, **options)
        started = time.perf_counter()
        written = sum(1 for _ in verbalizer.stream(graphs))
        figures[f"{precision}_x{replicas}_texts_per_second"] = round(written / (time.perf_counter() - started), 1)
    return figures


def tests(args):
    files = [path for path in sorted(ROOT.glob("tests/*/test_*.py")) if "mark.gpu" in path.read_text(encoding="utf-8")]
    output = call(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "gpu and not slow", *files)
    return {"outcome": output.strip().splitlines()[-1]}


PARTS = {
    "data": data,
    "fine-tuning": fine_tuning,
    "decoding": decoding,
    "tests": tests,
    "fine-tuning-plain-path": lambda args: fine_tuning(args, "--plain-path", "--no-save"),
    "pretraining": pretraining,
    "pretraining-recomputed": lambda args: pretraining(args, "--checkpoint-activations"),
    "attention": attention,
}


def run_part(name, work, log, seconds):
    """In a process group of its own, so that a part that crashes or hangs costs only itself."""
    if seconds <= 0:
        return {"status": "not run: out of time"}
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    command, started = [sys.executable, __file__, *sys.argv[1:], "--part", name, "--work", work], time.monotonic()
    with log.open("w") as stream:
        settings = {**os.environ, "HF_HUB_OFFLINE": "1", "PATH": path}
        process = subprocess.Popen(command, stdout=stream, stderr=stream, env=settings, start_new_session=True)
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            return {"status": "stopped: out of time"}
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
    if process.returncode:
        return {"status": f"failed: see {log.name}"}
    figures = json.loads(Path(work, f"{name}.json").read_text())
    return {"status": "ok", "wall_seconds": round(time.monotonic() - started), **figures}


def write_report(folder, report):
    (folder / "report.json").write_text(json.dumps(report, indent=2) + "\n")
    lines = [f"# {report['device']}", "", ", ".join(report["libraries"]), ""]
    lines += ["| Part | Status | Figures |", "|---|---|---|"]
    for name, part in report["parts"].items():
        figures = ", ".join(f"{key} {value}" for key, value in part.items() if key != "status")
        lines.append(f"| {name} | {part['status']} | {figures} |")
    (folder / "report.md").write_text("\n".join(lines) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/gpu"), help="the report's folder (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=9.5, help="the time limit (default: %(default)s)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="training needs data before it")
    parser.add_argument("--tiny", action="store_true", help="a toy model and a few updates, to try this script")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--json", action="store_true", help="print the report as one line of JSON")
    parser.add_argument("--part", help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.part:
        (args.work / f"{args.part}.json").write_text(json.dumps(PARTS[args.part](args)))
        return 0

    deadline, device = time.monotonic() + 60 * args.minutes, "The CPU: nothing here ran on a GPU"
    if args.device == "cuda":
        import torch

        if not torch.cuda.is_available():
            parser.error("torch sees no GPU. Check the driver, or try the script with --device cpu --tiny.")
        device = f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}"
    found = {f"{one.name} {one.version}" for one in distributions() if any(name in one.name for name in LIBRARIES)}
    libraries = [f"Python {platform.python_version()}", *sorted(found)]
    report = {"device": device, "tiny": args.tiny, "libraries": libraries, "parts": {}}
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        for name in (name for name in PARTS if name in args.only):
            print(f"running {name}", file=sys.stderr)
            report["parts"][name] = run_part(name, work, args.out / f"{name}.log", deadline - time.monotonic())
            write_report(args.out, report)
    print(json.dumps(report) if args.json else (args.out / "report.md").read_text())
    return 0 if all(part["status"] == "ok" for part in report["parts"].values()) else 1


if __name__ == "__main__":
    sys.exit(main())
