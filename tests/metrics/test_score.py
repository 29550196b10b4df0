"""`prince score` and its metrics on small model-written cases."""

import json
import random
import sys
from functools import cache

import pytest
import sacrebleu
from rapidfuzz.distance import LCSseq

from commands import prince, refusal, run
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import ReadOptions, open_dataset
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.metrics.bleu import corpus_bleu
from prince_fairseq.metrics.protocols import PROTOCOLS
from prince_fairseq.metrics.ptb import ptb_tokens
from prince_fairseq.metrics.scoring import score, score_texts
from prince_fairseq.metrics.tables import score_table
from prince_fairseq.prepare.folder import prepare
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples

LIGHT = ["bleu", "rouge_l", "chrf", "ser", "parent"]


def generated(texts):
    """As fairseq-generate prints them with --nbest 2."""
    lines = ["2024-01-01 00:00:00 | INFO | fairseq_cli.generate | loading model(s) from a.pt"]
    for number in (2, 0, 3, 1):
        lines += [f"S-{number}\tsource", f"T-{number}\ttarget"]
        for text in (texts[number], "the second best"):
            lines += [f"H-{number}\t-0.5\t1 2 3", f"D-{number}\t-0.5\t{text}", f"P-{number}\t-0.1 -0.2"]
    return [*lines, "Generate test with beam=4: BLEU4 = 0.00"]


def test_json_report(dataset, perfect, saved):
    outputs = saved([*perfect[:3], ""])
    report = json.loads(prince("score", dataset, outputs, "--metrics", "bleu,rouge-l", "ser", "--json").stdout)
    assert report["protocol"] == "sacrebleu" and report["signature"].startswith("protocol:sacrebleu|entries:4|")
    assert report["seen"] == report["by_triples"]["1"] == pytest.approx({"bleu": 100, "rouge_l": 100, "ser": 0})
    assert (report["unseen"]["rouge_l"], report["unseen"]["ser"], report["all"]["ser"]) == (50, 60, 30)
    assert report["entries"] == {"all": 4, "seen": 2, "unseen": 2, "1": 2, "2": 2}


def test_every_way_of_saving_outputs_scores_the_same(dataset, perfect, saved):
    texts = [perfect[0], "Bergen ||| is on the Vosso.", "Fram sails.", perfect[3]]
    forms = [
        generated(texts),
        [json.dumps({"id": "1", "text": text, "missing": ["Oslo"]}) for text in texts],
        generated([f"1 0 >> {text}" for text in texts]),
        [f"{text} << 0 ; 1\r" for text in texts],
        [text.replace(" ", "\r", 1).replace(" ", "\u2028", 1) for text in texts],
        [f"\ufeff{texts[0]}", *texts[1:], "", ""],
    ]
    expected = score(dataset, saved(texts), metrics=LIGHT)
    assert 0 < expected["all"]["bleu"] < 100
    assert [score(dataset, saved(lines), metrics=LIGHT) for lines in forms] == [expected] * len(forms)


def test_texts_with_ids_are_paired_by_id_and_the_encoding_applies(dataset, perfect, saved, tmp_path):
    lines = [json.dumps({"id": number, "text": text}, ensure_ascii=False) for number, text in enumerate(perfect, 1)]
    (tmp_path / "outputs.jsonl").write_text("\n".join(reversed(lines)), encoding="cp865")
    report = score(open_dataset(dataset, ReadOptions(encoding="cp865")), tmp_path / "outputs.jsonl", metrics=["bleu"])
    assert report["all"]["bleu"] == pytest.approx(100)


def test_webnlg_2020_has_three_parts_and_ter_by_default(saved, monkeypatch):
    monkeypatch.setenv("PATH", "")  # METEOR is slow to start.
    monkeypatch.delenv("JAVA_HOME", raising=False)
    facts = "<modifiedtripleset><mtriple>a | b | c</mtriple></modifiedtripleset><lex>a b c d</lex>"
    entries = (f'<entry category="Film" eid="Id{number}">{facts}</entry>' for number in (1, 2, 3))
    xml = saved(["<benchmark>", *entries, "</benchmark>"], "rdf-to-text-generation-test-data-with-refs-en.xml")
    saved(['{"Id1": "type3", "Id2": "type1", "Id3": "type2"}'], "rdf-to-text-generation-test-instance-types.json")
    report = score(xml, saved(["a b", "a b c d", "c d a b"]))
    assert [report[part]["ter"] for part in ("seen", "unseen_entities", "unseen")] == [0, 25, 50]
    labels = [line.split("  ")[0] for line in score_table(report).splitlines()[2:6]]
    assert labels == ["all", "seen", "unseen entities", "unseen categories"]


