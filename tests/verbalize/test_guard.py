"""The guard's steps, with a stand-in whose beams are given."""

import random
from dataclasses import replace

import pytest

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.verbalize.choosing import Candidate
from prince_fairseq.verbalize.guard import Writer
from prince_fairseq.verbalize.pronouns import guessed_pronouns
from prince_fairseq.verbalize.splitting import parts_that_fit

BORN, PARTY = Triple("Ada", "birthPlace", "Oslo"), Triple("Ada", "party", "Labour")
BOTH = (BORN, PARTY)


class GivenBeams:
    def __init__(self, beams):
        self.beams = beams

    def fits(self, triples):
        return True

    def candidates(self, graphs):
        return [[*map(Candidate, self.beams.get(graph, []))] for graph in graphs]


class GivenVerdicts:
    """`wrong` has the facts that a text misstates, and `scores` the scores that are not 1."""

    def __init__(self, wrong=(), scores=()):
        self.wrong, self.scores, self.asked = dict(wrong), dict(scores), []

    def __call__(self, checked):
        self.asked += [found.text for _, found in checked]
        return [
            replace(found, misstated=self.wrong.get(found.text, ()), score=self.scores.get(found.text, 1.0))
            for _, found in checked
        ]


def written(beams, guard=True, verbatim="figures", judge=None, free_words=()):
    """What is written for the first graph in `beams`."""
    wordings = Wordings(free_words=tuple(free_words))
    writer = Writer(GivenBeams(beams), shipped_templates(), wordings, guard=guard, verbatim=verbatim, judge=judge)
    [passages] = writer.write([next(iter(beams))])
    return [(passage.text, passage.method) for passage in passages]


def test_the_best_candidate_without_a_finding_is_taken():
    beam = ["Ada of Oslo.", "Ada of Oslo led Labour in 1990.", "Ada of Oslo is in Labour.", "Labour's Ada, of Oslo."]
    assert written({BOTH: beam}) == [(beam[2], "beam")]
    assert written({BOTH: beam[2:]}) == [(beam[2], "model")]
    assert written({BOTH: beam}, guard=False) == [(beam[0], "model")]


def test_a_dropped_fact_is_retried_alone():
    beams = {BOTH: ["Ada joined Oslo."], (BORN,): ["Ada is from Oslo."], (PARTY,): ["Ada joined Labour."]}
    assert [text for text, _ in written(beams)] == ["Ada is from Oslo.", "Ada joined Labour."]


def test_a_text_that_invents_is_dropped_whole_and_templates_come_last():
    beams = {BOTH: ["Ada of Bergen joined Labour."], (BORN,): ["Ada of Bergen."], (PARTY,): ["Ada joined Labour."]}
    assert written(beams) == [("Ada was born in Oslo.", "template"), ("Ada joined Labour.", "model")]


def test_facts_left_to_the_templates_are_joined():
    assert written({(BORN, Triple("Ada", "spouse", "Bo")): []}) == [
        ("Ada was born in Oslo and is married to Bo.", "template")
    ]


def test_of_two_sound_candidates_the_one_that_rewords_less_is_taken():
    beam = ["Ada is from the UK.", "Ada is from the United Kingdom."]
    assert written({(Triple("Ada", "birthPlace", "United_Kingdom"),): beam}) == [(beam[1], "beam")]


def test_figures_stay_as_given_and_names_on_request():
    figures = (Triple("Ada", "birthDate", '"1815-12-10"'), Triple("Ada", "debt", "-4100.0 (pounds)"))
    beams = {figures: ["Ada, born on the 10th of December 1815, had -4,100 pounds."]}
    assert written(beams, verbatim="none") == [(beams[figures][0], "model")]
    assert written(beams) == [("Ada, born on 1815-12-10, had -4100.0 pounds.", "model")]
    beams = {(Triple("Ada", "birthPlace", "Norway"),): ["Ada is Norwegian."]}
    assert written(beams) == [("Ada is Norwegian.", "model")]
    assert written(beams, verbatim="all") == [("Ada was born in Norway.", "template")]


@pytest.mark.parametrize(
    ("values", "text", "respelled"),
    [
        (["3.0"], "Ada is 3 metres up, on the 3rd floor.", "Ada is 3.0 metres up, on the 3rd floor."),
        (["2.0"], "Ada owns 2 km2.", "Ada owns 2.0 km2."),
        (["03/04/1990", "04/03/1990"], "Ada came on March 4, 1990 and left on April 3, 1990.", None),
    ],
)
def test_what_only_looks_like_a_facts_figure_is_not_respelled(values, text, respelled):
    graph = tuple(Triple("Ada", "value", value) for value in values)
    assert written({graph: [text]}) == [(respelled or text, "model")]


