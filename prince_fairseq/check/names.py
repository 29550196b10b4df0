"""What a text must say to mention an entity, worked out from the entity's own spelling."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from prince_fairseq.check import webnlg
from prince_fairseq.check.english import FILLERS
from prince_fairseq.check.tokens import Token, tokenize

_BRACKETS = re.compile(r"\([^()]*\)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LIST = re.compile(r",(?![0-9]{3})|;| (?:and|or) ")


@dataclass(frozen=True)
class Name:
    """For `Adams_County,_Pennsylvania_(state)`, `core` is Adams County, and `tokens` are all four words."""

    tokens: tuple[Token, ...]
    core: tuple[Token, ...]
    spellings: tuple[str, ...]  # The letters and digits of the forms that count as exact, longest first.
    initials: dict[str, tuple[Token, ...]]  # "mit": the words of "Massachusetts Institute of Technology".
    is_list: bool
    is_language: bool


def spelling_of(tokens: Iterable[Token]) -> str:
    return "".join(token.spelling for token in tokens)


def content(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.spelling not in FILLERS]


@lru_cache(maxsize=4096)
def property_tokens(spelling: str) -> tuple[Token, ...]:
    return (*tokenize(spelling), *tokenize(_CAMEL_CASE.sub(" ", spelling)))


def _initials(text: str, tokens: Iterable[Token]) -> dict[str, tuple[Token, ...]]:
    """The initials of each part between commas that has several capitalised words."""
    parts: list[list[Token]] = [[]]
    for word in content(tokens):
        if parts[-1] and "," in text[parts[-1][-1].end : word.start]:
            parts.append([])
        parts[-1].append(word)
    initials = {}
    for part in parts:
        words = [word for token in part for word in text[token.start : token.end].split(" ")]
        if len(words) > 1 and all(token.capital for token in part):
            initials["".join(word[:1] for word in words).lower()] = tuple(part)
    return initials


@lru_cache(maxsize=4096)
def parse_name(entity: str) -> Name:
    entity = webnlg.without_suffix(entity)
    bare = _BRACKETS.sub(lambda note: " " * len(note[0]), entity)
    if not (whole := tokenize(bare)):
        bare, whole = entity, tokenize(entity)
    qualifier = webnlg.qualifier_start(bare)
    core = [token for token in whole if token.start < qualifier] or whole
    unqualified = spelling_of(core)
    with_inner_notes = spelling_of(tokenize(entity[: core[-1].end])) if core and bare != entity else unqualified
    is_language = len(core) > 1 and core[-1].key == "language"
    if len(core) > 1 and core[0].spelling == "the":
        core = core[1:]
    with_kind = spelling_of(core)
    if len(core) > 1 and core[-1].key in webnlg.KIND_NOUNS:
        core = core[:-1]
    return Name(
        tokens=(*whole, *(token for note in _BRACKETS.findall(entity) for token in property_tokens(note))),
        core=tuple(core),
        spellings=tuple(dict.fromkeys([with_inner_notes, unqualified, with_kind, spelling_of(core)])),
        initials=_initials(webnlg.spaced(bare), whole),
        is_list=len(core) > 1 and bool(_LIST.search(bare, core[0].end, core[-1].start)),
        is_language=is_language,
    )
