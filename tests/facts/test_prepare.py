import json

import pytest

from commands import prince, refusal
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Entry, Reference, Triple
from prince_fairseq.prepare.folder import prepare, prepare_like
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.prepare.splitting import Partition
from prince_fairseq.store.binarized import Rows
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.vocabulary import BOS, EOS, load_vocabulary, train_vocabulary

ADA = {
    "id": "ada",
    "triples": [["Ada", "birthPlace", "London"], ["Ada", "spouse", "William"]],
    "references": ["Ada married William. She was born in London.", "Ada, born in London, married William."],
}
BORN, MARRIED = "| Ada :: birth place => London", "| Ada :: spouse => William"


def person(number):
    return {"id": f"p{number}", "triples": [[f"P{number}", "age", "30"]], "references": [f"P{number} is 30."]}


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def dataset(tmp_path, **splits):
    for split, records in {"train": [ADA], "dev": [ADA], "test": [ADA], **splits}.items():
        if records is not None:
            write(tmp_path / "data" / f"{split}.jsonl", records)
    return tmp_path / "data"


@pytest.fixture(scope="module")
def vocab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabulary")
    train_vocabulary([*ADA["references"], BORN, MARRIED] * 5, 400).save(folder)
    return folder


@pytest.fixture
def prepared(tmp_path, vocab):
    """Prepare through the library, and return the counts and a reader of the examples."""

    def run(data, form=None, **options):
        counts = prepare(open_dataset(data), vocab, tmp_path / "out", form, **options).counts
        return counts, lambda split: list(read_examples(tmp_path / "out", split))

    return run


def test_the_command_writes_rows_a_manifest_and_a_report(tmp_path, vocab):
    hostile = {"id": "x", "triples": [["<s> </s>", "<mask>", "a | b :: c => d"]], "references": ["1 >> <pad> </s>"]}
    reordered = {"id": "y", "triples": [["Ada", "spouse", "William"], ["ada", "birth_place", "London"]]}
    data, out = dataset(tmp_path, train=[ADA, hostile], test=[reordered, person(1)]), tmp_path / "out"
    report = prince("prepare", data, "--vocab", vocab, "--out", out, "--plan", "two-decoders").stdout

    rows = [line.split() for line in report.splitlines()]
    assert ["entries", "2", "1", "2"] in rows
    assert ["inputs", "also", "in", "train", "-", "1", "1"] in rows
    manifest, vocabulary = Manifest.read(out, "pairs"), load_vocabulary(out)
    assert InputFormat.from_json(manifest.settings["input_format"]) == InputFormat(plan="two-decoders", max_triples=2)
    assert (manifest.settings["two_decoders"], manifest.counts["max_triples"]) == (True, 2)
    for side, texts in {
        "source": [f"{BORN} {MARRIED}", r"| <s> </s> :: <mask> => a \| b \:: c \=> d"],
        "target": [*ADA["references"], r"1 \>> <pad> </s>"],
        "plan": ["1 0", "0 1", "0"],
    }.items():
        stored = Rows(out / f"train.{side}")
        tokens = [stored[index].tolist() for index in range(len(stored))]
        assert [vocabulary.decode(row) for row in tokens] == texts
        assert all([token for token in row if token not in vocabulary.ordinary_ids] == [BOS, EOS] for row in tokens)


def test_entries_without_texts_leave_train_but_keep_their_place_in_test(tmp_path, prepared):
    silent = {"id": "silent", "triples": [["a", "b", "c"]]}
    counts, examples = prepared(dataset(tmp_path, train=[silent, ADA], test=[person(2), silent, person(1)]))
    assert counts["train"]["dropped_entries_without_text"] == 1
    assert [(one.id, len(one.targets)) for one in examples("test")] == [("p2", 1), ("silent", 0), ("p1", 1)]


def test_pooling_mixes_the_tasks_in_train_and_keeps_them_apart_elsewhere(tmp_path, prepared):
    _, examples = prepared(dataset(tmp_path), InputFormat(plan="pooled"))
    text, plan = (
        (f"text: {BORN} {MARRIED}", tuple(ADA["references"])),
        (f"plan: {BORN} {MARRIED}", ("1 0 >>", "0 1 >>")),
    )
    assert [(one.source, one.targets) for one in examples("train")] == [text, plan]
    assert [(one.source, one.targets) for one in examples("valid")] == [text]
    assert [(one.source, one.targets) for one in examples("test-plans")] == [plan]


def test_the_manifest_names_the_data_sets_protocol(tmp_path, vocab):
    (tmp_path / "people.box").write_text("name_1:a\nname_1:b\nname_1:c\n")
    (tmp_path / "people.summary").write_text("a .\nb .\nc .\n")
    for data, protocol in [(dataset(tmp_path), "sacrebleu"), (tmp_path / "people.box", "wikibio")]:
        assert prepare(open_dataset(data), vocab, tmp_path / protocol).settings["protocol"] == protocol


