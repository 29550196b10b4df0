"""Which words of a text are denied. The word lists are model-written."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from prince_fairseq.check.tokens import Token
from prince_fairseq.facts.flags import AUXILIARIES, VERBS, is_adjective, words_of

# These deny a whole list: "lacks parking and a pool".
_LACKS = words_of("lack lacks lacking without except excludes excluding bans prohibits forbids refuses")
NEGATORS = _LACKS | words_of("no not non never neither nor cannot t isnt arent doesnt dont cant wasnt hardly")
_UNDOES = words_of("not t isnt arent wasnt never longer")
_NEW_CLAUSE = words_of("but although though while whereas however which who where because so since despite plus")
_COPULAS = words_of("is are was were isn aren wasn weren s")
_FINITE = _COPULAS | words_of("has does doesn do don can will") | {f"{verb}s" for verb in VERBS - {"drink", "ship"}}
_OPENS_A_PHRASE = _FINITE | AUXILIARIES | words_of("it they there you also")
_GOES_WITH = words_of("come comes equipped fitted supplied compatible provided work works ship sold families people")
# "Parking is not available" denies parking, and so does "parking is unavailable".
ON_OFFER = words_of(
    "available allowed offered provided permitted accepted included welcome welcomed supported possible present "
    "served enabled option"
)
_NOT_ON_OFFER = words_of("unavailable unsupported prohibited forbidden banned disallowed absent lacking excluded")
_NEEDED = words_of("required needed necessary")
_NO = words_of("no false none n 0")
_STOP = re.compile(r"[.!?;\n]")
_PAUSE = re.compile(r"[,()]|\s[-–—]|[–—]")
_UNTRUE = re.compile(r"(?:(?:not|n['’]t) (?:true|the case|correct)|(?:is|['’]s) (?:false|untrue)) that $", re.I)
_APOSTROPHES = ("'", "’")
_LIST_REACH = 12


@dataclass(frozen=True)
class _Word:
    position: int
    spelling: str
    gap: str  # What stands between it and the word before.


def _is_negator(words: Sequence[_Word], index: int) -> bool:
    word, following = words[index], words[index + 1].spelling if index + 1 < len(words) else ""
    if word.spelling == "t":
        return word.gap in _APOSTROPHES
    if word.spelling == "yet":  # "Has yet to be paid."
        return following == "to"
    if word.spelling in ("out", "free"):  # "Out of stock", "free from gluten".
        is_price = index + 2 < len(words) and words[index + 2].spelling == "charge"
        return following in ("of", "from") and not is_price and not words[index - 1].spelling.isdigit()
    if word.spelling in ("no", "without") and any(one.spelling == "doubt" for one in words[index + 1 : index + 3]):
        return False
    return word.spelling in NEGATORS and following not in ("only", "just", "far", "less", "more", "wonder")


def _goes_on(words: Sequence[_Word], index: int, negator: str) -> bool:
    """Whether a denial reaches past the comma or "and" at `index`, as in "no parking, pool or gym"."""
    ahead = [word.spelling for word in words[index : index + _LIST_REACH]]
    if not _OPENS_A_PHRASE.isdisjoint(ahead[:2]):
        return False
    if len(ahead) == 2 and ahead[0] == "and" and not is_adjective(ahead[1]):  # "Not on Linux and Mac."
        return True
    for spelling in ahead:
        if spelling in ("or", "nor"):
            return True
        if spelling in _OPENS_A_PHRASE or spelling in _NEW_CLAUSE or spelling in ("and", "with", "in", "near"):
            break
    return negator in _LACKS


def _denied_after_negators(words: Sequence[_Word]) -> set[int]:
    denied, negator, is_subject = set(), "", False
    for index, word in enumerate(words):
        previous = words[index - 1].spelling if index else ""
        is_joint = word.spelling == "and" or _PAUSE.search(word.gap)
        starts_anew = word.spelling == "with" and previous not in _GOES_WITH
        starts_anew = starts_anew or (word.spelling in _FINITE and not is_subject)  # But "no room is free".
        if negator and previous not in NEGATORS:
            is_over = negator == "non" or starts_anew or (is_joint and not _goes_on(words, index, negator))
            negator = "" if is_over else negator
        elif is_joint:
            negator = ""
        is_undone = (words[index - 2].spelling if index > 1 and previous == "a" else previous) in _UNDOES
        if _is_negator(words, index) and negator and word.spelling in ("out", "free", "non") and is_undone:
            negator = ""  # "Not out of order", "not non-stop".
        elif _is_negator(words, index):
            negator, is_subject = word.spelling, not index and word.spelling == "no"
        elif negator:
            denied.add(word.position)
    return denied


def _denies_subject(rest: Sequence[str]) -> bool:
    """Whether the words after "is" say that there is no such thing."""
    if rest[:1] in (["not"], ["t"]) or rest[:2] == ["no", "longer"]:
        return len(rest) == 1 or rest[1] == "and" or not (ON_OFFER | _NEEDED).isdisjoint(rest[1:3])
    return not _NOT_ON_OFFER.isdisjoint(rest[:2])


def _denied_afterwards(words: Sequence[_Word]) -> set[int]:
    """The subjects in "pets and bikes are not allowed", and the label in "parking: no"."""
    denied: set[int] = set()
    subject = phrase = 0  # Where each starts.
    has_verb = False
    for index, word in enumerate(words):
        rest = words[index + 1 : index + 4]
        following = [one.spelling for one in rest]
        ends_phrase = not rest or rest[0].spelling == "and" or _PAUSE.search(rest[0].gap)
        if word.spelling in _NO and ends_phrase and (word.spelling.isalpha() or word.gap.strip() in (":", "=")):
            denied.update(one.position for one in words[phrase:index])
            phrase = index
        elif word.spelling == "and" or _PAUSE.search(word.gap):
            phrase = index
            if has_verb:
                subject, has_verb = index, False
        if not has_verb and word.spelling in _COPULAS and _denies_subject(following):
            denied.update(one.position for one in words[subject:index])
            subject = index
        elif not has_verb and word.spelling in ("not", "unavailable") and _denies_subject([word.spelling, *following]):
            denied.update(one.position for one in words[phrase:index])  # "Pets not allowed."
            phrase = index
        has_verb = has_verb or (word.spelling in _FINITE and word.spelling != "s")
    return denied


def _denied_by_free(words: Sequence[_Word]) -> set[int]:
    """ "Gluten-free", but not "parking free of charge"."""
    return {
        words[index - 1].position
        for index, word in enumerate(words)
        if index and word.spelling == "free" and word.gap in ("-", " ")
        if not any(following.spelling in ("of", "for", "to") for following in words[index + 1 : index + 2])
    }


def denied_positions(text: str, tokens: Sequence[Token], names: Collection[int]) -> set[int]:
    """The words at the positions `names` deny nothing: "No Limits Gym"."""
    clauses: list[list[_Word]] = [[]]
    turned: set[int] = set()  # What follows "it is not true that", up to a comma or an "and".
    for position, token in enumerate(tokens):
        gap = text[tokens[position - 1].end : token.start] if position else ""
        is_name = position in names and gap not in _APOSTROPHES
        goes_on = ("?" in gap and token.spelling in _NO) or (is_name and position - 1 in names)
        is_conjunction = token.spelling in _NEW_CLAUSE or (token.spelling == "yet" and "," in gap)
        is_untrue = tokens[position - 1].spelling == "that" and _UNTRUE.search(
            text, max(0, token.start - 24), token.start
        )
        if (_STOP.search(gap) and not goes_on) or (is_conjunction and not is_name) or is_untrue:
            clauses.append([])
        is_joint = not clauses[-1] or "," in gap or (token.spelling == "and" and not is_name)
        if is_untrue or (position - 1 in turned and not is_joint):
            turned.add(position)
        clauses[-1].append(_Word(position, "" if is_name else token.spelling, gap))
    denied: set[int] = set()
    for words in clauses:
        denied |= (_denied_after_negators(words) | _denied_afterwards(words)) ^ _denied_by_free(words)
    return denied ^ turned
