"""From a line with its templates and links rendered to plain text, in which only links and holes are marked."""

import re

from prince_fairseq.facts.wikitext.placeholders import (
    GAP,
    HOLE_END,
    HOLE_START,
    LINK,
    LINK_END,
    LINK_START,
    LINK_TARGET,
    PRONUNCIATION,
    hole,
)
from prince_fairseq.facts.wikitext.titles import decode_entities

_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*(?: ([^\[\]\n]*))?\]")
_FORMATTING_TAG = re.compile(
    r"<(?:/?(?:b|i|u|em|strong|small|big|span|font|tt|code|var|cite|abbr|kbd|samp|dfn|bdi|ins|mark|time"
    r"|wbr|section|noinclude|onlyinclude)|/?(br)|/?(q))(?:[\s/][^<>\n]*)?>",
    re.IGNORECASE,
)
_SHIFTED = re.compile(r"<(su[bp])(?:\s[^<>\n]*)?>([^<>\n]*)</su[bp]>", re.IGNORECASE)
_SHIFTABLE = "0123456789+-−–"
_SHIFTS = {"sup": str.maketrans(_SHIFTABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"), "sub": str.maketrans(_SHIFTABLE, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")}
_SWITCH = re.compile(r"__[A-Z]{3,20}__")
_QUOTES = re.compile("''+")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_INVISIBLE_OR_SPACE = re.compile("[\x85\xa0\xad\u1680\u2000-\u200f\u2028-\u202f\u205f\u2060\u3000\ufeff]")
_GAPS = re.compile(f"{GAP}[ {GAP}]*")
_AFTER_BOLD = re.compile(f"''' ?{PRONUNCIATION}")  # How the article's subject is said.
_PARENTHESIS = re.compile(r" ?\(([^()]*)\)")
_CLAUSE = re.compile(r"[^;,]+[;,]?")
_YEAR = re.compile(rf"(?<![0-9{LINK_TARGET}])[0-9]{{3,4}}")
_HOLE = f"{HOLE_START}[^\x01-\x07]*{HOLE_END}"
# Right behind a sentence's full stop, an unknown template is a footnote of some kind.
_FOOTNOTE = re.compile(rf"""([.!?]["”)]?)(?:{_HOLE})+(?= [A-Z"“{LINK_START}]|$)""")


def _shift(tag: re.Match[str]) -> str:
    """10<sup>6</sup> must not read 106."""
    content = decode_entities(tag[2]).strip(f" {GAP}")
    if content in ("st", "nd", "rd", "th"):
        return content
    return hole() if content.strip(_SHIFTABLE) else content.translate(_SHIFTS[tag[1].lower()])


def _remove_quotes(text: str) -> str:
    """Take out the marks for italics and bold, keeping the apostrophes that stand next to them."""
    if "'''" not in text:
        return text.replace("''", "")
    runs = [len(run) for run in _QUOTES.findall(text)]
    if sum(run == 2 or run >= 5 for run in runs) % 2 and sum(run >= 3 for run in runs) % 2:
        text = re.sub(r"(?<=[^' ])'''(?=s\b| )", "&#39;", text, count=1)  # ''Titanic'''s
    return _QUOTES.sub(lambda run: "'" * (1 if len(run[0]) == 4 else len(run[0]) - 5), text)


def _close_gap(gap: re.Match[str]) -> str:
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    if before == " " and after in (".", ",", ";", ":", ")"):
        return GAP  # The space before it has to go too.
    if before in (" ", "(") or after in (".", ",", ";", ":", ")"):
        return ""
    return " " if " " in gap[0] or (before in (".", ",", ";") and (after.isalpha() or after == LINK_START)) else ""


def _without_pronunciations(parenthesis: re.Match[str]) -> str:
    """`(/ˈsmɪθ/; born 1950)` gives `(born 1950)`."""
    if PRONUNCIATION not in parenthesis[1]:
        return parenthesis[0]
    clauses = [
        " ".join(clause.replace(PRONUNCIATION, " ").split())
        for clause in _CLAUSE.findall(parenthesis[1])
        if PRONUNCIATION not in clause or _YEAR.search(clause) or "born" in clause
    ]
    rest = " ".join(clauses).strip(" ,;")
    return f" ({rest})" if rest else ""


def _trim_label(link: re.Match[str]) -> str:
    before, after = (" " if edge == " " else "" for edge in (link[1][:1], link[1][-1:]))
    return f"{before}{LINK_START}{link[1].strip()}{LINK_TARGET}{link[2]}{LINK_END}{after}"


def plain(text: str) -> str:
    if "[" in text:
        text = _EXTERNAL_LINK.sub(lambda link: link[1] or GAP, text)
    if PRONUNCIATION in text:
        text = _AFTER_BOLD.sub(f"'''{GAP}", text)
    if "''" in text:
        text = _remove_quotes(text)
    if "<" in text:
        text = _FORMATTING_TAG.sub(lambda tag: " " if tag[1] else '"' if tag[2] else "", text)
        text = _SHIFTED.sub(_shift, text)
    if "__" in text:
        text = _SWITCH.sub("", text)
    text = decode_entities(text)
    if not text.isascii() and _INVISIBLE_OR_SPACE.search(text):
        text = " ".join(_INVISIBLE.sub("", text).split())
    elif "  " in text or "\t" in text or "\n" in text or "\r" in text or "\f" in text:
        text = " ".join(text.split())
    text = text.strip()
    if GAP in text:
        text = _GAPS.sub(_close_gap, text).replace(f" {GAP}", "")
    if PRONUNCIATION in text:
        text = _PARENTHESIS.sub(_without_pronunciations, text).replace(PRONUNCIATION, hole("pronunciation"))
    if HOLE_START in text:
        text = _FOOTNOTE.sub(r"\1", text)
    if f"{LINK_START} " in text or f" {LINK_TARGET}" in text:
        text = LINK.sub(_trim_label, text)
        text = " ".join(text.split())
    return text
