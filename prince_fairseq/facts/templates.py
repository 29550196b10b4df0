"""Property templates: wordings such as `<subject> was born in <object>`, which turn a triple into a clause."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.flags import answer_of, flag_clause
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.lists import for_several, items_of, listed
from prince_fairseq.facts.names import clean_entity, clean_property, one_line, property_key
from prince_fairseq.facts.phrases import OBJECT, SUBJECT, Kind, kind_of, template_for_readers, time_link
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.words import singular
from prince_fairseq.store.csv_files import split_line
from prince_fairseq.store.files import read_lines

Templates = Mapping[str, Sequence[str]]  # By `property_key`; the preferred wording first.

_SLOT = re.compile(f"({SUBJECT}|{OBJECT})")
# The graph-to-text paper's own wordings serve a model well, but not a reader, nor facts that are not about food.
_NOT_FOR_READERS = (f"{OBJECT} is ingredient in the dish {SUBJECT}", f"{SUBJECT} is from {OBJECT}")
_FREE_TEXT = re.compile(r"(?:\w+ )?(?:note|comment|remark|description|instruction)s?")
_PREPOSITIONS = frozenset(
    ["about", "after", "against", "as", "at", "by", "for", "from", "in", "into", "of", "on", "to", "under", "with"]
)
_VERBS = frozenset(
    """is are was were has have had can belongs borders comes consists contains costs depends employs goes holds
    includes knows leads likes lives makes offers operates owns plays produces provides refers requires runs
    sells serves speaks supports teaches uses weighs works wrote won died""".split()  # noqa: SIM905
)
_IRREGULAR_PARTICIPLES = frozenset(["born", "built", "found", "held", "known", "made", "sold", "spoken", "written"])


def is_template(text: str) -> bool:
    """Whether `text` has each slot exactly once, so that it neither loses nor repeats an entity."""
    return sorted(_SLOT.findall(text)) == [OBJECT, SUBJECT]


def read_templates(path: Path, encoding: str | None = None) -> dict[str, tuple[str, ...]]:
    """Read lines of a property and its templates, separated by tabs. Blank lines and `#` lines are skipped."""
    table: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        record = split_line(line, "\t")
        cells = [one_line(cell) for cell in (line.split("\t") if record.fault else record.cells)]
        name, *templates = [cell for cell in cells if cell] or [""]
        is_header = not table and name.lower() == "property" and not any(map(_SLOT.search, cells))
        if not name or (name.startswith("#") and not templates) or is_header:
            continue
        if not templates:
            raise PrinceError(
                f"{path}, line {number}: not a property and a template with a tab between them. "
                f"Write it like: birthPlace<TAB>{SUBJECT} was born in {OBJECT}"
            )
        for template in templates:
            if not is_template(template):
                raise PrinceError(
                    f"{path}, line {number}: {template[:80]!r} would lose or repeat an entity. "
                    f"Put {SUBJECT} and {OBJECT} in it once each."
                )
        key = property_key(name)
        table[key] = tuple(dict.fromkeys([*table.get(key, ()), *templates]))
    if not table:
        raise PrinceError(f"{path}: holds no templates. Write a property, a tab and a template on each line.")
    return table


@cache
def shipped_templates() -> Templates:
    """The model-written templates for the properties of WebNLG and DocRED."""
    table: dict[str, tuple[str, ...]] = {}
    for path in sorted(Path(__file__).parent.glob("templates_*.tsv")):
        table |= read_templates(path)
    return MappingProxyType(table)


def rule_made_template(property_: str) -> str:
    """A template from the property's own words. A trained model depends on this rule, so it must never change."""
    name = _SLOT.sub(lambda slot: f"\\{slot[0][:-1]}\\>", clean_property(property_))
    words = name.lower().split() or [""]
    if words[0] in _VERBS and (len(words) == 1 or words[-1] in _PREPOSITIONS or words[0] in ("is", "was", "has")):
        return f"{SUBJECT} {name} {OBJECT}"
    if len(words) == 1 and re.fullmatch(r"\w{2,}[^e]ed", words[0]):  # "opened", but not "speed" or "bed".
        return f"{SUBJECT} was {name} {OBJECT}"
    if words[-1] in _PREPOSITIONS:
        is_past = words[0].endswith("ed") or words[0] in _IRREGULAR_PARTICIPLES
        return f"{SUBJECT} {'was' if is_past else 'is'} {name} {OBJECT}"
    return f"the {name} of {SUBJECT} is {OBJECT}"


def templates_for(property_: str, table: Templates) -> Sequence[str]:
    return table.get(property_key(property_)) or (rule_made_template(property_),)


def fill(template: str, subject: str, object_: str) -> str:
    """Fill both slots in one pass, so that a value which spells a slot stays text."""
    return _SLOT.sub(lambda slot: subject if slot[0] == SUBJECT else object_, template)


def as_sentence(template: str) -> str:
    """`template` with a capital and a full stop. An entity that starts the sentence keeps its own spelling."""
    return template[0].upper() + template[1:] + ("" if template.endswith((".", "!", "?")) else ".")


def ended(text: str) -> str:
    """With a full stop, which a last "Inc." already has."""
    return text if text.endswith((".", '."')) else f"{text}."


class Wording(NamedTuple):
    template: str
    objects: tuple[str, ...]  # Several, for a list.

    def sentence(self, subject: str) -> str:
        sentence = fill(as_sentence(self.template), subject, listed(self.objects))
        return sentence[:-1] if sentence.endswith(("..", '.".')) and not sentence.endswith("...") else sentence


def _fitted(template: str, kind: Kind) -> str:
    """A shipped template, for a value that it was not written for: "on 1990", "1 rooms"."""
    if kind in ("day", "month", "year"):
        return re.sub(f" (?:on|in) {OBJECT}$", f" {time_link(kind)} {OBJECT}", template)
    return (
        re.sub(r"(?<=has <object> )[a-z ]+s$", lambda noun: singular(noun[0]), template) if kind == "one" else template
    )


def is_free_text(triple: Triple, table: Templates) -> bool:
    """A note, whose words would change their meaning inside a sentence: "its notes do not stack"."""
    key = property_key(triple.property)
    return key not in table and bool(_FREE_TEXT.fullmatch(key)) and triple.object.strip().count(" ") > 1


def wording_of(triple: Triple, table: Templates) -> Wording:
    """How a reader is told `triple`. A yes/no fact is told in words, unless it has a template of the user's own."""
    triple = with_unit(triple, table)
    key, value = property_key(triple.property), clean_entity(triple.object)
    found = table.get(key)
    is_own = bool(found) and found != shipped_templates().get(key)
    if (answer := answer_of(triple)) is not None and not is_own:
        return Wording(f"{SUBJECT} {OBJECT}", (flag_clause(triple.property, answer),))
    if is_free_text(triple, table):
        return Wording(f'the {key} for {SUBJECT} {"read" if key.endswith("s") else "reads"} "{OBJECT}"', (value,))
    items = [value] if "_" in triple.object else items_of(value, key)
    if found:
        template = found[1] if found[0] in _NOT_FOR_READERS and len(found) > 1 else found[0]
        template = template if is_own else _fitted(template, kind_of(items[0]))
    else:
        template = template_for_readers(triple.property, kind_of(items[0]))
    several = for_several(template) if items[1:] else None
    return Wording(several, tuple(items)) if several else Wording(template, (value,))


def plain_sentence(triple: Triple, table: Templates | None = None) -> str:
    """One sentence that states `triple`, from the first template in `table` (by default, the shipped ones)."""
    return wording_of(triple, shipped_templates() if table is None else table).sentence(clean_entity(triple.subject))
