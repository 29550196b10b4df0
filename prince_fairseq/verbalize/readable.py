"""Dates and large numbers as people spell them. Only what is surely a date or a quantity changes."""

import re
from collections.abc import Sequence

from prince_fairseq.check.checker import Span, check_text, is_checkable
from prince_fairseq.check.context import context_of
from prince_fairseq.check.tokens import tokenize
from prince_fairseq.facts.flags import words_of
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import clean_entity, property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DATE = re.compile(r"[1-9][0-9]{3}([-/])[0-9]{2}\1[0-9]{2}(?:T00:00:00Z?)?|[0-9]{1,2}([-/.])[0-9]{1,2}\2[1-9][0-9]{3}")
_LONG_NUMBER = re.compile(r"(?<![0-9.,])[1-9][0-9]{3,17}(?![0-9]|,[0-9])")
# Model-written. A number without a unit may be a code, unless its header ends in one of these.
_QUANTITIES = words_of(
    """amount area assets attendance balance budget capacity cost count customers debt density distance downloads
    earnings elevation employees expenses fee followers funding gdp headcount height income inhabitants length loss
    members mileage passengers population price profit qty quantity rent residents revenue salary sales seats sold
    staff students subscribers sum total turnover units users valuation viewers views visitors visits volume votes
    wage weight width worth"""
)


def _respellings(triple: Triple) -> dict[str, str]:
    """What changes in a mention of the object."""
    value, label = clean_entity(triple.object), property_key(triple.property)
    if context_of(triple.property).is_identifier:
        return {}
    if _DATE.fullmatch(value):
        readings = [f"{day} {_MONTHS[month - 1]} {year}" for year, month, day in tokenize(value)[0].dates]
        return {value: readings[0]} if len(readings) == 1 else {}  # 03/04/1990 has two.
    worded = clean_entity(with_unit(triple).object)
    tokens = tokenize(re.sub(r" ?\(([^()]*)\)$", r" \1", worded))
    figures = [token for token in tokens if not token.is_mark and token.spelling != "to"]
    if not figures or any(token.value is None for token in figures):
        return {}
    # 12345A is more likely a code than a current.
    has_unit = all(token.marks.unit for token in figures) and not re.search("[0-9][A-Z]", worded)
    is_counted = label.startswith(("number of ", "num ", "total ")) or label.rpartition(" ")[2] in _QUANTITIES
    if not (has_unit or (is_counted and len(tokens) == 1)):
        return {}
    return {digits: f"{int(digits):,}" for digits in _LONG_NUMBER.findall(value)}


def spelled_for_people(triples: Sequence[Triple], text: str, templates: Templates) -> str:
    """`text` with "10 December 1815" and "2,500,000" for its facts' figures, if the check finds no more in it."""
    changes: dict[str, dict[str, str]] = {triple.subject: {} for triple in triples}
    for triple in triples:  # A value that is also a name or a code stays.
        found = _respellings(triple)
        changes[triple.object] = found if changes.get(triple.object, found) == found else {}
    if not any(changes.values()) or not is_checkable(triples, text):
        return text
    findings = check_text(triples, text, templates=templates)
    edits: dict[Span, str] = {}
    for entity, spans in findings.mention_spans.items():
        for old, new in changes.get(entity, {}).items():
            pattern = re.compile(rf"(?<![0-9.]){re.escape(old)}(?![0-9])")
            edits |= {match.span(): new for span in spans for match in pattern.finditer(text, *span)}
    respelled = text
    for (start, end), new in sorted(edits.items(), reverse=True):
        respelled = respelled[:start] + new + respelled[end:]
    return respelled if check_text(triples, respelled, templates=templates).count <= findings.count else text
