"""Entries to the examples of one split, counting all that is cut, dropped or repaired on the way."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_entity, one_line, property_key
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.prepare.gold_plans import plan_of
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import Example
from prince_fairseq.prepare.predicted_plans import Prediction, read_order
from prince_fairseq.prepare.splitting import fingerprint
from prince_fairseq.store.vocabulary import Vocabulary

_MAX_COMBINATIONS = 128  # All of them, for WebNLG's seven triples with two templates each.


class _Telling(NamedTuple):
    """One reference, ready to learn from."""

    text: str
    plan: str
    order: tuple[int, ...]


class SplitMaker:
    """Makes the examples of one split. `counts`, `max_triples` and `fingerprints` are complete once they are read."""

    def __init__(
        self,
        name: str,
        form: InputFormat,
        vocabulary: Vocabulary,
        max_length: int,
        predicted: Sequence[Prediction] = (),
    ) -> None:
        self._name, self._form, self._vocabulary, self._max_length = name, form, vocabulary, max_length
        self._predicted = predicted
        self._planner = replace(form, plan="order-only")
        lead = len(vocabulary.encode("a"))  # Names count as they are spelled after another word.
        self._is_multi_token = lru_cache(maxsize=2**14)(lambda name: len(vocabulary.encode(f"a {name}")) > lead + 1)
        self.counts: Counter[str] = Counter()
        self.max_triples = 0
        self.fingerprints = array("q")

    def examples(self, entries: Iterable[Entry], *, training: bool) -> Iterator[Example]:
        for number, whole in enumerate(entries):
            self.counts["entries"] += 1
            entry = self._cut_to_fit(whole)
            tellings = self._tellings(entry)
            if training and not tellings:
                self.counts["dropped_entries_without_text"] += 1
                continue
            self._tally(entry, tellings)
            self.fingerprints.append(fingerprint(whole.triples))
            made = self._for_training(entry, tellings) if training else [self._for_testing(number, entry, tellings)]
            for example in made:
                self.counts["examples"] += 1
                self.counts["pairs"] += len(example.targets)
                yield example

    def _fits(self, text: str) -> bool:
        room = self._max_length - 2
        # No token is shorter than a byte, and sentencepiece adds one blank: most texts need no encoding.
        return len(text.encode()) < room or len(self._vocabulary.encode(text)) <= room

    def _cut_to_fit(self, entry: Entry) -> Entry:
        """Leave out the triples too long to stand alone, then the last ones, until the input fits."""

        def fits(triples: Sequence[Triple]) -> bool:
            return self._fits(self._form.source(triples))

        if fits(entry.triples):
            return entry
        usable = [index for index, triple in enumerate(entry.triples) if fits([triple])][: self._max_length]
        if not usable:
            raise PrinceError(
                f"{self._name}, entry {entry.id}: not one of its facts fits in {self._max_length} tokens. "
                "Shorten its values, or raise --max-length."
            )
        kept = usable[: _longest(len(usable), lambda size: fits([entry.triples[index] for index in usable[:size]]))]
        self.counts["cut_entries"] += 1
        self.counts["cut_triples"] += len(entry.triples) - len(kept)
        return _keeping(entry, kept)

    def _tellings(self, entry: Entry) -> list[_Telling]:
        tellings = []
        for reference in entry.references if entry.triples else ():
            sentences = () if self._form.plan == "none" else plan_of(entry.triples, reference)
            plan = self._form.plan_text(entry.triples, sentences) if sentences else ""
            if not all(self._fits(self._form.target(reference.text, plan, task=task)) for task in ("text", "plan")):
                self.counts["dropped_texts_too_long"] += 1
                continue
            if sentences:
                self.counts["plans_derived" if reference.plan is None else "plans_gold"] += 1
            tellings.append(_Telling(reference.text, plan, tuple(chain.from_iterable(sentences))))
        return tellings

    def _tally(self, entry: Entry, tellings: Sequence[_Telling]) -> None:
        self.max_triples = max(self.max_triples, len(entry.triples))
        spell = clean_entity if self._form.clean_names else one_line
        entities = {spell(name) for subject, _, object_ in entry.triples for name in (subject, object_)}
        self.counts["texts"] += len(tellings)
        self.counts["triples"] += len(entry.triples)
        self.counts["entities"] += len(entities)
        self.counts["multi_token_entities"] += sum(map(self._is_multi_token, entities))
        if self._form.lexicalize != "none":
            unknown = (property_key(triple.property) not in self._form.templates for triple in entry.triples)
            self.counts["triples_with_rule_made_template"] += sum(unknown)

    def _example(self, entry: Entry, source: str, tellings: Sequence[_Telling], task: str = "text") -> Example:
        targets = tuple(self._form.target(telling.text, telling.plan, task=task) for telling in tellings)
        plans = tuple(telling.plan for telling in tellings if self._form.plan not in ("none", "follow"))
        return Example(entry.id, source, targets, plans, tuple(one_line(one.text) for one in entry.references))

    def _for_training(self, entry: Entry, tellings: Sequence[_Telling]) -> Iterator[Example]:
        by_order: dict[tuple[int, ...] | None, list[_Telling]] = {}
        for telling in tellings:
            by_order.setdefault(telling.order if self._form.plan == "follow" else None, []).append(telling)
        for task in ("text", "plan") if self._form.plan == "pooled" else ("text",):
            for order, group in by_order.items():
                sources = self._form.sources(entry.triples, order=order, task=task)
                for number, source in enumerate(islice(sources, _MAX_COMBINATIONS)):
                    if (number == 0 and order is None and task == "text") or self._fits(source):
                        yield self._example(entry, source, group, task)
                    else:
                        self.counts["dropped_variants_too_long"] += 1
                if next(sources, None):
                    self.counts["inputs_with_capped_combinations"] += 1

    def _for_testing(self, number: int, entry: Entry, tellings: Sequence[_Telling]) -> Example:
        source = self._form.source(entry.triples)
        if number < len(self._predicted):
            order = self._predicted_order(self._predicted[number], entry)
            self.counts["predicted_plans_correct"] += any(list(telling.order) == order for telling in tellings)
            reordered = next(self._form.sources(entry.triples, order=order))
            if self._fits(reordered):
                source = reordered
            else:
                self.counts["predicted_plans_too_long"] += 1
        return self._example(entry, source, tellings)

    def _predicted_order(self, predicted: Prediction, entry: Entry) -> list[int]:
        expected = self._planner.source(entry.triples)
        if predicted.source is not None and predicted.source != expected:
            raise PrinceError(
                f"{predicted.place}: the planner saw {predicted.source[:80]!r}, but these flags show "
                f"entry {entry.id} of {self._name} as {expected[:80]!r}. Its plan would point at other triples. "
                "Use the planner's data set, split and flags, with --plan follow."
            )
        order, well_formed = read_order(predicted.plan, entry.triples, self._planner)
        self.counts["predicted_plans"] += 1
        self.counts["predicted_plans_repaired"] += not well_formed
        return order


def _longest(limit: int, fits: Callable[[int], bool]) -> int:
    """The largest size up to `limit` that fits, given that 1 does."""
    return bisect_left(range(2, limit + 1), True, key=lambda size: not fits(size)) + 1


def _keeping(entry: Entry, kept: Sequence[int]) -> Entry:
    place = {index: place for place, index in enumerate(kept)}

    def renumbered(reference: Reference) -> Reference:
        plan = (tuple(place[index] for index in sentence if index in place) for sentence in reference.plan or ())
        return replace(reference, plan=tuple(filter(None, plan)) or None)

    triples = tuple(entry.triples[index] for index in kept)
    return replace(entry, triples=triples, references=tuple(map(renumbered, entry.references)))
