"""The fields of a box, as a reader sees them."""

import re

from prince_fairseq.facts.wikitext.blocks import remove_files
from prince_fairseq.facts.wikitext.inline import plain
from prince_fairseq.facts.wikitext.links import Site
from prince_fairseq.facts.wikitext.placeholders import GAP, HOLE, LINK
from prince_fairseq.facts.wikitext.templates import expand_templates

_SITE = Site({})
_FOOTNOTE_MARK = re.compile(r"<sup>\s*(?:[a-z*†]|\[[^<>]*\])\s*</sup>")
_BARE_ADDRESS = re.compile(r"\[(https?://[^\s\[\]]*)\]")
_BREAK = re.compile(r"<br\b[^<>]*>|^[ \t]*(?:[*:;]|#(?!\w))+", re.IGNORECASE | re.MULTILINE)
_WRAP = re.compile(r"(?<=,)\n|\n(?=\()")  # A break after a comma, or before a bracket, only wraps one value.


class NotWhole(Exception):
    """Half a value would be a wrong one. Says what could not be rendered."""


def outer_templates(text: str) -> tuple[str, list[str]]:
    """The text outside all templates, and each outermost one from behind its `{{` to its end, if it has one."""
    prose: list[str] = []
    calls: list[list[str]] = []
    depth = 0
    for part in re.split(r"(\{\{|\}\})", text):
        if part == "{{" and not depth:
            calls.append([])
        else:
            (calls[-1] if depth else prose).append(part)
        depth = max(0, depth + (part == "{{") - (part == "}}"))
    return "".join(prose), list(map("".join, calls))


def shown_items(value: str) -> list[str]:
    """A value without its comments and references, as plain text: one item, or those of its list."""
    text = _SITE.render_links(remove_files(expand_templates(value, in_field=True), _SITE.file_link, GAP), [])
    text = _BARE_ADDRESS.sub(r"\1", _FOOTNOTE_MARK.sub("", LINK.sub(r"\1", text)))
    shown = "\n".join(filter(None, map(plain, _BREAK.sub("\n", text).split("\n"))))
    if missing := HOLE.search(text) or HOLE.search(shown):
        raise NotWhole(f"'{{{{{missing[1]}}}}}'" if missing[1] else "a formula")
    return _WRAP.sub(" ", shown).splitlines()
