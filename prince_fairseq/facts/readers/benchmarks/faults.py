"""What can be wrong with one record of a benchmark."""

from collections.abc import Iterable
from typing import Any

from prince_fairseq.facts.records import Triple


class BadRecord(ValueError):
    """Gives the cause and the fix. The reader that catches it adds the place."""


# What JSON of another shape than the expected one raises.
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


def fault_of(error: Exception, benchmark: str) -> str:
    if isinstance(error, BadRecord):
        return str(error)
    return f"not laid out as {benchmark}'s are ({error!r:.200}). Mend it there."


def checked_triples(facts: Iterable[Any]) -> tuple[Triple, ...]:
    triples = []
    for parts in facts:
        has_three = isinstance(parts, list) and len(parts) == 3
        if not has_three or not all(isinstance(part, str) and part.strip() for part in parts):
            raise BadRecord(f"{parts!r:.200} does not have three parts. Give subject, property and object, as text.")
        triples.append(Triple(*(part.strip() for part in parts)))
    if not triples:
        raise BadRecord("has no triples. Add them, or remove the entry.")
    return tuple(triples)
