"""The infoboxes in wikitext, an input each."""

import re
from collections.abc import Iterator
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.fields import name_key
from prince_fairseq.facts.readers.own.grouping import Row, as_input
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, quoted, typed_value, whole_text
from prince_fairseq.facts.readers.own.wikidata import spelled_date
from prince_fairseq.facts.records import Entry

MAX_CHARACTERS = 2 * 2**20  # MediaWiki's own limit on a page.

_NAME_FIELDS = ("name", "common name", "official name", "conventional long name", "title")
_LAYOUT_FIELD = re.compile(
    r".*\b(image|img|caption|logo|map|pushpin|mapframe|upright|embed|footnotes?|refs?)\d*\b.*"
    r"|.*\b(alt|signature)\d*( size| text| type)?|imagesize|.*\bcoordinates\b.*"
)
_FILE_NAME = re.compile(r".*\.(jpe?g|png|svg|gif|tiff?|ogg|oga|webm)", re.IGNORECASE)
_NOT_SHOWN = re.compile(r"\s*(file|image|category)\s*:", re.IGNORECASE)
_LIST = re.compile(r"(plain|flat|unbulleted|bulleted|collapsible|h) ?list|ubl|ublist")
_WRAPPER = re.compile(r"nowrap|nobr|nobold|small|big|flag|flagcountry|flagu|url|abbr")
_NOTE = re.compile(r"sfnp?|efn.*|refn|r|rp|cite .*|citation needed|cn|flagicon|flagdeco|increase|decrease|steady")
_DATE = re.compile(r"(birth|death|start|end|film|release) (date|year)( and age)?|bda|dda")
_SIGNS = {"!": "|", "nbsp": " ", "ndash": "–", "mdash": "—", "snd": " – ", "·": "\n", "dot": "\n"}
_FOOTNOTE_MARK = re.compile(r"[a-z*†]|\[.*\]")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_NUMBER = re.compile(r"[-−+]?[\d,.][\d,./+]*")
_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x", "×", "+/-", "±")
_NOT_SHOWN_TAGS = ("ref", "del", "s")


class _UnknownTemplateError(Exception):
    """Half a value would be a wrong one, so the field is left out."""


def read_infoboxes(file: UserFile) -> Iterator[Entry | BadRecord]:
    text = whole_text(file.lines())
    if len(text) > MAX_CHARACTERS:
        raise PrinceError(f"{file.name}: longer than the limit of {MAX_CHARACTERS:,} characters. Split it.")
    try:
        page = mwparserfromhell.parse(text, skip_style_tags=True)
    except RecursionError as error:
        raise PrinceError(f"{file.name}: its templates are nested too deeply to be read. Simplify them.") from error
    prose = "".join(str(node) for node in page.nodes if isinstance(node, nodes.Text))
    title = bold[1] if (bold := re.search(r"'''([^'\n].{0,200}?)'''", prose)) else ""
    line, number = 1, 0
    for node in page.nodes:
        if isinstance(node, nodes.Template) and _template_name(node).startswith("infobox"):
            number += 1
            try:
                row = Row(line, triples=_triples(file, line, node, title if number == 1 else ""))
            except Fault as fault:
                row = Row(line, fault=str(fault))
            yield as_input(file, f"{file.id_prefix}{number}", [row])
        elif isinstance(node, nodes.Text) and (opened := re.search(r"\{\{\s*infobox", node.value, re.IGNORECASE)):
            number += 1
            place = file.place(line + node.value.count("\n", 0, opened.start()))
            yield BadRecord(
                f"{file.id_prefix}{number}", f"{place}: this infobox is never closed. Check its `{{{{` and `}}}}`."
            )
        line += str(node).count("\n")
    if not number:
        raise PrinceError(f"{file.name}: holds no `{{{{Infobox ...}}}}`. Give the wikitext of one.")


def _template_name(template: Any) -> str:
    return name_key(template.name.strip_code())


def _triples(file: UserFile, line: int, infobox: Any, title: str) -> list[tuple[str, str, str]]:
    """`title` is the name in bold with which the article starts, if there is one."""
    fields = list(_fields(file, line, infobox))
    wanted = [name_key(file.subject)] if file.subject else _NAME_FIELDS
    naming = next((field for key in wanted for field in fields if name_key(field[0]) == key), None)
    if naming is None and title and not file.subject:
        naming = "", typed_value(title)
    if naming is None:
        raise Fault(f"this infobox has no {quoted(wanted[0])} field. Add one, or pass --subject with the field to use.")
    return [(naming[1], *field) for field in fields if field != naming]


