"""The sentence ends that the splitter sees and a reader does not. In doubt, two sentences stay one."""

import re

# These abbreviations always have more of the sentence behind them.
_LEADING_WORDS = """
approx Approx appx ca cf viz vs esp incl excl abbr Adm Brig Bvt Capt Cdr Cmdr Col Cpl Fr Gen Gov Lt Maj Mme Mlle Msgr
Mt Ft Pres Prof Pvt Rev Rt Sen Sgt Ste Supt Vol vol Vols vols
"""
# These have when a number follows. So has any word without a vowel, or with a full stop within it.
_WORDS_BEFORE_NUMBERS = """
abt app apr art aug ave bap bef aft avg cap cat chap chaps circ col cols dec diam div doc ed eds elev ep eq eqn est ext
feb fig figs fol fols inv iss jan jul jun lat lib loc lon mar max min no nos nov num obj oct op opp orig par para paras
pop pos pub ref reg rep res rev sec sect sep sept ser sess stat suppl tab tel ver
"""
_LEADING, _BEFORE_NUMBERS = frozenset(_LEADING_WORDS.split()), frozenset(_WORDS_BEFORE_NUMBERS.split())
_OPENER = re.compile(
    r"[\"“]|(?:A|After|All|Also|Although|An|As|At|Before|But|By|Despite|During|For|From|He|Her|His|How|However|I|If|In"
    r"|It|Its|Later|Many|Most|On|One|She|Since|Some|That|The|Their|Then|There|These|They|This|Today|We|What|When"
    r"|While|Why|With|You)\b"
)
_ASIDE = re.compile(r"\([^()]{0,200}(?<![.!?])\)(?:[,;:]| [a-z])")  # As in "Co. (1962) was", not "(He left.)".
_REPORTED = re.compile(  # The quotation is what the sentence led up to.
    r"(?!After|As|Asked|If|When|While)\w.*(?:[,:]|said|asked|cried|replied|shouted|wrote) [\"“][^\"“]*.$"
)
_CLOSERS = "\"”'’)"
_REACH = 400


def goes_on(text: str, start: int, end: int, mention_end: int, mention_follows: bool) -> bool:
    """Whether the sentence from `start` runs past the splitter's `end`. Its last mention ends at `mention_end`."""
    following = text[end]
    is_names_mark = mention_end == (end - 1 if text[end - 1] == " " else end)
    if text[end - 2 : end] == ". " and following.isupper() and not is_names_mark:  # Nine ends in ten.
        return text[text.rfind(" ", start, end - 1) + 1 or start : end - 2] in _LEADING
    before = text[max(start, end - _REACH) : end].rstrip()
    word = before.rpartition(" ")[2]
    bare = word.rstrip(_CLOSERS).lstrip("(")
    mark, stem = bare[-1:], bare[:-1]
    if mark.isalnum() or mark in ",;:-" or stem in _LEADING or _ASIDE.match(text, end):
        return True
    is_exclaimed = mark in "!?"
    if following in ",;:" or (following.islower() and (is_exclaimed or is_names_mark or not mention_follows)):
        return True
    if following.isdigit() or following == "(":
        is_abbreviated = word.endswith(".") and following != "(" and _is_abbreviation(stem)
        return is_exclaimed or is_names_mark or is_abbreviated
    if not following.isupper() or _OPENER.match(text, end):
        return False
    if is_exclaimed and word[-1:] in _CLOSERS:
        return not _REPORTED.match(before)
    return is_names_mark or (mark == "!" and stem[:1].isupper())


def _is_abbreviation(word: str) -> bool:
    if not word.replace(".", "").isalpha():
        return False
    has_no_vowel = word.isascii() and not word.isupper() and not re.search("[aeiouy]", word.lower())
    return has_no_vowel or "." in word or word.lower() in _BEFORE_NUMBERS
