"""A template for readers, from a header's words and the kind of its value."""

import re
from functools import lru_cache
from typing import Literal

from prince_fairseq.facts import words as known
from prince_fairseq.facts.flags import AUXILIARIES, VERBS, is_adjective, label_of, with_article, words_of
from prince_fairseq.facts.words import LINKS, head_of, is_participle, is_plural, singular

SUBJECT, OBJECT = "<subject>", "<object>"
Kind = Literal["day", "month", "year", "time", "one", "count", "amount", "name", "other"]

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_KINDS: dict[Kind, str] = {
    "day": rf"(?:\d{{4}}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{{4}}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?\w{{0,2}}[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?\w{{0,2}},? \d{{4}})(?:[T ]\d\d?:[\d:.+Z-]+)?",
    "month": rf"{_MONTH} \d{{4}}|\d{{4}}-(?:0\d|1[0-2])",
    "year": r"1\d{3}|20\d\d",
    "time": r"\d\d?:\d\d(?: ?[ap]m)?",
    "one": "1",
    "count": r"\d{1,3}(?:,\d{3})+|(?!0\d)\d+(?:\.[05])?",
    "amount": r"[-−+<>~]?(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} )?\d[\d.,]*(?:[-–]\d[\d.,]*)?[^\d\s,;]*(?: [^\d\s,;]+){0,4}",
    "name": r"[^\W\d_a-z].*",
}
_TIMES, _NUMBERS = ("day", "month", "year", "time"), ("year", "one", "count")
_LONGEST_VALUE, _LONGEST_LABEL = 60, 7
_SPELLED_OUT = {"qty": "quantity", "avg": "average", "dept": "department", "desc": "description", "amt": "amount"}
_SPELLED_OUT |= {"addr": "address", "tel": "telephone", "max": "maximum", "min": "minimum", "nr": "number"}
_COUNT = re.compile(r"(?:(?:total )?(?:number|num|no\.?|count|#) of|num|n|#) (?P<noun>.+)|(?P<counted>.+) count")
_IN_A_SENTENCE = words_of("how what when where which who why you your we our i my it they if")
_ROLES = words_of(
    """adviser advisor alumnus ambassador assistant branch child citizen client colleague competitor customer director
    employee engineer example fellow friend graduate investor kind manager member neighbor neighbour officer parent
    partner professor researcher resident student subsidiary supplier teacher type variant version"""
)
_ARTICLES = words_of("a an the")
_AFTER_LINK = {"by": ("name",), "to": ("name",), "on": ("day",), "until": ("day", "month", "year")}
_NO_NOUNS = words_of("best better well most least not never no also often be being been to date year time day")
_ONLY_LOOK_LIKE_ADJECTIVES = words_of(
    "alternative archive assembly chemical deductible executive family incentive objective premium representative "
    "supply timetable variable vegetable"
)
_PREDICATES = {
    ("price", "amount"): f"costs {OBJECT}",
    ("price", "count"): f"costs {OBJECT}",
    ("dimensions", "other"): f"measures {OBJECT}",
    ("near", "name"): f"is near {OBJECT}",
    ("dob", "day"): f"was born on {OBJECT}",
    ("due date", "day"): f"is due on {OBJECT}",
    **{("seats", kind): f"seats {OBJECT}" for kind in ("one", "count")},
    **{("in stock", kind): f"has {OBJECT} in stock" for kind in _NUMBERS},
}


def kind_of(value: str) -> Kind:
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, value[:_LONGEST_VALUE])), "other")


def time_link(kind: Kind) -> str:
    return {"day": "on", "time": "at"}.get(kind, "in")


def _count(words: list[str], kind: Kind) -> str | None:
    """ "has 3 bedrooms", for `bedrooms`, `num_bedrooms` or `bedroom_count`."""
    said = _COUNT.fullmatch(" ".join(words))
    *before, noun = (said["noun"] or said["counted"]).split() if said else words
    if kind not in _NUMBERS or head_of([*before, noun]) < len(before) or not noun.isalpha():
        return None
    if said and said["counted"] and noun not in ("head", "stock", "inventory", "total", "blood", "cell"):
        noun = known.plural(noun)
    if is_plural(noun) and kind == "count" and before in (["maximum"], ["minimum"]) and noun not in known.AMOUNTS:
        return f"has a {before[0]} of {OBJECT} {noun}"
    is_qualified = any(word in LINKS or word in ("maximum", "minimum", "average") or word.isdigit() for word in before)
    if not is_plural(noun) or is_qualified or (noun in known.AMOUNTS and not said):
        return None
    before, after = (before[1:], ["in total"]) if before[:1] == ["total"] else (before, [])
    return " ".join(["has", OBJECT, *before, singular(noun) if kind == "one" else noun, *after])


