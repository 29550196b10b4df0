"""Internal links: which are mentions, which are only text, and which show nothing."""

import re
from collections.abc import Mapping

from prince_fairseq.facts.wikitext.placeholders import GAP, LINK_END, LINK_START, LINK_TARGET
from prince_fairseq.facts.wikitext.titles import normalize_title

_FILE, _CATEGORY = 6, 14
# Valid on every wiki, whatever its own names are.
_NAMESPACES = {
    **{"media": -2, "special": -1, "talk": 1, "user": 2, "user talk": 3, "wikipedia": 4, "project": 4, "wp": 4},
    **{"file": _FILE, "image": _FILE, "mediawiki": 8, "template": 10, "help": 12, "category": _CATEGORY},
    **{"wikipedia talk": 5, "template talk": 11, "portal": 100, "draft": 118, "module": 828},
}
_OTHER_SITES = re.compile(
    r"[bcdmnqsvw]|en|mw|voy|wikt|wiktionary|wiki(?:source|quote|books|news|versity|species|voyage|data|media|a)"
    r"|commons|meta|species|doi|hdl|arxiv|issn|iarchive|imdb(?:name|title)|google|foundation|oeis|rfc"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_TRAIL = "[a-zß-öø-ɏά-ώа-џ]*"  # The Latin, Greek or Cyrillic ending that follows a link and joins its label.
_LINK = re.compile(rf"\[\[([^\[\]|\n]*)(?:\|([^\[\]\n]*(?:(?:\[(?!\[)|\](?!\]))[^\[\]\n]*)*))?\]\]({_TRAIL})")
_NOT_IN_TITLES = re.compile(r"[<>{}\x01-\x07]")
_PLAIN_TITLE = re.compile(r"[A-Za-z0-9][A-Za-z0-9 (),.'-]*")


class Site:
    """A wiki's namespaces."""

    def __init__(self, namespaces: Mapping[str, int]) -> None:
        self._namespaces = _NAMESPACES | {name.lower(): key for name, key in namespaces.items() if name}
        files = "|".join(re.escape(name) for name, key in self._namespaces.items() if key == _FILE)
        self.file_link = re.compile(rf"\[\[ *(?:{files}) *:", re.IGNORECASE)

    def namespace(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return self._namespaces.get(prefix.replace("_", " ").strip().lower(), 0) if colon else 0

    def article_title(self, target: str) -> str:
        """The article that a link leads to, or the empty string if it leads to anything else."""
        if _PLAIN_TITLE.fullmatch(target) and "  " not in target:  # Nine links in ten.
            return target[0].upper() + target[1:].rstrip()
        target = target.strip().removeprefix(":")
        prefix, colon, _ = target.partition(":")
        if colon and (
            self.namespace(target) or _OTHER_SITES.fullmatch(prefix.lower()) or _LANGUAGE_CODE.fullmatch(prefix)
        ):
            return ""
        return "" if _NOT_IN_TITLES.search(target) else normalize_title(target)

    def render_links(self, text: str, titles: list[str]) -> str:
        """Replace the links by their labels, with placeholders around each mention, whose title joins `titles`."""

        def render(link: re.Match[str]) -> str:
            target, label, trail = link.groups()
            title = self.article_title(target)
            if not title:
                return (GAP if self._shows_nothing(target) else label or target.lstrip(": ")) + trail
            titles.append(title)
            return f"{LINK_START}{label or target.lstrip(': ')}{trail}{LINK_TARGET}{len(titles) - 1}{LINK_END}"

        return _LINK.sub(render, text)

    def _shows_nothing(self, target: str) -> bool:
        """Categories, and the links to other languages that older dumps keep in the text."""
        prefix, colon, _ = target.strip().partition(":")
        if not colon or _OTHER_SITES.fullmatch(prefix):
            return False
        namespace = self.namespace(target)
        return namespace == _CATEGORY or (not namespace and bool(_LANGUAGE_CODE.fullmatch(prefix)))
