"""Times `prince score` on 1,862 texts without the Java metrics, and `prince prepare` on WebNLG 2.0.

The data is that of PRINCE_TEST_DATA; without it, random data of the same size is made. Commands are timed whole, with
Python's start. `vs_sacrebleu` is sacrebleu's time over ours for the same BLEU, so higher is faster.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sacrebleu.metrics import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp

from prince_fairseq.metrics.bleu import corpus_bleu
from prince_fairseq.metrics.gold import load_gold
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.outputs import read_outputs

METRICS = ["bleu", "rouge_l", "chrf", "ser", "parent"]


def make_data(folder: Path) -> tuple[Path, Path, Path]:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 7))) for _ in range(3000)]

    def entry() -> dict[str, list]:
        triples = [[" ".join(chance.sample(words, 2)) for _ in range(3)] for _ in range(chance.randint(1, 5))]
        texts = (" and ".join(map(" ".join, chance.sample(triples, len(triples)))) for _ in range(chance.randint(2, 3)))
        return {"triples": triples, "references": [f"{text}." for text in texts]}

    for split, size in [("train", 12876), ("dev", 1619), ("test", 1862)]:
        entries = [entry() for _ in range(size)]
        (folder / f"{split}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in entries))
    (folder / "outputs").write_text("".join(f"{one['references'][0][10:]}\n" for one in entries))
    return folder / "test.jsonl", folder / "outputs", folder


def find_data(scratch: Path) -> tuple[str, tuple[Path, Path, Path]]:
    """(the set to score against, outputs for it, the set to prepare)."""
    if root := os.environ.get("PRINCE_TEST_DATA"):
        outputs = Path(root, "outputs_plms_graph2text", "webnlg-all-bart-large.txt")
        return "WebNLG", (Path(root, "webnlg_2017"), outputs, Path(root, "webnlg_v2"))
    (scratch / "data").mkdir()
    return "random", make_data(scratch / "data")


def seconds(work: Callable[[int], object], repeats: int) -> float:
    """The median over `repeats` calls, each given its number."""
    times = []
    for repeat in range(repeats):
        Tokenizer13a.__call__.cache_clear()
        TokenizerRegexp.__call__.cache_clear()
        start = time.perf_counter()
        work(repeat)
        times.append(time.perf_counter() - start)
    return round(statistics.median(times), 3)


def prince(*arguments: object) -> None:
    result = subprocess.run([sys.executable, "-m", "prince_fairseq", *map(str, arguments)], capture_output=True)
    if result.returncode:
        sys.exit(result.stderr.decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vocab", default="facebook/bart-base", help="for prepare (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    args = parser.parse_args()
    vocabulary = local_folder(args.vocab, ["vocab.json", "merges.txt"])  # Any download is not timed.
    with tempfile.TemporaryDirectory() as scratch:
        data, (test_set, outputs, dataset) = find_data(Path(scratch))
        gold = load_gold(test_set)
        texts = read_outputs(outputs, len(gold.entries), gold.name)
        references = [[one.text for one in entry.references] for entry in gold.entries]
        streams = [
            [some[n] if n < len(some) else None for some in references] for n in range(max(map(len, references)))
        ]
        works: dict[str, Callable[[int], object]] = {
            "score": lambda _: prince("score", test_set, outputs, "--protocol", "webnlg2017", "--metrics", *METRICS),
            "prepare": lambda run: prince("prepare", dataset, "--vocab", vocabulary, "--out", Path(scratch, str(run))),
            "bleu": lambda _: corpus_bleu(texts, references, "kgpt"),
            "sacrebleu": lambda _: BLEU(lowercase=True, force=True).corpus_score(texts, streams),
        }
        times = {f"{name}_seconds": seconds(work, args.repeats) for name, work in works.items()}
    ratio = round(times["sacrebleu_seconds"] / times["bleu_seconds"], 2)
    result = {"vs_sacrebleu": ratio, **times, "texts": len(texts), "data": data}
    print(json.dumps(result) if args.json else "\n".join(f"{key:20}{value}" for key, value in result.items()))


if __name__ == "__main__":
    main()
