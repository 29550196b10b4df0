import argparse
import importlib
import re
import sys
from difflib import SequenceMatcher

import pytest

from commands import ROOT, run
from prince_fairseq.cli.main import _COMMANDS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OPTION = r"(?<![\w-])--[a-z][\w-]*(?![\w>-])"
# Those of fairseq, pip, Dask, Slurm and WikiExtractor.
OTHERS_OPTIONS = """--amp --arch --best-checkpoint-metric --bf16 --checkpoint-activations --criterion
--finetune-from-model --fp16 --fp16-no-flatten-grads --lr --maximize-best-checkpoint-metric --optimizer --path
--restore-file --task --user-dir --no-deps --nthreads --nworkers --nodes --links""".split()  # noqa: SIM905

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(path):
    return path.read_text(encoding="utf-8")


def parser_of(command):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"prince_fairseq.cli.{'import_' if command == 'import' else command}").add_arguments(parser)
    return parser


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", read(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def options():
    return {command: set(parser_of(command)._option_string_actions) for command in _COMMANDS}


@pytest.fixture(scope="module")
def plugin_options():
    """Read from the source, since importing fairseq takes seconds."""
    source = "".join(map(read, ROOT.glob("prince_fairseq/plugin/*.py")))
    fields = {f"--{name.replace('_', '-')}" for name in re.findall(r"(?m)^    (\w+): .* = field\(", source)}
    return fields | set(re.findall(r'add_argument\(\s*"(--[\w-]+)"', source))


@each_page
def test_links_and_named_scripts_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", read(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link
    named = re.findall(r"\b(?:examples|scripts|tests)/[\w/-]+\.\w+", read(page))
    assert [path for path in named if not (ROOT / path).exists()] == []


@each_page
def test_named_options_exist(page, options, plugin_options):
    scripts = "".join(map(read, [*ROOT.glob("scripts/*.py"), *ROOT.glob("examples/**/*.py")]))
    known = plugin_options.union(*options.values(), OTHERS_OPTIONS, re.findall(r'add_argument\("(--[\w-]+)', scripts))
    text = read(page).replace("\\\n", "")
    assert set(re.findall(OPTION, text)) - known == set()
    for command, rest in re.findall(rf"(?:prince |`)({'|'.join(_COMMANDS)}) ([^`|\n]*)", text):
        assert set(re.findall(OPTION, rest.partition(" -- ")[0])) <= options[command], f"{command} {rest}"


def test_named_imports_work():
    imports = re.findall(r"(?m)(?:^|`)(from prince_\S+ import [\w, ]+)", "\n".join(map(read, PAGES)))
    assert imports
    run(sys.executable, "-c", "\n".join(imports))


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in read(page)], ids=lambda page: page.name)
def test_examples_print_what_they_show(page, tmp_path, request):
    lines = "".join(re.findall(r"(?s)```console\n(.*?)```", read(page))).splitlines(keepends=True)
    commands = "".join(line[2:] for line in lines if line.startswith("$ "))
    shown = "".join(line for line in lines if not line.startswith("$ "))
    if uses_model := "--model" in commands:
        request.getfixturevalue("checker")  # It skips without the hub.
    printed = run("bash", "-c", f"{commands}true", cwd=tmp_path).stdout  # `check` exits 1 on a finding.
    # In int8, another processor may choose another conjunction.
    assert SequenceMatcher(None, printed.split(), shown.split()).ratio() >= (0.85 if uses_model else 1), printed


def test_the_version_is_that_of_setup_py():
    assert f'version="{run("prince", "--version").stdout.strip()}"' in read(ROOT / "setup.py")


@pytest.mark.parametrize("command", _COMMANDS)
def test_help_explains_each_option_or_shows_its_default(command):
    assert [action.dest for action in parser_of(command)._actions if not action.help] == []


def test_the_reference_has_every_command():
    section = read(ROOT / "docs" / "reference.md").partition("## Commands")[2].partition("##")[0]
    assert set(re.findall(r"`(\w+)`", section)) == _COMMANDS.keys()
