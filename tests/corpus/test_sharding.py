"""The same corpus whatever the container, the workers and the interruptions."""

import bz2
import gzip
import json
import logging
import random
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from commands import environment, prince, refusal
from corpus.dumps import FOOTER, HEADER, align, files, multistream, page, records, shown, towns, write, xml
from prince_fairseq.errors import PrinceError
from prince_preprocess._stages import finish
from prince_preprocess._workers import dask_workers
from prince_preprocess.align import AlignOptions, align_corpus

PAGES = towns(1000)
SMALL_SHARDS = ("--shard-kb", 4)


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return write(tmp_path_factory.mktemp("dump") / "dump.xml", xml(PAGES))


@pytest.fixture(scope="module")
def corpus(dump):
    align_corpus([dump], dump.with_name("corpus"), AlignOptions(shard_kb=4), workers=1)
    return dump.with_name("corpus")


def start(stack, *command):
    process = subprocess.Popen([sys.executable, "-m", *map(str, command)], env=environment(), stdout=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.kill)
    return process


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def finished_shards(out):
    return {path.name: path.stat().st_mtime_ns for path in out.glob("unfinished/shards/*.extracted")}


def test_redirects_and_duplicates_are_seen_across_shards(corpus):
    rows = records(corpus)
    assert len(rows) == 2 * 1000 + 1
    assert [entity["title"] for entity in rows[0]["entities"]] == ["Aare", "Canton 0", "Town 0"]
    assert len(files(corpus)) > 50


def test_any_number_of_workers_writes_the_same_bytes(dump, corpus, tmp_path):
    prince("align", dump, "--out", tmp_path / "out", "--workers", 3, *SMALL_SHARDS)
    assert files(tmp_path / "out") == files(corpus)


def in_arbitrary_streams(data):
    return b"".join(bz2.compress(data[start : start + 100_000]) for start in range(0, len(data), 100_000))


