"""What the named fields of a record mean, be they a table's columns or a JSON object's keys."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from prince_fairseq.facts.readers.own.grouping import Row, nodes_of
from prince_fairseq.facts.readers.own.user_file import Fault, quoted, typed_value

TRIPLE_ROLES = ("subject", "property", "object")
UNCOMPUTED = "#UNCOMPUTED!"

_ROLES = {"id": "id", "predicate": "property", "relation": "property", **{role: role for role in TRIPLE_ROLES}}
_TEXT = re.compile(r"(text|reference)s?( ?\d+)?")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)")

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


def triple_row(line: int, fields: Fields, *, needs_id: bool) -> Row:
    """One fact. With an id, a row may instead give only a further text."""
    found: dict[str, list[str]] = {role: [] for role in (*TRIPLE_ROLES, "id", "text")}
    fault = ""
    for name, raw in fields:
        try:
            if (role := role_of(name)) and (value := _value(name, raw)):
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
    elif id_ and not needs_id:
        fault = fault or "has an id, and the first record has none. Give an id to all or to none."
    elif len(found["subject"]) > 1 or len(found["property"]) > 1:
        fault = fault or "has more than one subject or property. Give each fact a record of its own."
    triples = [(subject, property_, value) for value in found["object"]]
    return Row(line, id_, triples, found["text"], nodes_of(subject, object_), fault)


def entity_row(line: int, fields: Fields, subject_field: str, *, needs_id: bool) -> Row:
    """One entity: each filled field but its name, its id and its texts is a fact."""
    subject, id_, facts, texts, fault = "", "", [], [], ""
    for name, raw in fields:
        try:
            if not (value := _value(name, raw)):
                continue
            if name_key(name) == name_key(subject_field):
                if subject not in ("", value):
                    raise Fault(f"has more than one value under {quoted(name)}. Keep one, and move the others.")
                subject = value
            elif role_of(name) == "id":
                id_ = value
            elif role_of(name) == "text":
                texts.append(value)
            else:
                facts.append((typed_value(name), value))
        except Fault as error:
            fault = str(error)
    if not subject:
        fault = (
            fault or f"has nothing under {quoted(subject_field)} to name its subject. Fill it in, or remove the row."
        )
    elif needs_id and not id_:
        fault = fault or "has no id. Fill that in on every row, or remove the row."
    elif id_ and not needs_id:
        fault = fault or "has an id, and the first record has none. Give an id to all or to none."
    return Row(line, id_, [(subject, *fact) for fact in facts], texts, fault=fault)


def _value(name: str, raw: str) -> str:
    value = typed_value(raw)
    if value == UNCOMPUTED:
        raise Fault(f"{quoted(name)} holds a formula that was never computed. Open the workbook and save it again.")
    if _SPREADSHEET_ERROR.fullmatch(value):
        raise Fault(f"{quoted(name)} holds the spreadsheet error {value}. Mend the formula, or empty the cell.")
    return value
