import gzip
import random
import struct
from itertools import accumulate

import pytest

from commands import prince, refusal
from corpus.dumps import files, json_lines, towns, write, xml
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.binarized import Rows, RowWriter
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import EOS, load_vocabulary
from prince_preprocess import binarize
from prince_preprocess.align import AlignOptions, align_corpus
from prince_preprocess.binarize import binarize_corpus

WORDS = ["the", "river", "Zürich", "東京", "😀", "New York", "O'Neil", "naïve", "<mask>", "1962", "Łódź"]


def random_records(count, articles):
    rng = random.Random(1)
    for number in range(count):
        text, entities = f"A{number % articles}", []
        for word in rng.choices(WORDS, k=rng.randrange(1, 12)):
            text += f" {word}"
            if rng.random() < 0.4:
                entities.append({"start": len(text) - len(word), "end": len(text)})
        yield {"text": f"{text} {number}", "entities": entities, "article": f"A{number % articles}"}


def decoded(folder, split):
    """(text, mentions) of each row."""
    vocabulary, tokens, marks = load_vocabulary(folder), Rows(folder / split), Rows(folder / f"{split}.marks")
    for index in range(len(tokens)):
        assert tokens[index][-1] == EOS and marks[index][-1] == OTHER
        mentions = []
        for token, mark in zip(tokens[index], marks[index], strict=True):
            if mark == ENTITY_FIRST:
                mentions.append([token])
            elif mark == ENTITY_LATER:
                mentions[-1].append(token)
        yield vocabulary.decode(tokens[index]), [vocabulary.decode(mention).strip() for mention in mentions]


@pytest.mark.parametrize("kind", ["bart", "sentencepiece"])
def test_texts_and_mentions_come_back_and_articles_stay_in_one_split(request, tmp_path, kind):
    rows = list(random_records(600, articles=100))
    flags = ("--vocab", request.getfixturevalue("bart_vocabulary")) if kind == "bart" else ("--train-vocab", 330)
    prince("binarize", write(tmp_path / "corpus.jsonl", json_lines(rows)), *flags, "--out", tmp_path / "out")
    train, valid = (list(decoded(tmp_path / "out", split)) for split in ("train", "valid"))
    expected = [(row["text"], [row["text"][e["start"] : e["end"]] for e in row["entities"]]) for row in rows]
    assert sorted(train + valid) == sorted(expected)
    assert len(valid) == 30
    assert not {text.split()[0] for text, _ in train} & {text.split()[0] for text, _ in valid}
    assert Manifest.read(tmp_path / "out", "binarized").vocabulary_hash == load_vocabulary(tmp_path / "out").hash


def test_tokens_are_barts_and_marks_follow_the_offsets(bart_vocabulary, tmp_path):
    from tokenizers import ByteLevelBPETokenizer

    oracle = ByteLevelBPETokenizer(str(bart_vocabulary / "vocab.json"), str(bart_vocabulary / "merges.txt"))
    text = "Tom Cruise was born in New York City in the year 1962."
    entities = [{"start": 0, "end": 10}, {"start": 23, "end": 36}, {"start": 27, "end": 31}, {"start": 48, "end": 53}]
    corpus = json_lines({"text": text, "entities": entities, "article": name} for name in "AB")
    manifest = binarize_corpus(write(tmp_path / "c.jsonl", corpus), tmp_path / "out", vocab=bart_vocabulary)
    assert Rows(tmp_path / "out" / "train")[0].tolist() == [*oracle.encode(text).ids, EOS]
    assert Rows(tmp_path / "out" / "train.marks")[0].tolist() == [1, 2, 0, 0, 0, 1, 2, 2, 0, 0, 0, 1, 0, 0]
    assert manifest.counts["dropped_mentions"] == {"overlaps another": 2}


