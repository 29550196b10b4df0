"""Taking out of a page whatever is not running prose: comments, references, pictures, tables, lists and headings."""

import re
from collections.abc import Iterator

from prince_fairseq.facts.wikitext.placeholders import GAP, HOLE, HOLE_END, HOLE_START, PRONUNCIATION, hole

_BREAK = "\n\n"
# Tags whose content is not prose, and what takes their place.
_OPAQUE_TAGS = {
    **dict.fromkeys(("ref", "references", "includeonly", "indicator", "templatedata", "templatestyles"), GAP),
    **dict.fromkeys(("math", "chem", "ce", "hiero", "score", "syntaxhighlight", "source", "maplink"), hole()),
    **dict.fromkeys(("gallery", "imagemap", "timeline", "graph", "mapframe", "inputbox", "categorytree"), _BREAK),
    **dict.fromkeys(("table", "ul", "ol", "dl", "pre", "poem"), _BREAK),
    **dict.fromkeys(("nowiki", "s", "del", "strike"), GAP),
}
_UNSEEN = r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|\bsortkey\b|\shidden(?:=| ?>)"
_OPENING = re.compile(
    rf"<(?:!--|({'|'.join(_OPAQUE_TAGS)})(?:[\s/][^<>]*)?>|([a-z]{{1,10}})(?=\s)(?=[^<>]*?(?:{_UNSEEN}))[^<>]*>)",
    re.IGNORECASE | re.ASCII,
)
_CLOSING = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in _OPAQUE_TAGS}
_AS_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "[]{}<>|'=*#:"}
_BRACKET_PAIRS = re.compile(r"\[\[|\]\](?!\](?!\]))")  # In "]]]", the first bracket closes an external link.
_FLOATING = re.compile(r"\| *(?:thumb|thumbnail|frame|framed|left|right|center|none) *[|\]]")
BLOCK_TAG = re.compile(r"</?(?:blockquote|div|p|center|hr|h[1-6])(?:[\s/][^<>]*)?>", re.IGNORECASE)
_SENTENCE_ENDS = (".", "!", "?", '"', "”", "'", ":", HOLE_END)
_BLANK = f" \t\r{GAP}"


def remove_opaque(text: str) -> str:
    """Take out comments, the tags above and hidden text, and escape what `<nowiki>` protects."""
    parts: list[str] = []
    done = position = 0
    never_closed = set()  # Searching again for each of these would take quadratic time.
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if opening[2]:
            name = opening[2].lower()
            end = position
            if not opening[0].endswith("/>"):
                end = 0 if name in never_closed else _end_of(name, text, position)
            if not end:
                never_closed.add(name)
            position, replacement = (end, GAP) if end else (position, hole("hidden text"))
        elif opening[1] is None:
            end = text.find("-->", position)
            position, replacement = len(text) if end < 0 else end + 3, ""
            if text[opening.start() - 1 : opening.start()] == "\n" == text[position : position + 1]:
                position += 1  # A comment on a line of its own does not end the paragraph.
        else:
            name = opening[1].lower()
            replacement = _OPAQUE_TAGS[name]
            if not opening[0].endswith("/>"):
                closing = None if name in never_closed else _CLOSING[name].search(text, position)
                if closing is None:
                    never_closed.add(name)
                    continue
                if name == "nowiki":
                    replacement += text[position : closing.start()].translate(_AS_ENTITIES)
                position = closing.end()
        parts += text[done : opening.start()], replacement
        done = position
    parts.append(text[done:])
    return "".join(parts)


def _end_of(name: str, text: str, start: int) -> int:
    """Where the element that is open at `start` ends, or 0."""
    depth = 1
    for tag in re.compile(rf"<(/?){name}(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE).finditer(text, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    return 0


def remove_files(text: str, file_link: re.Pattern[str], within_a_line: str = hole()) -> str:
    """Take out pictures with their captions, which may hold links. One that is never closed takes its paragraph."""
    parts: list[str] = []
    done = limit = 0
    while opening := file_link.search(text, done):
        start = opening.start()
        if limit <= start:
            limit = text.find(_BREAK, start) % (len(text) + 1)
        end, depth = limit, 0
        for pair in _BRACKET_PAIRS.finditer(text, start, limit):
            depth += 1 if pair[0] == "[[" else -1
            if not depth:
                end = pair.end()
                break
        stands_for_a_word = text[start - 1 : start] in (" ", "(") and not _FLOATING.search(text, start, end)
        parts += text[done:start], within_a_line if stands_for_a_word else GAP
        done = end
    parts.append(text[done:])
    return "".join(parts)


def paragraphs(text: str) -> Iterator[str]:
    """Yield each paragraph of prose as one line."""
    lines: list[str] = []
    open_tables = 0
    for line in BLOCK_TAG.sub(f"\n\n{GAP}", text).split("\n"):
        bare = line.strip(_BLANK)
        if bare.startswith("=") and bare.endswith("="):
            open_tables = 0  # A table that a template closes would swallow the rest of the page.
        elif bare.lstrip(": ").startswith("{|"):
            open_tables += 1
        elif open_tables:
            open_tables -= bare.startswith("|}")
        elif bare and line[0] != " " and bare[0] not in "*#:;|!" and not bare.startswith("----"):
            # Templates on a line of their own are boxes and banners, unless a sentence runs into them.
            is_box = bare[0] == HOLE_START and not HOLE.sub("", bare).strip(_BLANK + PRONUNCIATION)
            if not is_box or (lines and not lines[-1].endswith(_SENTENCE_ENDS)):
                lines.append(bare)
                continue
        if lines:
            yield " ".join(lines)
            lines = []
    if lines:
        yield " ".join(lines)
