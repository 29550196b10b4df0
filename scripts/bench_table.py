"""From a CSV to that CSV with texts, by `--model general`: the time to the first text and to the last, and the memory.

Give it the `prince` of a light install. The rows are generated records of five facts, from every domain.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "examples" / "shipped"))
from lexicon import read_lexicon
from records import Records

FACTS = 5


def generated_rows():
    records = Records(read_lexicon(), seed=5)
    for facts in map(records.draw, cycle(records.lexicon)):
        own = [one for fact in facts if fact.subject == facts[0].subject for one in fact.triples()]
        if len(cells := {one.property: one.object for one in own}) >= FACTS:
            yield {"record": facts[0].subject.name, **dict(islice(cells.items(), FACTS))}


def write_table(path, count):
    rows = list(islice(generated_rows(), count))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(header for row in rows for header in row)))
        writer.writeheader()
        writer.writerows(rows)


def seconds_to_first_text(command):
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip()
        process.kill()
        return time.perf_counter() - started


def measure(prince, count, threads, scratch):
    table, out = scratch / "rows.csv", scratch / "texts.csv"
    write_table(table, count)
    command = [prince, "verbalize", table, "--subject", "record", "--model", "general", "--threads", str(threads)]
    seconds_to_first_text(command)  # A first run downloads and merges.
    figures = {"first_text_seconds": round(seconds_to_first_text(command), 1)}
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*command, "--out", out]) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    figures |= {"seconds": round(time.perf_counter() - started), "peak_mb": round(peak / 1e6)}
    with out.open(encoding="utf-8-sig", newline="") as file:
        methods = Counter(row.get("prince_method") or row["method"] for row in csv.DictReader(file))
    return {**figures, "rows": methods.total(), "threads": threads, "methods": methods}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prince", default="prince", help="the command to time (default: %(default)s)")
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(args.prince, args.rows, args.threads, Path(scratch))
    print(json.dumps(figures, indent=None if args.json else 2))


if __name__ == "__main__":
    main()
