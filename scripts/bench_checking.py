"""How often `prince check` flags people's texts, and how often it flags the same texts after damage.

Runs on Enriched WebNLG's dev split, whose annotations say where each text mentions each entity. Wordings come from the
training split. Only texts that pass the check are damaged, so a flag is always due to the damage. Yes/no facts are
tried on the cleaned E2E dev split, if it is there. Then bench_relations.py measures the verifier.
"""

import argparse
import csv
import json
import os
import random
import re
import time
from collections import defaultdict
from pathlib import Path

from prince_fairseq.check.checker import check_text, entities_of, parts_of
from prince_fairseq.check.learning import learn_wordings
from prince_fairseq.facts.names import clean_entity
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Triple


def replace_entity(reference, entity, replacement):
    """The text with every annotated mention of `entity` replaced, or None if one of them cannot be found."""
    text = reference.text
    for wording in sorted({words for named, words in reference.wordings if named == entity}, key=len, reverse=True):
        pattern = r"\s*".join(map(re.escape, wording.split()))  # The annotations are tokenised.
        text, found = re.subn(rf"(?<!\w){pattern}(?!\w)", "\0", text)
        if not found or not pattern:
            return None
    return text.replace("\0", replacement) if "\0" in text else None


def damaged_texts(passed, seed=1):
    """Yield (kind, triples, text). A swap takes another entity that has the same role in the same property."""
    draw = random.Random(seed)
    peers = defaultdict(set)
    for entry, _ in passed:
        for subject, name, value in entry.triples:
            peers[name, 0].add(subject)
            peers[name, 2].add(value)
    for entry, reference in passed:
        triple, role = draw.choice(entry.triples), draw.choice((0, 2))
        present = {clean_entity(entity) for entity in entities_of(entry.triples)}
        others = sorted({clean_entity(peer) for peer in peers[triple.property, role]} - present)
        if removed := replace_entity(reference, triple[role], ""):
            yield "removed", entry.triples, removed
            if others:
                yield "swapped", entry.triples, replace_entity(reference, triple[role], draw.choice(others))


def e2e_answers(folder):
    """(restaurant, whether it is family friendly, text) for each dev text whose facts say."""
    with (folder / "cleaned" / "devel-fixed.no-ol.csv").open(encoding="utf-8") as file:
        rows = [(dict(re.findall(r"(\w+)\[(.*?)\]", row["mr"])), row["ref"]) for row in csv.DictReader(file)]
    return [
        (slots.get("name", "It"), slots["familyFriendly"], text) for slots, text in rows if "familyFriendly" in slots
    ]


def yes_no_flags(answers):
    """Whether the yes/no fact is missing from each text, and from each passing text once its answer is turned."""

    def is_missing(name, answer, text):
        fact = Triple(name, "familyFriendly", answer)
        return parts_of(fact)[1] in check_text([fact], text).missing

    flags = [is_missing(*one) for one in answers]
    passed = [one for one, flag in zip(answers, flags, strict=True) if not flag]
    turned = [is_missing(name, "no" if answer == "yes" else "yes", text) for name, answer, text in passed]
    return {"yes_no": flags, "yes_no_turned": turned}


def measure(dataset, e2e):
    wordings = learn_wordings(dataset.entries("train"))
    texts = [(entry, reference) for entry in dataset.entries("dev") for reference in entry.references]
    started = time.process_time()
    findings = [check_text(entry.triples, reference.text, wordings) for entry, reference in texts]
    seconds = time.process_time() - started
    flags = {
        "references": [found.count > 0 for found in findings],
        "references_without_wordings": [check_text(entry.triples, one.text).count > 0 for entry, one in texts],
        "references_strict": [bool(found.count or found.approximate) for found in findings],
        "removed": [],
        "swapped": [],
    }
    passed = [pair for pair, found in zip(texts, findings, strict=True) if not found.count]
    for kind, triples, text in damaged_texts(passed):
        flags[kind].append(check_text(triples, text, wordings).count > 0)
    if e2e.is_dir():
        flags |= yes_no_flags(e2e_answers(e2e))
    figures = {f"{kind}_flagged_percent": round(100 * sum(found) / len(found), 1) for kind, found in flags.items()}
    sizes = {kind: len(flags[kind]) for kind in flags if not kind.startswith("references_")}
    return {**figures, **sizes, "texts_per_second": round(len(texts) / seconds)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(os.environ.get("PRINCE_TEST_DATA", "data")) / "webnlg_enriched"
    parser.add_argument("--data", type=Path, default=default, help="Enriched WebNLG (default: %(default)s)")
    parser.add_argument("--e2e", type=Path, default=default.with_name("e2e"), help="E2E (default: %(default)s)")
    checkers = ["verifier", "rules", "untuned"]
    parser.add_argument("--checkers", nargs="*", choices=checkers, default=checkers, help="for relations")
    parser.add_argument("--split", choices=("test", "tuning"), default="test", help="for relations")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    dataset = open_dataset(args.data)
    figures = measure(dataset, args.e2e)
    if args.checkers:
        from bench_relations import measure_relations

        references = [(entry.triples, entry.references[0].text) for entry in dataset.entries("dev") if entry.references]
        figures |= measure_relations(args.data.parent, args.split, args.checkers, args.threads, references)
    print(json.dumps(figures, indent=None if args.json else 2))


if __name__ == "__main__":
    main()
