"""What the verifier catches, beside the rules alone and its untuned base. `bench_checking.py` runs this.

The thresholds were chosen with `--split tuning`, whose records and relations are not those of the test.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from prince_fairseq.check.checker import check_text, entities_of
from prince_fairseq.check.verifier.entailment import Entailment
from prince_fairseq.check.verifier.relations import SHIPPED, Relations
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates

sys.path.append(str(Path(__file__).parents[1] / "examples" / "shipped"))
import public
from written import read_written


def labelled_texts(data, split):
    """(triples, text) by label."""
    texts = defaultdict(list)
    for record in read_written(f"fresh/{split}.txt"):
        texts["business_right"].append((record.triples, record.right))
        for label in ("business_wrong", f"business_{record.fault}"):
            texts[label].append((record.triples, record.wrong))
    for triple, text, verdict in public.rel2text_verdicts(data, "dev" if split == "test" else "tuning"):
        texts[f"rel2text_{verdict}"].append(((triple,), text))
    return dict(sorted(texts.items()))


def rated_texts(data):
    """WebNLG 2020's human evaluation, if it is there: lines of triples, text and correctness."""
    path = data / "ratings_webnlg2020" / "ratings.jsonl"
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [
        ((tuple(Triple(*triple) for triple in row["triples"]), row["text"]), row["correctness"])
        for row in map(json.loads, lines)
    ]


def score_of(triples, findings):
    """The rules alone get the share of names that are in order."""
    names = len(entities_of(triples)) + len(findings.unsupported)
    return 1 - findings.count / names if findings.score is None else findings.score


def figures_of(checker, texts, rated, threads):
    told = list(dict.fromkeys([*(one for group in texts.values() for one in group), *(one for one, _ in rated)]))
    findings = [check_text(*one) for one in told]
    if checker != "rules":
        judge = Relations(Entailment(SHIPPED, threads, tuned=checker == "verifier"), shipped_templates())
        findings = judge([(triples, found) for (triples, _), found in zip(told, findings, strict=True)])
    found = dict(zip(told, findings, strict=True))
    figures = {
        f"{label}_flagged_percent": round(100 * statistics.fmean(found[one].count > 0 for one in group), 1)
        for label, group in texts.items()
    }
    if rated:
        scores = [score_of(one[0], found[one]) for one, _ in rated]
        figures["ratings_pearson"] = round(statistics.correlation(scores, [rating for _, rating in rated]), 3)
    return figures


def cost_of_command(told, threads):
    """Of `prince check --relations`, from its start to its end, once its model is in the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        facts, texts = Path(scratch, "facts.jsonl"), Path(scratch, "texts.txt")
        facts.write_text("".join(json.dumps({"triples": triples}) + "\n" for triples, _ in told))
        texts.write_text("".join(" ".join(text.split()) + "\n" for _, text in told), encoding="utf-8")
        flags = ["--relations", "--json", "--threads", str(threads)]
        started, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "prince_fairseq", "check", facts, texts, *flags]
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.05)
        assert process.returncode in (0, 1)
        speed = len(told) / (time.perf_counter() - started)
    return {"relations_texts_per_second": round(speed, 1), "relations_peak_mb": round(peak / 1e6)}


def measure_relations(data, split, checkers, threads, references):
    """`references` are the (triples, text) that the speed is taken on."""
    texts, rated = labelled_texts(data, split), rated_texts(data) if split == "test" else []
    rows = {}
    for checker in checkers:
        rows[checker] = figures_of(checker, texts, rated, threads)
        print(checker, rows[checker], file=sys.stderr)
    sizes = {label: len(group) for label, group in texts.items()} | {"ratings": len(rated)}
    cost = cost_of_command(references, threads) if "verifier" in checkers and references else {}
    return {**rows.pop("verifier", {}), **cost, "beside": rows, "sizes": sizes}
