import random
from itertools import combinations, permutations

from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.prepare.gold_plans import plan_of
from prince_fairseq.prepare.property_order import learn_property_order


def flat(plan):
    return [index for sentence in plan for index in sentence]


def told(*properties):
    triples = tuple(Triple("s", name, "o") for name in properties)
    return Entry("id", triples, (Reference("text", (tuple(range(len(triples))),)),))


def test_a_plan_is_read_off_a_text_that_has_none():
    triples = [
        Triple("Ada", "nationality", "United_Kingdom"),
        Triple("Ada", "deathPlace", "Zürich"),
        Triple("Ada", "spouse", "William_King_(earl)"),
        Triple("Ada", "birthPlace", "St._Albans"),
    ]
    text = "Ada, born in St. Albans, married William. The Briton died in Zurich."
    assert plan_of(triples, Reference(text)) == [[3, 2], [1, 0]]
    assert plan_of(triples, Reference("Nothing.")) == [[0, 1, 2, 3]]


def test_plans_read_off_texts_mostly_equal_the_gold_ones(real_data):
    agreements = []
    for entry in open_dataset(real_data / "webnlg_enriched").entries("dev"):
        for reference in entry.references if len(entry.triples) > 1 else ():
            derived = flat(plan_of(entry.triples, Reference(reference.text)))
            assert sorted(derived) == sorted(flat(reference.plan)) == list(range(len(entry.triples)))
            agreements.append(derived == flat(reference.plan))
    assert sum(agreements) / len(agreements) > 0.65


def test_the_learned_order_follows_the_majority_and_counts_only_siblings():
    strangers = Entry("id", (Triple("a", "death", "b"), Triple("b", "birth", "c")), (Reference("text", ((0, 1),)),))
    entries = [told("birth", "job", "death"), told("birth", "death"), told("death", "birth"), *[strangers] * 5]
    assert learn_property_order(entries) == (("birth", "job", "death"), 5, 4)


def test_the_learned_order_comes_close_to_an_exhaustive_search():
    found = best = 0
    for seed in range(20):
        dice = random.Random(seed)
        orders = [dice.sample("abcde", 3) for _ in range(15)]
        pairs = [pair for order in orders for pair in combinations(order, 2)]
        scores = {keys: sum(keys.index(a) < keys.index(b) for a, b in pairs) for keys in permutations("abcde")}
        learned = learn_property_order(told(*order) for order in orders)
        assert learned.agreeing == scores[learned.keys]
        found, best = found + learned.agreeing, best + max(scores.values())
    assert found >= 0.99 * best


def test_coverage_is_near_the_papers_70_percent(real_data):
    learned = learn_property_order(open_dataset(real_data / "webnlg_enriched").entries("train"))
    assert 0.70 <= learned.agreeing / learned.pairs < 0.75
