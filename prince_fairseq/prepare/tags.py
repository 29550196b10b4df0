"""The words that give a model's input and output their structure. Each is one piece of BART's BPE.

A tag counts only as a word of its own. A user's word that looks like one is written with a backslash before it.
"""

import re
from itertools import pairwise

FACT = "|"
PROPERTY = "::"
OBJECT = "=>"
OPEN, CLOSE = "{", "}"  # Around a subject's branches in a tree, and around the subject in a template.
OPEN_OBJECT, CLOSE_OBJECT = "[", "]"
ALTERNATIVE = "||"
TEXT_FOLLOWS = ">>"
PLAN_FOLLOWS = "<<"
SENTENCE_END = ";"  # Only between indices, where no user's word can stand.


def _lookalikes(*tags: str) -> str:
    return rf"\\*(?:{'|'.join(map(re.escape, tags))})(?!\S)"


_TEXT_TAGS = (TEXT_FOLLOWS, PLAN_FOLLOWS)
_VALUE_TAGS = (FACT, PROPERTY, OBJECT, OPEN, CLOSE, OPEN_OBJECT, CLOSE_OBJECT, ALTERNATIVE, *_TEXT_TAGS)
_IN_VALUE = re.compile(rf"(?<!\S)(?={_lookalikes(*_VALUE_TAGS)})")
_IN_TEXT = re.compile(rf"(?<!\S)(?={_lookalikes(*_TEXT_TAGS)})")
_VALUE_TAG = re.compile(rf"(?<!\S)({'|'.join(map(re.escape, _VALUE_TAGS))})(?!\S)")
_ESCAPED_IN_TEXT = re.compile(rf"(?<!\S)\\(?={_lookalikes(*_TEXT_TAGS)})")


def escape_value(value: str) -> str:
    return _IN_VALUE.sub(r"\\", value)


def tagged_values(source: str, *, templated: bool, numbered: bool) -> list[str]:
    """The subjects and objects in a model's input, each once."""
    openers = (OPEN, OPEN_OBJECT) if templated else (FACT, OBJECT)
    parts = _VALUE_TAG.split(source)
    values = (
        re.sub(r"^ [0-9]+: ", "", value) if numbered and tag == FACT else value
        for tag, value in pairwise(parts)
        if tag in openers
    )
    return list(dict.fromkeys(value.strip() for value in values))


def escape_text(text: str) -> str:
    return _IN_TEXT.sub(r"\\", text)


def unescape_text(text: str) -> str:
    return _ESCAPED_IN_TEXT.sub("", text)
