"""Template text for several facts."""

from collections.abc import Iterator, Sequence

from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates, plain_sentence


def paragraphs(triples: Sequence[Triple], templates: Templates) -> Iterator[tuple[tuple[Triple, ...], str]]:
    """Texts that each stand alone, with the facts that they state."""
    return (((triple,), plain_sentence(triple, templates)) for triple in triples)
