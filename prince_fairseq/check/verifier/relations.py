"""Adding the verifier's verdicts to what the rules found."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from operator import itemgetter
from statistics import fmean

from prince_fairseq.check.checker import Findings, Span, parts_of
from prince_fairseq.check.stated import template_sentences
from prince_fairseq.check.verifier.bars import FOR_CHECK, Bars
from prince_fairseq.check.verifier.questions import Question, about_facts, about_sentences, claim_of, sentences_of
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import Templates
from prince_fairseq.store.manifest import SHIPPED_MODELS

SHIPPED = SHIPPED_MODELS / "verifier"
_AGAINST_RULES = 0.5  # What is left of a chance where the rules have a finding. They are wrong now and then.
_SURE_OF_FLAG, _EVEN = 0.9, 0.5

Checked = tuple[Sequence[Triple], Findings]
Entails = Callable[[Sequence[tuple[str, str]]], list[float]]
_GIVEN = Question((), "")


class Relations:
    """`entails` gives the chance that a premise entails a claim, for many pairs at once."""

    def __init__(self, entails: Entails, templates: Templates, bars: Bars = FOR_CHECK) -> None:
        self._entails, self._templates, self._bars = entails, templates, bars

    def __call__(self, checked: Sequence[Checked]) -> list[Findings]:
        spans = [sentences_of(findings) for _, findings in checked]
        asked = [self._questions(*one, sentences) for one, sentences in zip(checked, spans, strict=True)]
        chances = self._answers([question for questions in asked for question in questions])
        return [
            _judged(*one, sentences, [chances[question] for question in questions], self._bars, self._templates)
            for one, sentences, questions in zip(checked, spans, asked, strict=True)
        ]

    def _questions(self, triples: Sequence[Triple], findings: Findings, spans: Sequence[Span]) -> list[Question]:
        """One for each fact, and then one for each sentence. What a template wrote needs no asking."""
        templated = list(template_sentences(triples, findings.text, self._templates))
        stated = {triple for told, _ in templated for triple in told}
        inside = {offset for _, span in templated for offset in range(*span)}
        is_given = [triple in stated for triple in triples]
        is_given += [all(at in inside or findings.text[at].isspace() for at in range(*span)) for span in spans]
        if all(is_given):
            return [_GIVEN] * len(is_given)
        claims = [claim_of(triple, self._templates) for triple in triples]
        questions = about_facts(triples, claims, findings, spans)
        questions += about_sentences(triples, claims, findings, spans, self._templates)
        return [_GIVEN if given else question for given, question in zip(is_given, questions, strict=True)]

    def _answers(self, questions: Sequence[Question]) -> dict[Question, float]:
        """A question's next premise is tried only if those before it leave doubt."""
        chances = dict.fromkeys(questions, 0.0) | {_GIVEN: 1.0}
        for turn in range(max(len(question.premises) for question in chances)):
            open_ = [one for one in chances if chances[one] < max(self._bars) and one.premises[turn:]]
            for one, chance in zip(
                open_, self._entails([(one.premises[turn], one.claim) for one in open_]), strict=True
            ):
                chances[one] = max(chances[one], chance)
        return chances


def _sentences_with(marks: Sequence[Span], sentences: Sequence[Span]) -> set[Span]:
    found: set[Span] = set()
    for start, end in marks:
        first, after = bisect_right(sentences, start, key=itemgetter(1)), bisect_left(sentences, end, key=itemgetter(0))
        found.update(sentences[first:after])
    return found


def _without_reworded_flags(triples: Sequence[Triple], findings: Findings, chances: Sequence[float]) -> Findings:
    """The rules know a yes/no fact only in its own words. They miss the no in "failed its test"."""
    flags = [(parts_of(one)[1], chance) for one, chance in zip(triples, chances, strict=False)]
    stated = findings.opposite_spans.keys() - {name for name, chance in flags if chance < _SURE_OF_FLAG}
    cleared = {span for name in stated for span in findings.opposite_spans[name]}
    return replace(
        findings,
        missing=tuple(name for name in findings.missing if name not in stated),
        unsupported_spans=tuple(span for span in findings.unsupported_spans if span not in cleared),
    )


def _judged(
    triples: Sequence[Triple],
    findings: Findings,
    spans: Sequence[Span],
    chances: Sequence[float],
    bars: Bars,
    templates: Templates,
) -> Findings:
    findings = _without_reworded_flags(triples, findings, chances)
    weighed, misstated, doubted, unsupported = [], [], set(), []
    naming = {name: _sentences_with(marks, spans) for name, marks in findings.mention_spans.items()}
    failing = {span for span, chance in zip(spans, chances[len(triples) :], strict=True) if chance < bars.sentence}
    with_finding = _sentences_with(findings.unsupported_spans, spans)
    for triple, chance, bar in zip(triples, chances, bars.of_facts(triples, findings.text, templates), strict=False):
        subject, value = parts_of(triple)
        if not failing.isdisjoint(naming.get(value, ())):  # The text is flagged anyway, so name the likely cause.
            bar = max(bar, _EVEN)
        is_missing = subject in findings.missing or value in findings.missing
        weighed.append(chance * _AGAINST_RULES if is_missing else chance)
        if is_missing or chance < bar:
            misstated.append(triple)
        if chance < bar and not is_missing and (telling := naming.get(value)):
            telling = telling & failing or telling  # Another fact may have the same value.
            doubted.add(min(telling & naming.get(subject, set()) or telling))
    for span, chance in zip(spans, chances[len(triples) :], strict=True):
        has_finding = span in with_finding
        weighed.append(chance * _AGAINST_RULES if has_finding else chance)
        if span in failing and not has_finding and span not in doubted:  # One fault is told once.
            unsupported.append(span)
    return replace(
        findings,
        misstated=tuple(misstated),
        misstating_sentences=tuple(sorted(doubted)),
        unsupported_sentences=tuple(unsupported),
        score=round(fmean(weighed), 3) if weighed else 1.0,
    )


def shipped_relations(
    templates: Templates, threads: int | None = None, bars: Bars = FOR_CHECK, pool: Executor | None = None
) -> Relations:
    """Its base model is downloaded on first use."""
    from prince_fairseq.check.verifier.entailment import Entailment

    return Relations(Entailment(SHIPPED, threads, pool=pool), templates, bars)
