"""Wikitext to paragraphs of plain text with the character offsets of their links.

Links to other sites or namespaces leave their label. Footnotes, editors' tags, pronunciations and any template right
behind a full stop are removed. `convert` keeps the given quantity and leaves out the converted one. Any unknown
template, formula or picture within a sentence costs that sentence.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from prince_fairseq.facts.wikitext.blocks import paragraphs, remove_files, remove_opaque
from prince_fairseq.facts.wikitext.inline import plain
from prince_fairseq.facts.wikitext.links import Site
from prince_fairseq.facts.wikitext.placeholders import HOLE, HOLE_START, LINK
from prince_fairseq.facts.wikitext.templates import MAX_DEPTH, TooDeep, expand_templates
from prince_preprocess._records import Span
from prince_preprocess._sentences import Passage

__all__ = ["MAX_DEPTH", "Site", "TooDeep", "render"]

_HOLE_WORD = "Some\x08thing"  # Lets the splitter see a sentence that starts or ends with a hole. No page can spell it.


def render(wikitext: str, site: Site) -> list[Passage]:
    """The prose of a page that came out of XML, and so holds no control characters. Raises `TooDeep`."""
    text = remove_files(expand_templates(remove_opaque(wikitext)), site.file_link)
    titles: list[str] = []
    passages = (_to_passage(site.render_links(paragraph, titles), titles) for paragraph in paragraphs(text))
    return [passage for passage in passages if passage.text.strip()]


def _to_passage(paragraph: str, titles: Sequence[str]) -> Passage:
    text = plain(paragraph)
    names = HOLE.findall(text) if HOLE_START in text else []
    if names:
        text = HOLE.sub(_HOLE_WORD, text)
    parts = LINK.split(text)  # Text, label, the number of its title, text, ...
    numbers = parts[2::3]
    del parts[2::3]
    ends = list(accumulate(map(len, parts)))
    spans = [
        Span(start, end, titles[int(number)])
        for start, end, number in zip(ends[::2], ends[1::2], numbers, strict=False)
        if start < end
    ]
    text = "".join(parts)
    if not names:
        return Passage(text, spans)
    holes = [(word.start(), name) for word, name in zip(re.finditer(_HOLE_WORD, text), names, strict=True)]
    return Passage(text, spans, holes)
