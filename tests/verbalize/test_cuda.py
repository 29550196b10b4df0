import ctranslate2
import pytest

from commands import ROOT
from prince_fairseq import PrinceError, Verbalizer
from prince_fairseq.verbalize import cuda

MODEL, FACTS = ROOT / "tests" / "released" / "1" / "exported", [("Italy", "capital", "Rome")]


@pytest.fixture
def pretend(monkeypatch):
    """A GPU with the given compute types, whose work the CPU does. Returns the options that CTranslate2 was given."""

    def pretend(*kinds, fault=None):
        given, real = {}, ctranslate2.Translator

        def translator(model, device, **options):
            if fault:
                raise RuntimeError(fault)
            given.update(options)
            return real(model, "cpu")

        monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
        monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda device: {"float32", *kinds})
        monkeypatch.setattr(ctranslate2, "Translator", translator)
        return given

    return pretend


@pytest.mark.parametrize(
    ("precision", "kinds", "chosen"),
    [
        ("int8", ["int8_float32", "int8_float16", "float16"], "int8_float16"),
        ("int8", ["float16"], "float16"),
        ("int8", [], "float32"),
        ("float32", ["float16"], "float32"),
    ],
)
def test_the_compute_type_is_one_that_the_gpu_has(pretend, precision, kinds, chosen):
    given = pretend(*kinds)
    assert "Rome" in Verbalizer(MODEL, device="cuda", precision=precision, threads=2).verbalize(FACTS).text
    assert (given["compute_type"], given["inter_threads"]) == (chosen, 2)


def test_pips_cublas_is_loaded_and_a_missing_one_is_named(pretend, monkeypatch, tmp_path):
    libraries, loaded = [tmp_path / "nvidia/cublas/lib" / f"libcublas{part}.so.12" for part in ("Lt", "")], []
    libraries[0].parent.mkdir(parents=True)
    for library in libraries:
        library.touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(cuda.ctypes, "CDLL", loaded.append)
    pretend(fault="Library libcublas.so.12 is not found or cannot be loaded")
    with pytest.raises(PrinceError, match="pip install nvidia-cublas-cu12"):
        Verbalizer(MODEL, device="cuda")
    assert loaded == list(map(str, libraries))


@pytest.mark.gpu
def test_a_gpu_writes_the_cpus_texts(trained):
    def texts(**options):
        return [result.text for result in Verbalizer(trained.model, guard=False, **options).stream(trained.graphs)]

    expected = texts(precision="float32")
    assert texts(precision="float32", device="cuda") == expected
    assert sum(ours == theirs for ours, theirs in zip(texts(device="cuda"), expected, strict=True)) > 0.9 * len(
        expected
    )
