"""The general model's training data: python examples/shipped/general_data.py DATA OUT

DATA holds rel2text, dart, viggo and e2e, as `prince download` writes them. It needs the `test` extra.
"""

import argparse
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, islice
from pathlib import Path

import public
from grammar import Grammar
from lexicon import HELD_OUT, read_lexicon
from public import Told
from records import Records
from written import read_written

from prince_fairseq.check.checker import check_text

_GENDERED = re.compile(r"\b(?:he|she|him|his|hers?)\b", re.IGNORECASE)
_LINKING = {"with", "from", "that", "which", "were", "have", "been", "into", "there", "their", "also", "called"}


def generated(domains: Sequence[str], count: int, seed: int) -> Iterator[Told]:
    records, grammar = Records(read_lexicon(), seed), Grammar(seed, plain=True)
    for facts in map(records.draw, islice(cycle(domains), count)):
        text = " ".join(sentence.text for sentence in grammar.tell(facts))
        yield tuple(triple for fact in facts for triple in fact.triples()), text


def _new_words(example: Told) -> int:
    given, said = (re.findall(r"\w{4,}", text.lower()) for text in (" ".join(chain(*example[0])), example[1]))
    return len({word[:4] for word in said if word not in _LINKING} - {word[:4] for word in given})


def faithful(examples: Iterable[Told], count: int | None = None) -> list[Told]:
    """Crowd workers drop facts and add their own. So: the rules pass, no gender, and at most one new word a fact."""
    kept = [one for one in examples if not _GENDERED.search(one[1]) and _new_words(one) <= len(one[0])]
    kept = [one for one in kept if not check_text(*one).count]
    return random.Random(1).sample(kept, min(count or len(kept), len(kept)))


def write(path: Path, examples: Iterable[Told]) -> None:
    lines = (json.dumps({"triples": triples, "references": [text]}, ensure_ascii=False) for triples, text in examples)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def first_round(data: Path, domains: Sequence[str]) -> dict[str, list[Told]]:
    return {
        "generated records": list(generated(domains, 3300, seed=1)),
        "model-written texts, twice": [(one.triples, one.right) for one in read_written()] * 2,
        "Rel2Text": faithful(public.rel2text(data, "train")),
        "DART": faithful(public.dart(data), 450),
        "ViGGO": faithful(public.viggo(data), 100),
        "E2E": faithful(public.e2e(data), 150),
    }


def second_round(data: Path, domains: Sequence[str]) -> dict[str, list[Told]]:
    """After the first round the model rewords headers that it does not know. These texts keep their words."""
    return {
        "plain texts": [(one.triples, one.plain) for one in read_written("reworded/*.txt") if one.plain],
        "plain texts of longer rows, twice": [(one.triples, one.right) for one in read_written("plain/*.txt")] * 2,
        "generated records": list(generated(domains, 200, seed=4)),
        "Rel2Text": faithful(public.rel2text(data, "train"), 900),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    for name, round_ in {"first": first_round, "second": second_round}.items():
        sources, out = round_(args.data, [one for one in read_lexicon() if one not in HELD_OUT]), args.out / name
        out.mkdir(parents=True, exist_ok=True)
        write(out / "train.jsonl", (example for examples in sources.values() for example in examples))
        write(out / "dev.jsonl", generated(HELD_OUT, 96, seed=3))
        print(name, {source: len(examples) for source, examples in sources.items()})


if __name__ == "__main__":
    main()