def _fields(file: UserFile, line: int, infobox: Any) -> Iterator[tuple[str, str]]:
    for parameter in infobox.params:
        name = typed_value(parameter.name.strip_code())
        if not parameter.value.strip():
            continue
        if (
            not parameter.showkey
            or _LAYOUT_FIELD.fullmatch(name_key(name))
            or _FILE_NAME.fullmatch(parameter.value.strip())
        ):
            file.note("infobox fields left out: pictures and layout")
            continue
        try:
            shown = _shown(parameter.value)
        except _UnknownTemplateError as error:
            detail = f"leaving out fields with a template that we cannot expand, such as {quoted(name)} with {error}."
            file.note("infobox fields left out: unknown template", line, detail)
            continue
        # A break after a comma, or before a bracket, only wraps one value.
        for item in re.sub(r"(?<=,)[ \t]*\n|\n(?=[ \t]*\()", " ", re.sub("'{2,}", "", shown)).split("\n"):
            if value := " ".join(typed_value(item).split()):
                yield name, value


def _shown(code: Any) -> str:
    """What a reader sees, with a line for each item of a list."""
    return "".join(map(_shown_node, code.nodes))


def _shown_node(node: Any) -> str:
    if isinstance(node, nodes.Template):
        return _expanded(node)
    if isinstance(node, nodes.Wikilink):
        return "" if _NOT_SHOWN.match(str(node.title)) else _shown(node.text or node.title)
    if isinstance(node, nodes.ExternalLink):
        return _shown(node.title or node.url)
    if isinstance(node, nodes.HTMLEntity):
        return node.normalize()
    if isinstance(node, nodes.Tag):
        tag = str(node.tag).lower()
        if tag == "sup":  # An exponent, an ordinal's ending, or the letter of a footnote.
            raised = _shown(node.contents).strip()
            return "" if _FOOTNOTE_MARK.fullmatch(raised) else raised.translate(_RAISED)
        return "" if tag in _NOT_SHOWN_TAGS else "\n" * (tag in ("br", "li", "hr")) + _shown(node.contents)
    return "" if isinstance(node, nodes.Comment) else str(node)


def _expanded(template: Any) -> str:
    name = _template_name(template)
    if name in _SIGNS or _NOTE.fullmatch(name):
        return _SIGNS.get(name, "")
    parts = [_shown(one.value).strip() for one in template.params if one.name.strip().isdigit()]
    if _LIST.fullmatch(name):
        return "\n".join(["", *parts, ""])
    if parts and _WRAPPER.fullmatch(name):
        return parts[0]
    if parts and name in ("circa", "c."):
        return " – ".join(f"c. {part}" for part in parts[:2] if part)
    if parts and name == "marriage":
        start, end = [*parts, "", ""][1:3]
        years = f"{start}–{end}" if start and end else f"until {end}" if end else start
        return parts[0] + f" (married {years})" * bool(years)
    if len(parts) > 1 and name in ("lang", "native name"):
        return parts[1]
    if name in ("convert", "cvt") and (quantity := _quantity(parts)):
        return quantity
    has_several_dates = name == "film date" and any(parts[4:])
    if parts and _DATE.fullmatch(name) and not has_several_dates:
        numbers = [part for part in parts[: 1 if "year" in name else 3] if part]
        if len(numbers) == 1:
            return numbers[0]
        if numbers and all(re.fullmatch(r"[0-9]{1,4}", one) for one in numbers) and int(numbers[1]) <= 12:
            return spelled_date(*map(int, numbers))
    raise _UnknownTemplateError(quoted("{{" + name + "}}"))


def _quantity(parts: list[str]) -> str:
    """`10|to|20|km|mi` or `7|lb|8|oz|kg` as it was given, without its conversion. Empty if it has no unit."""
    words = [part.removesuffix("(-)") for part in parts]
    end = 2
    while end + 1 < len(words) and _NUMBER.fullmatch(words[end]) and words[end + 1]:
        end += 2
    return " ".join(words[:end]) if len(words) > 1 and words[end - 1] not in ("", *_RANGE_WORDS) else ""
