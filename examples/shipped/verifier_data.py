"""The verifier's training data: lines of a premise, a claim, and whether the one entails the other.

A wrong pair mostly comes with the right pair that is most like it, so that only the fault tells them apart.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import public
import sentencex
from faults import Faults, is_mutual
from grammar import Grammar, Sentence
from lexicon import HELD_OUT, read_lexicon
from records import Fact, Records
from written import read_written

from prince_fairseq.check.checker import check_text, parts_of
from prince_fairseq.check.verifier.questions import claim_of
from prince_fairseq.facts.flags import answer_of
from prince_fairseq.facts.names import clean_triple
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.verbalize.readable import spelled_for_people


class Pair(NamedTuple):
    premise: str
    claim: str
    entails: bool


def _claim(triple: Triple) -> str:
    return claim_of(triple, shipped_templates())


def _stated(text: str, triple: Triple, entails: bool) -> Pair:
    return Pair(text, _claim(triple), entails)


def _supported(triples: Iterable[Triple], sentence: str, entails: bool) -> Pair:
    return Pair(" ".join(map(_claim, triples)), sentence, entails)


def _sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in sentencex.segment("en", text)]


def _meaning(fact: Fact) -> tuple[object, ...]:
    return fact.subject, fact.property, fact.said, fact.answer


def generated(draw: random.Random, count: int, seed: int) -> Iterator[Pair]:
    records, grammar = Records(read_lexicon(), seed), Grammar(seed, plain=False)
    faults, domains = Faults(records, seed), [name for name in records.lexicon if name not in HELD_OUT]

    def text_of(sentences: Sequence[Sentence], fact: Fact) -> str:
        """Mostly only as far as the fact's value is named, which saves time."""
        named = [place for place, one in enumerate(sentences) if fact in one.facts or fact.said in one.text]
        kept = sentences[: named[-1] + 1] if named and draw.random() < 0.7 else sentences
        text = " ".join(sentence.text for sentence in kept)
        triples = [triple for sentence in kept for one in sentence.facts for triple in one.triples()]
        return spelled_for_people(triples, text, shipped_templates()) if draw.random() < 0.4 else text

    def claim(fact: Fact, is_template: bool) -> str:
        return grammar.tell([fact])[0].text if is_template else _claim(draw.choice(fact.triples()))

    def spoiled() -> Iterator[tuple[list[Fact], list[Fact]]]:
        while True:
            facts = records.draw(draw.choice(domains))[:5]
            if found := faults.spoil(facts):
                yield (found[0], facts) if found[1] and draw.random() < 0.4 else (facts, found[0])

    for facts, told in islice(spoiled(), count):
        wrong, is_template = grammar.tell(told), draw.random() < 0.25
        text = " ".join(sentence.text for sentence in wrong)
        lost = [fact for fact in facts if _meaning(fact) not in map(_meaning, told)]
        made_up = [fact for fact in told if _meaning(fact) not in map(_meaning, facts)]
        if lost:
            fact = draw.choice(lost)
            asked = claim(fact, is_template)
            yield Pair(text if draw.random() < 0.4 else text_of(wrong, fact), asked, False)
            if draw.random() < 0.6:
                yield Pair(text_of(grammar.tell(facts), fact), asked, True)
            else:
                fact = draw.choice(told)
                if _meaning(fact) in map(_meaning, facts) or all(
                    fact.property.headers != one.property.headers for one in lost
                ):
                    yield Pair(text_of(wrong, fact), claim(fact, is_template), True)
        if made_up and (not lost or draw.random() < 0.2):
            sentence = next(one for one in wrong if made_up[0] in one.facts)
            triples = [triple for fact in facts for triple in fact.triples()]
            yield _supported(triples, sentence.text, False)
            if draw.random() < 0.5 and not lost:
                yield _supported([triple for fact in told for triple in fact.triples()], sentence.text, True)
            else:
                yield _supported(triples, draw.choice(grammar.tell(facts)).text, True)


