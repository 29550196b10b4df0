import functools
import json
import os

import pytest

from commands import prince
from fairseq_commands import quick_path


@pytest.fixture(scope="session")
def base(tmp_path_factory, sample_model):
    """An exported model to start from."""
    folder = tmp_path_factory.mktemp("base") / "model"
    prince("export", sample_model, "--out", folder)
    return folder


@pytest.fixture
def train(monkeypatch, tmp_path):
    """`prince_fairseq.train`, in this process and in `tmp_path`, for a few quick updates."""
    import prince_fairseq

    for name, value in {"PATH": quick_path(), "OMP_NUM_THREADS": "1", "XDG_CACHE_HOME": os.fspath(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    for name, (link, owner) in {"lakes": ("lies in", "Orvale"), "boats": ("belongs to", "Tessaly Lines")}.items():
        rows = ({"triples": [[f"{name} {n}", "of", owner]], "text": f"{name} {n} {link} {owner}."} for n in range(20))
        (tmp_path / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    quick = {"metric": "loss", "save_every": 0}
    return functools.partial(prince_fairseq.train, updates=2, settings=quick, precision="fp32")
