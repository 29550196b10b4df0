"""Tokens that may join the word before them, the word after, both or neither: straight quotes and hyphens."""

import re
from collections.abc import Container, Iterator, Sequence

Sides = tuple[bool, bool]  # Whether it joins to the left, and to the right.

_LEFT, _RIGHT, _BOTH, _NEITHER = (True, False), (False, True), (True, True), (False, False)
_QUOTES = (('"', "``", "''"), ("'", "`"))  # Of each kind, the second spelling always opens.
_MARKS = frozenset(("-", *_QUOTES[0], *_QUOTES[1]))
_NO_OWNER = re.compile(r"[iuwa]s|was|has|his|its|this|thus|plus|versus|says|means|reads|includes|.*ss|.*ous")
_MEASURE = re.compile(r"[0-9]{1,2}(?:\.[0-9]+)?")
_STARTS_CLAUSE = re.compile(
    r"an?|the|and|but|or|as|which|who|whose|where|when|while|that|this|these|those|he|she|it|they|his|her|its|their"
    r"|is|are|was|were|has|have|had|would|could|not|now|then|also|with|from|for|of|to|such|both|including|especially"
)
_PREFIX = re.compile(r"anti|co|cross|ex|full|half|high|ill|long|low|mid|non|part|post|pre|pro|re|self|semi|short|well")
_SUFFIX = re.compile(r"area|based|born|built|class|elect|era|language|led|like|made|old|only|run|style|type|wide|year")


def sides_of_marks(words: Sequence[str], token_starts: Container[int], name_ends: Container[int]) -> dict[int, Sides]:
    """By the index of each such word. A token may hold several words, and `name_ends` are the mentions' last ones."""
    if _MARKS.isdisjoint(words):
        return {}
    padded = [*words, "", ""]  # So that -1 and the two past the end are blank.
    sides = dict(_hyphens(padded, token_starts, name_ends))
    for spellings in _QUOTES:
        sides.update(_quotes(padded, spellings))
    return sides


def _quotes(words: Sequence[str], spellings: Sequence[str]) -> Iterator[tuple[int, Sides]]:
    """A quote that could be an apostrophe or an inch mark is one, unless the others need it to pair up."""
    places = [at for at, word in enumerate(words) if word in spellings]
    can_stand_alone = [_can_stand_alone(words, at, spellings) for at in places]
    # Whether the quotes from each one on can pair up, if none is open before it and if one is.
    pairs_up = [(True, False)]
    for at, alone in zip(reversed(places), reversed(can_stand_alone), strict=True):
        if_closed, if_open = pairs_up[-1]
        can_open = words[at + 1] not in ("", ",", ".", ";", ":", ")")
        pairs_up.append(((alone and if_closed) or (can_open and if_open), if_closed or (alone and if_open)))
    is_open = False
    for at, alone, (if_closed, if_open) in zip(places, can_stand_alone, reversed(pairs_up[:-1]), strict=True):
        if words[at] == spellings[1]:
            is_open = True
            yield at, _RIGHT
        elif is_open:
            is_open = alone and if_open and not if_closed
            yield at, _LEFT
        else:
            is_open = bool(words[at + 1]) and not (alone and (if_closed or not if_open))
            yield at, _RIGHT if is_open else _LEFT


def _can_stand_alone(words: Sequence[str], at: int, spellings: Sequence[str]) -> bool:
    before = words[at - 1]
    is_possessive = words[at] == "'" and before.endswith("s") and not _NO_OWNER.fullmatch(before.lower())
    if words[at] == spellings[1] or not (is_possessive or _MEASURE.fullmatch(before)):
        return False
    ahead = words[at + 1 : at + 5]
    title = ahead[: ahead.index(words[at])] if words[at] in ahead else []  # the films ' Jaws '
    return not (title and title[0].istitle() and not any(word.islower() for word in title))


def _hyphens(
    words: Sequence[str], token_starts: Container[int], name_ends: Container[int]
) -> Iterator[tuple[int, Sides]]:
    """A hyphen joins, unless it hangs (`pre- and post-war`) or is a dash, which starts or ends an aside."""
    is_aside = False
    for at in (at for at, word in enumerate(words) if word == "-"):
        before, after = words[at - 1], words[at + 1]
        is_in_a_chain = words[at + 2] == "-" or (words[at - 2] == "-" and _STARTS_CLAUSE.fullmatch(before))
        is_hanging = after == "," or (after in ("and", "or", "nor", "to") and words[at + 3] == "-")
        if is_hanging and before[-1:].isalnum() and not is_in_a_chain:
            yield at, _LEFT
        elif not (before[-1:].isalnum() and after[:1].isalnum()):
            is_aside = not is_aside
            yield at, _NEITHER
        elif at not in token_starts or is_in_a_chain or _PREFIX.fullmatch(before.lower()) or _SUFFIX.fullmatch(after):
            yield at, _BOTH
        elif _STARTS_CLAUSE.fullmatch(after) or _is_dash(before, after, at - 1 in name_ends, is_aside):
            is_aside = not is_aside
            yield at, _NEITHER
        else:
            yield at, _BOTH


def _is_dash(before: str, after: str, follows_name: bool, is_aside: bool) -> bool:
    """Behind a name, a participle makes a compound (`Paris-trained`) unless an aside waits for its end."""
    if not after.islower():
        return False
    if is_aside:
        return follows_name or not before.islower() or after.endswith("ed")
    return follows_name and not after.endswith(("ed", "ing"))