def _past(words: list[str], verb: str) -> str:
    """With the "is" or "was" that a passive needs."""
    phrase = " ".join(words)
    is_active = verb in known.ACTIVE or any(one in phrase for one in known.ACTIVE_PHRASES)
    if is_active and words[-1] != "by" and phrase not in ("married to", "enrolled in"):
        return phrase
    return f"{'is' if verb in known.STATES and words[0] in (verb, 'currently', 'also') else 'was'} {phrase}"


def _event(words: list[str], verb: str, kind: Kind) -> str | None:
    """What happens at the time that the value gives: `founded`, `created_at`, `expires_on`, `year built`."""
    if kind not in _TIMES or words in (["on"], ["in"], ["at"]):
        return None
    has_link = words[-1] in ("on", "in", "at") and " ".join(words[-2:]) not in known.ACTIVE_PHRASES
    words = words[:-1] if has_link else words
    is_alone = words[-1] == verb or " ".join(words[-2:]) in known.ACTIVE_PHRASES
    if not is_alone or (kind == "year" and not has_link and verb not in known.DATED):
        return None
    if verb in known.PRESENT_BEFORE_LINK or verb == "due":
        phrase = "is due" if verb == "due" else " ".join(words)
    elif is_participle(verb) or verb in known.ACTIVE:
        phrase = _past(words, verb)
        phrase = phrase if verb in ("scheduled", "planned", "expected") else re.sub("^is ", "was ", phrase)
    else:
        return None
    return f"{phrase} {time_link(kind)} {OBJECT}"


def _linked(words: list[str], verb: str) -> str | None:
    """For a header that ends in a preposition."""
    phrase, before = " ".join(words), words[-2]
    is_alone = all(word in LINKS or word in ("out", "up") for word in words[words.index(verb) + 1 :])
    takes_object = words[1] in _ARTICLES and verb.endswith("s")  # "suggests the existence of"
    if verb in AUXILIARIES | known.PRESENT or takes_object or (verb in known.PRESENT_BEFORE_LINK and is_alone):
        return phrase
    if is_alone and (is_participle(verb) or verb in known.ACTIVE):
        return _past(words, verb)
    if phrase in ("ship to", "ship from", "report to", "belong to", "work for", "work at", "depend on"):
        return f"{verb}s {words[-1]}"
    be = "has been" if words[-1] == "since" else "is"
    is_state = before in known.ADJECTIVES_BEFORE_LINK or _is_quality(before) or phrase.endswith("ing since")
    if len(words) == 2 and is_state:
        return f"{be} {phrase}"
    if head_of(words) < len(words) - 2 or is_plural(before) or before in VERBS or is_participle(before):
        return None
    if before in _ROLES and words[-1] in ("of", "at", "for", "in", "to", "since"):
        return f"{be} {with_article(words)}"
    return f"is the {phrase}" if words[-1] == "of" and before not in ("as", "out", "number") else None


def _predicate(words: list[str], kind: Kind) -> str | None:
    """What follows the subject, if the header is surely a verb phrase or a count."""
    phrase = " ".join(words)
    if fixed := _PREDICATES.get((phrase, kind)):
        return fixed
    if len(words) == 2 and words[0] in ("year", "date", "was") and (event := _event(words[1:], words[1], kind)):
        return event
    verb = words[1] if words[0] in known.ADVERBS and words[1:] else words[0]
    rest = words[words.index(verb) + 1 :]
    if event := _event(words, verb, kind):
        return event
    if rest and words[-1] in LINKS:
        is_measure = words[-1] == "of" and (kind in _NUMBERS or words[-2] in known.MEASURES)  # "class of 2020"
        return None if is_measure else (linked := _linked(words, verb)) and f"{linked} {OBJECT}"
    if verb in ("can", "must") and len(rest) == 1 and kind in ("amount", "count", "name"):
        return f"{phrase} {OBJECT}"
    is_present = verb in known.PRESENT or bool(re.fullmatch(r"[a-z]{3,}(?:ifies|[^sr]izes)", verb))
    may_count = kind in _NUMBERS and verb not in ("employs", "holds", "serves", "sleeps", "weighs", "owes")
    is_done = verb in known.DONE_TO_A_NAME and kind == "name"
    if phrase in ("is", "has", "is a", "is an") or (not rest and ((is_present and not may_count) or is_done)):
        return f"{phrase} {OBJECT}"
    if kind in ("name", "other") and rest and (named := _with_named_object(words, verb, is_present=is_present)):
        return named
    if rest and verb == "has" and kind != "one":
        return _count(rest, kind)
    return None if verb in AUXILIARIES or (rest and is_present) else _count(words, kind)


