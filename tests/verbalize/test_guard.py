"""The guard's steps, with a stand-in whose beams are given."""

import random

import pytest

from prince_fairseq.check.wordings import Wordings
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.verbalize.guard import Writer
from prince_fairseq.verbalize.splitting import parts_that_fit

BORN, PARTY = Triple("Ada", "birthPlace", "Oslo"), Triple("Ada", "party", "Labour")
BOTH = (BORN, PARTY)


class GivenBeams:
    def __init__(self, beams):
        self.beams = beams

    def fits(self, triples):
        return True

    def candidates(self, graphs):
        return [self.beams.get(graph, []) for graph in graphs]


def written(beams, guard=True, verbatim="figures"):
    """What is written for the first graph in `beams`."""
    writer = Writer(GivenBeams(beams), shipped_templates(), Wordings(), guard=guard, verbatim=verbatim)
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