def test_ptb_tokens_stay_on_their_lines(java):
    texts = ["A (b).", "c\rd", "", "e\u2028f\x0bg\x0ch\x85i", "<a", "href='x'>", "É ||| 😀", "Last."]
    tokens = ptb_tokens(texts)
    assert tokens[:4] == [["a", "-lrb-", "b", "-rrb-"], ["c", "d"], [], list("efghi")]
    assert (tokens[6][0], tokens[7]) == ("é", ["last"])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda texts: texts[:3], "holds 3 texts, but the test split of .* has 4 entries"),
        (lambda texts: [*texts, "more"], "holds 5 texts"),
        (lambda texts: ["", *texts[:3], ""], "holds 5 texts"),
        (lambda texts: [], "holds 0 texts"),
        (lambda texts: generated(texts)[:-10], "has no line D-1"),
        (lambda texts: generated(texts) * 2, "line 36: a second S-2"),
        (lambda texts: ["H-0\t-0.5\t1 2 3"], "has no line D-0"),
    ],
)
def test_outputs_that_do_not_match_the_split_are_refused(dataset, perfect, saved, spoil, message):
    with pytest.raises(PrinceError, match=f"outputs.txt.*{message}"):
        score(dataset, saved(spoil(perfect)))


def test_an_unknown_metric_is_refused(dataset, perfect, saved):
    assert "blue: no such metric" in refusal("score", dataset, saved(perfect), "--metrics", "blue")


def test_without_java_the_rest_still_comes(dataset, perfect, saved):
    command = [sys.executable, "-m", "prince_fairseq", "score", dataset, saved(perfect), "--protocol", "kgpt"]
    printed = run("env", "-u", "JAVA_HOME", "PATH=", *command).stdout
    assert printed.splitlines()[2].split()[:7] == ["all", "4", "100.00", "n/a", "n/a", "100.00", "0.00"]
    assert "METEOR, ROUGE-L unavailable: needs Java (`apt install" in printed


