"""Real dumps of five schema versions, with mwparserfromhell as the oracle for links."""

import json
import re
from collections import defaultdict
from xml.etree import ElementTree

import mwparserfromhell
import pytest

from commands import prince
from corpus.dumps import records
from prince_fairseq.store.files import open_binary
from prince_preprocess._wikitext import Site, render

# Written apart from the builder's own checks, and wider than they are.
DEBRIS = re.compile(
    r"[{}|<>]|\[\[|\]\]|''|&\w+;|\bthumb\b|\d+px|http|\( *[,;)]|[,;] *\)| [,;]|  |\b(?:a|an|the|of|by|at|from)[,.;]$"
    r"|\b(?:an|the|approximately|about) (?:[,.]|(?:and|of|in|is|was) )|\bof (?:and|of) "
)


@pytest.fixture(scope="module")
def corpus(real_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("real") / "corpus"
    items = real_data / "wikidata" / "jsondumpdata" / "20151109" / "five-entities.json"
    prince("align", real_data / "enwiki_xml", "--wikidata", items, "--min-entities", 0, "--out", out, "--workers", 1)
    return out


def articles(real_data):
    for path in sorted((real_data / "enwiki_xml").glob("*/*")):
        with open_binary(path) as stream:
            for page in ElementTree.parse(stream).iterfind("{*}page"):
                yield page.findtext("{*}title"), page.findtext("{*}revision/{*}text")


def test_sentences_are_clean_and_every_one_is_accounted_for(corpus):
    rows = records(corpus)
    counts = json.loads((corpus / "manifest.json").read_text())["counts"]
    assert counts["read"]["documents"] == 218
    assert counts["read"]["sentences"] == len(rows) + sum(counts["dropped_sentences"].values())
    assert len(rows) > 20_000
    assert sum(bool(DEBRIS.search(row["text"])) for row in rows) < 0.005 * len(rows)
    universes = [entity for row in rows for entity in row["entities"] if entity["title"] == "Universe"]
    assert universes and {entity["qid"] for entity in universes} == {"Q1"}


def link_key(title, label):
    title = " ".join(title.partition("#")[0].replace("_", " ").split()).lstrip(":")
    return title[:1].upper() + title[1:], " ".join(label.split())


def test_links_agree_with_mwparserfromhell(real_data):
    ours_total = confirmed = theirs_total = found = 0
    for _, text in articles(real_data):
        ours = defaultdict(list)
        for passage in render(text, Site({})):
            for span in passage.spans:
                ours[span.title].append(passage.text[span.start : span.end])
        code = mwparserfromhell.parse(text, skip_style_tags=True)
        theirs = defaultdict(list)
        in_prose, line_start = [], ""
        for link in code.filter_wikilinks():
            label = (link.text or link.title).strip_code().replace("'''", "").replace("''", "")
            title, label = link_key(link.title.strip_code(), label)
            theirs[title].append(label)
        for node in code.nodes:  # The links outside all templates, tags, tables and lists.
            if isinstance(node, mwparserfromhell.nodes.Wikilink) and line_start[:1] not in tuple("*#:;|! "):
                title = link_key(node.title.strip_code(), "")[0]
                in_prose += [title] if title and ":" not in title else []
            source = str(node)
            is_text = isinstance(node, mwparserfromhell.nodes.Text)
            line_start = source.rpartition("\n")[2] if is_text and "\n" in source else line_start or source
        mentions = [(title, mention) for title, labels in ours.items() for mention in labels]
        ours_total += len(mentions)
        confirmed += sum(
            any(re.fullmatch("[a-z]*", mention[len(label) :]) and mention.startswith(label) for label in theirs[title])
            for title, mention in mentions
        )
        theirs_total += len(in_prose)
        found += sum(title in ours for title in in_prose)
    print(f"{confirmed} of our {ours_total} mentions confirmed; {found} of their {theirs_total} links in prose found")
    assert ours_total > 20_000
    assert confirmed > 0.995 * ours_total
    assert found > 0.995 * theirs_total


@pytest.mark.parametrize(("name", "sentences"), [("docred/test.json", 7944), ("wikineural/val.conllu", 11590)])
def test_annotated_sets_are_read_whole(real_data, tmp_path, name, sentences):
    assert f"Read: {sentences:,} " in prince("align", real_data / name, "--out", tmp_path / "out").stdout
