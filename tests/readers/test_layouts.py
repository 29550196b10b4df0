"""Finding the splits in folders and archives."""

import gzip
import shutil

import pytest

from commands import prince
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import open_dataset


def lay_out(folder, *names):
    """Each file holds one entry, whose object is the file's name."""
    for name in names:
        triples = f"<modifiedtripleset><mtriple>s | p | {name}</mtriple></modifiedtripleset>"
        xml = f"<benchmark><entry>{triples}</entry></benchmark>"
        text = (xml if name.endswith(".xml") else f'{{"triples": [["s", "p", "{name}"]]}}').encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)


def files_read(path):
    dataset = open_dataset(path)
    return {split: [entry.triples[0].object for entry in dataset.entries(split)] for split in dataset.splits}


@pytest.fixture(params=["folder", "zip", "gztar"])
def packed(request, tmp_path):
    """Gives the folder `tmp_path/data` itself, or an archive of it."""

    def pack():
        if request.param == "folder":
            return str(tmp_path / "data")
        return shutil.make_archive(tmp_path / "archive", request.param, tmp_path, "data")

    return pack


def test_splits_by_file_name(tmp_path, packed):
    names = ["my_Train.jsonl.gz", "validation.jsonl", "test.jsonl"]
    lay_out(tmp_path / "data", *names, "._test.jsonl", "__MACOSX/test.jsonl", "prepared/train.jsonl")
    assert files_read(packed()) == {"train": names[:1], "dev": names[1:2], "test": names[2:]}


def test_one_release_is_chosen_from_the_publishers_repository(tmp_path, packed):
    test_files = ["rdf-to-text-generation-test-data-with-refs", "rdf-to-text-generation-test-data-without-refs"]
    test_files = [
        f"release_v3.0/en/test/{name}-en.xml" for name in [*test_files, "semantic-parsing-test-data-with-refs"]
    ]
    xml = "release_v2_constrained/xml/train/1triples/Food.xml"
    lay_out(
        tmp_path / "data", *test_files, "release_v3.0/ru/test/a.xml", xml, "release_v2_constrained/json/train.jsonl"
    )
    root = packed()
    with pytest.raises(PrinceError, match="several data sets") as refusal:
        open_dataset(root)
    choices = str(refusal.value).partition("Name one of them: ")[2].removesuffix(".").split(", ")
    assert [files_read(choice) for choice in choices] == [{"train": [xml]}, {"test": test_files[:1]}]
    assert files_read(f"{root}/release_v2_constrained") == {"train": [xml]}
    assert files_read(f"{root}/release_v3.0") == {"test": test_files[:1]}
    with pytest.raises(PrinceError, match="no such file or folder"):
        open_dataset(f"{root}/release_v9")


def test_files_without_split_names_are_one_split(tmp_path):
    lay_out(tmp_path, "a.jsonl", "b.jsonl")
    assert files_read(tmp_path) == {"all": ["a.jsonl", "b.jsonl"]}
    assert len({entry.id for entry in open_dataset(tmp_path).entries("all")}) == 2
    with pytest.raises(PrinceError, match="has no split `test`"):
        open_dataset(tmp_path).entries("test")


@pytest.mark.parametrize("stray", ["more.jsonl", "more.xml", "north/more.jsonl", "batch2/train.jsonl"])
def test_a_file_outside_the_splits_is_not_left_out_silently(tmp_path, stray):
    lay_out(tmp_path, "train.jsonl", stray, "pairs/train.jsonl", "pairs/manifest.json")
    assert f"{stray}: left out" in prince("read", tmp_path).stderr


def test_a_releases_other_language_is_left_out_quietly(tmp_path):
    lay_out(tmp_path, "en/test/a.xml", "ru/test/a.xml")
    assert "left out" not in prince("read", tmp_path).stderr


def test_a_split_in_two_formats_or_with_two_copies_is_refused(tmp_path):
    lay_out(tmp_path, "a/train.jsonl", "a/train.xml", "b/train/x.xml", "b/train/y.xml")
    with pytest.raises(PrinceError, match="several formats"):
        open_dataset(tmp_path / "a")
    with pytest.raises(PrinceError, match=r"y\.xml, entry Id1: the split already has"):
        files_read(tmp_path / "b")


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_a_truncated_archive_is_refused(tmp_path, kind):
    lay_out(tmp_path / "data", *(f"train/{number}.jsonl" for number in range(50)))
    archive = tmp_path / shutil.make_archive(tmp_path / "archive", kind, tmp_path, "data")
    archive.write_bytes(archive.read_bytes()[:-200])
    with pytest.raises(PrinceError, match=f"{archive.name}: cut short"):
        files_read(archive)
