"""Control characters that stand for things while a page is rendered. XML cannot hold them, so no page does.

Offsets are worked out once, at the very end, from where these stand. No earlier step has to keep track of any.
"""

import re

LINK_START, LINK_TARGET, LINK_END = "\x01", "\x02", "\x03"  # Around the label and then the number of its target.
HOLE_START, HOLE_END = "\x04", "\x05"  # Around the name of the template that was not rendered.
PRONUNCIATION = "\x06"  # Can be left out of a parenthesis; anywhere else it is a hole.
GAP = "\x07"  # Something that a sentence does not miss, such as a footnote.
HOLE = re.compile(f"{HOLE_START}([^\x01-\x07]*){HOLE_END}")
LINK = re.compile(f"{LINK_START}([^{LINK_START}{LINK_TARGET}{LINK_END}]*){LINK_TARGET}([0-9]+){LINK_END}")

_NOT_IN_NAMES = re.compile(r"[^\w #/+-]+")


def hole(template: str = "") -> str:
    """Words are missing here. Without a template's name, they were a formula, a picture or the like."""
    return f"{HOLE_START}{_NOT_IN_NAMES.sub('', template[:60])}{HOLE_END}"
