"""Writing our own format, an entry a line: `{"id": "1", "triples": [[s, p, o]], "references": ["text"]}`."""

import json

from prince_fairseq.facts.records import Entry


def to_line(entry: Entry) -> str:
    record = {"id": entry.id, "triples": entry.triples, "references": [ref.text for ref in entry.references]}
    if entry.category is not None:
        record["category"] = entry.category
    return json.dumps(record, ensure_ascii=False)
