import gzip
import json
import re

import pytest

from corpus.dumps import align, json_lines, records, shown, write
from prince_fairseq.errors import PrinceError
from prince_preprocess.align import align_corpus

SENTENCE = "⟦Zoë Lane⟧'s \"⟦Up-Hill⟧\" (1990) isn't set in ⟦New York⟧, but cost $5."
TOKENS = ["Zoë", "Lane", "'s", "``", "Up", "-", "Hill", "''", "-LRB-", "1990", "-RRB-", "is", "n't", "set", "in"]
TOKENS += ["New", "York", ",", "but", "cost", "$", "5", "."]
RANGES = [(0, 2), (4, 7), (15, 17)]
KGTEXT = {
    "title": "Up-Hill",
    "text": ["Zoë Lane", "'s", '"', "Up - Hill", '"', *TOKENS[8:15], "New York", *TOKENS[17:]],
    "kblinks": ["Q1", None, None, "Q2", *[None] * 8, "Q60", *[None] * 6],
}
DOCRED = {"title": "T", "sents": [TOKENS], "vertexSet": [[{"sent_id": 0, "pos": pos}] for pos in [*RANGES, (15, 16)]]}
LINKED = (
    '<a href="Zo%C3%AB%20Lane">Zoë Lane</a>\'s "<a href="Up-Hill">Up-Hill</a>" (1990) isn\'t '
    '<a href="wikt%3Aset">set</a> in <a href="New%20York%20City">New York</a>, but cost $5.'
)
PLAIN = SENTENCE.replace("⟦", "").replace("⟧", "")
OURS = {"text": PLAIN, "entities": [{"start": 41, "end": 49}, {"start": 0, "end": 8}, {"start": 12, "end": 19}]}


def conll(row, first="B", last="I"):
    tags = ["O"] * len(TOKENS)
    for start, end in RANGES:
        tags[start:end] = [f"{first}-X", *["I-X"] * (end - start - 2), f"{last}-X"]
    return "".join(row.format(n=n, token=token, tag=tags[n]) for n, token in enumerate(TOKENS))


