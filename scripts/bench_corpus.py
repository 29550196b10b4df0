"""Times `prince align` and `prince binarize` against their usual alternatives, as whole commands on the same cores.

The inputs are copies of real pages and entities (from PRINCE_TEST_DATA, or else the package's sample), altered so that
no copy duplicates another. WikiExtractor is under the AGPL, so it is no dependency: if it is missing, pip fetches it
into the scratch folder. Linux only.
"""

import argparse
import bz2
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import prince_fairseq
from prince_fairseq.store.files import open_binary
from prince_fairseq.store.hub import local_folder

SAMPLE = Path(prince_fairseq.__file__).with_name("sample")
PRINCE = (sys.executable, "-m", "prince_fairseq")
TURNS = 3
COPY = b"@COPY@"
JSON_LOADS_LOOP = """
import json, sys
titles = {}
for line in open(sys.argv[1], "rb"):
    if len(line) > 3:
        entity = json.loads(line.rstrip(b",\\n"))
        if link := (entity.get("sitelinks") or {}).get("enwiki"):
            titles[link["title"]] = entity["id"]
"""
# Each is repeated to make one page.
UNBALANCED = (
    *("[[", "[[a|", "[[a|[", "]]", "[[File:a|", " [[File:a]]", "[[File:a|[[b]]\n", "[http://a ", "{|\n", "}}", "{{a}}"),
    *(
        "<ref>",
        "<ref ",
        "<!--",
        "<nowiki>",
        "<sup>",
        "<div ",
        "<",
        "'",
        "''a'''",
        "&a",
        "(",
        "({{IPA}}",
        " ",
        "<ref/> ",
    ),
    *(".{{a}}", "A. ", '"A. ', "[[a|b. C]] ", "a", "\n", "(a. B) ", "'a. B' ", "{{IPA}}1"),
    *("<b hidden>", "<b hidden><b></b>", "<s>", "A! (", "a. 1", '"A?" B '),
)

Figures = dict[str, float]


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # Of the largest process.


def measure(cores: int, *command: object, python_path: Path | None = None) -> Usage:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    variables = {**os.environ, "OMP_NUM_THREADS": "1", **({"PYTHONPATH": str(python_path)} if python_path else {})}
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=log,
            stderr=log,
            env=variables,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def seed_content(pattern: str, fallback: str) -> Iterator[bytes]:
    data = os.environ.get("PRINCE_TEST_DATA")
    for path in (sorted(Path(data).glob(pattern)) if data else []) or [SAMPLE / fallback]:
        print(f"Copying from {path}", file=sys.stderr)
        with open_binary(path) as stream:
            yield stream.read()


def make_dump(path: Path, megabytes: int) -> Path:
    """A multistream dump if the name ends in .bz2. Titles, link targets and sentences get their copy's number."""
    dumps = [dump for dump in seed_content("enwiki_xml/*/*", "wikipedia.xml") if b"<ns>" in dump]
    pages = [page for dump in dumps for page in re.findall(rb"  <page>.*?</page>\n", dump, re.DOTALL)]
    numbered = re.compile(rb"(?=</title>)|(?<=[a-z\]]{3})(?=\.[ \n&])|(?<=[a-z])(?=\|[\w ]+\]\])")
    pages = [numbered.sub(b" " + COPY, page) for page in pages]
    copies = (page.replace(COPY, b"%d" % copy) for copy in itertools.count() for page in pages)
    pack = bz2.compress if path.suffix == ".bz2" else bytes
    with path.open("wb") as stream:
        stream.write(pack(dumps[0][: dumps[0].index(b"  <page>")]))
        size = 0
        while size < megabytes * 1e6:
            group = b"".join(itertools.islice(copies, 100))
            stream.write(pack(group))
            size += len(group)
        stream.write(pack(b"</mediawiki>\n"))
    return path


def align(cores: int, work: Path, *arguments: object) -> Usage:
    shutil.rmtree(work / "corpus", ignore_errors=True)
    return measure(cores, *PRINCE, "align", *arguments, "--workers", cores, "--out", work / "corpus")


