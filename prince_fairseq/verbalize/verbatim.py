"""Whether a text gives values as the facts spell them, and putting figures and names back into that spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from anyascii import anyascii

from prince_fairseq.check.checker import Findings, Span, entities_of
from prince_fairseq.check.context import context_of
from prince_fairseq.check.tokens import tokenize
from prince_fairseq.facts.names import clean_entity, one_line
from prince_fairseq.facts.records import Triple

_NOTE = re.compile(r"(?<=\S)\s*\([^()]*\)$")
_ORDINAL = re.compile(r"[0-9](?:st|nd|rd|th)$")
_LAST_ARTICLE = re.compile(r"\bthe $")
_FULL_NAME = re.compile(r"[^,(.]+ ([A-Z]\w+)")
# Figures with letters of one case, a path or an address, a file name. `Apollo_12` and `in_progress` are words.
_CODE = re.compile(r"(?=.*\d)(?:[A-Z\d_-]+|[a-z][a-z\d_.-]+)|(?:[~.]*/|[A-Z]:\\|www\.).+|[\w-]+\.[a-z]{2,4}")
_ACCOUNT = re.compile(r"(?i)(?:user|host|file)[ _]?name|login|handle|slug|^(?:user|host)$")
_WORDS_JOINED = re.compile(r"^[A-Z][a-z]+_|^[A-Z]+_[a-z]")  # `Area_code_510`, `HP_postcode_area`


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


def with_shared_surnames_in_full(triples: Sequence[Triple], told: Sequence[Triple], text: str) -> str:
    """For a `text` that tells some of the `triples`: "Hall" is "Grace Hall", if they have another Hall."""
    names = {clean_entity(entity) for entity in entities_of(triples)}
    surnames = Counter(found[1] for found in map(_FULL_NAME.fullmatch, names) if found)
    subjects = [*filter(None, map(_FULL_NAME.fullmatch, {clean_entity(triple.subject) for triple in told}))]
    own = Counter(found[1] for found in subjects)
    full = {found[1]: found[0] for found in subjects if surnames[found[1]] > own[found[1]] == 1}
    if not (full := {surname: name for surname, name in full.items() if surname not in names}):
        return text
    wanted = "|".join(map(re.escape, full))
    if any(re.search(rf"(?:\.| and) (?:{wanted})\b", name) for name in names):  # "Mr. Hall" is the other one.
        return text
    return re.sub(rf"(?:^|(?<=\. )|(?<=, and ))(?:{wanted})(?='s? | [a-z])", lambda found: full[found[0]], text)


def codes_of(triples: Sequence[Triple]) -> list[str]:
    """The entities whose underscores are no spaces: `E_0042`, `/var/my_app`, a user name."""
    ids = {one.object for one in triples if context_of(one.property).is_identifier or _ACCOUNT.search(one.property)}
    joined = (entity for entity in entities_of(triples) if "_" in entity and " " not in entity)
    return [one for one in joined if _CODE.fullmatch(one) or (one in ids and not _WORDS_JOINED.search(one))]


def with_names_as_typed(entities: Iterable[str], text: str, others: Iterable[str] = ()) -> str:
    """`text` with each cleaned name as it was typed: "SKU 12" is `SKU_12` again, unless it is part of `others`."""
    typed: dict[str, str] = {}
    for name in map(one_line, entities):
        typed[name] = name
        typed.setdefault(clean_entity(name), name)
    for name in map(clean_entity, others):
        typed.setdefault(name, name)
    names = "|".join(map(re.escape, sorted(typed, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda name: typed[name[0]], text)
