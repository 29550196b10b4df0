"""Rendering English Wikipedia's common inline templates. Any other template leaves a hole that carries its name."""

import re
from collections.abc import Callable

from prince_fairseq.facts.wikitext.placeholders import GAP, PRONUNCIATION, hole
from prince_fairseq.facts.wikitext.quantities import IN_FIELD, Arguments, convert, date, number

MAX_DEPTH = 40


class TooDeep(Exception):
    """More than `MAX_DEPTH` templates are open at once."""


def _names(text: str) -> list[str]:
    return re.split(r",\s*", text.strip())


# Footnotes, editors' remarks and page furniture: a sentence reads the same without them.
_SILENT = _names("""
    sfn, sfnp, sfnm, efn, efn-ua, efn-lr, refn, r, rp, ref, note, ref label, note label, notetag, #tag:ref, harv,
    citation needed, cn, fact, citation-needed, citeneeded, cite needed, clarify, clarification needed, huh, vague, who,
    when, where, which, why, how, what, whom, by whom, according to whom, dubious, disputed, or, specify, definition,
    page needed, pn, full, full citation needed, year needed, better source, better source needed, verify source,
    verify credibility, failed verification, not in citation given, unreliable source, self-published source, dead link,
    primary source, context needed, quantify, qualify evidence, update after, disambiguation needed, dn, update,
    example needed, examples, elucidate, attribution needed, request quotation, medical citation needed, refimprove,
    anchor, anchors, clear, -, clear left, clear right, flagicon, flag icon, nowrap begin, nowrap end, inflation-fn,
    inflation/fn, short description, main, main article, see also, further, about, for, other uses, redirect, dablink,
    hatnote, distinguish, toc left, toc right, toc limit, tocleft, tocright, good article, featured article, pp,
    italic title, defaultsort, displaytitle, taxobox, speciesbox, automatic taxobox, chembox, multiple image, reflist,
    flagdeco, increase, decrease, steady
""")
_SILENT_FAMILIES = re.compile(r"efn|use \w+ (?:dates|english)$|pp-|.*[ -]inline$")
_PRONUNCIATIONS = re.compile(r"ipac?(?:-[a-z-]+|eng)?$|respell$|pron(?:-en|eng|unciation|ounced)?$|audio(?:-[a-z]+)?$")
_FIXED = {
    **dict.fromkeys(_names("nbsp, sp, space, spaces, thinsp, nbs, br, break"), " "),
    **dict.fromkeys(_names("snd, snds, spnd, spaced ndash, spaced en dash, dash"), " – "),
    **dict.fromkeys(_names("ndash, en dash, endash"), "–"),
    **dict.fromkeys(_names("mdash, mdashb, em dash, emdash"), "—"),
    **{"'": "&#39;", "`": "&#39;", "'s": "&#39;s", "' \"": '&#39;"', "\" '": '"&#39;', '-"': '"', "'-": "&#39;"},
    **{"=": "&#61;", "!": "&#124;", "·": " · ", "dot": " · ", "pi": "π", "nbhyph": "-", "co2": "CO₂", "shy": GAP},
    **dict.fromkeys(_SILENT, GAP),
}
_WRAPPERS = _names("""
    nowrap, nobr, nobreak, small, smaller, big, large, larger, em, strong, var, mvar, math, sc, smallcaps, small caps,
    unicode, polytonic, nq, nastaliq, abbr, tooltip, noitalic, nobold, not a typo, proper name, as written, vanchor,
    visible anchor, citation needed span, cns, date, code, mono, vr, flag, flagcountry, flagu, url
""")
_EVENTS = _names("birth, death, start, end, release")
_LANGUAGES = dict(
    entry.split(" ", 1)
    for entry in _names("""
    af Afrikaans, ang Old English, ar Arabic, az Azerbaijani, be Belarusian, bg Bulgarian, bn Bengali, bs Bosnian,
    ca Catalan, cs Czech, cy Welsh, da Danish, de German, el Greek, en English, es Spanish, et Estonian, eu Basque,
    fa Persian, fi Finnish, fr French, ga Irish, gd Scottish Gaelic, gl Galician, grc Ancient Greek, grc-gre Greek,
    he Hebrew, hi Hindi, hr Croatian, hu Hungarian, hy Armenian, id Indonesian, is Icelandic, it Italian, ja Japanese,
    ka Georgian, kk Kazakh, ko Korean, ku Kurdish, la Latin, lt Lithuanian, lv Latvian, mk Macedonian, ml Malayalam,
    mn Mongolian, mr Marathi, ms Malay, ne Nepali, nl Dutch, no Norwegian, oc Occitan, pa Punjabi, pl Polish, ps Pashto,
    pt Portuguese, ro Romanian, ru Russian, rus Russian, sa Sanskrit, sk Slovak, sl Slovene, sq Albanian, sr Serbian,
    sv Swedish, ta Tamil, te Telugu, th Thai, tr Turkish, uk Ukrainian, ur Urdu, vi Vietnamese, yi Yiddish, zh Chinese
""")
)