def wikiextractor(cores: int, work: Path, dump: Path) -> Usage:
    fetched = None if find_spec("wikiextractor") else work / "packages"
    if fetched and not fetched.exists():
        measure(cores, sys.executable, "-m", "pip", "install", "--target", fetched, "wikiextractor==3.1.0")
    shutil.rmtree(work / "extracted", ignore_errors=True)
    flags = ("--json", "--links", "--no-templates", "--processes", cores, "-o", work / "extracted")
    return measure(cores, sys.executable, "-m", "wikiextractor.WikiExtractor", *flags, dump, python_path=fetched)


def megabytes_in(folder: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in folder.glob(pattern)) / 1e6


def bench_align(work: Path, megabytes: int) -> Figures:
    dump = make_dump(work / "dump.xml", megabytes)
    size = dump.stat().st_size / 1e6
    # Taking turns, and keeping the fastest run of each, leaves out most of what else the machine does.
    turns = [(wikiextractor(2, work, dump), align(1, work, dump), align(2, work, dump)) for _ in range(TURNS)]
    peer, one, two = map(min, zip(*turns, strict=True))
    return {
        "vs_wikiextractor": peer.seconds / two.seconds,
        "two_workers_vs_one": one.seconds / two.seconds,
        "two_workers_cores_busy": two.cpu_seconds / two.seconds,
        "two_workers_cpu_vs_one": two.cpu_seconds / one.cpu_seconds,
        "align_mb_per_second": size / two.seconds,
        "align_one_worker_mb_per_second": size / one.seconds,
        "wikiextractor_mb_per_second": size / peer.seconds,
        "corpus_mb_per_dump_mb": megabytes_in(work / "corpus", "*.jsonl") / size,
    }


def bench_multistream(work: Path, megabytes: int) -> Figures:
    dump = make_dump(work / "dump.xml.bz2", megabytes)
    peer, ours = wikiextractor(2, work, dump), align(2, work, dump)
    with open_binary(dump) as stream:
        size = stream.seek(0, os.SEEK_END) / 1e6
    return {
        "vs_wikiextractor_multistream": peer.seconds / ours.seconds,
        "align_multistream_mb_per_second": size / ours.seconds,
    }


def bench_wikidata(work: Path, megabytes: int) -> Figures:
    lines = b"".join(seed_content("wikidata/*/*.bz2", "wikidata.json")).splitlines()
    entities = b"".join(line.rstrip(b",") + b",\n" for line in lines if line.startswith(b"{"))
    entities = re.sub(rb'("site": ?"enwiki", ?"title": ?")', rb"\1" + COPY, entities)
    dump = work / "wikidata.json"
    with dump.open("wb") as stream:
        stream.write(b"[\n")
        for copy in range(1 + int(4e6 * megabytes / len(entities))):
            stream.write(entities.replace(COPY, b"%d " % copy))
        stream.write(b'{"type":"item","id":"Q2"}\n]\n')
    peer = measure(1, sys.executable, "-c", JSON_LOADS_LOOP, dump)
    ours = align(1, work, SAMPLE / "wikipedia.xml", "--wikidata", dump)
    return {
        "wikidata_vs_json_loads": peer.seconds / ours.seconds,
        "wikidata_mb_per_second": dump.stat().st_size / 1e6 / ours.seconds,
    }


def bench_binarize(work: Path, megabytes: int) -> Figures:
    align(2, work, make_dump(work / "dump.xml", megabytes), "--min-entities", 0)
    with (work / "text").open("w", encoding="utf-8") as text:
        for part in sorted((work / "corpus").glob("*.jsonl")):
            text.writelines(json.loads(line)["text"] + "\n" for line in part.read_bytes().splitlines())
    bart = local_folder("facebook/bart-base", ["vocab.json", "merges.txt"])
    (work / "dict.txt").write_text("".join(f"{token} 1\n" for token in range(50265)))
    ours = measure(2, *PRINCE, "binarize", work / "corpus", "--vocab", bart, "--workers", 2, "--out", work / "ours")
    encode = measure(
        *(2, sys.executable, "-m", "fairseq.examples.roberta.multiprocessing_bpe_encoder", "--workers", 2),
        *("--encoder-json", bart / "vocab.json", "--vocab-bpe", bart / "merges.txt"),
        *("--inputs", work / "text", "--outputs", work / "text.bpe"),
    )
    preprocess = measure(
        *(2, sys.executable, "-m", "fairseq_cli.preprocess", "--workers", 2, "--only-source"),
        *("--srcdict", work / "dict.txt", "--trainpref", work / "text.bpe", "--destdir", work / "theirs"),
    )
    size = megabytes_in(work / "corpus", "*.jsonl")
    return {
        "binarize_vs_fairseq": (encode.seconds + preprocess.seconds) / ours.seconds,
        "binarize_corpus_mb_per_second": size / ours.seconds,
        "binarize_text_mb": megabytes_in(work, "text"),
        "binarize_text_mb_per_second": megabytes_in(work, "text") / ours.seconds,
        "binarized_mb_per_text_mb": megabytes_in(work / "ours", "*.[bi][id][nx]") / megabytes_in(work, "text"),
    }


