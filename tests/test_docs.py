import re
import sys

import pytest

from commands import ROOT, run
from prince_fairseq.cli.main import _COMMANDS, _parse

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    named = [page.parent / link for link in re.findall(r"\]\(([\w./-]+\.md)", text)]
    named += [ROOT / path for path in re.findall(r"\b(?:examples|scripts|tests)/[\w/]+\.\w+", text)]
    assert [path for path in named if not path.exists()] == []


def test_the_readmes_first_example_prints_what_it_shows(tmp_path):
    lines = re.search(r"(?s)```console\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))[1].splitlines(keepends=True)
    commands = "".join(line[2:] for line in lines if line.startswith("$ "))
    shown = "".join(line for line in lines if not line.startswith("$ "))
    assert run("bash", "-ec", commands, cwd=tmp_path).stdout == shown


def test_the_version_is_that_of_setup_py():
    assert f'version="{run("prince", "--version").stdout.strip()}"' in (ROOT / "setup.py").read_text(encoding="utf-8")


def test_the_reference_has_every_option_and_its_imports_work(capsys):
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    shared = set(re.findall(r"--[\w-]+", page.partition("also takes")[2].partition("##")[0]))
    rows = dict(re.findall(r"(?m)^\| `prince (\w+)[^|]*\|([^|]*)\|", page))
    assert rows.keys() == _COMMANDS.keys()
    for command, options in rows.items():
        with pytest.raises(SystemExit):
            _parse([command, "--help"])
        usage = capsys.readouterr().out.partition("\n\n")[0]
        assert set(re.findall(r"--[\w-]+", options)) == set(re.findall(r"--[\w-]+", usage)) - shared
    run(sys.executable, "-c", "\n".join(re.findall(r"`(from \S+ import [^`]+)`", page)))
