"""Plans as a model writes them, beside its text.

1 2 0 >> TEXT                       indices into the triples as the model was shown them
1 2 ; 0 >> TEXT                     with sentence boundaries
| S :: P => O | S :: P => O >> TEXT the triples themselves
TEXT << 1 2 0                       the plan last
1 2 0 >>                            a plan alone
"""

import re

from prince_fairseq.prepare import tags

_TAG = re.compile(rf"(?<!\S)(?:{tags.TEXT_FOLLOWS}|{tags.PLAN_FOLLOWS})(?!\S)")
_INDICES = re.compile(rf"[0-9\s{tags.SENTENCE_END}]*")


def _looks_like_plan(text: str) -> bool:
    words = text.split()
    return bool(_INDICES.fullmatch(text)) or (words[0] == tags.FACT and {tags.PROPERTY, tags.OBJECT} <= set(words))


def text_span(output: str) -> tuple[int, int]:
    """Where a model's output has its text.

    Only what has a plan's tag and a plan's shape is left out, so a malformed plan never takes words of the text along.
    """
    found = list(_TAG.finditer(output))
    if found and found[0][0] == tags.TEXT_FOLLOWS and _looks_like_plan(output[: found[0].start()]):
        return found[0].end(), len(output)
    if found and found[-1][0] == tags.PLAN_FOLLOWS and _looks_like_plan(output[found[-1].end() :]):
        return 0, found[-1].start()
    return 0, len(output)


def split_plan(output: str) -> tuple[str | None, str]:
    """Return (plan, text) of a model's output; the plan is None if there is none."""
    start, end = text_span(output)
    if end - start == len(output):
        return None, tags.unescape_text(output)
    plan = output[:start].removesuffix(tags.TEXT_FOLLOWS) + output[end:].removeprefix(tags.PLAN_FOLLOWS)
    return plan.strip(), tags.unescape_text(output[start:end].strip())
