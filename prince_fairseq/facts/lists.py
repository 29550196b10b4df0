"""Several values of one property, in one clause."""

import re
from collections.abc import Sequence

from prince_fairseq.facts.phrases import OBJECT, SUBJECT
from prince_fairseq.facts.words import LINKS, head_of, is_plural, plural

_MOST_WORDS = 5  # In an item. A longer one is more likely a part of a sentence.
_NOUN = r"(?P<noun>\w[\w -]*)"
_PLURAL_FORMS = [
    (re.compile(one), many)
    for one, many in (
        (f"the {_NOUN} of {SUBJECT} (?:is|are) {OBJECT}", f"the {{}} of {SUBJECT} are {OBJECT}"),
        (f"{SUBJECT}'s {_NOUN} (?:is|are) {OBJECT}", f"{SUBJECT}'s {{}} are {OBJECT}"),
        (f"{OBJECT} is an? {_NOUN} {SUBJECT}", f"{OBJECT} are {{}} {SUBJECT}"),
        (f"{OBJECT} was an? {_NOUN} {SUBJECT}", f"{OBJECT} were {{}} {SUBJECT}"),
    )
]
_NAMED_OBJECT = re.compile(rf"(?<= the ){_NOUN}(?= {OBJECT}$)")


def items_of(cell: str, label: str) -> list[str]:
    """The values in a cell such as "red; green". Commas part them only under a plural: not in "Paris, Texas"."""
    is_many = is_plural(label.rpartition(" ")[2])
    marks = [mark for mark in (";", "|", ", ") if mark in cell and (is_many or mark != ", ")]
    if not marks or re.search(r'[&=:()"]|\. | (?:and|or) ', cell):
        return [cell]
    items = [item.strip() for item in cell.removesuffix(marks[0]).split(marks[0])]
    is_list = all(any(map(str.isalnum, item)) and len(item.split()) <= _MOST_WORDS for item in items)
    is_point = marks[0] == ", " and not any(map(str.isalpha, cell)) and len(items) == 2  # Coordinates.
    return items if is_list and len(items) > 1 and not is_point else [cell]


def listed(items: Sequence[str]) -> str:
    *others, last = items
    if any("," in item or " and " in item for item in items) and others[1:]:
        return f"{'; '.join(others)}; and {last}"
    return f"{', '.join(others)} and {last}" if others else last


def _plural_phrase(noun: str) -> str | None:
    words = noun.split()
    head = head_of(words)
    words[head] = plural(words[head])
    return " ".join(words) if is_plural(words[head]) else None


def label_for_several(label: str, template: str) -> str | None:
    """`label` in the plural if its template has it as a noun, and as it is if as a verb."""
    several = for_several(template)
    return label if several == template else several and _plural_phrase(label)


def for_several(template: str) -> str | None:
    """`template` for a list of objects, if it can take one."""
    for one, many in _PLURAL_FORMS:
        if (found := one.fullmatch(template)) and (noun := _plural_phrase(found["noun"])):
            return many.format(noun)
    if not template.endswith(f" {OBJECT}"):
        return None
    named = _NAMED_OBJECT.search(template)  # "won the award <object>"
    if named and LINKS.isdisjoint(named[0].split()) and (noun := _plural_phrase(named[0])):
        return f"{template[: named.start()]}{noun} {OBJECT}"
    return template
