"""What can be downloaded, from where, and under which licence."""

from dataclasses import dataclass

# Each benchmark's address names a commit where we know one, so that everyone gets the same files.
_WEBNLG_COMMIT = "587fa698bec705efbefe72a235a6019c2b9b8b6c"
_WEBNLG_ARCHIVE = "https://gitlab.com/shimorina/webnlg-dataset/-/archive/{0}/webnlg-dataset-{0}.zip"
_WEBNLG = _WEBNLG_ARCHIVE.format(_WEBNLG_COMMIT)
_WEBNLG_NEWEST = _WEBNLG_ARCHIVE.format("master")  # We know of no commit there that has the 2020 test set's parts.
_ENRICHED = "https://github.com/ThiagoCF05/webnlg/archive/12ca34880b225ebd1eb9db07c64e8dd76f7e5784.zip"
_ENRICHED_ALL = "https://github.com/ThiagoCF05/webnlg/archive/711a8ca3.zip"
_DART = "https://raw.githubusercontent.com/Yale-LILY/dart/bb644b1/data/v1.1.1/dart-v1.1.1-full"
_E2E = "https://raw.githubusercontent.com/tuetschek/e2e-dataset/ab0d967"
_E2E_CLEANED = "https://raw.githubusercontent.com/tuetschek/e2e-cleaning/164acdf/cleaned-data"
_VIGGO = "https://huggingface.co/datasets/GEM/viggo/resolve/c851cd5ff2ee92f0137fcf24014e37427a2d30b7"
_REL2TEXT = "https://raw.githubusercontent.com/kasnerz/rel2text/0e5267c0425f4dd0c2103e13dfae276cbb4f217d/data/full"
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
    **dict.fromkeys(
        ["webnlg-3.0", "webnlg-2020"],
        Benchmark("Castro Ferreira et al. (2020)", _NON_COMMERCIAL, (_WEBNLG_NEWEST,), "release_v3.0/en"),
    ),
    "webnlg-enriched": Benchmark("Castro Ferreira et al. (2018)", _NON_COMMERCIAL, (_ENRICHED,), "data/v1.5/en"),
    **{
        f"webnlg-enriched-{version}": Benchmark(
            "Castro Ferreira et al. (2018)", _NON_COMMERCIAL, (_ENRICHED_ALL,), f"data/v{version}/en"
        )
        for version in ("1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "2.0")
    },
    "dart": Benchmark(
        "Nan et al. (2021)",
        "MIT, but it contains E2E (CC BY-SA 4.0) and WebNLG (not for commercial use)",
        (f"{_DART}-train.json", f"{_DART}-dev.json", f"{_DART}-test.xml"),  # Published outputs follow the XML.
    ),
    "e2e": Benchmark(
        "Novikova et al. (2017)",
        "CC BY-SA 4.0",
        tuple(f"{_E2E}/{name}.csv" for name in ("trainset", "devset", "testset_w_refs")),
    ),
    "e2e-cleaned": Benchmark(
        "Dušek et al. (2019)",
        "CC BY-SA 4.0",
        tuple(f"{_E2E_CLEANED}/{name}.csv" for name in ("train-fixed.no-ol", "devel-fixed.no-ol", "test-fixed")),
    ),
    "viggo": Benchmark(
        "Juraska et al. (2019)",
        "CC BY-SA 4.0",
        tuple(f"{_VIGGO}/{split}.csv" for split in ("train", "validation", "test")),
    ),
    "rel2text": Benchmark(
        "Kasner, Konstas and Dušek (2023)",
        "Apache-2.0",
        tuple(f"{_REL2TEXT}/rel2text/{split}.json" for split in ("train", "dev", "test")),
    ),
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
        "all.json.gz",  # Larger than the bzip2 file, but several times faster to unpack.
    ),
}
