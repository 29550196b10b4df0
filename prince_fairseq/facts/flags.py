"""Yes/no facts, and plain clauses for them. The word lists are model-written."""

import re
from functools import lru_cache

from prince_fairseq.facts.names import clean_entity, clean_property
from prince_fairseq.facts.records import Triple


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_SHORT_ANSWERS = {"y": True, "n": False, "1": True, "0": False}
# NO is Norway's code, Yes is a band, and a vote is told as it was cast.
_TAKES_ANY_WORD = words_of("name title code answer response vote band artist album song country language locale")
_TAKES_A_LETTER = words_of(
    """aisle axis bay block building category chromosome class column element fare gate generation grade group id
    initial key letter line model prefix rating row section series size suffix symbol terminal tier type unit variant
    wing zone"""
)

PREPOSITIONS = words_of("about at by for from in of on to under with")
AUXILIARIES = words_of("is are was were has have had can could will would must may should does do did")
VERBS = words_of(
    """accept admit allow charge complete comply contain cover deliver drink drive eat exist expire fail include
    meet need offer operate own pass pay permit play provide qualify receive recommend renew require run sell serve
    ship smoke speak support take use want work"""
)
# In these, the last word is no preposition that waits for a name, as it is in "sang in".
_WITH_PARTICLE = re.compile(
    r"\b(?:(?:opt|check|log|sign|plug|clock|lock|walk|drive|built|trade)(?:g?ed)? in|(?:switched|turned|add|carry) on)$"
)
_ALSO_NOUNS = words_of("charge cover drink drive pass pay permit play run ship smoke support use work")
_PASSIVES = words_of("accepted allowed included needed offered permitted provided required served supported")
_ADJECTIVES = words_of(
    """open new public private vegan vegetarian organic halal kosher online offline remote valid current live alive
    dead safe full empty free ready fit good vacant present absent urgent permanent temporary mandatory optional
    electric automatic manual digital legal local global seasonal overdue paid sold built made known hidden visible
    indoor outdoor secure complete native mobile smart toxic domestic obsolete pending confidential internal external
    out premium exempt busy late opensource fulltime parttime opted intact"""
)
_ADJECTIVE_END = re.compile(r"\w{3}(?:[ai]ble|[^e]ed|ive|ous|ful|less|ly|ical|ional|istant|liant|proof|free)$")
_ROLES = words_of(
    "member customer student admin administrator manager owner employee smoker subscriber veteran resident citizen "
    "capital partner volunteer"
)
_COUNTABLE = words_of(
    "pool garden garage balcony lift elevator gym bar terrace kitchen restaurant spa sauna basement fireplace "
    "dishwasher camera battery warranty licence license permit account subscription contract loan mortgage release "
    "menu website car card view playground screen touchscreen discount"
)
_VOWEL_SOUND = re.compile(r"(?!eu|one\b|uni|u[st][aeiu])[aeiou]|hour|hono|[AEFHILMNORSX][A-Z]{1,2}\b|[AEIO]")
_ACRONYMS = words_of(
    """api bmi ceo cfo cpu crm cto cvss doi ean ebit ebitda eta gdp gdpr gps gpu gtin hdmi hr http hvac iata iban icao
    id ip isbn isin iso issn kpi lcd mrr msrp nfc os pdf roi rrp sku sla ssd ssl ssn tv uk upc uri url usb uuid vat vin
    vip"""
)
# In capitals, a word of up to three letters is an acronym unless it can be said.
_SAYABLE = re.compile(r"(?=.*[aeiouy]).{4,}|[^aeiou][aeiouy][a-z]?|a[nst]|age|air|and|are|end|i[ns]|o[fnr]|qty|the|use")


def _in_a_sentence(word: str, *, is_heading: bool, is_shouted: bool) -> str:
    lower = word.lower()
    if lower in _ACRONYMS:
        return word.upper()
    return lower if (is_shouted and _SAYABLE.fullmatch(lower)) or (is_heading and word[1:].islower()) else word


def label_of(property_: str) -> list[str]:
    """The property's words, without the capitals of a heading."""
    words = re.sub(r"(?i)(?<=\S)(?:\s*\?| flag| \((?:y/n|yes/no)\))$", "", clean_property(property_)).split()
    lower = {word for word in words if word.islower() and not word.startswith("(")}
    is_heading = lower <= PREPOSITIONS | {"per", "and", "the"}
    is_shouted = "".join(words).isupper()
    return [
        _in_a_sentence(word, is_heading=is_heading or not place, is_shouted=is_shouted)
        for place, word in enumerate(words)
    ]


