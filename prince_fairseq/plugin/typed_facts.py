"""One input of `fairseq-interactive`: `a | b | c && d | e | f`, or a line of `prince read`'s JSON."""

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.records import Triple
from prince_fairseq.store.files import parse_json


def parse_typed_facts(line: str, number: int) -> list[Triple]:
    if line.startswith("{"):
        facts = parse_json(line, "input", number).get("triples")
    else:
        facts = [[part.strip() for part in fact.split("|")] for fact in line.split("&&")]
    if not facts or not isinstance(facts, list) or not all(map(_is_triple, facts)):
        raise PrinceError(
            f"input, line {number}: not facts of three parts. "
            'Write subject | property | object, with && between facts, or {"triples": [["s", "p", "o"]]}.'
        )
    return [Triple(*fact) for fact in facts]


def _is_triple(fact: object) -> bool:
    return isinstance(fact, list) and len(fact) == 3 and all(isinstance(part, str) and part for part in fact)