def test_a_broken_java_is_reported(dataset, perfect, saved, java, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:NoSuchOption")
    report = score(dataset, saved(perfect), metrics=["bleu", "meteor"])
    assert report["all"]["meteor"] is None and "NoSuchOption" in report["unavailable"]["meteor"]


@pytest.mark.parametrize("protocol", sorted(set(PROTOCOLS) - {"coco", "kgpt"}))
def test_empty_outputs_score_nothing(dataset, saved, protocol):
    report = score(dataset, saved([""] * 4), protocol=protocol, metrics=LIGHT)
    assert report["all"] == {"bleu": 0, "rouge_l": 0, "chrf": 0, "ser": 100, "parent": 0}


def test_entries_without_references(caplog):
    facts = (Triple("Oslo", "country", "Norway"),)
    entries = [Entry("1", facts), Entry("2", facts, (Reference("Oslo is in Norway."),))]
    texts = ["Oslo.", "Oslo is in Norway."]
    assert score_texts(entries, texts, metrics=["bleu"])["all"]["bleu"] == pytest.approx(100)
    assert "no reference or no facts: 1" in caplog.text
    assert score_texts(entries[:1], texts[:1], metrics=["ser"])["all"]["ser"] == 50
    with pytest.raises(PrinceError, match="has no references"):
        score_texts(entries[:1], texts[:1])


@pytest.mark.parametrize(
    ("entity", "reference", "text", "is_missing"),
    [
        ("São_Paulo,_Brazil", Reference("-"), "sao paulo brazil", False),
        ("Man", Reference("-"), "Germany", True),
        ("Turn_Me_On_(album)", Reference("-"), "Turn Me On", False),
        ("1200.50", Reference("-"), "1,200.5m", False),
        ("1200.0", Reference("-"), "12", True),
        ("1969-07-01", Reference("-"), "July 1st, 1969", False),
        ("1969-07-01", Reference("-"), "July 2nd, 1969", True),
        ("Italy", Reference("An Italian dish."), "It is Italian.", False),
        ("United_States", Reference("-", wordings=(("United_States", "an American"),)), "She is American.", False),
        ("United_States", Reference("-", wordings=(("Ann", "an American"),)), "She is American.", True),
    ],
)
def test_slot_error_rate(entity, reference, text, is_missing):
    entry = Entry("1", (Triple("Ann", "likes", entity), Triple("Ann", "knows", entity)), (reference,))
    assert score_texts([entry], [f"Ann: {text}"], metrics=["ser"])["all"]["ser"] == 50 * is_missing


def test_common_subsequence_against_its_definition():
    @cache
    def longest(first, second):
        if not first or not second:
            return 0
        if first[0] == second[0]:
            return 1 + longest(first[1:], second[1:])
        return max(longest(first[1:], second), longest(first, second[1:]))

    chance = random.Random(0)
    for _ in range(100):
        first, second = ("".join(chance.choices("abcd", k=chance.randint(0, size))) for size in (80, 12))
        assert LCSseq.similarity(first, second) == longest(first, second)


def test_ter_against_sacrebleus():
    chance = random.Random(0)
    rows = [[" ".join(chance.choices("aAbcde.", k=chance.randint(low, 11))) for low in (0, 1, 1)] for _ in range(60)]
    entries = [Entry("1", (Triple("a", "b", "c"),), tuple(map(Reference, texts))) for _, *texts in rows]
    texts, *references = zip(*rows, strict=True)
    found = score_texts(entries, texts, protocol="sacrebleu", metrics=["ter"])["all"]["ter"]
    assert found == pytest.approx(sacrebleu.corpus_ter(texts, references).score)


def test_plan_accuracy_and_the_mark_for_templates(dataset, saved, tmp_path, bart_vocabulary):
    pairs = tmp_path / "pairs"
    prince("prepare", dataset, "--vocab", bart_vocabulary, "--out", pairs, "--plan=order-text", "--lexicalize=tagged")
    targets = [example.targets[0] for example in read_examples(pairs, "test")]
    assert targets[3].startswith("1 0 >> ")
    outputs = saved([*targets[:2], targets[2].partition(">> ")[2], targets[3].replace("1 0", "0 1")])
    report = score(dataset, outputs, metrics=["bleu", "plan_accuracy"], pairs=pairs)
    assert [report[subset]["plan_accuracy"] for subset in ("all", "seen", "unseen")] == [50, 100, 0]
    assert report["all"]["bleu"] == pytest.approx(100) and report["unseen_used_templates"]
    assert "unseen*" in prince("score", dataset, outputs, "--pairs", pairs, "--metrics", "bleu").stdout
    with pytest.raises(PrinceError, match="needs gold plans"):
        score(dataset, outputs, metrics=["plan_accuracy"])
    with pytest.raises(PrinceError, match="its test split was not made from"):
        score(dataset / "train.jsonl", outputs, pairs=pairs)


def test_a_pooled_model_is_scored_on_the_split_that_asks_for_plans(dataset, saved, tmp_path, bart_vocabulary):
    pairs = tmp_path / "pairs"
    prepare(open_dataset(dataset), bart_vocabulary, pairs, InputFormat(plan="pooled"))

    def decoded(split):
        rows = enumerate(read_examples(pairs, split))
        return saved(f"S-{n}\t{one.source}\nD-{n}\t-1\t{one.targets[0].replace('1 0', '0 1')}" for n, one in rows)

    report = score(dataset, decoded("test-plans"), split="test-plans", pairs=pairs)
    assert (report["all"], report["by_triples"]["2"]) == ({"plan_accuracy": 75}, {"plan_accuracy": 50})
    with pytest.raises(PrinceError, match="generated from other inputs"):
        score(dataset, decoded("test-plans"), pairs=pairs)
    with pytest.raises(PrinceError, match="the split test-plans"):
        score(dataset, decoded("test"), metrics=["plan_accuracy"], pairs=pairs)


def test_a_planner_is_scored_on_the_part_that_prepare_held_out(dataset, saved, tmp_path, bart_vocabulary):
    pairs = tmp_path / "pairs"
    prince("prepare", dataset / "test.jsonl", "--vocab", bart_vocabulary, "--out", pairs, "--plan", "order-only")
    outputs = saved(example.targets[0] for example in read_examples(pairs, "valid"))
    report = score(dataset / "test.jsonl", outputs, split="dev", pairs=pairs)
    assert (report["all"], report["entries"]["all"]) == ({"plan_accuracy": 100}, 1)


def test_output_for_another_split_of_the_same_size_is_refused(dataset, saved, tmp_path, bart_vocabulary):
    facts, pairs = dataset / "test.jsonl", tmp_path / "pairs"
    prepare(open_dataset(facts), bart_vocabulary, pairs)
    (example,) = read_examples(pairs, "valid")
    outputs = saved([f"S-0\t{example.source}", f"D-0\t-0.5\t{example.targets[0]}"])
    assert score(facts, outputs, split="validation", metrics=["ser"], pairs=pairs)["all"] == {"ser": 0}
    with pytest.raises(PrinceError, match="generated from other inputs"):
        score(facts, outputs, metrics=["ser"], pairs=pairs)


def test_holding_out_keeps_the_data_sets_protocol(saved, tmp_path, bart_vocabulary):
    box, pairs = saved([f"name_1:{name}" for name in "abc"], "people.box"), tmp_path / "pairs"
    saved(["a b c"] * 3, "people.summary")
    prepare(open_dataset(box), bart_vocabulary, pairs)
    assert score(box, saved(["a b c"]), metrics=["bleu"], pairs=pairs)["protocol"] == "wikibio"


def test_a_skipped_test_record_keeps_its_place_when_dev_is_held_out(dataset, perfect, saved, tmp_path, bart_vocabulary):
    (dataset / "dev.jsonl").unlink()
    (dataset / "test.jsonl").write_text('{"triples": [["a"]]}\n' + (dataset / "test.jsonl").read_text())
    prepare(open_dataset(dataset, skip_bad=True), bart_vocabulary, tmp_path / "pairs")
    report = score(dataset, saved(["", *perfect]), metrics=["bleu"], pairs=tmp_path / "pairs")
    assert report["all"]["bleu"] == pytest.approx(100)


def test_a_text_in_place_of_a_list_of_references_is_refused():
    with pytest.raises(PrinceError, match="a list of references"):
        corpus_bleu(["The cat sat on the mat."], ["The cat sat on the mat."])
