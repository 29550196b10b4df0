"""What the named fields of a record mean, be they a table's columns or a JSON object's keys."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from prince_fairseq.facts.readers.columns import Choice
from prince_fairseq.facts.readers.own.grouping import Row, nodes_of
from prince_fairseq.facts.readers.own.user_file import Fault, quoted, typed_value
from prince_fairseq.facts.readers.reading import NOT_CHOSEN

TRIPLE_ROLES = ("subject", "property", "object")
UNCOMPUTED = "#UNCOMPUTED!"
NO_TEXT = "#NO_TEXT!"  # Stands for bytes, or another object of Python's that cannot be told.

_ROLES = {"id": "id", "predicate": "property", "relation": "property", **{role: role for role in TRIPLE_ROLES}}
_TEXT = re.compile(r"(text|reference)s?( ?\d+)?")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)")
# `NA` is Namibia, `Null` and `Nan` are names, and `None` can be an answer.
_EMPTY_MARKER = re.compile(r"NULL|null|NaN|nan|NaT|<NA>|\\N|undefined|[-–—?]|--+|(?i:n/a|n\.a\.|[(<\[]null[)>\]])")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MARKER_NOTE = "empty markers left out"

Fields = Sequence[tuple[str, str]]  # (name, value). A name comes again for each further value.


@lru_cache(maxsize=2**12)
def name_key(name: str) -> str:
    """What the ways of typing a field's name share."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@lru_cache(maxsize=2**12)
def role_of(name: str) -> str | None:
    return "text" if _TEXT.fullmatch(name_key(name)) else _ROLES.get(name_key(name))


def names_a_triple(names: Iterable[str]) -> bool:
    return set(TRIPLE_ROLES) <= set(map(role_of, names))


def is_empty_marker(value: str) -> bool:
    return bool(_EMPTY_MARKER.fullmatch(value))


def _marker_note(name: str, value: str) -> tuple[str, str]:
    return _MARKER_NOTE, f"{quoted(value)} under {quoted(name)} is taken for no value, and left out."


def _is_text(name: str, value: str, fields: Fields) -> bool:
    """A column named `reference` may as well hold a part number, a citation or a link."""
    if not name_key(name).startswith("reference"):
        return True
    told = [other.casefold().replace("_", " ").strip() for key, other in fields if role_of(key) not in ("text", "id")]
    if " " not in value:  # As in Chinese.
        return not value.isascii() and any(other and other in value.casefold() for other in told)
    is_sentence = value.rstrip("\"'”’").endswith((".", "!", "?")) and not re.search(r"et al\b|\bpp?\. ?\d", value)
    shares_a_word = not set(_WORD.findall(value.casefold())).isdisjoint(_WORD.findall(" ".join(told)))
    return is_sentence or (shares_a_word and any(word.isalpha() and word.islower() for word in value.split()))


def _with_labels(fields: Fields, subject_field: str) -> Fields:
    """Wikidata's query service gives an IRI under `item`, and its name under `itemLabel`."""
    values = dict(fields)
    pairs = [name for name, value in fields if f"{name}Label" in values and value.startswith(("http://", "https://"))]
    for name in pairs:
        label = f"{name}Label"
        kept = label if name_key(label) == name_key(subject_field) else name
        fields = [(kept if key == label else key, value) for key, value in fields if key != name]
    return fields


