"""One spelling for each page title, however a link, a redirect, a URL or a table wrote it."""

import html
import re
import unicodedata
from urllib.parse import unquote

_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def decode_entities(text: str) -> str:
    """As MediaWiki does it: only with the semicolon, so that `R&D` and `?a=1&copy=2` stay."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def normalize_title(title: str) -> str:
    """`new_York%20City#History` gives `New York City`. A link within the page gives the empty string."""
    title = decode_entities(unquote(title) if "%" in title else title).partition("#")[0]
    if not title.isascii():
        title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
    title = " ".join(title.replace("_", " ").split())
    first = title[:1].upper()
    return first + title[1:] if len(first) == 1 else title  # "ß" has no one-letter capital.