def bench_scale(work: Path, megabytes: int) -> Figures:
    small, large = (align(2, work, make_dump(work / "dump.xml", size)) for size in (megabytes, 10 * megabytes))
    return {
        "tenfold_input_cpu_ratio": large.cpu_seconds / small.cpu_seconds,
        "small_cpu_seconds": small.cpu_seconds,
        "large_cpu_seconds": large.cpu_seconds,
        "small_peak_mb": small.peak_mb,
        "large_peak_mb": large.peak_mb,
    }


def bench_index(work: Path, megabytes: int) -> Figures:
    """100,000 titles for each MB, in no order; then 300,000 links to titles from all over the index."""
    titles = 100_000 * megabytes

    def title(number: int) -> str:
        return f"{number * 2654435761 % 2**32:X} (some place)"

    with (work / "titles.tsv").open("w") as table:
        table.writelines(f"{title(number)}\tQ{number + 1}\n" for number in range(titles))
    with (work / "links.jsonl").open("w") as links:
        for number in range(100_000):
            linked = [title((3 * number + at) * 7919 % titles) for at in range(3)]
            entities = [{"start": 2 * at, "end": 2 * at + 1, "title": name} for at, name in enumerate(linked)]
            links.write(json.dumps({"text": f"A B C {number}.", "entities": entities}) + "\n")
    build = align(1, work, SAMPLE / "wikipedia.xml", "--wikidata", work / "titles.tsv")
    index = (work / "corpus" / "wikidata.sqlite").rename(work / "wikidata.sqlite")
    query = align(1, work, work / "links.jsonl", "--wikidata", index)
    coverage = json.loads((work / "corpus" / "manifest.json").read_text())["counts"]["coverage"]
    return {
        "index_titles": titles,
        "index_mb": index.stat().st_size / 1e6,
        "index_build_cpu_seconds": build.cpu_seconds,
        "index_build_peak_mb": build.peak_mb,
        "index_query_cpu_seconds": query.cpu_seconds,
        "index_query_peak_mb": query.peak_mb,
        "index_links_found": coverage["with a QID"],
    }


def bench_markup(work: Path, megabytes: int) -> Figures:
    """Linear time gives a ratio of 4 or less, and quadratic time 16."""
    usages = []
    for characters in (250_000, 1_000_000):
        texts = (unit.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for unit in UNBALANCED)
        pages = (
            f"<page><title>A</title><revision><text>A {text * (characters // len(unit))}b</text></revision></page>\n"
            for text, unit in zip(texts, UNBALANCED, strict=True)
        )
        (work / "dump.xml").write_text(f"<mediawiki>{''.join(pages)}</mediawiki>")
        usages.append(align(1, work, work / "dump.xml", "--mark-repeats"))
    return {
        "fourfold_bad_markup_cpu_ratio": usages[1].cpu_seconds / usages[0].cpu_seconds,
        "bad_markup_cpu_seconds_per_mb": usages[1].cpu_seconds / len(UNBALANCED),
    }


PARTS = {
    "align": bench_align,
    "multistream": bench_multistream,
    "wikidata": bench_wikidata,
    "binarize": bench_binarize,
    "scale": bench_scale,
    "index": bench_index,
    "markup": bench_markup,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--mb", type=int, default=100, help="the size of the XML dump (default: %(default)s)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:4], help="default: the first four")
    args = parser.parse_args()
    figures: Figures = {"cores": min(2, len(os.sched_getaffinity(0))), "dump_mb": args.mb}
    for part in args.parts:
        print(f"Measuring {part}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as work:
            figures |= {name: round(value, 2) for name, value in PARTS[part](Path(work), args.mb).items()}
    print(json.dumps(figures) if args.json else "\n".join(f"{name:36}{value:>12,}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