def triple_row(line: int, fields: Fields, *, needs_id: bool | None, keeps_markers: bool = False) -> Row:
    """One fact. With an id, a row may instead give only a further text."""
    found: dict[str, list[str]] = {role: [] for role in (*TRIPLE_ROLES, "id", "text")}
    fault, notes = "", []
    has_fact = any(role_of(name) == "object" and raw for name, raw in fields)
    for name, raw in fields:
        try:
            if not ((role := role_of(name)) and (value := _value(name, raw))):
                continue
            if role == "text" and is_empty_marker(value):
                notes.append(_marker_note(name, value))
            elif role == "text" and has_fact and not _is_text(name, value, fields):
                notes.append(("references ignored: not texts", f"ignoring {quoted(value)}, which is not a text."))
            else:
                found[role].append(value)
        except Fault as error:
            fault = str(error)
    subject, property_, object_, id_ = (next(iter(found[role]), "") for role in (*TRIPLE_ROLES, "id"))
    missing = [role for role in TRIPLE_ROLES if not found[role]]
    if len(missing) == len(TRIPLE_ROLES) and id_ and found["text"]:
        return Row(line, id_, texts=found["text"], fault=fault)
    if needs_id and not id_:
        missing.insert(0, "id")
    if missing:
        fault = fault or f"has no {' and no '.join(missing)}. Fill that in on every row, or remove the row."
    elif id_ and needs_id is False:
        fault = fault or "has an id, and the first record has none. Give an id to all or to none."
    elif len(found["subject"]) > 1 or len(found["property"]) > 1:
        fault = fault or "has more than one subject or property. Give each fact a record of its own."
    markers = [] if keeps_markers else list(filter(is_empty_marker, found["object"]))
    notes += [_marker_note(property_, marker) for marker in markers]
    triples = [(subject, property_, value) for value in found["object"] if value not in markers]
    return Row(line, id_, triples, found["text"], nodes_of(subject, "" if markers else object_), fault, notes)


def entity_row(
    line: int, fields: Fields, subject_field: str, *, needs_id: bool | None, told: Mapping[str, Choice] | None = None
) -> Row:
    """One entity: each filled field but its name, its id and its texts is a fact; or each of those to be `told`.

    The name, the id and the texts keep their roles without being chosen. A label makes a text a fact, or the reverse.
    """
    subject, id_, facts, texts, fault = "", "", [], [], ""
    notes = []
    labelled = _with_labels(fields, subject_field)
    if told is not None:
        merged = {name for name, _ in fields} - {name for name, _ in labelled}
        told = {**{name.removesuffix("Label"): told[name] for name in merged & told.keys()}, **told}
    for name, raw in labelled:
        is_subject, role = name_key(name) == name_key(subject_field), role_of(name)
        choice = None if told is None else told.get(name)
        is_wanted, label = told is None or choice is not None, choice.label if choice else ""
        if not (is_wanted or is_subject or role in ("id", "text")):
            notes += [(NOT_CHOSEN, "")] if raw.strip() else []
            continue
        try:
            if not (value := _value(name, raw)):
                continue
            if is_empty_marker(value):
                notes.append(_marker_note(name, value))
            elif is_subject:
                if subject not in ("", value):
                    raise Fault(f"has more than one value under {quoted(name)}. Keep one, and move the others.")
                subject = value
            elif role == "id" and choice is None:
                id_ = value
            elif name_key(label) == "text" or (role == "text" and not label and _is_text(name, value, fields)):
                texts.append(value)
                if choice and not label:
                    detail = f"{quoted(name)} holds texts, which are not told. To tell it, give it a label."
                    notes.append(("chosen columns read as texts", detail))
            elif is_wanted:
                if role == "text" and choice is None:
                    notes.append(("references read as facts", f"{quoted(value)} is not a text, so it is a fact."))
                id_ = value if role == "id" else id_
                facts.append((choice.rank if choice else 0, label or typed_value(name), value))
            else:
                notes.append((NOT_CHOSEN, ""))
        except Fault as error:
            fault = str(error)
    if not subject:
        fault = (
            fault or f"has nothing under {quoted(subject_field)} to name its subject. Fill it in, or remove the row."
        )
    elif needs_id and not id_:
        fault = fault or "has no id. Fill that in on every row, or remove the row."
    elif id_ and needs_id is False:
        fault = fault or "has an id, and the first record has none. Give an id to all or to none."
    triples = [(subject, name, value) for _, name, value in sorted(facts, key=lambda fact: fact[0])]
    return Row(line, id_, triples, texts, fault=fault, notes=notes)


def _value(name: str, raw: str) -> str:
    value = typed_value(raw)
    if value == UNCOMPUTED:
        raise Fault(f"{quoted(name)} holds a formula that was never computed. Open the workbook and save it again.")
    if value == NO_TEXT:
        raise Fault(f"{quoted(name)} holds an object that has no text. Convert it, or leave it out with columns=.")
    if _SPREADSHEET_ERROR.fullmatch(value):
        raise Fault(f"{quoted(name)} holds the spreadsheet error {value}. Mend the formula, or empty the cell.")
    return value