def _spoiled_fact(triples: Sequence[Triple], triple: Triple, draw: random.Random) -> Triple | None:
    """A fact that a right text for `triples` does not state, of the same names and values."""
    subject, property_, value = triple
    if (answer := answer_of(triple)) is not None:
        return Triple(subject, property_, "no" if answer else "yes")
    subjects = {one.subject for one in triples}
    is_name = value in subjects or re.fullmatch(r"[A-Z]\w+( [A-Z]\w+)+", value)
    options = [Triple(value, property_, subject)] * 2 if is_name and not is_mutual(property_) else []
    for other in triples:
        is_alike = re.sub(r"\d+", "0", other.object)[0].isalpha() == value[0].isalpha() and answer_of(other) is None
        if is_alike and other.subject == subject and other.object[0].isupper() == value[0].isupper():
            options.append(Triple(subject, property_, other.object))
        if other.subject not in (subject, value) and not re.search(
            "(?i)countr|locat|city|state|region|part", property_
        ):
            options.append(Triple(other.subject, property_, value))
    options = [one for one in options if one not in triples]
    return draw.choice(options) if options else None


def _of_right_text(triples: Sequence[Triple], text: str, draw: random.Random, times: int) -> Iterator[Pair]:
    for triple in draw.sample(list(triples), min(times, len(triples))):
        yield _stated(text, triple, True)
        if spoiled := _spoiled_fact(triples, triple, draw):
            yield _stated(text, spoiled, False)


def written(draw: random.Random) -> Iterator[Pair]:
    for triples, right, wrong, misstated, *_ in read_written():
        if draw.random() < 0.5:
            right, wrong = (spelled_for_people(triples, text, shipped_templates()) for text in (right, wrong))
        for triple in draw.sample(misstated, min(1, len(misstated))):
            yield from (_stated(right, triple, True), _stated(wrong, triple, False))
        yield from _of_right_text([*triples], right, draw, 1)
        rights, wrongs = _sentences(right), _sentences(wrong)
        changed = [sentence for sentence in wrongs if sentence not in rights]
        # A shorter text may only have dropped a fact, and then all that it says is so.
        if len(changed) == 1 and (not misstated or (len(wrong) >= len(right) - 3 and draw.random() < 0.4)):
            yield _supported(triples, changed[0], False)
            yield _supported(triples, next((one for one in rights if one not in wrongs), rights[0]), True)
        elif len(triples) > 1 and draw.random() < 0.3:
            left_out = draw.choice(triples)
            telling = [one for one in rights if clean_triple(left_out).object in one]
            if len(telling) == 1:
                yield _supported([one for one in triples if one != left_out], telling[0], False)
            yield _supported(triples, draw.choice(telling or rights), True)


def reworded(draw: random.Random, pattern: str, facts_asked: int) -> Iterator[Pair]:
    """Most facts of most texts are stated, so these ask about more right ones than wrong ones."""
    for triples, right, wrong, misstated, fault, *_ in read_written(pattern):
        if draw.random() < 0.3:
            right, wrong = (spelled_for_people(triples, text, shipped_templates()) for text in (right, wrong))
        for triple in misstated[:2]:
            yield from (_stated(right, triple, True), _stated(wrong, triple, False))
        others = [triple for triple in triples if triple not in misstated[:2]]
        for place, triple in enumerate(draw.sample(others, min(facts_asked, len(others)))):
            yield _stated(wrong if triple not in misstated and draw.random() < 0.25 else right, triple, True)
            if not place and draw.random() < 0.7 and (spoiled := _spoiled_fact(triples, triple, draw)):
                yield _stated(right, spoiled, False)
        rights, wrongs = _sentences(right), _sentences(wrong)
        changed = [sentence for sentence in wrongs if sentence not in rights]
        if len(changed) == 1 and (not misstated or (fault not in ("", "dropped") and draw.random() < 0.5)):
            yield _supported(triples, changed[0], False)
            yield _supported(triples, next((one for one in rights if one not in wrongs), rights[0]), True)
        elif draw.random() < 0.5:
            yield _supported(triples, draw.choice(rights), True)