def test_splitting_keeps_every_triple_once():
    draw = random.Random(1)
    for _ in range(300):
        names, limit = "abcdefgh"[: draw.randint(1, 8)], draw.randint(1, 7)
        graph = tuple(Triple(draw.choice(names), str(key), draw.choice(names)) for key in range(draw.randint(1, 40)))
        parts = parts_that_fit(graph, lambda part, limit=limit: len(part) <= limit)
        assert sorted(triple for part in parts for triple in part) == sorted(graph)
        assert all(0 < len(part) <= limit for part in parts)


@pytest.mark.parametrize("verbatim", ["figures", "all"])
def test_a_no_is_never_told_as_yes(verbatim):
    flag = Triple("Ada", "retired", "false")
    beam = ["Ada of Oslo is retired.", "Ada of Oslo is not retired."]
    assert written({(BORN, flag): beam}, verbatim=verbatim) == [(beam[1], "beam")]
    beams = {(BORN, flag): beam[:1], (BORN,): ["Ada is from Oslo."], (flag,): ["Ada is retired."]}
    assert written(beams, verbatim=verbatim) == [("Ada is from Oslo.", "model"), ("Ada is not retired.", "template")]


def test_a_time_is_respelled_with_its_half_of_the_day():
    graph = (Triple("Ada", "arrival", "19:05"), Triple("Ada", "departure", "21:00"))
    beams = {graph: ["Ada comes at 7:05 p.m. and leaves at 9 p.m."]}
    assert written(beams) == [("Ada comes at 19:05 and leaves at 21:00.", "model")]


def test_the_judge_reads_on_only_if_the_first_sound_candidate_leaves_doubt():
    beam = ["Ada of Oslo.", "Ada died in Oslo, for Labour.", "Ada of Oslo is near Labour.", "Ada of Oslo is in Labour."]
    judge = GivenVerdicts({beam[1]: (BORN,)}, {beam[2]: 0.6})
    assert written({BOTH: beam}, judge=judge) == [(beam[3], "beam")]
    assert judge.asked == beam[1:]
    judge = GivenVerdicts()
    assert written({BOTH: beam[::-1]}, judge=judge) == [(beam[3], "model")]
    assert judge.asked == [beam[3]]


def test_only_the_misstated_fact_is_retried_alone():
    spouse = Triple("Ada", "spouse", "Bo")
    beams = {
        (*BOTH, spouse): ["Ada of Oslo, in Labour, is Bo's boss."],
        BOTH: ["Ada of Oslo is in Labour."],
        (spouse,): ["Ada is Bo's boss."],
    }
    judge = GivenVerdicts({beams[graph][0]: (spouse,) for graph in beams if spouse in graph})
    assert written(beams, judge=judge) == [(beams[BOTH][0], "model"), ("Ada is married to Bo.", "template")]


def test_a_model_that_never_learned_he_or_she_may_not_guess():
    beam = ["Ada is from Oslo. She is in Labour.", "Ada of Oslo is in Labour."]
    assert written({BOTH: beam}, free_words=["is"]) == [(beam[1], "beam")]
    assert written({BOTH: beam}, free_words=["is", "she"]) == [(beam[0], "model")]
    told = (*BOTH, Triple("Ada", "gender", "female"))
    assert "She" in written({told: [f"{beam[0]} Ada is female."]}, free_words=["is"])[0][0]


@pytest.mark.parametrize(
    ("fact", "allowed"),
    [
        (("Kim Lee", "city", "Jackson, MS"), ""),
        (("Kim Lee", "club", "Man United"), ""),
        (("Kim Lee", "shirt size", "M"), ""),
        (("Kim Lee", "Sex", "M"), "He"),
        (("Kim Lee", "gender", "female"), "She"),
        (("Kim Lee", "pronouns", "she/her"), "She"),
        (("Mr. Lee", "city", "Oslo"), "He"),
    ],
)
def test_a_pronoun_needs_a_fact_that_gives_it(fact, allowed):
    assert [
        word for word in ("He", "She") if not guessed_pronouns([Triple(*fact)], f"{word} is here.")
    ] == allowed.split()


def test_a_word_said_twice_is_not_chosen():
    beam = ["Ada is from Oslo, in the party party Labour.", "Ada of Oslo is in Labour."]
    assert written({BOTH: beam}) == [(beam[1], "beam")]