def test_all_combinations_multiply_train_alone_up_to_a_limit(tmp_path, prepared):
    large = {"triples": [["A", "spouse", str(n)] for n in range(8)], "references": ["A."]}
    form = InputFormat(lexicalize="plain", template_choice="all")
    counts, examples = prepared(dataset(tmp_path, train=[ADA, large]), form)
    assert len({one.source for one in examples("train")}) == 4 + 128
    assert counts["train"]["inputs_with_capped_combinations"] == 1
    assert [one.source for one in examples("test")] == ["Ada was born in London. Ada is married to William."]


def test_the_writer_trains_on_gold_orders_and_is_tested_on_predicted_ones(tmp_path, prepared):
    plans = tmp_path / "plans.txt"
    plans.write_text(f"a log line\nD-1\t-0.1\t1 1 5 >>\nS-0\t{BORN} {MARRIED}\nD-0\t-0.1\t1 0 >>\n")
    other = {**ADA, "id": "other", "references": ADA["references"][1:]}
    counts, examples = prepared(
        dataset(tmp_path, test=[ADA, other]), InputFormat(plan="follow"), plans_from={"test": plans}
    )
    assert [(one.source, *one.targets) for one in examples("train")] == [
        (f"{MARRIED} {BORN}", ADA["references"][0]),
        (f"{BORN} {MARRIED}", ADA["references"][1]),
    ]
    assert [one.source for one in examples("test")] == [f"{MARRIED} {BORN}"] * 2
    assert [counts["test"][f"predicted_plans{key}"] for key in ("", "_correct", "_repaired")] == [2, 1, 1]
    assert [one.source for one in examples("valid")] == [f"{BORN} {MARRIED}"]  # No gold order leaks in.


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (f"S-0\t{MARRIED} {BORN}\nD-0\t0\t1 0 >>", "line S-0: the planner saw"),
        ("D-0\t0\t0 >>\nD-1\t0\t0 >>", "has 1 entries"),
    ],
)
def test_plans_for_other_inputs_are_refused(tmp_path, prepared, output, cause):
    (tmp_path / "plans.txt").write_text(output)
    with pytest.raises(PrinceError, match=cause):
        prepared(dataset(tmp_path), InputFormat(plan="follow"), plans_from={"test": tmp_path / "plans.txt"})


def test_long_inputs_are_cut_between_triples_and_long_texts_are_counted(tmp_path, vocab, prepared):
    facts = [["Ada", "notes", "x y " * 200], *(["Ada", "spouse", f"W{n}"] for n in range(30))]
    long = {"id": "long", "triples": facts, "references": ["Ada married W1 and W0.", "x y " * 200]}
    counts, examples = prepared(
        dataset(tmp_path, train=[long], test=[long]), InputFormat(plan="order-text"), max_length=64
    )
    (example,) = examples("test")
    kept = example.source.count("|")
    sources = [" ".join(f"| Ada :: spouse => W{n}" for n in range(size)) for size in (kept, kept + 1)]
    assert example.source == sources[0]
    assert [len(load_vocabulary(vocab).encode(source)) + 2 <= 64 for source in sources] == [True, False]
    assert example.plans == (" ".join(map(str, [1, 0, *range(2, kept)])),)
    assert len(example.references) == 2
    assert [counts["train"][key] for key in ("cut_entries", "cut_triples", "dropped_texts_too_long")] == [
        1,
        31 - kept,
        1,
    ]
    assert counts["max_triples"] == kept


def test_one_file_is_split_with_equal_facts_kept_together(tmp_path, prepared):
    records = [person(n) for n in range(50)] + [{**person(n), "id": f"again{n}"} for n in range(50)]
    counts, examples = prepared(write(tmp_path / "facts.jsonl", records))
    ids = {split: [one.id for one in examples(split)] for split in ("train", "valid", "test")}
    assert [len(found) for found in ids.values()] == [80, 10, 10]
    assert sorted(name for found in ids.values() for name in found) == sorted(record["id"] for record in records)
    assert counts["valid"]["inputs_also_in_train"] == counts["test"]["inputs_also_in_train"] == 0
    assert [entry.id for entry in open_dataset(tmp_path / "out" / "dataset").entries("test")] == ids["test"]


def test_a_skipped_record_is_counted_and_leaves_the_held_out_data_readable(tmp_path, vocab):
    facts, out = write(tmp_path / "facts.jsonl", [{"triples": [["a"]]}, *map(person, range(3))]), tmp_path / "out"
    counts = json.loads(prince("prepare", facts, "--vocab", vocab, "--out", out, "--skip-bad", "--json").stdout)
    assert counts["train"]["dropped_entries_without_text"] == 1
    assert len(list(open_dataset(out / "dataset").entries("train"))) == 1


def test_a_missing_dev_split_comes_from_train_and_never_from_test(tmp_path, prepared):
    _, examples = prepared(dataset(tmp_path, train=[person(1), person(2)], dev=None))
    assert {examples(split)[0].id for split in ("train", "valid")} == {"p1", "p2"}
    assert [one.id for one in examples("test")] == ["ada"]