FORMATS = {
    "kgtext": json.dumps([KGTEXT]),
    "kgtext indented and gzipped": gzip.compress(json.dumps([KGTEXT], indent=2).encode()),
    "kgtext indented on windows": json.dumps([KGTEXT], indent=2).replace("\n", "\r\n"),
    "docred": json.dumps([DOCRED]),
    "wikiextractor": json_lines([{"id": "1", "title": "T", "text": f"History\n{LINKED}"}]),
    "wikiextractor escaped": json_lines([{"title": "T", "text": LINKED.replace("<", "&lt;").replace(">", "&gt;")}]),
    "hotpotqa": json_lines([{"title": "T", "text": [["T"], [LINKED]], "charoffset": []}]),
    "hotpotqa abstracts": json_lines([{"title": "T", "text": [PLAIN], "text_with_links": [LINKED]}]),
    "conll numbered": conll("{n}\t{token}\t{tag}\n"),
    "conll 2003": "-DOCSTART- -X- O O\n\n" + conll("{token} NN I-NP {tag}\n", first="I"),
    "bioes from windows": "\ufeff# a comment\r\n" + conll("{token} {tag}\r\n", last="E"),
    "ours": json_lines([OURS]),
    "ours in utf-16": json_lines([OURS]).encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_sentence(tmp_path, name):
    align(tmp_path, FORMATS[name], min_entities=3)
    assert shown(tmp_path / "out") == [SENTENCE]


@pytest.mark.parametrize(
    "text",
    [
        "The farmers' wives and the sailors' sons sang 'Home' twice.",
        "It was 'Tides' that the singers' agent sold, not the films 'Jaws' and 'Cars'.",
        'A 7" disc, "Rain", and a 10" one came in 1990 "by post".',
        "He stood 6' tall and said \"the dogs' bowls are full\".",
        "Ada_Lane - the poet of Bern - wrote two-, three- and four-line poems.",
        "Ada_Lane - poet and well-known wit of Bern - left.",
        "The Bern-based, Thun-trained band played rock-and-roll face-to-face.",
        "It had one aim - a long-haired dog for short- or long-term care.",
    ],
)
def test_quotes_and_hyphens_join_the_right_words(tmp_path, text):
    tokens = [token.replace("_", " ") for token in re.findall(r"\w+|\S", text)]
    links = ["Q1" if token in ("Ada Lane", "Bern", "Thun") else None for token in tokens]
    align(tmp_path, json.dumps([{"title": "T", "text": tokens, "kblinks": links}]))
    assert [row["text"] for row in records(tmp_path / "out")] == [text.replace("_", " ")]


def test_kgtext_streams_across_shards_with_its_qids(tmp_path):
    many = [KGTEXT | {"text": [*KGTEXT["text"][:-2], str(n), "."]} for n in range(1000)]
    align(tmp_path, json.dumps(many, ensure_ascii=False), shard_kb=64, require_qid=True)
    assert shown(tmp_path / "out") == [SENTENCE.replace("$5", f"${n}") for n in range(1000)]
    assert [entity["qid"] for entity in records(tmp_path / "out")[-1]["entities"]] == ["Q1", "Q2", "Q60"]
    assert len(list((tmp_path / "out").glob("*.jsonl"))) > 2


def test_plain_text_is_marked_by_a_term_list(tmp_path):
    terms = write(tmp_path / "terms", "aspirin\tQ18216\nheart\nheart attack\tMyocardial infarction\nC++\n\n")
    text = "Notes\nAspirin lowers the risk of a heart\nattack. Hearts and C++ differ from a heart.\n"
    align(tmp_path, text, terms=terms, min_entities=1)
    assert shown(tmp_path / "out") == [
        "⟦Aspirin⟧ lowers the risk of a ⟦heart attack⟧.",
        "Hearts and ⟦C++⟧ differ from a ⟦heart⟧.",
    ]
    entities = records(tmp_path / "out")[0]["entities"]
    assert [(e["title"], e["qid"]) for e in entities] == [("Aspirin", "Q18216"), ("Myocardial infarction", None)]


def test_a_folder_is_read_and_its_other_files_are_counted(tmp_path):
    (tmp_path / "in" / "AA").mkdir(parents=True)
    write(tmp_path / "in" / "AA" / "wiki_00", FORMATS["wikiextractor"])
    write(tmp_path / "in" / "README", "About these files.")
    manifest = align_corpus([tmp_path / "in"], tmp_path / "out")
    assert shown(tmp_path / "out") == [SENTENCE]
    assert sum(manifest.counts["skipped_files"].values()) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty, or in no format"),
        ("<!DOCTYPE html><html>Not found</html>", "in no format"),
        ("Only words.", "plain text with --terms"),
        (json.dumps([KGTEXT, KGTEXT])[:-40], "record 2: cut short"),
        (json.dumps([KGTEXT, KGTEXT | {"kblinks": []}]), "record 2: not a valid KGText record"),
        (json.dumps([DOCRED | {"sents": [TOKENS[:5]]}]), r"record 1: .*the span \[4, 7\) is outside"),
        (json.dumps([{"name": "x"}]), "record 1: not a record that marks spans"),
        ('[{"text":' + "[" * 100_000, "record 1: cut short, not valid JSON"),
        (json_lines([OURS, OURS | {"text": "Short"}]), "line 2: the span .* outside its text"),
        (json_lines([OURS]) + '{"text": "\\ud800", "entities": []}', "line 2: holds half of a surrogate"),
        (json_lines([OURS]).encode() + b'{"text": "\xe9"}', "line 2: not UTF-8"),
        (conll("{token} {tag}\n") + "stray\n", "line 24: does not end with a tag"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(PrinceError, match=message):
        align(tmp_path, content)
    assert not (tmp_path / "out").exists()
