"""The infoboxes in wikitext, an input each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.own.fields import name_key
from prince_fairseq.facts.readers.own.grouping import Row, as_input
from prince_fairseq.facts.readers.own.infobox_fields import is_layout, labelled, naming_keys, split_name
from prince_fairseq.facts.readers.own.user_file import BadRecord, Fault, UserFile, quoted, typed_value, whole_text
from prince_fairseq.facts.records import Entry
from prince_fairseq.facts.wikitext.blocks import paragraphs, remove_files, remove_opaque
from prince_fairseq.facts.wikitext.fields import SITE, NotWhole, outer_templates, shown_items
from prince_fairseq.facts.wikitext.placeholders import GAP
from prince_fairseq.facts.wikitext.quantities import Arguments
from prince_fairseq.facts.wikitext.templates import TooDeep, expand_templates, read_arguments

MAX_CHARACTERS = 2 * 2**20  # MediaWiki's own limit on a page.

_BOX_NAME = re.compile(
    r"(?<=\{\{)(?=\s*(?:template:)?(?:(?:[a-z]+[ _]){0,3}infobox"
    r"|(?:(?:automatic[ _])?taxo|(?:sub|infra)?species|virus|chem|drug|geo)box\s*[|<]))",
    re.IGNORECASE,
)
_HATNOTE = re.compile(r"''(?!').*''\W{0,3}")
_BOLD = re.compile(r"'{3,5}([^'].{0,200}?)'{3}")
_POINTER = re.compile(r"[-–—]+|\W{0,3}(see (text|below|list|article)|full list)\W?", re.IGNORECASE)  # It tells nothing.
_LAYOUT = "infobox fields left out: pictures and layout"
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
        text = remove_opaque(_LIST_TAG.sub("\n", text))
        for number, box in enumerate(filter(None, map(_LINE.match, outer_templates(text))), 1):
            line, call = int(box[1]), _LINE.sub("", box.string)
            try:
                row = Row(line, triples=_triples(file, line, call, _bold_name(text, box[0]) if number == 1 else ""))
            except Fault as fault:
                row = Row(line, fault=str(fault))
            yield as_input(file, f"{file.id_prefix}{number}", [row])
    except TooDeep as error:
        raise PrinceError(f"{file.name}: its templates are nested too deeply to be read. Simplify them.") from error
    if not number:
        raise PrinceError(f"{file.name}: holds no `{{{{Infobox ...}}}}`. Give the wikitext of one.")


def _bold_name(text: str, box_mark: str) -> str:
    """The name with which the article's lead starts: behind the box, or else before it, and never in a note."""
    before, _, after = text.partition("{{" + box_mark)
    for part in ("{{" + after, before):
        lead = re.split("(?m)^==", remove_files(expand_templates(_LINE.sub("", part)), SITE.file_link, ""))[0]
        for paragraph in paragraphs(re.sub("(?m)^ +", "", lead).replace("\n", "\n\n")):
            if not _HATNOTE.fullmatch(paragraph) and (bold := _BOLD.search(paragraph)):
                with suppress(NotWhole):
                    return typed_value(" ".join(shown_items(bold[1])))
    return ""


def _triples(file: UserFile, line: int, call: str, bold: str) -> list[tuple[str, str, str]]:
    if call.count("{{") >= call.count("}}"):
        raise Fault("this infobox is never closed. Check its `{{` and `}}`.")
    kind, _, body = call[:-2].partition("|")
    arguments = read_arguments(body)
    written = {name_key(name): value for name, value in arguments.items() if isinstance(name, str)}
    fields = dict(_fields(file, line, arguments))
    names = {name_key(name): name for name in fields}
    wanted = [name_key(file.subject)] if file.subject else naming_keys(name_key(kind), written)
    if not (bold or file.subject):
        wanted += "taxon", "binomial"
    if naming := next((names[key] for key in wanted if key in names), None):
        subject, fields[naming] = split_name(fields[naming], bold)
    elif bold and not file.subject:
        subject = bold
    elif unread := next((key for key in wanted if written.get(key)), None):
        raise Fault(f"this infobox's {quoted(unread)} field shows no text that we can read. Write the name there.")
    else:
        raise Fault(f"this infobox has no {quoted(wanted[0])} field. Add one, or pass --subject with the field to use.")
    triples = []
    for fact in labelled({name: items for name, items in fields.items() if items}, written):
        if fact is None or _POINTER.fullmatch(fact[1]):
            file.note(_LAYOUT)
        elif fact[1] == subject and name_key(fact[0]) in wanted:
            file.note("infobox fields left out: the subject's name again")
        else:
            triples.append((subject, *fact))
    return triples


def _fields(file: UserFile, line: int, arguments: Arguments) -> Iterator[tuple[str, list[str]]]:
    for name, value in arguments.items():
        if not value.strip(GAP):
            continue
        if isinstance(name, int) or not typed_value(name) or is_layout(name, value):
            file.note(_LAYOUT)
            continue
        try:
            if items := list(filter(None, map(typed_value, shown_items(value)))):
                yield typed_value(name), items
            else:
                file.note(_LAYOUT)
        except NotWhole as error:
            detail = f"leaving out fields with markup that we cannot expand, such as {quoted(name)} with {error}."
            file.note("infobox fields left out: unknown template", line, detail)
