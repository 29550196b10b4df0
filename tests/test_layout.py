"""Who may import what."""

import ast
import re
import sys

import pytest

from commands import ROOT, run

SOURCES = sorted([*ROOT.glob("prince_fairseq/**/*.py"), *ROOT.glob("preprocess/prince_preprocess/**/*.py")])


LAYERS = [
    {"errors"},
    {"store"},
    {"facts", "denoising"},
    {"check", "prince_preprocess"},
    {"prepare"},
    {"metrics"},
    {"checkpoint"},
    {"plugin", "verbalize"},
    {"training"},
    {"sample"},
    {"cli"},
    {"__init__", "__main__"},
]
MOVED = {ROOT / "prince_fairseq" / "facts" / name for name in ("input_format.py", "plans.py", "prepare.py")}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{name.name}." for name in node.names)


def importers_of(*packages):
    prefixes = tuple(f"{package}." for package in packages)
    found = (path for path in SOURCES if any(name.startswith(prefixes) for name in imports_of(path)))
    return {"/".join(path.relative_to(ROOT).parts[:2]) for path in found}


def test_a_package_imports_only_the_layers_before_its_own():
    rank = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    moved = tuple(f"prince_fairseq.facts.{path.stem}." for path in MOVED)
    wrong = []
    for path in set(SOURCES) - MOVED:
        own = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for name in (name for name in imports_of(path) if name.startswith("prince_")):
            other = name.removeprefix("prince_fairseq.").partition(".")[0]
            if name.startswith(moved) or (other != own and rank.get(other, len(LAYERS)) >= rank[own]):
                wrong.append(f"{path.relative_to(ROOT)}: {name}")
    assert wrong == []


def test_the_modules_that_have_moved_only_pass_names_on():
    for path in MOVED:
        _, *statements = ast.parse(path.read_text(encoding="utf-8")).body
        assert {type(statement) for statement in statements} == {ast.ImportFrom}


def test_only_the_plugin_and_its_neighbours_import_torch_or_fairseq():
    assert importers_of("torch") == {"prince_fairseq/plugin", "prince_fairseq/checkpoint", "prince_fairseq/training"}
    assert importers_of("fairseq", "fairseq_cli") == {"prince_fairseq/plugin"}


def test_the_wheel_takes_every_file_of_the_packages():
    (patterns,) = re.findall(r'(?s)package_data=\{\s*"": (\[.*?\])', (ROOT / "setup.py").read_text(encoding="utf-8"))
    packages = [path.parent for path in SOURCES if path.name == "__init__.py"]
    taken = {
        path
        for folder in packages
        for pattern in ["*.py", *ast.literal_eval(patterns)]
        for path in folder.glob(pattern)
    }
    present = {path for folder in packages for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"}
    assert present - taken - set(ROOT.glob("prince_fairseq/models/*/*")) == set()
    assert '"prince_fairseq": ["models/*/*"]' in (ROOT / "setup.py").read_text(encoding="utf-8")


def test_nothing_imports_the_commands():
    assert importers_of("prince_fairseq.cli") == {"prince_fairseq/cli", "prince_fairseq/__main__.py"}


def test_no_command_loads_torch_or_fairseq_before_it_runs():
    script = """
import contextlib, sys
from prince_fairseq.cli.main import _COMMANDS, main
for command in _COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
sys.exit(" ".join({"torch", "fairseq"} & sys.modules.keys()) or 0)
"""
    assert run(sys.executable, "-c", script).stdout.count("usage: prince") >= 12


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.s*")), ids=lambda path: path.name)
def test_recipes_are_valid_bash(script):
    assert run("bash", "-n", script).stderr == ""
