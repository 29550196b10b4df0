"""How triples become a model's input, and a text and its plan become its target."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import product
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.names import clean_triple, one_line, property_key
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import (
    OBJECT,
    SUBJECT,
    Templates,
    as_sentence,
    fill,
    is_template,
    templates_for,
)
from prince_fairseq.prepare import orderings, tags

CHOICES = {
    "order": ("given", "dfs", "bfs", "tree"),
    "plan": ("none", "order-text", "text-order", "pooled", "two-decoders", "order-only", "follow"),
    "plan_content": ("indices", "sentences", "triples"),
    "lexicalize": ("none", "plain", "tagged"),
    "template_choice": ("first", "merged", "random", "all"),
}
_VERSION = 1
_VARIANTS: dict[str, type["InputFormat"]] = {}  # Users' subclasses. A stored name never causes an import.


@dataclass(frozen=True)
class InputFormat:
    """All that decides a model's input. It holds its own tables, so a stored one gives the same input for ever.

    >>> InputFormat().source([Triple("Bandeja_paisa", "mainIngredient", "Chorizo")])
    '| Bandeja paisa :: main ingredient => Chorizo'
    """

    order: str = "given"
    plan: str = "none"
    plan_content: str = "indices"
    lexicalize: str = "none"
    template_choice: str = "first"
    indices: bool = False  # Number the triples in the input.
    clean_names: bool = True
    seed: int = 1  # For the random choice of templates.
    max_triples: int | None = None  # The most triples in a training input. A record: `source` takes any number.
    property_order: tuple[str, ...] = field(default=(), repr=False)  # Of siblings, by `property_key`.
    templates: Templates = field(default_factory=dict, repr=False)  # Any other property gets a rule-made one.
    header_units: bool = False  # (weight_kg, 14) is shown as (weight, 14 kg).

    def __init_subclass__(cls) -> None:
        _VARIANTS[cls.__name__] = cls

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                flag = f"--{name.replace('_', '-')}"
                raise PrinceError(f"{flag} {getattr(self, name)}: not known. Choose from {', '.join(choices)}.")
        if self.order == "tree" and self.lexicalize != "none":
            raise PrinceError("--order tree names each subject once, so it cannot take templates. Use --order dfs.")
        if self.order == "tree" and self.plan == "follow":
            raise PrinceError("--order tree cannot show triples in a plan's order. Use --order dfs.")
        if self.plan == "none" and self.plan_content != "indices":
            raise PrinceError("--plan-content has no effect without a plan. Add --plan order-text, or leave it out.")
        if self.lexicalize == "none" and (self.templates or self.template_choice != "first"):
            raise PrinceError("--templates and --template-choice do nothing alone. Add --lexicalize tagged or plain.")

    def to_json(self) -> dict[str, Any]:
        stored = {item.name: getattr(self, item.name) for item in fields(self)}
        templates = {key: list(wordings) for key, wordings in self.templates.items()}
        if not self.header_units:  # So that a format stored before this field is still stored the same.
            del stored["header_units"]
        if type(self) is not InputFormat:
            stored["variant"] = type(self).__name__
        return {"version": _VERSION, **stored, "property_order": list(self.property_order), "templates": templates}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "InputFormat":
        try:
            settings = {**stored}
            if settings.pop("version", _VERSION) > _VERSION:
                raise PrinceError("the stored input format is newer than this release. Upgrade prince-fairseq.")
            settings["property_order"] = tuple(settings.get("property_order", ()))
            settings["templates"] = {key: tuple(found) for key, found in settings.get("templates", {}).items()}
            if not all(is_template(one) for found in settings["templates"].values() for one in found):
                raise ValueError("a template lacks a slot")
            variant = settings.pop("variant", None)
            if variant is not None and variant not in _VARIANTS:
                raise PrinceError(
                    f"the stored input format is {variant!r}, a subclass of InputFormat that is not imported. "
                    "Name its module in PRINCE_EXTENSIONS."
                )
            return (cls if variant is None else _VARIANTS[variant])(**settings)
        except (TypeError, ValueError, AttributeError) as error:
            raise PrinceError(f"the stored input format is damaged ({error}). Make its folder again.") from error

    def differences(self, other: "InputFormat") -> list[str]:
        """The settings that make the two write other inputs."""
        ours, theirs = self.to_json(), other.to_json()
        return [name for name in ours | theirs if name != "max_triples" and ours.get(name) != theirs.get(name)]

    def with_templates(self, own: Templates) -> "InputFormat":
        """With `own` in place of its templates for those properties, if it shows templates at all."""
        return self if self.lexicalize == "none" else replace(self, templates={**self.templates, **own})

    @property
    def writes_text(self) -> bool:
        """False for the first model of a pipeline, which writes only plans."""
        return self.plan != "order-only"

    def shown_order(self, triples: Sequence[Triple]) -> list[int]:
        """Indices into `triples`, in the order that the model sees them. A plan's indices point into this list."""
        named, ranks = self._named(triples), self._ranks(triples)
        if self.order == "given":
            return orderings.as_given(named, ranks)
        if self.order == "bfs":
            return list(orderings.breadth_first(named, ranks))
        return [step.triple for step in orderings.depth_first(named, ranks)]

    def source(self, triples: Sequence[Triple]) -> str:
        """The input from which the model writes its text."""
        return next(self.sources(triples))

    def sources(
        self, triples: Sequence[Triple], *, order: Sequence[int] | None = None, task: str = "text"
    ) -> Iterator[str]:
        """`source`, then, if `template_choice` is "all", the input under each other combination of templates.

        `order` replaces `shown_order`, for a model that follows a plan. `task` is "text" or "plan", for a pooled model.
        """
        prefix = f"{task}: " if self.plan == "pooled" else ""
        if self.order == "tree":
            yield prefix + self._tree(triples)
            return
        named = self._named(triples)
        shown = [named[index] for index in (self.shown_order(triples) if order is None else order)]
        start = "" if self.lexicalize == "plain" else f"{tags.FACT} "
        for clauses in product(*self._clauses(shown)):
            yield prefix + " ".join(f"{start}{self._label(place)}{clause}" for place, clause in enumerate(clauses))

    def plan_text(self, triples: Sequence[Triple], sentences: Sequence[Sequence[int]]) -> str:
        """A plan, given as indices into `triples` for each sentence, as the model writes it."""
        if self.plan_content == "triples":
            named = self._named(triples)
            return " ".join(f"{tags.FACT} {_flat(named[index])}" for sentence in sentences for index in sentence)
        place = {index: str(place) for place, index in enumerate(self.shown_order(triples))}
        boundary = f" {tags.SENTENCE_END} " if self.plan_content == "sentences" else " "
        return boundary.join(" ".join(place[index] for index in sentence) for sentence in sentences)

    def target(self, text: str, plan: str = "", *, task: str = "text") -> str:
        """What the decoder learns to write. `split_plan` undoes it."""
        text = tags.escape_text(one_line(text))
        if self.plan == "order-only" or task == "plan":
            return f"{plan} {tags.TEXT_FOLLOWS}"
        if self.plan == "order-text":
            return f"{plan} {tags.TEXT_FOLLOWS} {text}"
        if self.plan == "text-order":
            return f"{text} {tags.PLAN_FOLLOWS} {plan}"
        return text

    def _named(self, triples: Sequence[Triple]) -> list[Triple]:
        if self.header_units:
            triples = [with_unit(triple, self.templates) for triple in triples]
        return [clean_triple(triple) if self.clean_names else Triple(*map(one_line, triple)) for triple in triples]

    @cached_property
    def _property_ranks(self) -> dict[str, int]:
        return {key: rank for rank, key in enumerate(self.property_order)}

    def _ranks(self, triples: Sequence[Triple]) -> list[int] | None:
        known = self._property_ranks
        return [known.get(property_key(property_), len(known)) for _, property_, _ in triples] if known else None

    def _label(self, place: int) -> str:
        return f"{place}: " if self.indices else ""

    def _tree(self, triples: Sequence[Triple]) -> str:
        named = self._named(triples)
        words: list[str] = []
        open_nodes = 0
        for place, step in enumerate(orderings.depth_first(named, self._ranks(triples))):
            subject, property_, object_ = map(tags.escape_value, named[step.triple])
            if step.starts_tree:
                words += [*[tags.CLOSE] * open_nodes, tags.FACT, subject]
                open_nodes = 0
            words += [tags.OPEN] if step.depth == open_nodes else [tags.CLOSE] * (open_nodes - step.depth - 1)
            open_nodes = step.depth + 1
            words += [tags.PROPERTY, self._label(place) + property_, tags.OBJECT, object_]
        return " ".join(words + [tags.CLOSE] * open_nodes)

    def _clauses(self, shown: Sequence[Triple]) -> list[list[str]]:
        """For each triple, the ways in which it may be written."""
        if self.lexicalize == "none":
            return [[_flat(triple)] for triple in shown]
        options = [[self._worded(triple, one) for one in templates_for(triple[1], self.templates)] for triple in shown]
        if self.template_choice == "first":
            return [clauses[:1] for clauses in options]
        if self.template_choice == "merged":
            return [[f" {tags.ALTERNATIVE} ".join(clauses)] for clauses in options]
        if self.template_choice == "random":
            # Seeded by the facts, so that an input is the same in training and in use. Of Python's draws, only
            # `random()` is promised to stay the same across releases.
            draw = random.Random(f"{self.seed} {' '.join(map(_flat, shown))}").random
            return [[clauses[int(draw() * len(clauses))]] for clauses in options]
        return options

    def _worded(self, triple: Triple, template: str) -> str:
        subject, object_ = tags.escape_value(triple.subject), tags.escape_value(triple.object)
        if self.lexicalize == "plain":
            return fill(as_sentence(tags.escape_value(template)), subject, object_)
        spaced = one_line(template.replace(SUBJECT, f" {SUBJECT} ").replace(OBJECT, f" {OBJECT} "))
        return fill(
            tags.escape_value(spaced),
            f"{tags.OPEN} {subject} {tags.CLOSE}",
            f"{tags.OPEN_OBJECT} {object_} {tags.CLOSE_OBJECT}",
        )


def _flat(triple: Triple) -> str:
    subject, property_, object_ = map(tags.escape_value, triple)
    return f"{subject} {tags.PROPERTY} {property_} {tags.OBJECT} {object_}"