def test_batches_workers_and_compression_change_nothing(tmp_path, monkeypatch):
    corpus = json_lines(random_records(1500, articles=500))
    options = {"train_vocab": 330, "valid_sentences": 20}
    binarize_corpus(write(tmp_path / "c.jsonl.gz", gzip.compress(corpus.encode())), tmp_path / "one", **options)
    monkeypatch.setattr(binarize, "_BATCH_BYTES", 5000)
    binarize_corpus(write(tmp_path / "c.jsonl", corpus), tmp_path / "many", workers=2, **options)
    assert files(tmp_path / "many") == files(tmp_path / "one")
    assert len(Rows(tmp_path / "many" / "valid")) == 21


def test_a_tiny_dump_goes_through_both_commands(tmp_path):
    prince("align", write(tmp_path / "dump.xml", xml(towns(2))), "--out", tmp_path / "corpus")
    prince("binarize", tmp_path / "corpus", "--train-vocab", 1000, "--out", tmp_path / "out")
    assert sorted(len(Rows(tmp_path / "out" / split)) for split in ("train", "valid")) == [2, 3]


def test_a_span_outside_its_text_gets_one_message(tmp_path):
    rows = [*random_records(3, 3), {"text": "Zoë", "entities": [{"start": 0, "end": 4}]}]
    corpus = write(tmp_path / "c.jsonl", json_lines(rows))
    message = refusal("binarize", corpus, "--train-vocab", 400, "--out", tmp_path / "out")
    assert "c.jsonl, line 4: the span [0, 4) is empty or outside its text of 3 characters" in message
    assert list(tmp_path.iterdir()) == [corpus]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "holds no sentences"),
        (list(random_records(9, articles=1)), {}, "the valid split would be empty"),
        (list(random_records(9, articles=9)), {"valid_sentences": 9}, "leave the train split empty"),
        (list(random_records(9, articles=9)), {"max_tokens": 3}, "all 9 sentences are too long"),
        ([{"text": "A", "entities": [[0, 1]]}], {}, "line 1: an entity lacks"),
        ([{"triples": []}], {}, "line 1: not a corpus record"),
    ],
)
def test_bad_corpora_are_refused(tmp_path, rows, options, message):
    with pytest.raises(PrinceError, match=message):
        binarize_corpus(write(tmp_path / "c.jsonl", json_lines(rows)), tmp_path / "out", train_vocab=400, **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("count", [0, 6, 7])
def test_an_index_written_in_blocks_has_fairseqs_layout(tmp_path, monkeypatch, count):
    monkeypatch.setattr("prince_fairseq.store.binarized._INDEX_BLOCK_ROWS", 3)
    sizes = [(2 + 3 * row) % 5 for row in range(count)]
    with RowWriter(tmp_path / "rows", 300) as writer:
        writer.add([[299] * size for size in sizes])
    pointers = [2 * start for start in accumulate(sizes, initial=0)][:-1]
    expected = struct.pack(f"<9sQBQ{count}i{count}q", b"MMIDIDX", 1, 8, count, *sizes, *pointers)
    assert (tmp_path / "rows.idx").read_bytes() == expected


@pytest.mark.parametrize("damage", ["a part is lost", "a part is cut", "a part is there twice"])
def test_a_corpus_that_is_not_whole_is_refused(tmp_path, damage):
    dump, corpus, options = write(tmp_path / "dump.xml", xml(towns(30))), tmp_path / "corpus", AlignOptions(shard_kb=2)
    align_corpus([dump], corpus, options, workers=1)
    part = corpus / "part-000001.jsonl"
    lines = part.read_bytes().splitlines(keepends=True)
    if damage == "a part is lost":
        part.unlink()
    else:
        write(part if damage == "a part is cut" else corpus / "part-000001 copy.jsonl", b"".join(lines[:-1]))
    for use in (
        lambda: binarize_corpus(corpus, tmp_path / "out", train_vocab=330),
        lambda: align_corpus([corpus], tmp_path / "out"),
        lambda: align_corpus([dump], corpus, options),
    ):
        with pytest.raises(PrinceError, match=r"corpus: not whole, .* manifest says 61\b"):
            use()
    assert not (tmp_path / "out").exists()
