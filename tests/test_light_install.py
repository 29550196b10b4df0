"""The install without torch and fairseq. `.ci/run` makes a real one; here the other libraries are hidden."""

import ast
import json
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from commands import ROOT, prince, run
from prince_fairseq.store.files import files_hash

RELEASED = ROOT / "tests" / "released" / "1"
FACT = "Italy | capital | Rome\n"


def closure(lines):
    wanted = (Requirement(line) for line in lines if not line.startswith("#"))
    names = {canonicalize_name(one.name) for one in wanted if not one.marker or one.marker.evaluate({"extra": ""})}
    return names.union(*(closure(metadata.requires(name) or []) for name in names))


@pytest.fixture(scope="module")
def hidden():
    """The installed modules that the light install does not bring."""
    with open(prince("--light-requirements").stdout.strip(), encoding="utf-8") as lines:
        kept = closure(map(str.strip, lines)) | {"prince-fairseq"}
    owners = metadata.packages_distributions().items()
    modules = {module for module, names in owners if not kept & set(map(canonicalize_name, names))}
    assert modules >= {"torch", "fairseq", "scipy", "hydra", "sacrebleu"}
    return modules - set(sys.stdlib_module_names)


@pytest.fixture
def light(hidden, tmp_path):
    start = f"import sys; sys.modules.update(dict.fromkeys({sorted(hidden)})); import prince_fairseq.cli.main as cli"
    start += "; sys.exit(cli.main())"
    return lambda *words, **more: run(
        sys.executable, "-c", start, *words, cwd=tmp_path, XDG_CACHE_HOME=tmp_path, **more
    )


def test_nothing_under_verbalize_and_check_imports_more_even_late(hidden):
    for package in ("store", "facts", "check", "prepare", "verbalize"):
        for path in (ROOT / "prince_fairseq" / package).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            names = [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
            names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
            assert hidden.isdisjoint(name.partition(".")[0] for name in names), path


def test_it_writes_and_checks_texts(light, tmp_path):
    (tmp_path / "towns.csv").write_text("name,river\nOrvale,Senn\n")
    texts = light(
        "verbalize", "towns.csv", "--subject", "name", "--model", RELEASED / "adapter", "--no-relations"
    ).stdout
    assert "Senn" in texts
    (tmp_path / "texts.txt").write_text(texts.replace("Senn", "Loire"))
    assert "Senn" in light("check", "towns.csv", "texts.txt", "--subject", "name", status=1).stdout


@pytest.mark.parametrize(
    "command",
    [["train", "a.csv"], ["demo"], ["import", RELEASED / "exported"], ["export", RELEASED / "checkpoint.pt"]],
    ids=lambda command: command[0],
)
def test_training_commands_say_what_to_install(light, tmp_path, command):
    (line,) = light(*command, "--out", "out", status=2).stderr.splitlines()
    assert line.startswith(f"prince {command[0]}: error: this needs torch") and "Install the rest" in line
    assert os.listdir(tmp_path) == []


class Hub(BaseHTTPRequestHandler):
    """Serves the folder `server.model` as any model, and lists what was asked of it."""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.asked.append(self.path)
        sizes = {path.name: path.stat().st_size for path in self.server.model.iterdir() if path.is_file()}
        if "/resolve/" in self.path:
            body = (self.server.model / self.path.rpartition("/")[2]).read_bytes()
        elif "/tree/" in self.path:
            body = json.dumps([{"type": "file", "path": name, "size": n, "oid": name} for name, n in sizes.items()])
        else:
            files = [{"rfilename": name, "size": size} for name, size in sizes.items()]
            body = json.dumps({"id": "maker/base", "sha": "a" * 40, "siblings": files})
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(200)
        for header in {"Content-Length": len(body), "X-Repo-Commit": "a" * 40, "ETag": f"e{len(body)}"}.items():
            self.send_header(*header)
        self.end_headers()
        return body


def test_the_base_is_downloaded_once_and_then_no_request_is_made(light, tmp_path):
    from safetensors.numpy import load_file, save_file
    from tokenizers.pre_tokenizers import ByteLevel

    base, adapter = tmp_path / "base", shutil.copytree(RELEASED / "adapter", tmp_path / "adapter")
    base.mkdir()
    weights = load_file(RELEASED / "exported" / "model.safetensors")
    save_file(weights, base / "model.safetensors", metadata={"bulk": "x" * 11_000_000})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *sorted(ByteLevel.alphabet()), "<mask>"]
    (base / "vocab.json").write_text(json.dumps({piece: token for token, piece in enumerate(pieces)}))
    (base / "merges.txt").write_text("#version: 0.2\n")
    (base / "tokenizer.json").write_text("{}")
    manifest = json.loads((adapter / "manifest.json").read_text()) | {"vocabulary_hash": None}
    manifest["settings"] |= {"base_model": "maker/base", "base_hash": files_hash(base / "model.safetensors")}
    (adapter / "manifest.json").write_text(json.dumps(manifest))

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.model, server.asked = base, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": tmp_path / "hub"}
        hub |= {"HF_HOME": tmp_path / "home", "HF_HUB_OFFLINE": 0, "HF_HUB_DISABLE_IMPLICIT_TOKEN": 1}

        def verbalize(*flags):
            server.asked.clear()
            return light("verbalize", "-", "--model", adapter, "--beam", 1, "--no-relations", *flags, stdin=FACT, **hub)

        try:
            first = verbalize()
            assert first.stderr.count("downloading") == first.stderr.count("maker/base: downloading 11 MB") == 1
            assert "merging" in verbalize("--precision", "float32").stderr and server.asked == []
            shutil.rmtree(tmp_path / "hub")
            assert verbalize().stdout == first.stdout and server.asked == []
        finally:
            server.shutdown()