def mined(draw: random.Random) -> Iterator[Pair]:
    """What the general model really wrote. Beside each wrong text stands the plain one for the same facts."""
    for record in read_written("reworded/*.txt"):
        triples, (text, is_right, misstated) = record.triples, record.generated
        for triple in misstated[:2]:
            yield from (_stated(text, triple, False), _stated(record.plain or record.right, triple, True))
        others = [triple for triple in triples if triple not in misstated]
        yield from (_stated(text, triple, True) for triple in draw.sample(others, min(2, len(others))) if text)
        if text and len(_sentences(text)) == 1 and not misstated and (not is_right or draw.random() < 0.4):
            yield _supported(triples, text, is_right)


def plain(draw: random.Random) -> Iterator[Pair]:
    for record in read_written("plain/*.txt"):
        yield from _of_right_text(record.triples, record.right, draw, 1)
        if draw.random() < 0.3:
            yield _supported(record.triples, draw.choice(_sentences(record.right)), True)


def _some(pairs: Iterable[Pair], share: float, draw: random.Random) -> Iterator[Pair]:
    """In runs, so that pairs which belong together mostly stay so."""
    listed = list(pairs)
    for start in range(0, len(listed), 8):
        if draw.random() < share:
            yield from listed[start : start + 8]


def rel2text(data: Path, draw: random.Random) -> Iterator[Pair]:
    for triple, text, verdict in public.rel2text_verdicts(data, "train"):
        subject, _, value = triple
        if verdict != "noisy" or draw.random() < 0.3:
            if verdict == "extra" or draw.random() < 0.2:
                yield _supported([triple], text, verdict in ("ok", "noisy"))
            else:
                yield _stated(text, triple, verdict != "corrupted")
        is_plain = text.count(subject) == text.count(value) == 1 and subject not in value and value not in subject
        if verdict == "ok" and is_plain and not is_mutual(triple.property) and draw.random() < 0.35:
            swapped = value.join(part.replace(value, subject) for part in text.split(subject))
            yield _stated(swapped, triple, False)


def crowd_written(data: Path, draw: random.Random) -> Iterator[Pair]:
    """Their texts now and then leave a fact out, so only the facts that the rules find are asked about."""
    for source, count in ((public.dart, 400), (public.viggo, 300), (public.e2e, 400)):
        texts = list(source(data))
        for triples, text in draw.sample(texts, min(count, len(texts))):
            findings = check_text(triples, text)
            found = [one for one in triples if set(parts_of(one)).isdisjoint(findings.missing)]
            yield from _of_right_text(found, text, draw, 1)
            if not findings.count and draw.random() < 0.5:
                yield _supported(triples, draw.choice(_sentences(text)), True)


def training_pairs(data: Path, round_: int) -> tuple[list[Pair], dict[str, int]]:
    """The pairs of a round, from 1, and how many came from each source."""
    draw = random.Random(round_)
    rounds: list[dict[str, Iterable[Pair]]] = [
        {
            "generated records": generated(draw, 3600, seed=2),
            "model-written texts": written(draw),
            "Rel2Text": rel2text(data, draw),
            "DART, ViGGO and E2E": crowd_written(data, draw),
        },
        {
            "generated records": generated(draw, 1200, seed=3),
            "model-written texts": chain(reworded(draw, "reworded/*.txt", 4), reworded(draw, "written/*.txt", 2)),
            "Rel2Text": rel2text(data, draw),
            "DART, ViGGO and E2E": crowd_written(data, draw),
        },
        {
            "labelled outputs": mined(draw),
            "model-written texts": chain(plain(draw), _some(reworded(draw, "reworded/*.txt", 4), 0.5, draw)),
            "Rel2Text": _some(rel2text(data, draw), 0.4, draw),
            "DART, ViGGO and E2E": _some(crowd_written(data, draw), 0.3, draw),
        },
    ]
    found = {pair: name for name, pairs in rounds[round_ - 1].items() for pair in pairs}
    return list(found), Counter(found.values())
