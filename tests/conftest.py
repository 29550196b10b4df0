import os
from pathlib import Path

import pytest

from commands import prince
from fairseq_commands import SAMPLE, train
from prince_fairseq import Checker
from prince_fairseq.errors import PrinceError
from prince_fairseq.store.hub import local_folder


def pytest_collection_modifyitems(items):
    """The demo takes minutes. Begun late, it would run on alone."""
    items.sort(key=lambda item: item.name != "test_the_demo_learns_the_sample")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("PRINCE_SLOW_TESTS"):
        pytest.skip("slow: set PRINCE_SLOW_TESTS=1")
    if item.get_closest_marker("gpu") and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a CUDA GPU")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, each in its publisher's layout.

    webnlg_2017, webnlg_v2, webnlg_enriched       the XML of the 2017 challenge, release 2.0 and Enriched WebNLG 1.5
    outputs_webnlg2017, outputs_plms_graph2text   the challenge's submissions, and the outputs of Ribeiro et al. (2021)
    webnlg_2020, outputs_webnlg2020, webnlg_v2_constrained, dart, e2e, viggo, rel2text   with published outputs
    enwiki_xml, wikidata, title_qid               excerpts of the dumps, and a table of titles and QIDs
    docred, redocred, wikineural, wikibio         those data sets, or samples of them
    """
    if not os.environ.get("PRINCE_TEST_DATA"):
        pytest.skip("needs the public data sets: set PRINCE_TEST_DATA")
    return Path(os.environ["PRINCE_TEST_DATA"])


@pytest.fixture(scope="session")
def bart_vocabulary():
    """A folder with facebook/bart-base's vocabulary."""
    try:
        return local_folder("facebook/bart-base", ["vocab.json", "merges.txt"])
    except PrinceError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def checker():
    """With the shipped verifier, whose base model is in the cache from then on."""
    try:
        return Checker()
    except PrinceError as error:
        if "did not supply it" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def sample_corpus(tmp_path_factory):
    """The built-in sample, aligned and binarized with its own small vocabulary."""
    folder = tmp_path_factory.mktemp("sample")
    prince("align", SAMPLE / "wikipedia.xml", "--out", folder / "corpus", "--workers", 1)
    prince("binarize", folder / "corpus", "--train-vocab", 500, "--out", folder / "data", "--workers", 1)
    return folder / "data"


@pytest.fixture(scope="session")
def sample_pairs(tmp_path_factory, sample_corpus):
    """A few of the sample's entries, prepared with `sample_corpus`'s vocabulary: 60 to train on, 9 dev and 13 test."""
    folder = tmp_path_factory.mktemp("pairs")
    (folder / "triples").mkdir()
    for split, count in {"train": 60, "dev": 9, "test": 13}.items():
        lines = (SAMPLE / "triples" / f"{split}.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / "triples" / f"{split}.jsonl").write_text("".join(lines[:count]), encoding="utf-8")
    prince("prepare", folder / "triples", "--vocab", sample_corpus, "--out", folder / "pairs")
    return folder / "pairs"


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory, sample_pairs):
    """A checkpoint that has begun to write sentences."""
    folder = tmp_path_factory.mktemp("model")
    train("data_to_text", sample_pairs, folder, "--max-update", 60, "--lr", 2e-3, "--save-interval", 99)
    return folder / "checkpoint_last.pt"
