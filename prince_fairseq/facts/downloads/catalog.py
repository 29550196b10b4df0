"""What can be downloaded, from where, and under which licence."""

from dataclasses import dataclass

# Each benchmark's address names a commit where we know one, so that everyone gets the same files.
_WEBNLG_COMMIT = "587fa698bec705efbefe72a235a6019c2b9b8b6c"
_WEBNLG = f"https://gitlab.com/shimorina/webnlg-dataset/-/archive/{_WEBNLG_COMMIT}/webnlg-dataset-{_WEBNLG_COMMIT}.zip"
_ENRICHED = "https://github.com/ThiagoCF05/webnlg/archive/12ca34880b225ebd1eb9db07c64e8dd76f7e5784.zip"
_WIKIBIO = "https://huggingface.co/datasets/michaelauli/wiki_bio/resolve/main/data/wikipedia-biography-dataset.zip"
_DOCRED = "https://huggingface.co/datasets/thunlp/docred/resolve/7985b4e0371e6c61a756feb41b7b27becf71c666/data"
_REDOCRED = "https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data"
_NON_COMMERCIAL = "CC BY-NC-SA 4.0: not for commercial use"


@dataclass(frozen=True)
class Benchmark:
    credit: str
    licence: str
    addresses: tuple[str, ...]
    folder: str = ""  # The part of a zip archive to keep, below the folder that wraps it all.


@dataclass(frozen=True)
class Dump:
    """A file that Wikimedia makes anew every few weeks, in a dated folder with a list of SHA-1 sums."""

    credit: str
    licence: str
    index: str  # The page that lists the dated folders.
    prefix: str  # Names go PREFIX-DATE-ENDING.
    ending: str


CATALOG: dict[str, Benchmark | Dump] = {
    "webnlg-2017": Benchmark("Gardent et al. (2017)", _NON_COMMERCIAL, (_WEBNLG,), "webnlg_challenge_2017"),
    "webnlg-2.0": Benchmark("Shimorina and Gardent (2018)", _NON_COMMERCIAL, (_WEBNLG,), "release_v2/xml"),
    "webnlg-2.0-constrained": Benchmark(
        "Shimorina and Gardent (2018)", _NON_COMMERCIAL, (_WEBNLG,), "release_v2_constrained/xml"
    ),
    "webnlg-3.0": Benchmark("Castro Ferreira et al. (2020)", _NON_COMMERCIAL, (_WEBNLG,), "release_v3.0/en"),
    "webnlg-enriched": Benchmark("Castro Ferreira et al. (2018)", _NON_COMMERCIAL, (_ENRICHED,), "data/v1.5/en"),
    "wikibio": Benchmark("Lebret, Grangier and Auli (2016)", "CC BY-SA 3.0", (_WIKIBIO,)),
    "docred": Benchmark(
        "Yao et al. (2019)",
        "MIT",
        tuple(f"{_DOCRED}/{name}.json.gz" for name in ("train_annotated", "dev", "rel_info")),
    ),
    "redocred": Benchmark(
        "Tan et al. (2022)",
        "MIT",
        (*(f"{_REDOCRED}/{split}_revised.json" for split in ("train", "dev", "test")), f"{_DOCRED}/rel_info.json.gz"),
    ),
    "enwiki": Dump(
        "Wikipedia's contributors",
        "CC BY-SA 4.0",
        "https://dumps.wikimedia.org/enwiki/",
        "enwiki",
        "pages-articles-multistream.xml.bz2",
    ),
    "wikidata": Dump(
        "Wikidata's contributors",
        "CC0",
        "https://dumps.wikimedia.org/wikidatawiki/entities/",
        "wikidata",
        "all.json.bz2",
    ),
}
