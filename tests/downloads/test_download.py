"""`prince download`, against a server of the test's own on loopback. No publisher is ever contacted."""

import gzip
import hashlib
import io
import json
import random
import re
import threading
import time
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest

from commands import prince, refusal
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.downloads import transfer
from prince_fairseq.facts.downloads.catalog import CATALOG
from prince_fairseq.facts.downloads.download import download
from prince_fairseq.facts.readers import open_dataset

XML = "<benchmark><entry><modifiedtripleset><mtriple>a | b | c</mtriple></modifiedtripleset></entry></benchmark>"
DUMP = random.Random(0).randbytes(30_000)
DUMP_NAME = "enwiki-20240101-pages-articles-multistream.xml.bz2"
DUMP_PATH = f"/enwiki/20240101/{DUMP_NAME}"


class Publisher(BaseHTTPRequestHandler):
    """Serves `server.files`. `server.cuts` says how many bytes of the dump each next request gets before a hang-up.

    `server.busy` holds the Retry-After of each next request.
    """

    def do_GET(self):
        body, start = self.server.files.get(self.path), 0
        self.server.agents.add(self.headers["User-Agent"])
        if self.server.busy:
            self.send_response(429)
            self.send_header("Retry-After", self.server.busy.pop(0))
            return self.end_headers()
        if body is None:
            return self.send_error(404)
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        if self.server.takes_ranges and self.headers["If-Range"] == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        body = body[start:]
        if self.path == DUMP_PATH:
            self.server.starts.append(start)
            body = body[: self.server.cuts.pop(0)] if self.server.cuts else body
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(transfer, "_WAITS_SECONDS", (0,))
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.files, server.cuts, server.starts, server.takes_ranges = {}, [], [], True
        server.busy, server.agents = [], set()
        server.address = f"http://127.0.0.1:{server.server_port}"
        publish_dump(server)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def publish_dump(server, content=DUMP):
    server.files |= {
        "/enwiki/": b'<a href="20240101/">a</a> <a href="20240120/">still filling</a> <a href="latest/">b</a>',
        "/enwiki/20240101/enwiki-20240101-sha1sums.txt": f"{hashlib.sha1(content).hexdigest()}  {DUMP_NAME}\n".encode(),
        DUMP_PATH: content,
    }


def publish_zip(server, name, members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member, text in members.items():
            archive.writestr(f"wrapper/{member}", text)
    path = urlsplit(CATALOG[name].addresses[0]).path
    server.files[path] = content.getvalue()
    return path


@pytest.mark.parametrize("name", [name for name in CATALOG if name.startswith("webnlg")])
def test_one_release_is_taken_from_the_archive(server, tmp_path, name):
    folder = CATALOG[name].folder
    members = {f"{folder}/train/": "", f"{folder}/train/1triples/a.xml": XML, "release_v1/train/b.xml": XML}
    publish_zip(server, name, members)
    assert download(name, tmp_path / "out", mirror=server.address).counts == {"train": 1}
    files = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()]
    assert sorted(files) == ["out/manifest.json", "out/train/1triples/a.xml"]


def test_the_command_shows_the_licence_and_its_folder_can_be_read(server, tmp_path):
    publish_zip(server, "wikibio", {"valid/valid.box": "name_1:ann", "valid/valid.summary": "ann ."})
    result = prince("download", "wikibio", "--out", tmp_path / "out", "--mirror", server.address)
    assert "Licence: CC BY-SA 3.0" in result.stderr and "dev: 1 entries" in result.stdout
    assert json.loads(prince("read", tmp_path / "out").stdout)["references"] == ["ann ."]
    assert "already exists" in refusal("download", "wikibio", "--out", tmp_path / "out", "--mirror", server.address)


@pytest.mark.parametrize("name", ["docred", "redocred"])
def test_docred_comes_with_its_relation_names(server, tmp_path, name):
    entities = [[{"sent_id": 0, "pos": [start, start + 1]}] for start in (0, 1)]
    documents = [{"sents": [["A", "B"]], "vertexSet": entities, "labels": [{"h": 0, "t": 1, "r": "P17"}]}]
    for address in CATALOG[name].addresses:
        text = json.dumps({"P17": "country"} if "rel_info" in address else documents).encode()
        server.files[urlsplit(address).path] = gzip.compress(text) if address.endswith(".gz") else text
    download(name, tmp_path / "out", mirror=server.address)
    printed = prince("read", tmp_path / "out", "--split", "dev")
    assert json.loads(printed.stdout)["triples"] == [["A", "country", "B"]] and "left out" not in printed.stderr


@pytest.mark.parametrize("spoil", [lambda zipped: zipped.replace(b"a | b", b"x | b"), lambda zipped: b"<html>Sign in"])
def test_a_damaged_archive_is_deleted(server, tmp_path, spoil):
    path = publish_zip(server, "webnlg-2017", {"webnlg_challenge_2017/train/a.xml": XML})
    server.files[path] = spoil(server.files[path])
    with pytest.raises(PrinceError, match="what came is damaged"):
        download("webnlg-2017", tmp_path / "out", mirror=server.address)
    assert not any(path.is_file() for path in tmp_path.rglob("*")) and not (tmp_path / "out").exists()