def _last(arguments: Arguments) -> str:
    return arguments.get("text") or arguments.get(3) or arguments[2]


def _foreign(code: str, text: str, arguments: Arguments) -> str:
    return text if arguments.get("label") == "none" else f"{_LANGUAGES[code]}: {text}"


def _as_of(arguments: Arguments) -> str:
    if "alt" in arguments:
        return arguments["alt"]
    words = "" if arguments.get("bare") else "Since " if arguments.get("since") else "As of "
    parts = arguments.get("pre"), date({"df": "y", **arguments})
    return (words.lower() if arguments.get("lc") else words) + " ".join(filter(None, parts)) + arguments.get("post", "")


def _fraction(arguments: Arguments) -> str:
    if any(re.search(r".[-−+].", arguments.get(position, "")) for position in (1, 2, 3)):
        raise ValueError("a sum would need brackets")
    if 3 in arguments:
        return f"{arguments[1]} {arguments[2]}/{arguments[3]}"
    return f"{arguments[1]}/{arguments[2]}" if 2 in arguments else f"1/{arguments[1]}"


def _value(arguments: Arguments) -> str:
    if arguments.keys() - {1, 2, "u", "ul", "e"}:
        raise ValueError("more than a number, its uncertainty and a unit")
    text = number(arguments[1]) + (f" ± {number(arguments[2])}" if 2 in arguments else "")
    power = f"×10<sup>{arguments['e']}</sup>" if "e" in arguments else ""
    return f"{text}{power} {arguments.get('u') or arguments.get('ul', '')}".rstrip()


def _japanese(arguments: Arguments) -> str:
    first, *others = filter(None, (arguments.get(position) for position in (1, 2, 3, 4)))
    return f"{first} ({', '.join(others)})" if others else first


def _chinese(arguments: Arguments) -> str:
    text = arguments.get("c") or arguments.get("s") or arguments.get("t") or arguments[1]
    return text if arguments.get("labels") == "no" else f"Chinese: {text}"


def _link(title: str, label: str) -> str:
    if "[[" in title:  # A title is mostly its own label too, so nested calls would double the text at each level.
        raise ValueError("a link within a title")
    return f"[[{title}|{label}]]"


def _ship(prefix: str, name: str, pennant: str | None, style: str | None) -> str:
    title = f"{prefix} {name} ({pennant})" if pennant else f"{prefix} {name}"
    return _link(title, {None: title, "2": name, "6": f"{prefix} {name}"}[style])


def _prefixed_ship(prefix: str) -> Callable[[Arguments], str]:
    return lambda given: _ship(prefix, given[1], given.get(2), given.get(3))


def _other_language_link(arguments: Arguments) -> str:
    if arguments[1] in _LANGUAGES:  # The template once took the language first.
        return f"[[{arguments[2]}]]"
    return _link(arguments[1], arguments.get("lt") or arguments[1])


def _coordinates(arguments: Arguments) -> str:
    if arguments.get("display") not in ("title", "t"):
        raise ValueError("shown in the sentence")
    return GAP


def _marriage(arguments: Arguments) -> str:
    start, end = arguments.get(2), arguments.get(3)
    years = f"{start}–{end}" if start and end else f"until {end}" if end else start
    return f"{arguments[1]} (married {years})" if years else arguments[1]


def _film_date(arguments: Arguments) -> str:
    if 5 in arguments:
        raise ValueError("several dates")
    return date(arguments)


