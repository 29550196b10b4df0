"""Each "he" or "she" that the facts give no ground for. A first name is none."""

import re
from collections.abc import Sequence

from prince_fairseq.check.checker import Span
from prince_fairseq.facts.names import clean_entity, clean_property
from prince_fairseq.facts.records import Triple

PRONOUN = re.compile(r"\b(?:(?P<he>[Hh](?:e|is|im|imself))|(?P<she>[Hh]er(?:s|self)?|[Ss]he))\b")
_TELLS_GENDER = re.compile(r"(?i)\b(?:gender|sex|pronouns?|salutation|honorific)\b|^title$")
_GENDER = re.compile(r"(?i)(?:(?P<he>m|male|man|mr|sir)|(?P<she>f|female|woman|mr?s|miss|dame))\.?")
_TITLED = re.compile(r"(?:(?P<he>Mr|Sir)|(?P<she>Mr?s|Miss|Dame))\.? [A-Z]")


def guessed_pronouns(triples: Sequence[Triple], text: str) -> list[Span]:
    pronouns = list(PRONOUN.finditer(text))
    grounds: list[re.Match[str] | None] = []
    for subject, property_, value in triples if pronouns else ():
        subject, value = clean_entity(subject), clean_entity(value)
        grounds += [_TITLED.match(subject), *PRONOUN.finditer(f"{subject} {value}")]
        if _TELLS_GENDER.search(clean_property(property_)):
            grounds.append(_GENDER.fullmatch(value))
    known = {ground.lastgroup for ground in grounds if ground}
    return [pronoun.span() for pronoun in pronouns if pronoun.lastgroup not in known]
