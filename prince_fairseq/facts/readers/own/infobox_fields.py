"""What an infobox's fields are for: layout, the subject's name, or the label of another field."""

import re
from collections.abc import Collection, Iterator

from prince_fairseq.facts.readers.own.fields import name_key

Fields = dict[str, list[str]]  # The items of each, by its name as written.

_LAYOUT_NAME = re.compile(
    r".*\b(image|img|logo|map|pushpin|mapframe|upright|embed|footnotes?|refs?|coordinates|coords)\d*\b.*"
    r"|.*\b(alt|signature)\d*( size| text| type)?|.*(caption|(bg|background|family|text|font|header) ?colou?r)\d*"
    r"|(image|img|logo|map|photo|pic|picture|flag|seal|shield|coa|symbol|cover|.*emblem) ?(size|width|link|border)\d*"
    r"|(lat|long?) ?(d|m|s|ns|ew|deg|min|sec|dir|degrees|minutes|seconds|direction)"
    r"|unit pref|(box|table) ?width|align|float|label position|symbol type|status system|display parents|italic title"
    r"|.*(title|header|label|data|list|above|below) ?style|(body|box|name)(style|class)"
)
_LAYOUT_VALUE = re.compile(
    r".*\.(jpe?g|png|svg|gif|tiff?|webp|ogg|oga|webm)|x?\d+(x\d+)? ?px|#[0-9a-f]{6}"
    r"|(background|color|font-\w+|text-align|line-height|padding|width) ?:.*",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"border|child|relief|frame|collaps.*|(hide|show|display|auto).*|no ?(cat|icon|flag|track|link).*")
_NAME_FIELDS = ("name", "common name", "official name", "conventional long name")
_OWN_NAME_PREFIXES = ("show", "player", "club", "full", "group", "organization", "org", "ship", "station", "unit")
_OF_A_PERSON = re.compile(r"(birth|death) ?(date|place|name)|term ?start\d*|spouse|alma mater|predecessor\d*|party")
_PERSON_BOX = re.compile(r".*\b(person|officeholder|politician|royalty|noble|nobility|leader|biography|monarch)\b.*")
_HONORIFIC = re.compile(
    r"((the|his|her|right|rt|most|very|hon|honou?rable|rev|reverend|sir|dame|lord|lady|dr|prof|professor|saint|blessed"
    r"|general|admiral|captain|colonel|major|field marshal|excellency|eminence|grace|majesty|royal|highness)\b\.? ?)+",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r"(:|&| (of|the|and|for|from|in|de|von|van))$")
# A field that holds a label, and the names that the field with its value can have.
_PAIRS = [
    (re.compile(r"(.+ )title( ?\d*)"), (r"\1name\2", r"\1date\2", r"\1info\2", r"\1data\2")),
    (re.compile(r"(.*blank\d*) title"), (r"\1",)),
    (re.compile(r"(blank ?\d* )name(.*)"), (r"\1info\2",)),
    (re.compile(r"(.+ )?label( ?\d*)"), (r"\1data\2", r"\1text\2", r"\1value\2", r"\1info\2")),
    (re.compile(r"(.+) label( ?\d*)"), (r"\1\2",)),
    (re.compile(r"(subdivision )type(\d*)"), (r"\1name\2",)),
    (re.compile(r"(seat\d*|parts|(?:postal\d*|area) code|code\d*) type"), (r"\1", r"\1 info")),
    (re.compile(r"(.*)event( ?\d*)"), (r"\1date\2",)),
]
_ONLY_A_LABEL = re.compile(r"(leader|established) title ?\d*|subdivision type\d*|blank ?\d* name.*|(free )?label ?\d+")


def is_layout(name: str, value: str) -> bool:
    is_switch = value.lower() in ("yes", "no", "y", "n", "true", "false", "on", "off", "0", "1")
    key = name_key(name)
    return bool(_LAYOUT_NAME.fullmatch(key) or _LAYOUT_VALUE.fullmatch(value) or (is_switch and _SWITCH.fullmatch(key)))


def naming_keys(kind: str, keys: Collection[str]) -> list[str]:
    """The fields that can name the subject of an `Infobox <kind>`, best first. A person's `title` is an office."""
    prefixes = (*kind.split()[1:], *_OWN_NAME_PREFIXES)
    is_person = _PERSON_BOX.fullmatch(kind) or any(map(_OF_A_PERSON.fullmatch, keys))
    prefixed = [f"{prefix}{space}name" for prefix in prefixes for space in (" ", "")]
    return [*_NAME_FIELDS, *prefixed, *([] if is_person else ["title"])]


def split_name(lines: list[str], bold: str) -> tuple[str, list[str]]:
    """The name in a field of several lines, and the other lines. `bold` is how the article begins."""
    if bold in lines:
        return bold, [line for line in lines if line != bold and not _HONORIFIC.fullmatch(line)]
    if bold == " ".join(lines):
        return bold, []
    ends = (at for at, line in enumerate(lines, 1) if not (_HONORIFIC.fullmatch(line) or _RUNS_ON.search(line)))
    end = next(ends, len(lines))
    return " ".join(lines[:end]), lines[end:]


def labelled(fields: Fields, written: Collection[str]) -> Iterator[tuple[str, str] | None]:
    """Each fact as (property, value), and None for a label with no value. `written` also has the empty fields' keys."""
    names = {name_key(name): name for name in fields}
    labels: dict[str, str] = {}
    used = set()
    for key, name in names.items():
        partners = [found.expand(form) for rule, forms in _PAIRS if (found := rule.fullmatch(key)) for form in forms]
        if partner := next((names[one] for one in partners if one in names), None):
            label, others = split_name(fields[name], "")
            if not others and partner not in labels:  # Which of several labels goes with which value is a guess.
                labels[partner] = label.rstrip(": ") or partner
                used.add(name)
        elif _ONLY_A_LABEL.fullmatch(key) or any(one in written for one in partners):
            used.add(name)
            yield None
    for name, items in fields.items():
        if name not in used:
            yield from ((labels.get(name, name), item) for item in items)