_RENDERERS: dict[str, Callable[[Arguments], str]] = {
    **dict.fromkeys(_WRAPPERS, lambda given: given.get("text") or given[1]),
    **dict.fromkeys(_names("lang, rtl-lang, transl, transliteration, script"), _last),
    "native name": lambda given: given[2],
    "marriage": _marriage,
    **{f"{event} date{age}": date for event in _EVENTS for age in ("", " and age")},
    **{f"{event} year{age}": lambda given: given[1] for event in _EVENTS for age in ("", " and age")},
    **dict.fromkeys(_names("bda, dda"), date),
    "film date": _film_date,
    **dict.fromkeys(_names("frac, fraction, sfrac"), _fraction),
    **dict.fromkeys(_names("ill, interlanguage link, interlanguage link multi"), _other_language_link),
    **dict.fromkeys(
        _names("circa, c., ca"), lambda given: f"c. {given.get(1, '')}" + (f" – c. {given[2]}" if 2 in given else "")
    ),
    **dict.fromkeys(_names("us$, usd"), lambda given: f"US${given.get(1, '')}"),
    **dict.fromkeys(_names("as of, asof"), _as_of),
    **{prefix.lower(): _prefixed_ship(prefix) for prefix in _names("USS, HMS, HMAS, HMCS, SS, RMS, SMS, MV")},
    "ship": lambda given: _ship(given[1], given[2], given.get(3), given.get(4)),
    "convert": convert,
    "cvt": lambda given: convert({"abbr": "on", **given}),
    "formatnum": lambda given: number(given[1]),
    "val": _value,
    "e": lambda given: f"×10<sup>{given[1]}</sup>",
    "sup": lambda given: f"<sup>{given[1]}</sup>",
    "sub": lambda given: f"<sub>{given[1]}</sub>",
    "langx": lambda given: _foreign(given[1], given.get("text") or given[2], given),
    "nihongo": _japanese,
    "zh": _chinese,
    "oldstyledate": lambda given: f"{given[1]} {given[2]}",
    "floruit": lambda given: f"fl. {given.get(1, '')}",
    "angbr": lambda given: f"⟨{given[1]}⟩",
    "sic": lambda given: given.get(1, GAP) + given.get(2, ""),
    "music": lambda given: {"flat": "♭", "sharp": "♯", "natural": "♮"}[given[1].lower()],
    "coord": _coordinates,
}
_LIST = re.compile(r"(?:plain|flat|unbulleted|bulleted|collapsible|h) ?list|ubl|ublist")
_FIELD_STYLE: Arguments = {IN_FIELD: "yes", "abbr": "on", "df": "yes"}
_BRACES = re.compile(r"(\{\{|\}\})")
_ARGUMENT_MARKS = re.compile(r"(\[\[|\]\]|\{\{|\}\}|\|)")
_NAMED = re.compile(r"([^=\[<{]*)=(.*)", re.DOTALL)
_FRACTION = re.compile(r"[0-9]+/")
_BOX_LINES = 3


def read_arguments(body: str) -> Arguments:
    pieces: list[list[str]] = [[]]
    depth = 0
    for part in _ARGUMENT_MARKS.split(body):
        depth = max(0, depth + (part in ("[[", "{{")) - (part in ("]]", "}}")))
        if part == "|" and not depth:
            pieces.append([])
        else:
            pieces[-1].append(part)
    arguments: Arguments = {}
    position = 0
    for text in map("".join, pieces):
        if named := _NAMED.match(text):
            name = named[1].strip()
            arguments[int(name) if name.isdecimal() else name] = named[2].strip()
        else:
            position += 1
            arguments[position] = text.strip()
    return {name: value for name, value in arguments.items() if value}


def _render(call: str, in_field: bool) -> str:
    head, _, body = call.partition("|")
    name = " ".join(head.replace("_", " ").lower().split()).removeprefix("template:").rstrip("?")
    if ":" in name and name not in _FIXED:  # {{formatnum:1000}}
        name, body = name.partition(":")[0], call.partition(":")[2]
    if in_field and name in ("·", "dot"):
        return "\n"
    if in_field and _LIST.fullmatch(name):
        return "".join(f"\n{item}" for key, item in read_arguments(body).items() if isinstance(key, int)) + "\n"
    if name in _FIXED:
        return _FIXED[name]
    try:
        if name in _RENDERERS:
            return _RENDERERS[name](read_arguments(body) | (_FIELD_STYLE if in_field else {}))
        if name.startswith("lang-"):
            arguments = read_arguments(body)
            return _foreign(name[5:], arguments.get("text") or arguments[1], arguments)
    except (KeyError, ValueError):
        return hole(name)
    if _PRONUNCIATIONS.match(name):
        return PRONUNCIATION
    if _SILENT_FAMILIES.match(name) or name.startswith("cite " if in_field else "infobox"):
        return GAP
    # A template written over several lines is a box, even when the text starts right behind its braces.
    return f"{hole(name)}\n{GAP}" if call.endswith("\n") and call.count("\n") >= _BOX_LINES else hole(name)


def expand_templates(text: str, in_field: bool = False) -> str:
    """Render from the inside out, for prose or for an infobox's field. Braces that pair with nothing stay."""
    outer: list[list[str]] = []
    parts: list[str] = []
    for part in _BRACES.split(text):
        if part == "{{":
            if len(outer) == MAX_DEPTH:
                raise TooDeep
            outer.append(parts)
            parts = []
        elif part == "}}" and outer:
            rendered = _render("".join(parts), in_field)
            parts = outer.pop()
            if parts[-1][-1:].isdigit() and _FRACTION.match(rendered):
                parts.append(" ")  # 4{{frac|1|2}} must not read 41/2.
            parts.append(rendered)
        else:
            parts.append(part)
    return "{{".join(map("".join, [*outer, parts]))