def test_new_facts_are_prepared_like_the_training_data(tmp_path, vocab):
    (tmp_path / "own.tsv").write_text("spouse\t<subject> wed <object>\n")
    data = dataset(tmp_path, train=[{**ADA, "references": ADA["references"][:1]}])
    flags = ["--lexicalize", "plain", "--templates", tmp_path / "own.tsv", "--property-order", "--json"]
    counts = json.loads(prince("prepare", data, "--vocab", vocab, "--out", tmp_path / "old", *flags).stdout)
    assert counts["property_order"] == {"sibling_pairs": 1, "in_order": 1}
    facts = write(tmp_path / "new.jsonl", [{"triples": [["Bo", "birthPlace", "Oslo"], ["Bo", "spouse", "Al"]]}])
    prince("prepare", facts, "--like", tmp_path / "old", "--out", tmp_path / "new")
    assert [one.source for one in read_examples(tmp_path / "new", "test")] == ["Bo wed Al. Bo was born in Oslo."]
    assert "Bo wed Al." in prince("preview", tmp_path / "new").stdout


@pytest.mark.parametrize(
    ("splits", "cause"),
    [
        ({"dev": []}, "dev.* is empty"),
        ({"train": [{"triples": ADA["triples"]}]}, "train split of .* has no reference texts"),
        ({"train": [{**ADA, "references": ["x y " * 600]}]}, "only texts that are too long"),
        ({"train": None}, "no train split"),
        ({"dev": None}, "too few entries"),
        ({"test": [{"id": "big", "triples": [["a", "b", "x y " * 600]]}]}, "entry big: not one of its facts fits"),
    ],
)
def test_unusable_data_is_refused_and_leaves_nothing(tmp_path, prepared, splits, cause):
    with pytest.raises(PrinceError, match=cause):
        prepared(dataset(tmp_path, **splits))
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vocab data", "holds no vocabulary"),
        ("--vocab V --order tree --lexicalize tagged", "cannot take templates"),
        ("--vocab V --template-choice all", "Add --lexicalize"),
        ("--vocab V --plans-from plans.txt", "Add --plan follow"),
        ("--vocab V --max-length 5000", "8 to 1024"),
        ("--like V --order dfs", "Leave out the flags"),
    ],
)
def test_unusable_flags_are_refused(tmp_path, vocab, flags, cause):
    flags = [{"V": vocab, "data": dataset(tmp_path)}.get(word, word) for word in flags.split()]
    assert cause in refusal("prepare", tmp_path / "data", "--out", tmp_path / "out", *flags)
    assert not (tmp_path / "out").exists()


def test_multi_token_entities_are_counted_in_barts_pieces(tmp_path, bart_vocabulary):
    record = {"triples": [["New_York_City", "country", "America"]], "references": ["It is."]}
    counts = prepare(open_dataset(dataset(tmp_path, train=[record])), bart_vocabulary, tmp_path / "out").counts
    assert (counts["train"]["multi_token_entities"], counts["train"]["entities"]) == (1, 2)


def test_real_infoboxes_fit_and_end_with_a_whole_field(tmp_path, real_data, bart_vocabulary):
    wikibio = open_dataset(real_data / "wikibio" / "wiki2bio_sample")
    counts = prepare(wikibio, bart_vocabulary, tmp_path / "out").counts["train"]
    assert Rows(tmp_path / "out" / "train.source").sizes.max() <= 512
    cut = 0
    for entry, example in zip(wikibio.entries("train"), read_examples(tmp_path / "out", "train"), strict=True):
        whole = InputFormat().source(entry.triples)
        assert f"{whole} | ".startswith(f"{example.source} | ")
        cut += whole != example.source
    assert cut == counts["cut_entries"] > 0


def test_another_data_set_is_checked_against_what_the_model_was_trained_on(tmp_path, vocab):
    prepare(open_dataset(dataset(tmp_path)), vocab, tmp_path / "old")
    other = dataset(tmp_path, train=[person(1)], dev=[person(2)], test=[ADA, person(1), person(3)])
    counts = prepare_like(open_dataset(other), tmp_path / "old", tmp_path / "new").counts
    assert [counts[split]["inputs_also_in_train"] for split in ("valid", "test")] == [0, 2]
    counts = prepare_like(open_dataset(other / "test.jsonl"), tmp_path / "old", tmp_path / "one").counts
    assert counts["test"]["inputs_also_in_train"] == 1


def test_held_out_entries_are_whole(tmp_path):
    told = Reference("Ada, a Briton.", plan=((0,),), wordings=(("United_Kingdom", "Briton"),))
    entries = [Entry(name, (Triple(name, "nationality", "United_Kingdom"),), (told,), "Person") for name in "abc"]
    partition = Partition(entries, ["dev"], 1, tmp_path / "spool", "facts")
    assert {*partition.entries("train"), *partition.entries("dev")} == set(entries)


def test_header_units_reach_the_inputs(tmp_path, vocab):
    lamp = {"id": "l", "triples": [["Lamp", "weight_kg", "14"]], "references": ["Lamp weighs 14 kg."]}
    prince("prepare", dataset(tmp_path, train=[lamp]), "--vocab", vocab, "--out", tmp_path / "out", "--header-units")
    assert [one.source for one in read_examples(tmp_path / "out", "train")] == ["| Lamp :: weight => 14 kg"]
