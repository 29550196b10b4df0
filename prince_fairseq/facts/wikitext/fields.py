"""The fields of a box, as a reader sees them."""

import re

from prince_fairseq.facts.wikitext.blocks import BLOCK_TAG, remove_files
from prince_fairseq.facts.wikitext.inline import plain
from prince_fairseq.facts.wikitext.links import Site
from prince_fairseq.facts.wikitext.placeholders import GAP, HOLE, LINK
from prince_fairseq.facts.wikitext.templates import expand_templates

SITE = Site({})
_FOOTNOTE_MARK = re.compile(r"<sup> ?(?:[a-z*†‡]?|\[[^<>]*\]) ?</sup>")
_BARE_ADDRESS = re.compile(r"\[(https?://[^\s\[\]]*)\]")
_BREAK = re.compile(r"<br\b[^<>]*>|^[ \t]*(?:[*:;]|#(?!\w))+|^-{4,}", re.IGNORECASE | re.MULTILINE)
_MARKUP = re.compile(r"\[\[|\]\]|\{[{|]|\}\}|</?[a-z]+(?: [^<>]{0,40}=[^<>]{0,200})?>")
_WRAP = re.compile(
    r"(?<=[,:])\n|\n(?=\()"
)  # A break after a comma or colon, or before a bracket, only wraps one value.


class NotWhole(Exception):
    """Half a value would be a wrong one. Says what could not be rendered."""


def outer_templates(text: str) -> list[str]:
    """Each outermost template, from behind its `{{` to its end, if it has one."""
    calls: list[list[str]] = []
    depth = 0
    for part in re.split(r"(\{\{|\}\})", text):
        if depth:
            calls[-1].append(part)
        elif part == "{{":
            calls.append([])
        depth = max(0, depth + (part == "{{") - (part == "}}"))
    return list(map("".join, calls))


def shown_items(value: str) -> list[str]:
    """A value without its comments and references, as plain text: one item, or those of its list."""
    text = SITE.render_links(remove_files(expand_templates(value, in_field=True), SITE.file_link, GAP), [])
    text = _BARE_ADDRESS.sub(r"\1", _FOOTNOTE_MARK.sub("", LINK.sub(r"\1", text)))
    shown = "\n".join(filter(None, map(plain, _BREAK.sub("\n", BLOCK_TAG.sub("\n", text)).split("\n"))))
    if missing := HOLE.search(text) or HOLE.search(shown):
        raise NotWhole(f"'{{{{{missing[1]}}}}}'" if missing[1] else "a formula")
    if debris := _MARKUP.search(shown):
        raise NotWhole(f"a stray {debris[0]!r}")
    return _WRAP.sub(" ", shown).splitlines()