def _with_named_object(words: list[str], verb: str, *, is_present: bool) -> str | None:
    """For a header that says what its value is: `speaks_language`, `found_in_taxon`."""
    start = words.index(verb) + 1
    cut = max((place + 1 for place, word in enumerate(words) if word in LINKS and place >= start), default=start)
    if cut == start:
        opening = " ".join(words[:cut]) if is_present else None
    else:
        is_verb = verb in AUXILIARIES | known.PRESENT | known.PRESENT_BEFORE_LINK or is_participle(verb)
        opening = _linked(words[:cut], verb) if is_verb else None
    noun = words[cut:] if words[cut] in _ARTICLES else ["the", *words[cut:]]
    return " ".join([opening, *noun, OBJECT]) if opening and not _is_quality(noun[-1]) else None


def _is_quality(word: str) -> bool:
    return is_adjective(word) and word not in _ONLY_LOOK_LIKE_ADJECTIVES


def _is_noun(words: list[str]) -> bool:
    first, last = words[0], words[-1]
    is_verb = is_participle(last) or last in known.ACTIVE or last in ("beat", "due")
    may_be_verb = is_verb or _is_quality(last) or (is_plural(last) and not known.is_surely_plural(last))
    is_alone = len(words) == 1 + (first in known.ADVERBS)
    return not (
        first in AUXILIARIES | LINKS
        or last in LINKS
        or (first in known.PRESENT and len(words) > 1)
        or (is_participle(first) and not LINKS.isdisjoint(words[1:2]))
        or (may_be_verb and is_alone)
        or last.endswith(("proof", "friendly", "free"))
        or len(words) > _LONGEST_LABEL
        or not _IN_A_SENTENCE.isdisjoint(words)
        or not any(character.isalpha() for word in words for character in word)
    )


def _about_a_part(words: list[str], kind: Kind) -> str | None:
    """For a header that is a sentence without its "is": `bins_collected_by`, `permit_valid_until`."""
    if len(words) < 3 or kind not in _AFTER_LINK.get(words[-1], ()):
        return None
    *noun, verb, link = words
    is_state = verb == "valid" or verb in known.ADJECTIVES_BEFORE_LINK | known.STATES
    if not (is_state or (is_participle(verb) and verb not in known.ACTIVE)):
        return None
    is_modifier = any(word in known.ADVERBS | _NO_NOUNS or word.endswith("ly") or word in LINKS for word in noun)
    if is_modifier or noun[0] in AUXILIARIES | known.PRESENT or not _IN_A_SENTENCE.isdisjoint(noun):
        return None
    be = ("is", "are") if is_state else ("was", "were")
    return f"{SUBJECT}'s {' '.join(noun)} {be[is_plural(noun[-1])]} {verb} {link} {OBJECT}"


def _spelled_out(label: str) -> list[str]:
    label = re.sub(r"^(price|temp|temperature|age|salary) (max|min|avg)$", r"\2 \1", label.rstrip(":"))
    label = re.sub(r"(?<= )(?:no\.?|num|#)$", "number", re.sub(r"\btemp$", "temperature", label))
    *words, last = label.split() or [label]
    return [*(_SPELLED_OUT.get(word, word) for word in words), last if last == "min" else _SPELLED_OUT.get(last, last)]


@lru_cache(maxsize=2**14)
def template_for_readers(property_: str, kind: Kind) -> str:
    """Where the header's grammar is not sure, it is quoted: `the "goals against" value of <subject> is <object>`."""
    label = re.sub(f"{SUBJECT}|{OBJECT}", lambda slot: f"\\{slot[0][:-1]}\\>", " ".join(label_of(property_)))
    words = _spelled_out(label)
    if _IN_A_SENTENCE.isdisjoint(words) and (predicate := _predicate(words, kind)):
        return f"{SUBJECT} {predicate}"
    if words[0] == "has" and words[1:] and kind in ("name", "other"):
        words = words[1:]
    if not _is_noun(words):
        return _about_a_part(words, kind) or f'the "{label}" value of {SUBJECT} is {OBJECT}'
    words = words[1:] if words[1:] and words[0] in _ARTICLES else words
    noun, head = " ".join(words), head_of(words)
    if words[head] in known.MEASURES and kind in ("amount", "count") and head == len(words) - 1:
        return f"{SUBJECT} has {with_article(words)} of {OBJECT}"
    verb = "are" if is_plural(words[head]) else "is"
    if head < len(words) - 1 and words[head + 1] != "of" and words[head + 1][0].isalpha():
        return f"{SUBJECT}'s {noun} {verb} {OBJECT}"  # Not "the price per night of".
    return f"the {noun} of {SUBJECT} {verb} {OBJECT}"