CONTAINERS = {
    "bz2": lambda: bz2.compress(xml(PAGES)),
    "gz": lambda: gzip.compress(xml(PAGES)),
    "multistream": lambda: multistream(PAGES),
    "pbzip2": lambda: in_arbitrary_streams(xml(PAGES)),
    "utf-16": lambda: ('<?xml version="1.0" encoding="UTF-16"?>\r\n' + xml(PAGES).decode()).encode("utf-16"),
    "two dumps joined": lambda: xml(PAGES[:401]) + xml(PAGES[401:]),
    "two multistream dumps joined": lambda: multistream(PAGES[:401]) + multistream(PAGES[401:]),
    "one line": lambda: xml(PAGES).replace(b">\n", b">"),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_gives_the_same_sentences(corpus, tmp_path, name):
    align(tmp_path, CONTAINERS[name](), shard_kb=16)
    assert records(tmp_path / "out") == records(corpus)
    assert len(files(tmp_path / "out")) > 5


def test_a_rerun_after_a_kill_skips_the_finished_shards(dump, corpus, tmp_path):
    out = tmp_path / "out"
    command = ("align", dump, "--out", out, "--workers", 2, *SMALL_SHARDS)
    with ExitStack() as stack:
        start(stack, "prince_fairseq", *command)
        wait_until(lambda: len(finished_shards(out)) >= 5)
    assert "has not finished" in refusal("binarize", out, "--train-vocab", 400, "--out", tmp_path / "bin")
    with pytest.raises(PrinceError, match="has not finished"):
        align_corpus([out], tmp_path / "again")
    assert "min_entities was 3, is now 2" in refusal(*command, "--min-entities", 2)
    assert "shards, which an earlier run had finished" in prince(*command).stderr
    assert files(out) == files(corpus)


def test_a_finished_folder_is_kept_and_other_settings_or_inputs_are_refused(dump, corpus, tmp_path):
    before = files(corpus)
    assert align_corpus([dump], corpus, AlignOptions(shard_kb=4)).counts["kept"]["sentences"] == 2001
    with pytest.raises(PrinceError, match=r"other settings \(mark_repeats was False"):
        align_corpus([dump], corpus, AlignOptions(shard_kb=4, mark_repeats=True))
    with pytest.raises(PrinceError, match="input_content changed"):
        align_corpus([write(tmp_path / dump.name, xml(PAGES[:9]))], corpus, AlignOptions(shard_kb=4))
    with pytest.raises(PrinceError, match="not an empty folder"):
        align_corpus([dump], tmp_path)
    assert files(corpus) == before


def with_noise(data):
    middle = len(data) * 3 // 4
    return data[:middle] + random.Random(1).randbytes(40) + data[middle + 40 :]


@pytest.mark.parametrize(
    ("whole", "damage", "place"),
    [
        (xml(PAGES), lambda data: data[: len(data) // 2], r"line \d+: cut short"),
        (xml(PAGES), lambda data: data.removesuffix(FOOTER.encode()), "line 8005: cut short"),
        (xml(PAGES), with_noise, r"line \d+: .* not well-formed"),
        (gzip.compress(xml(PAGES)), lambda data: data[: len(data) // 2], r"after [\d,]+ bytes"),
        (multistream(PAGES), lambda data: data[: len(data) // 2], r"byte [\d,]+: cut short"),
        (multistream(PAGES), with_noise, r"byte [\d,]+: cut short or damaged"),
    ],
    ids=["cut", "no end tag", "corrupt", "gz cut", "multistream cut", "multistream corrupt"],
)
def test_a_damaged_dump_keeps_its_finished_shards_for_the_mended_one(
    corpus, tmp_path, caplog, monkeypatch, whole, damage, place
):
    out, options = tmp_path / "out", AlignOptions(shard_kb=16)
    with pytest.raises(PrinceError, match=f"dump, {place}"):
        align_corpus([write(tmp_path / "dump", damage(whole))], out, options, workers=2)
    kept = len(finished_shards(out))
    assert kept >= 3 and not (out / "manifest.json").exists()
    monkeypatch.setattr(logging.getLogger("prince_preprocess"), "propagate", True)
    with caplog.at_level("INFO", "prince_preprocess"):
        align_corpus([write(tmp_path / "dump", whole)], out, options, workers=1)
    assert int(caplog.text.partition("Skipped ")[2].split()[0]) >= kept - 1
    assert records(out) == records(corpus)


@pytest.mark.parametrize("declaration", ['<!ENTITY a "aaaa"><!ENTITY x "&a;&a;">', '<!ENTITY x SYSTEM "secret.txt">'])
def test_xml_entities_are_refused(tmp_path, declaration):
    body = page("A", "It is TEXT.").replace("TEXT", "&x;")
    doctype = f"<!DOCTYPE mediawiki [{declaration}]>"
    path = write(tmp_path / "dump", doctype + HEADER + body + FOOTER)
    assert "declares XML entities" in refusal("align", path, "--out", tmp_path / "out")
    with pytest.raises(PrinceError, match="not well-formed"):
        align(tmp_path, HEADER + "".join(PAGES) + doctype + body + FOOTER)


def test_the_dumps_own_namespace_names_are_known(tmp_path):
    align(tmp_path, xml([page("A", "[[Datei:A.jpg|mini|Ein [[Bild]].]]Das ist [[Bern]].")]), language="de")
    assert shown(tmp_path / "out") == ["Das ist ⟦Bern⟧."]


def test_a_dump_of_another_wiki_gets_a_warning(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("prince_preprocess"), "propagate", True)
    align(tmp_path, xml(towns(1)).replace(b"<siteinfo>", b"<siteinfo><dbname>dewiki</dbname>"))
    assert "a dump of dewiki, but sentences and QIDs follow enwiki" in caplog.text


def test_the_half_written_file_of_a_killed_worker_is_removed(tmp_path, monkeypatch):
    def finish_on_second_try(job, task):
        (tmp_path / "out" / ".killed.partial-0").mkdir()
        return finish(job, task)

    monkeypatch.setattr("prince_preprocess.align.finish", finish_on_second_try)
    align(tmp_path, xml(towns(1)))
    assert list(files(tmp_path / "out")) == ["manifest.json", "part-000000.jsonl"]


def test_a_scheduler_that_goes_away_gets_one_message():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        pytest.raises(PrinceError, match="the scheduler went away"),
        dask_workers(cluster.scheduler_address) as pool,
    ):
        waiting = pool.submit(abs, 1)
        cluster.close()
        waiting.result(timeout=120)


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_corpus(dump, corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    out, contact = tmp_path / "out", tmp_path / "scheduler.json"
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        start(stack, "dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", contact)
        worker = ("dask", "worker", *loopback, "--scheduler-file", contact, "--nthreads", 1, "--no-nanny")
        workers = [start(stack, *worker, "--local-directory", tmp_path) for _ in range(2)]
        with distributed.Client(scheduler_file=str(contact), timeout=300) as client:
            client.wait_for_workers(2, timeout=300)
        address = json.loads(contact.read_text())["address"]
        run = start(stack, "prince_fairseq", "align", dump, "--out", out, "--scheduler", address, *SMALL_SHARDS)
        wait_until(lambda: len(finished_shards(out)) >= 20)
        workers[0].kill()
        assert run.poll() is None
        assert run.wait(300) == 0
    assert files(out) == files(corpus)
