"""What a text must say to mention an entity, worked out from the entity's own spelling."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from prince_fairseq.check import webnlg
from prince_fairseq.check.context import NO_CONTEXT, Context
from prince_fairseq.check.english import FILLERS
from prince_fairseq.check.times import as_duration
from prince_fairseq.check.tokens import Token, tokenize
from prince_fairseq.facts.units import Unit, last_unit, rates_in

_BRACKETS = re.compile(r"\([^()]*\)")
_NOTE_SIGNS = re.compile(r"[(_]")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LIST = re.compile(r",(?![0-9]{3})|;| (?:and|or) ")
_ADDRESS = re.compile(r"\w@\w|://|^www\.")
_CODE = re.compile(r"[A-Za-z][0-9]|[A-Z]-[0-9]|[0-9]-?[A-Z](?![a-z])")
_LONGEST_UNIT = 60


@dataclass(frozen=True)
class Name:
    """For `Adams_County,_Pennsylvania_(state)`, `core` is Adams County, and `tokens` are all four words."""

    tokens: tuple[Token, ...]
    core: tuple[Token, ...]
    spellings: tuple[str, ...]  # The letters and digits of the forms that count as exact, longest first.
    rewordings: tuple[str, ...]  # Those of other whole forms: "3 minutes 45 seconds" for 3:45.
    codes: tuple[tuple[Token, ...], ...]  # Parts such as AB-12 and ann@example.org, which must come unbroken.
    initials: dict[int, str]  # "mit", by the start of each word of "Massachusetts Institute of Technology".
    context: Context
    unit: Unit | None  # What it names, if it names a unit.
    is_address: bool
    is_list: bool
    is_language: bool


def spelling_of(tokens: Iterable[Token]) -> str:
    return "".join(token.spelling for token in tokens)


def content(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.spelling not in FILLERS]


@lru_cache(maxsize=4096)
def property_tokens(spelling: str) -> tuple[Token, ...]:
    return (*tokenize(spelling), *tokenize(_CAMEL_CASE.sub(" ", spelling)))


def _initials(text: str, tokens: Iterable[Token]) -> dict[int, str]:
    """The initials of each part between commas that has several capitalised words."""
    parts: list[list[Token]] = [[]]
    for word in content(tokens):
        if parts[-1] and "," in text[parts[-1][-1].end : word.start]:
            parts.append([])
        parts[-1].append(word)
    initials: dict[int, str] = {}
    for part in parts:
        words = [word for token in part for word in text[token.start : token.end].split(" ")]
        if len(words) > 1 and all(token.capital for token in part):
            initials |= dict.fromkeys((token.start for token in part), "".join(word[:1] for word in words).lower())
    return initials


def _codes(text: str, tokens: Sequence[Token], context: Context) -> Iterator[tuple[Token, ...]]:
    chunks = [0] * len(text)
    for chunk in re.finditer(r"[^\s,;]+", text):
        chunks[chunk.start() : chunk.end()] = [chunk.start()] * len(chunk[0])
    for _, group in groupby(tokens, lambda token: chunks[token.start]):
        part = tuple(group)
        spelled = text[part[0].start : part[-1].end]
        is_quantity = any(token.is_mark for token in part) and (part[0].is_mark or not part[0].is_word)
        if is_quantity or any(token.dates or ":" in token.digits for token in part):
            continue
        is_identifier = context.is_identifier and sum(len(token.digits) for token in part) > 1
        if is_identifier or (len(part) > 1 and (_ADDRESS.search(spelled) or _CODE.search(spelled))):
            yield part


def _rewordings(core: Sequence[Token], context: Context) -> Iterable[str]:
    if len(core) != 1 or core[0].is_word:
        return ()
    spelling = core[0].spelling
    return as_duration(spelling) if ":" in spelling else [spelling + word for word in context.scale]


@lru_cache(maxsize=4096)
def parse_name(entity: str, context: Context = NO_CONTEXT) -> Name:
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
    notes = _BRACKETS.findall(entity)
    if notes and (unit := last_unit(_CAMEL_CASE.sub(" ", webnlg.spaced(notes[-1][-_LONGEST_UNIT:])))):
        context = context._replace(unit=unit)
    bare_words = webnlg.spaced(bare)
    if any(token.marks.unit for token in core):  # "$10 (monthly)", "$10-20 a month"
        context = context._replace(rates=context.rates | rates_in(_NOTE_SIGNS.sub(" ", entity[-_LONGEST_UNIT:])))
    return Name(
        tokens=(*whole, *(token for note in notes for token in property_tokens(note))),
        core=tuple(core),
        spellings=tuple(dict.fromkeys([with_inner_notes, unqualified, with_kind, spelling_of(core)])),
        rewordings=tuple(_rewordings(core, context)),
        codes=tuple(_codes(bare_words, core, context)),
        initials=_initials(bare_words, whole),
        context=context,
        unit=last_unit(bare_words[-_LONGEST_UNIT:]) if context.is_unit else None,
        is_address=bool(_ADDRESS.search(bare)),
        is_list=len(core) > 1 and bool(_LIST.search(bare, core[0].end, core[-1].start)),
        is_language=is_language,
    )
