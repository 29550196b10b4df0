"""The page that `prince check --html` writes: one file, with no script and nothing to fetch."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from itertools import groupby
from pathlib import Path
from typing import IO

from prince_fairseq.check.checker import Findings, parts_of
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_entity, clean_property
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.atomic import new_file

_WORST_RANK = 50  # Texts with this many findings or more stay in input order.
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Texts against their facts</title>
<style>
:root { color-scheme: light dark; --line: #8884; --quiet: light-dark(#59626c, #a4adb7) }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: .25rem }
h2 { font-size: .9rem; margin: 0; grid-column: 1 / -1 }
h2 span, header p, td:nth-child(2) { color: var(--quiet); font-weight: normal }
article { display: grid; grid-template-columns: 1fr 1fr; gap: .5rem 2rem; padding: 1rem 0; overflow-wrap: anywhere;
  border-top: 1px solid var(--line); content-visibility: auto; contain-intrinsic-size: auto 10rem }
article p { margin: 0 0 .5rem }
ul { margin: 0; padding-left: 1.2rem; font-size: .9rem }
table { width: 100%; table-layout: fixed; border-collapse: collapse; font-size: .9rem; align-self: start }
td { padding: .15rem .6rem .15rem 0; vertical-align: top }
mark { color: inherit; border-radius: .2rem; padding: 0 .15rem; box-decoration-break: clone }
.match { background: #2da44e2e }
.approximate { background: #e3b34159; text-decoration: underline dotted }
.missing { background: #f8514940; outline: 1px dashed #e5534b }
.unsupported { background: #a371f74d; text-decoration: underline wavy #a371f7 }
@media (max-width: 46rem) { article { grid-template-columns: 1fr } }
</style>
<header>
<h1>Texts against their facts</h1>
"""
_LEGEND = """<p><mark class="match">found</mark> <mark class="approximate">misspelt, rounded or shortened</mark>
<mark class="missing">missing from the text</mark> <mark class="unsupported">not in the facts</mark></p>
<p>Names, figures and yes/no facts are checked. A wrong relation between the right entities is not detected.</p>
</header>
"""


def _mark(kind: str, text: str) -> str:
    return f'<mark class="{kind}">{escape(text)}</mark>' if kind else escape(text)


def _marked_text(findings: Findings) -> str:
    kinds = [""] * len(findings.text)
    layers = [("match", spans) for spans in findings.mention_spans.values()]
    layers += [("approximate", findings.mention_spans[entity]) for entity in findings.approximate]
    for kind, spans in [*layers, ("unsupported", findings.unsupported_spans)]:
        for start, end in spans:
            kinds[start:end] = [kind] * (end - start)
    runs = groupby(zip(kinds, findings.text, strict=True), key=lambda pair: pair[0])
    return "".join(_mark(kind, "".join(character for _, character in run)) for kind, run in runs)


def _article(entry: Entry, findings: Findings) -> str:
    kinds = dict.fromkeys(findings.approximate, "approximate") | dict.fromkeys(findings.missing, "missing")
    rows = ""
    for triple in entry.triples:
        subject, value = (kinds.get(part, "match") for part in parts_of(triple))
        rows += f"<tr><td>{_mark(subject, clean_entity(triple.subject))}<td>{escape(clean_property(triple.property))}"
        rows += f"<td>{_mark(value, clean_entity(triple.object))}"
    notes = [f"<li>Missing: {escape(clean_entity(entity))}" for entity in findings.missing]
    notes += [f"<li>Not in the facts: {escape(name)}" for name in findings.unsupported]
    verdict = f"{findings.count or 'no'} finding{'' if findings.count == 1 else 's'}" if entry.triples else "skipped"
    return (
        f"<article><h2>{escape(entry.id)} <span>· {verdict}</span></h2><table>{rows}</table>"
        f'<div><p dir="auto">{_marked_text(findings)}</p><ul>{"".join(notes)}</ul></div></article>\n'
    )


class Report:
    """Articles wait on disk, in a file for each number of findings, so that sorting them needs no memory."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._by_rank: dict[tuple[int, bool], IO[bytes]] = {}
        self._texts = self._flagged = 0

    def add(self, entry: Entry, findings: Findings) -> None:
        rank = min(findings.count, _WORST_RANK), bool(findings.approximate)
        if rank not in self._by_rank:
            self._by_rank[rank] = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._by_rank[rank].write(_article(entry, findings).encode(errors="replace"))
        self._texts += 1
        self._flagged += bool(findings.count)

    def write(self, page: IO[bytes]) -> None:
        summary = f"<p><b>{self._flagged:,} of {self._texts:,} texts have findings.</b> The worst come first.</p>\n"
        page.write((_HEAD + summary + _LEGEND).encode())
        for _, articles in sorted(self._by_rank.items(), reverse=True):
            articles.seek(0)
            shutil.copyfileobj(articles, page)
        page.write(b"</html>\n")


@contextmanager
def new_report(path: Path) -> Iterator[Report]:
    """Yield a report that replaces `path` if the block succeeds."""
    if path.exists() and not path.is_file():
        raise PrinceError(f"{path}: not a file. Give --html a file name, such as report.html.")
    if not path.parent.is_dir():
        raise PrinceError(f"{path}: cannot be written, as there is no such folder. Choose another --html.")
    with new_file(path) as scratch, scratch.open("wb") as page, ExitStack() as stack:
        report = Report(stack)
        yield report
        report.write(page)
