"""The infoboxes in wikitext, an input each."""

import re
from collections.abc import Iterator
from itertools import accumulate

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.fields import name_key
from prince_fairseq.facts.readers.own.grouping import Row, as_input
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, quoted, typed_value, whole_text
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.wikitext.blocks import remove_opaque
from prince_fairseq.facts.wikitext.fields import NotWhole, outer_templates, shown_items
from prince_fairseq.facts.wikitext.quantities import Arguments
from prince_fairseq.facts.wikitext.templates import TooDeep, read_arguments

MAX_CHARACTERS = 2 * 2**20  # MediaWiki's own limit on a page.

_NAME_FIELDS = ("name", "common name", "official name", "conventional long name", "title")
_LAYOUT_FIELD = re.compile(
    r".*\b(image|img|caption|logo|map|pushpin|mapframe|upright|embed|footnotes?|refs?)\d*\b.*"
    r"|.*\b(alt|signature)\d*( size| text| type)?|imagesize|.*\bcoordinates\b.*"
)
_FILE_NAME = re.compile(r".*\.(jpe?g|png|svg|gif|tiff?|ogg|oga|webm)", re.IGNORECASE)
_BOX_NAME = re.compile(r"(?<=\{\{)(?=\s*infobox)", re.IGNORECASE)
_LINE = re.compile("\x08([0-9]+)\x08")
_CONTROLS = re.compile("[\x01-\x08]")
_LIST_TAG = re.compile(r"</?(?:ul|ol|li|hr|poem)(?:[\s/][^<>]*)?>", re.IGNORECASE)


def read_infoboxes(file: UserFile) -> Iterator[Entry | BadRecord]:
    text = whole_text(file.lines())
    if len(text) > MAX_CHARACTERS:
        raise PrinceError(f"{file.name}: longer than the limit of {MAX_CHARACTERS:,} characters. Split it.")
    # Each infobox takes the number of its line along, since comments and references take theirs away.
    parts = _BOX_NAME.split(_CONTROLS.sub("", text))
    lines = accumulate((part.count("\n") for part in parts), initial=1)
    text = "".join(f"\x08{line}\x08{part}" for line, part in zip(lines, parts, strict=False))
    number = 0
    try:
        prose, calls = outer_templates(remove_opaque(_LIST_TAG.sub("\n", text)))
        title = bold[1] if (bold := re.search(r"'''([^'\n].{0,200}?)'''", prose)) else ""
        for number, box in enumerate(filter(None, map(_LINE.match, calls)), 1):
            line, call = int(box[1]), _LINE.sub("", box.string)
            try:
                if call.count("{{") >= call.count("}}"):
                    raise Fault("this infobox is never closed. Check its `{{` and `}}`.")
                arguments = read_arguments(call[:-2].partition("|")[2])
                row = Row(line, triples=_triples(file, line, arguments, title if number == 1 else ""))
            except Fault as fault:
                row = Row(line, fault=str(fault))
            yield as_input(file, f"{file.id_prefix}{number}", [row])
    except TooDeep as error:
        raise PrinceError(f"{file.name}: its templates are nested too deeply to be read. Simplify them.") from error
    if not number:
        raise PrinceError(f"{file.name}: holds no `{{{{Infobox ...}}}}`. Give the wikitext of one.")


def _triples(file: UserFile, line: int, arguments: Arguments, title: str) -> list[tuple[str, str, str]]:
    """`title` is the name in bold with which the article starts, if there is one."""
    fields = list(_fields(file, line, arguments))
    wanted = [name_key(file.subject)] if file.subject else _NAME_FIELDS
    naming = next((field for key in wanted for field in fields if name_key(field[0]) == key), None)
    if naming is None and title and not file.subject:
        naming = "", typed_value(title)
    if naming is None:
        raise Fault(f"this infobox has no {quoted(wanted[0])} field. Add one, or pass --subject with the field to use.")
    return [(naming[1], *field) for field in fields if field != naming]


def _fields(file: UserFile, line: int, arguments: Arguments) -> Iterator[tuple[str, str]]:
    for name, value in arguments.items():
        if isinstance(name, int) or _LAYOUT_FIELD.fullmatch(name_key(name)) or _FILE_NAME.fullmatch(value):
            file.note("infobox fields left out: pictures and layout")
            continue
        try:
            yield from [(typed_value(name), typed_value(item)) for item in shown_items(value)]
        except NotWhole as error:
            detail = f"leaving out fields with a template that we cannot expand, such as {quoted(name)} with {error}."
            file.note("infobox fields left out: unknown template", line, detail)
