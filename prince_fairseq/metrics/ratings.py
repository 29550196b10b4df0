"""Human evaluation: a blind rating sheet out, and filled sheets back in.

A row's code is a hash of its entry and its text. So no key has to be kept: the same systems' outputs unblind the sheet,
however its rows were sorted, and a text that two systems both wrote is rated once.
"""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_triple, one_line
from prince_fairseq.metrics.comparison import Systems
from prince_fairseq.metrics.gold import Gold
from prince_fairseq.metrics.significance import mcnemar
from prince_fairseq.prepare.plans import split_plan
from prince_fairseq.store.csv_files import find_table, write_csv
from prince_fairseq.store.files import read_lines

QUESTIONS = ("correctness", "grammar", "entity_quality")
_ANSWERS = {**dict.fromkeys(["1", "y", "yes", "true"], True), **dict.fromkeys(["0", "n", "no", "false"], False)}


def write_sheet(gold: Gold, systems: Systems, path: Path, *, sample: int = 100, seed: int = 1) -> int:
    """Write a CSV of `sample` entries, as many seen as unseen, with each system's first run. Returns its rows."""
    if sample < 1:
        raise PrinceError(f"--sample {sample}: too few. Give at least 1.")
    if path.suffix.lower() != ".csv" or path.exists():
        raise PrinceError(f"{path}: not the name of a new .csv file. A sheet is never overwritten: choose another.")
    chance = random.Random(seed)
    everything, *parts = gold.subsets().values()
    groups = parts or [everything]
    chosen: list[int] = []
    for done, members in enumerate(sorted(groups, key=len)):
        chosen += chance.sample(members, min(len(members), (sample - len(chosen)) // (len(groups) - done)))
    chance.shuffle(chosen)
    rows = []
    for item, number in enumerate(chosen, 1):
        facts = "\n".join(" | ".join(clean_triple(triple)) for triple in gold.entries[number].triples)
        texts = sorted({_coded(gold, number, runs[0]) for runs in systems.values()})
        chance.shuffle(texts)
        rows += [[code, item, facts, text, *("" for _ in QUESTIONS)] for code, text in texts]
    write_csv(path, [["code", "item", "facts", "text", *QUESTIONS], *rows])
    return len(rows)


def read_ratings(gold: Gold, systems: Systems, sheets: Sequence[Path]) -> dict[str, Any]:
    """The share of "yes" for each system, and McNemar's test against the first. Each sheet is one rater's."""
    codes = {name: [_coded(gold, n, runs[0])[0] for n in range(len(gold.entries))] for name, runs in systems.items()}
    verdicts, counts = _verdicts(sheets, {code for column in codes.values() for code in column})
    found: dict[str, dict[str, Any]] = {name: defaultdict(dict) for name in systems}
    for subset, members in gold.subsets().items():
        for question in QUESTIONS:
            answers = [[verdicts.get((column[n], question)) for column in codes.values()] for n in members]
            complete = [row for row in answers if None not in row]
            if subset == "all":
                rated = sum(any(answer is not None for answer in row) for row in answers)
                counts["answers left out: another system's text has none"] += rated - len(complete)
            for column, name in enumerate(systems if complete else ()):
                pairs = Counter((row[0], row[column]) for row in complete)
                result = {
                    "entries": len(complete),
                    "yes": 100 * (pairs[True, True] + pairs[False, True]) / len(complete),
                }
                if column:
                    wins, losses = pairs[False, True], pairs[True, False]
                    result |= {"wins": wins, "losses": losses, "p_mcnemar": mcnemar(wins, losses)}
                found[name][subset][question] = result
    if not any(found.values()):
        raise PrinceError(f"{sheets[0]}: no entry is rated for every system. Fill in the sheet with 1 and 0.")
    return {"sheets": len(sheets), "systems": {name: dict(one) for name, one in found.items()}, "counts": dict(+counts)}


def _coded(gold: Gold, number: int, outputs: Sequence[str]) -> tuple[str, str]:
    text = one_line(split_plan(outputs[number])[1])
    digest = hashlib.sha256(f"{gold.entries[number].id}\n{text}".encode()).hexdigest()
    return f"r{digest[:12]}", text  # The letter keeps a spreadsheet from taking it for a number.


def _verdicts(sheets: Sequence[Path], known: set[str]) -> tuple[dict[tuple[str, str], bool], Counter[str]]:
    """The majority's answer for each code and question."""
    votes: dict[tuple[str, str], int] = defaultdict(int)
    counts: Counter[str] = Counter()
    for path in sheets:
        seen = set()
        for place, row in _rows(path):
            code = row.get("code", "").lower()
            if code not in known:
                raise PrinceError(
                    f"{place}: the code {code!r:.40} fits none of these systems' texts. "
                    "Give the DATASET, --split and systems that the sheet was written from."
                )
            if code in seen:
                raise PrinceError(f"{place}: the code {code} is there twice. Give each rater's rows a file of its own.")
            seen.add(code)
            for question in filter(row.__contains__, QUESTIONS):
                if not (answer := row[question].lower().removesuffix(".0")):
                    counts["cells left empty"] += 1
                elif answer in _ANSWERS:
                    votes[code, question] += 1 if _ANSWERS[answer] else -1
                else:
                    raise PrinceError(
                        f"{place}: {answer!r:.40} is no answer to {question}. Write 1 or 0, or yes or no."
                    )
    counts["answers left out: raters tied"] = sum(not lead for lead in votes.values())
    return {key: lead > 0 for key, lead in votes.items() if lead}, counts


def _keys(cells: Sequence[str]) -> list[str]:
    return ["_".join(cell.lower().replace("-", " ").split()) for cell in cells]


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    lines = enumerate(read_lines(path, lenient=True), 1)
    _, records = find_table(lines, lambda cells: "code" in _keys(cells) and bool(set(_keys(cells)) & set(QUESTIONS)))
    if records is None:
        raise PrinceError(f"{path}: has no header with code and {', '.join(QUESTIONS)}. Save the filled sheet as CSV.")
    header = _keys(next(records).cells)
    for line, cells, fault in records:
        if fault:
            raise PrinceError(f"{path}, line {line}: {fault}")
        if any(map(str.strip, cells)):
            yield f"{path}, line {line}", dict(zip(header, map(str.strip, cells), strict=False))
