"""The one expander of templates. One that cannot be rendered leaves a hole that carries its name."""

import re

from prince_fairseq.facts.wikitext.countries import COUNTRIES
from prince_fairseq.facts.wikitext.placeholders import GAP, PRONUNCIATION, hole
from prince_fairseq.facts.wikitext.quantities import IN_FIELD, Arguments
from prince_fairseq.facts.wikitext.renderers import FIELD_RENDERERS, FIXED, PRONUNCIATIONS, RENDERERS, SILENT_FAMILIES

MAX_DEPTH = 40

_FIELD_STYLE: Arguments = {IN_FIELD: "yes", "abbr": "on", "df": "yes"}
_ARGUMENT_MARKS = re.compile(r"(\[\[|\]\]|\{\{|\}\}|\|)")
_NAMED = re.compile(r"([^=\[<{]*)=(.*)", re.DOTALL)
_FRACTION = re.compile(r"[0-9]+/")
_BOX_LINES = 3


class TooDeep(Exception):
    """More than `MAX_DEPTH` templates are open at once."""


def read_arguments(body: str) -> Arguments:
    """What follows a template's name and its bar. Those that are left empty are there too."""
    arguments: Arguments = {}
    position = 0
    for text in _split_at_bars(body) if "[[" in body or "{{" in body else body.split("|"):
        if "=" in text and (named := _NAMED.match(text)):
            name = named[1].strip()
            arguments[int(name) if name.isdecimal() and len(name) < 9 else name] = named[2].strip()
        else:
            position += 1
            arguments[position] = text.strip()
    return arguments


def _split_at_bars(body: str) -> list[str]:
    pieces: list[list[str]] = [[]]
    depth = 0
    for part in _ARGUMENT_MARKS.split(body):
        depth = max(0, depth + (part in ("[[", "{{")) - (part in ("]]", "}}")))
        if part == "|" and not depth:
            pieces.append([])
        else:
            pieces[-1].append(part)
    return list(map("".join, pieces))


def _render(call: str, in_field: bool) -> str:
    head, _, body = call.partition("|")
    name = " ".join(head.replace("_", " ").lower().split()).removeprefix("template:").rstrip("?")
    if ":" in name and name not in FIXED:  # {{formatnum:1000}}
        name, body = name.partition(":")[0], call.partition(":")[2]
    if renderer := (FIELD_RENDERERS if in_field else RENDERERS).get(name):
        arguments = {key: value for key, value in read_arguments(body).items() if value}
        try:
            return renderer(arguments | _FIELD_STYLE if in_field else arguments)
        except (KeyError, ValueError):
            return hole(name)
    if name in FIXED:
        return FIXED[name]
    if country := COUNTRIES.get(head.strip()):
        return f"[[{country}]]"
    if PRONUNCIATIONS.match(name):
        return PRONUNCIATION
    if SILENT_FAMILIES.match(name) or name.startswith("cite " if in_field else "infobox"):
        return GAP
    # A template written over several lines is a box, even when the text starts right behind its braces.
    return f"{hole(name)}\n{GAP}" if call.endswith("\n") and call.count("\n") >= _BOX_LINES else hole(name)


def expand_templates(text: str, in_field: bool = False) -> str:
    """Render from the inside out, for prose or for an infobox's field. Braces that pair with nothing stay."""
    first, *opened = text.split("{{")
    outer: list[list[str]] = []
    parts = [first]
    for piece in opened:
        if len(outer) == MAX_DEPTH:
            raise TooDeep
        inside, *after_closings = piece.split("}}")
        outer.append(parts)
        parts = [inside]
        for following in after_closings:
            if not outer:
                parts += "}}", following
                continue
            rendered = _render("".join(parts), in_field)
            parts = outer.pop()
            if parts[-1][-1:].isdigit() and _FRACTION.match(rendered):
                parts.append(" ")  # 4{{frac|1|2}} must not read 41/2.
            parts += rendered, following
    return "{{".join(map("".join, [*outer, parts]))
