"""Whether a text gives values as the facts spell them, and putting figures and names back into that spelling."""

import re
from collections import defaultdict
from collections.abc import Iterable

from anyascii import anyascii

from prince_fairseq.check.checker import Findings, Span
from prince_fairseq.check.tokens import tokenize
from prince_fairseq.facts.names import clean_entity, one_line

_NOTE = re.compile(r"(?<=\S)\s*\([^()]*\)$")
_ORDINAL = re.compile(r"[0-9](?:st|nd|rd|th)$")
_LAST_ARTICLE = re.compile(r"\bthe $")


def _bare(entity: str) -> str:
    return _NOTE.sub("", clean_entity(entity))


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[a-z]+|[0-9]+", anyascii(text).lower()), ""])


def reworded(entities: Iterable[str], text: str) -> list[str]:
    """The entities whose words are not in `text` in a row. Case, accents, punctuation and a last bracket are free."""
    words = _words(text)
    return [entity for entity in entities if _words(_bare(entity)) not in words]


def with_figures_as_given(findings: Findings) -> str:
    """The checked text, with each whole mention of a number or a date spelled as its fact spells it."""
    text = findings.text
    edits: dict[Span, set[tuple[str, bool]]] = defaultdict(set)
    for entity in reworded(findings.mention_spans, text):
        name = _bare(entity)
        tokens = tokenize(name)
        if len(tokens) == 1 and not tokens[0].is_word and entity not in findings.approximate:
            edit = name[tokens[0].start : tokens[0].end], bool(tokens[0].dates)
            for span in findings.mention_spans[entity]:
                if _is_figure(text, span, is_date=edit[1]):
                    edits[span].add(edit)
    for (start, end), ((figure, is_date), *rivals) in sorted(edits.items(), reverse=True):
        if not rivals:  # Two facts may fit one mention, as 03/04/1990 and 04/03/1990 do.
            before = _LAST_ARTICLE.sub("", text[:start]) if is_date else text[:start]  # "on the 18th of November"
            text = before + figure + text[end:]
    return text


def _is_figure(text: str, span: Span, *, is_date: bool) -> bool:
    """The numbers in "one of them", "its 3rd runway" and "km2" may only look like mentions."""
    mention, before = text[slice(*span)], text[: span[0]]
    return is_date or (any(map(str.isdigit, mention)) and not _ORDINAL.search(mention) and not before[-1:].isalpha())


def with_names_as_typed(entities: Iterable[str], text: str) -> str:
    """`text` with each cleaned name as it was typed: "SKU 12" is `SKU_12` again."""
    typed: dict[str, str] = {}
    for name in map(one_line, entities):
        typed[name] = name
        typed.setdefault(clean_entity(name), name)
    names = "|".join(map(re.escape, sorted(typed, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda name: typed[name[0]], text)
