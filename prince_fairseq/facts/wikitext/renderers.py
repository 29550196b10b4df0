"""What English Wikipedia's common inline templates show. A KeyError or ValueError means that one is not rendered."""

import re
from collections.abc import Callable
from functools import partial

from prince_fairseq.facts.wikitext import dates
from prince_fairseq.facts.wikitext.countries import COUNTRIES
from prince_fairseq.facts.wikitext.placeholders import GAP
from prince_fairseq.facts.wikitext.quantities import Arguments, convert, coordinates, duration, height, money, number

Renderer = Callable[[Arguments], str]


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
    flagdeco, flagicon image, increase, decrease, steady, increasenegative, decreasepositive, increasepositive,
    decreasenegative, gain, loss, profit, up, down, growth, nochange
""")
SILENT_FAMILIES = re.compile(r"efn|use \w+ (?:dates|english)$|pp-|.*[ -]inline$")
PRONUNCIATIONS = re.compile(r"ipac?(?:-[a-z-]+|eng)?$|respell$|pron(?:-en|eng|unciation|ounced)?$|audio(?:-[a-z]+)?$")
FIXED = {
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
    visible anchor, citation needed span, cns, date, code, mono, vr, url, no wrap, nowraplinks, midsize
""")
_LISTS = _names("""
    plainlist, plain list, flatlist, flat list, hlist, h list, ubl, ublist, unbulleted list, unbulletedlist, vunblist,
    bulleted list, bulletedlist, blist, collapsible list, collapsiblelist, cslist, comma separated entries, enum,
    ordered list, indented plainlist, br separated entries, br list, ubil, ublc
""")
_CURRENCIES = {
    **{"US$": "us$, usd, us dollar", "£": "gbp, £", "€": "eur, euro, €", "¥": "jpy, ¥, yen", "CN¥": "cny, rmb"},
    **{"₹": "inr, indian rupee", "A$": "aud, a$, au$", "CA$": "cad, ca$, c$", "NZ$": "nzd, nz$", "HK$": "hkd, hk$"},
}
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


def _first(arguments: Arguments) -> str:
    return arguments.get("text") or arguments[1]


def _last(arguments: Arguments) -> str:
    return arguments.get("text") or arguments.get(3) or arguments[2]


def _foreign(code: str, text: str, arguments: Arguments) -> str:
    return text if arguments.get("label") == "none" else f"{_LANGUAGES[code]}: {text}"


def _in_language(code: str, arguments: Arguments) -> str:
    return _foreign(code, _first(arguments), arguments)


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


def _prefixed_ship(prefix: str) -> Renderer:
    return lambda given: _ship(prefix, given[1], given.get(2), given.get(3))


def _other_language_link(arguments: Arguments) -> str:
    if arguments[1] in _LANGUAGES:  # The template once took the language first.
        return f"[[{arguments[2]}]]"
    return _link(arguments[1], arguments.get("lt") or arguments[1])


def _flag(arguments: Arguments) -> str:
    country = COUNTRIES.get(arguments[1], arguments[1])
    return _link(country, arguments.get("name", country))


def _items(arguments: Arguments) -> list[str]:
    return [value for key, value in arguments.items() if isinstance(key, int)]


def _list(arguments: Arguments) -> str:
    return "\n".join(["", *_items(arguments), ""])


def _listing(exchange: str, arguments: Arguments) -> str:
    return f"{exchange}: {arguments[1]}"


def _in_the_title(arguments: Arguments) -> str:
    if arguments.get("display") not in ("title", "t"):
        raise ValueError("shown in the sentence, or on a line that would run into one")
    return GAP


RENDERERS: dict[str, Renderer] = {
    **dict.fromkeys(_WRAPPERS, _first),
    **dict.fromkeys(_names("lang, rtl-lang, transl, transliteration, script"), _last),
    **dict.fromkeys(_names("native name, native phrase"), lambda given: given[2]),
    **{
        f"{event}{word}": dates.date
        for event in _EVENTS
        for word in (" date", "date", " date and age", "date and age", " date and given age")
    },
    **{f"{event}{word}": _first for event in _EVENTS for word in ("-date", "-date and age", " date text", " year")},
    **{f"{event} year and age": _first for event in _EVENTS},
    **dict.fromkeys(_names("bda, dda, dob, dts, start date and years ago"), dates.date),
    **dict.fromkeys(_names("marriage, married"), dates.marriage),
    "age": dates.age,
    "height": height,
    "duration": duration,
    **{name: partial(money, sign) for sign, names in _CURRENCIES.items() for name in _names(names)},
    **{exchange.lower(): partial(_listing, exchange) for exchange in _names("NYSE, Nasdaq, LSE, TSX, ASX, TYO, FWB")},
    **dict.fromkeys(_names("flag, flagcountry, flag country, flagu"), _flag),
    "resize": lambda given: given.get(2) or given[1],
    "isbn": lambda given: f"ISBN {', '.join([given[1], *_items(given)[1:]])}",
    **dict.fromkeys(_names("frac, fraction, sfrac"), _fraction),
    **dict.fromkeys(_names("ill, interlanguage link, interlanguage link multi"), _other_language_link),
    **dict.fromkeys(
        _names("circa, c., ca"), lambda given: f"c. {given.get(1, '')}" + (f" – c. {given[2]}" if 2 in given else "")
    ),
    **dict.fromkeys(_names("as of, asof"), dates.as_of),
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
    **{f"lang-{code}": partial(_in_language, code) for code in _LANGUAGES},
    "nihongo": _japanese,
    "zh": _chinese,
    "oldstyledate": lambda given: f"{given[1]} {given[2]}",
    "floruit": lambda given: f"fl. {given.get(1, '')}",
    "angbr": lambda given: f"⟨{given[1]}⟩",
    "sic": lambda given: given.get(1, GAP) + given.get(2, ""),
    "music": lambda given: {"flat": "♭", "sharp": "♯", "natural": "♮"}[given[1].lower()],
    "coord": _in_the_title,
}
# A field of a box may also hold lists, which have an item on each line.
FIELD_RENDERERS: dict[str, Renderer] = {
    **RENDERERS,
    **dict.fromkeys(_LISTS, _list),
    **dict.fromkeys(_names("br, break, ·, dot, •, bull, middot, -, clear"), lambda _: "\n"),
    **dict.fromkeys(_names("film date, filmdate"), dates.film_dates),
    **dict.fromkeys(_names("vgrelease, video game release, vgr"), dates.game_dates),
    **dict.fromkeys(_names("center, official website, official url"), _first),
    **dict.fromkeys(_names("post-nominals, postnominals, postnom"), lambda given: " ".join(["", *_items(given)])),
    "longitem": lambda given: given.get(2) or given[1],
    "based on": lambda given: f"{given[1]} by {' and '.join([given[2], *_items(given)[2:]])}",
    "coord": lambda given: GAP if given.get("display") in ("title", "t") else coordinates(given),
    "kia": lambda _: " (killed in action)",
    "pow": lambda _: " (prisoner of war)",
}