def test_a_damaged_gzip_file_is_deleted_alone(server, tmp_path):
    for address in CATALOG["docred"].addresses:
        server.files[urlsplit(address).path] = gzip.compress(b"[]")[: -2 if "dev" in address else None]
    with pytest.raises(PrinceError, match=r"dev\.json\.gz: what came is damaged"):
        download("docred", tmp_path / "out", mirror=server.address)
    assert sorted(path.name for path in tmp_path.rglob("*.gz")) == ["rel_info.json.gz", "train_annotated.json.gz"]


def test_a_whole_archive_that_the_reader_refuses_is_kept(server, tmp_path):
    publish_zip(server, "webnlg-2017", {"webnlg_challenge_2017/train/a.xml": XML.replace(" | c", "")})
    with pytest.raises(PrinceError, match=r"kept there, but our reader refuses it \(train/a\.xml, entry") as refused:
        download("webnlg-2017", tmp_path / "out", mirror=server.address)
    kept = str(refused.value).partition(": came whole")[0]
    assert len(list(open_dataset(kept, skip_bad=True).entries("train"))) == 1 and not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["dart", "e2e", "e2e-cleaned", "viggo", "rel2text"])
def test_loose_files_land_in_their_splits(server, tmp_path, name):
    contents = {
        "csv": "mr,ref\nname[a],A.",
        "xml": XML.replace("</entry>", '<lex comment="e2e">A.</lex></entry>'),
        "json": '[{"tripleset": [["a", "b", "c"]]}]'
        if name == "dart"
        else '{"data": [{"in": "<head>a<rel>b<tail>c"}]}',
    }
    for address in CATALOG[name].addresses:
        server.files[urlsplit(address).path] = contents[address.rpartition(".")[2]].encode()
    assert download(name, tmp_path / "out", mirror=server.address).counts == {"train": 1, "dev": 1, "test": 1}


@pytest.mark.parametrize("name", ["webnlg-2017", "enwiki"])
def test_a_busy_server_is_waited_for_as_it_asks_and_told_who_we_are(server, tmp_path, monkeypatch, name):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    publish_zip(server, "webnlg-2017", {"webnlg_challenge_2017/train/a.xml": XML})
    server.busy = ["7", formatdate(1e9 + 30, usegmt=True), "soon", "600", "600"]
    with pytest.raises(PrinceError, match="asks us to wait 600 seconds more"):
        download(name, tmp_path / "out", mirror=server.address)
    server.busy = ["2"]
    download(name, tmp_path / "out", mirror=server.address)
    assert waits == [7, 30, 0, 600, 2]
    (agent,) = server.agents
    assert re.match(r"prince-fairseq/\d+\.\d+", agent)


@pytest.mark.parametrize(("takes_ranges", "starts"), [(True, [0, 1000, 3000, 6000]), (False, [0] * 4)])
def test_a_dropped_connection_is_taken_up_again(server, tmp_path, takes_ranges, starts):
    server.cuts, server.takes_ranges = [1000, 2000, 3000], takes_ranges
    download("enwiki", tmp_path / "out", mirror=server.address)
    assert (tmp_path / "out" / DUMP_NAME).read_bytes() == DUMP and server.starts == starts
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(("content", "start"), [(DUMP, 5000), (DUMP[::-1], 0)], ids=["same", "changed"])
def test_a_later_run_goes_on_unless_the_file_has_changed(server, tmp_path, content, start):
    server.cuts = [5000, 0]
    with pytest.raises(PrinceError, match="run the same command again"):
        download("enwiki", tmp_path / "out", mirror=server.address)
    assert not (tmp_path / "out").exists()
    publish_dump(server, content)
    server.files["/enwiki/"] = b'<a href="20240201/">newer</a>'
    download("enwiki", tmp_path / "out", mirror=server.address)
    assert (tmp_path / "out" / DUMP_NAME).read_bytes() == content and server.starts[-1] == start


def test_a_wrong_checksum_is_refused_and_the_next_run_starts_afresh(server, tmp_path):
    server.files[DUMP_PATH] = DUMP[::-1]
    with pytest.raises(PrinceError, match="its SHA-1 is"):
        download("enwiki", tmp_path / "out", mirror=server.address)
    publish_dump(server)
    download("enwiki", tmp_path / "out", mirror=server.address)
    assert (tmp_path / "out" / DUMP_NAME).read_bytes() == DUMP


def test_wikidatas_file_may_be_dated_after_its_folder(server, tmp_path):
    folder, name = "/wikidatawiki/entities/20240101", "wikidata-20240102-all.json.gz"
    sums = f"{'0' * 40}  wikidata-20240101-all.json.bz2\n{hashlib.sha1(DUMP).hexdigest()}  {name}\n"
    server.files |= {f"{folder}/wikidata-20240101-sha1sums.txt": sums.encode(), f"{folder}/{name}": DUMP}
    download("wikidata", tmp_path / "out", date="20240101", mirror=server.address)
    assert (tmp_path / "out" / name).read_bytes() == DUMP


@pytest.mark.parametrize(
    ("name", "date", "message"),
    [
        ("webnlg", None, "Choose among: webnlg-2017"),
        ("wikibio", None, "could not be fetched .HTTP Error 404"),
        ("wikibio", "20240101", "only enwiki and wikidata take a date"),
        ("enwiki", "20240120", "lists no finished"),
    ],
)
def test_refusals(server, tmp_path, name, date, message):
    with pytest.raises(PrinceError, match=message):
        download(name, tmp_path / "out", date=date, mirror=server.address)
    assert not (tmp_path / "out").exists()