@lru_cache(maxsize=2**14)
def _answer(property_: str, value: str) -> bool | None:
    value = clean_entity(value).lower()
    if value not in _ANSWERS and value not in _SHORT_ANSWERS:
        return None
    words = re.findall(r"[^\W_]+", " ".join(label_of(property_)).lower())
    if AUXILIARIES.issuperset(words) or (words[-1] in PREPOSITIONS and not _WITH_PARTICLE.search(" ".join(words))):
        return None
    if value in _ANSWERS:
        return _ANSWERS[value] if words[0] in AUXILIARIES or words[-1] not in _TAKES_ANY_WORD else None
    # A 1 may count what something has, and an N may be a grade.
    may_count = value == "1" and words[-1].endswith(("s", "children"))
    is_question = words[0] in ("is", "can") or (words[0] == "has" and not may_count)
    is_flag = (words[0] in AUXILIARIES or _is_state(words) or words[-1] in _COUNTABLE | _PASSIVES) and value.isalpha()
    # A Y is seldom anything but yes. An N may be north or neutral, and a wrong "no" is worse than a clumsy "is N".
    is_yes = value == "y" and words[-1] not in _TAKES_ANY_WORD | _TAKES_A_LETTER
    does = bool(words[1:] and _base(words[0], "s") in VERBS - _ALSO_NOUNS) and value.isalpha()
    return _SHORT_ANSWERS[value] if is_question or is_flag or is_yes or does else None


def answer_of(triple: Triple) -> bool | None:
    """Whether a yes/no fact says yes. None for any other fact."""
    return _answer(triple.property, triple.object)


def is_adjective(word: str) -> bool:
    last = word.lower().rpartition("-")[2]
    return last in _ADJECTIVES or bool(_ADJECTIVE_END.search(last))


def _is_state(words: list[str]) -> bool:
    """Whether it follows "is": "family friendly", "good for children", "in stock"."""
    head = next((place for place, word in enumerate(words) if word in PREPOSITIONS), len(words))
    return head == 0 or is_adjective(words[head - 1]) or "".join(words).replace("-", "") in _ADJECTIVES


def with_article(words: list[str]) -> str:
    noun = " ".join(words)
    return noun if words[0] in ("a", "an", "the") else f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def _base(verb: str, ending: str) -> str | None:
    """The plain form of one of our verbs that ends in "s" or "ed"."""
    stem = verb.removesuffix(ending)
    forms = (stem, f"{stem}e", stem[:-1], re.sub("ie?$", "y", stem))
    return next((form for form in forms if form in VERBS), None) if stem != verb else None


def _does(verb: str, rest: list[str], answer: bool) -> str:
    third_person = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"ss$", "sse", verb)) + "s"
    return " ".join([third_person if answer else f"does not {verb}", *rest])


def _is(verb: str, rest: list[str], answer: bool) -> str:
    is_noun = rest[-1] in _ROLES or (re.search(r"\w{3}(?:er|or|ist|ee)$", rest[-1]) and not _is_state(rest))
    needs_article = is_noun and PREPOSITIONS.isdisjoint(rest)
    return f"{verb}{'' if answer else ' not'} {with_article(rest) if needs_article else ' '.join(rest)}"


def _has(verb: str, rest: list[str], answer: bool) -> str:
    is_participle = rest[0] in ("been", "paid", "won", "sold") or _base(rest[0], "ed") not in (None, "cover")
    if is_participle or (rest[0].endswith("ed") and _is_state(rest)):
        return " ".join([verb if answer else f"{verb} not", *rest])
    if answer:
        return f"{verb} {with_article(rest) if rest[-1] in _COUNTABLE else ' '.join(rest)}"
    return " ".join([verb, "no", *(rest[1:] if rest[0] in ("a", "an") and rest[1:] else rest)])


def flag_clause(property_: str, answer: bool) -> str:
    """What follows the subject: "is not family friendly", "has no parking", "does not accept cards"."""
    first, *rest = words = label_of(property_)
    if rest and first in ("no", "not", "non"):
        return flag_clause(" ".join(rest), not answer)
    if rest and first in ("is", "are", "was", "were"):
        return _is("is" if first in ("is", "are") else "was", rest, answer)
    if rest and first in ("has", "have", "had"):
        return _has("had" if first == "had" else "has", rest, answer)
    if rest and first in AUXILIARIES:
        modal = "does" if first == "do" else first
        return " ".join([modal if answer else f"{modal} not".replace("can not", "cannot"), *rest])
    if verb := _base(first, "s") or (first if rest and first in VERBS - _ALSO_NOUNS else None):
        return _does(verb, rest, answer)
    if rest and rest[-1] in _PASSIVES and (verb := _base(rest[-1], "ed")):
        return _does(verb, words[:-1], answer)
    if rest and rest[-1] == "available" and not is_adjective(rest[-2] if rest[1:] else first):
        return _has("has", words[:-1], answer)
    return _is("is", words, answer) if _is_state(words) or words[-1] in _ROLES else _has("has", words, answer)
