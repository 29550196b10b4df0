"""`prince export --only`, and what reads a folder that lacks a part."""

import shutil

import pytest

from commands import ROOT, prince, refusal
from prince_fairseq import PrinceError, Verbalizer, train
from prince_fairseq.checkpoint import stored_weights
from prince_fairseq.checkpoint.adapter import checked_base, read_adapter
from prince_fairseq.checkpoint.export import export_model
from prince_fairseq.checkpoint.import_bart import import_bart

RELEASED = ROOT / "tests" / "released" / "1"
FILES = {
    "int8": "ctranslate2/int8/model.bin",
    "float32": "ctranslate2/float32/model.bin",
    "transformers": "model.safetensors",
}


@pytest.mark.parametrize("source", ["checkpoint.pt", "adapter", "exported"])
def test_a_part_alone_is_that_of_the_whole_folder(tmp_path, source):
    export_model(RELEASED / source, tmp_path / "whole")
    for part, name in FILES.items():
        export_model(RELEASED / source, tmp_path / part, only=part)
        assert [file for file in FILES.values() if (tmp_path / part / file).exists()] == [name]
        assert (tmp_path / part / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
        card = (tmp_path / part / "README.md").read_text(encoding="utf-8")
        assert ("AutoTokenizer" in card) == (part == "transformers") != ("import Verbalizer" in card)


def test_what_lacks_a_part_says_so(tmp_path):
    assert (
        "--precision float32" in prince("export", RELEASED / "adapter", "--only", "float32", "--out", tmp_path).stdout
    )
    assert "Rome" in Verbalizer(tmp_path, precision="float32").verbalize([("Italy", "capital", "Rome")]).text
    with pytest.raises(PrinceError, match="Give --precision float32"):
        Verbalizer(tmp_path)
    assert "can only write texts" in refusal("export", tmp_path, "--out", tmp_path / "no")
    with pytest.raises(PrinceError, match="can only write texts"):
        import_bart(str(tmp_path), tmp_path / "no")
    with pytest.raises(PrinceError, match="can only write texts"):
        train(RELEASED / "pairs", tmp_path / "no", start=tmp_path)
    with pytest.raises(PrinceError, match="has not been fine-tuned"):
        export_model(RELEASED / "pretraining.pt", tmp_path / "no", only="int8")
    assert not (tmp_path / "no").exists()
    export_model(RELEASED / "adapter", tmp_path / "weights", only="transformers")
    with pytest.raises(PrinceError, match="weights --only int8 --out"):
        Verbalizer(tmp_path / "weights")


def test_a_base_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    for name in ("adapter", "exported"):
        shutil.copytree(RELEASED / name, tmp_path / name)
    hashed, files_hash = [], stored_weights.files_hash
    monkeypatch.setattr(stored_weights, "files_hash", lambda path: hashed.append(path) or files_hash(path))
    read_adapter(tmp_path / "adapter")
    assert [checked_base(tmp_path / "adapter").resolve()] == hashed
    hashed[0].write_bytes(b"another")
    with pytest.raises(PrinceError, match="differs"):
        checked_base(tmp_path / "adapter")
