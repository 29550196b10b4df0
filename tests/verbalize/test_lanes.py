"""A window's slices run side by side."""

import random
import threading
import time

import pytest

from prince_fairseq import Verbalizer
from prince_fairseq.check.verifier.entailment import Entailment
from prince_fairseq.check.verifier.relations import SHIPPED
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.windows import in_lanes
from prince_fairseq.verbalize.engine import Engine


def test_results_keep_the_inputs_order():
    draw = random.Random(1)
    for _ in range(50):
        window, size, slices = draw.choices(range(30), k=draw.randrange(60)), draw.randint(1, 9), []

        def work(items, slices=slices):
            slices.append(items)
            return [-item for item in items]

        assert in_lanes(work, window, size, lambda item: item) == [-item for item in window]
        assert max(map(len, slices)) <= size
        assert [item for items in sorted(map(sorted, slices)) for item in items] == sorted(window)


def test_slices_overlap_and_an_error_reaches_the_caller():
    both = threading.Barrier(2, timeout=60)

    def work(items):
        both.wait()
        raise PrinceError(f"slice {items}")

    with pytest.raises(PrinceError, match=r"slice \[4, 3\]"):
        in_lanes(work, [1, 2, 3, 4], 2, lambda item: item)


def test_a_long_stream_has_the_texts_of_single_calls_and_keeps_to_its_threads(trained, checker, monkeypatch):
    running, counts = [], []

    def counted(method):
        def call(*arguments):
            running.append(method)
            counts.append(len(running))
            time.sleep(0.005)  # Lets another thread in.
            result = method(*arguments)
            running.pop()
            return result

        return call

    monkeypatch.setattr(Engine, "_search", counted(Engine._search))
    monkeypatch.setattr(Entailment, "_chances", counted(Entailment._chances))
    inputs = [*trained.graphs * 2, [("Grace Hopper", "birthPlace", "New York")]]
    random.Random(1).shuffle(inputs)
    verbalizer = Verbalizer(trained.model, threads=1)
    results = list(verbalizer.stream(inputs))
    assert max(counts) == 1
    for facts, result in list(zip(inputs, results, strict=True))[::4]:
        alone = verbalizer.verbalize(facts)
        assert (result.text, result.method) == (alone.text, alone.method)


def test_the_verifier_answers_a_pair_once_and_forgets_in_time(checker, monkeypatch):
    verifier, asked = Entailment(SHIPPED, 1), []
    ask = verifier._asked
    monkeypatch.setattr(verifier, "_asked", lambda pairs: asked.extend(pairs) or ask(pairs))
    true, false = (("The kiln is in Orvale.", f"The kiln is in {place}.") for place in ("Orvale", "Tessaly"))
    yes, no, again = verifier([true, false, true])
    assert yes == again > 0.5 > no
    assert verifier([false]) == [no] and asked == [true, false]
    monkeypatch.setattr("prince_fairseq.check.verifier.entailment._REMEMBERED", 1)
    assert verifier([false]) == pytest.approx([no], abs=0.01) and asked == [true, false, false]
