"""The page that `prince check --html` writes: one file, with no script and nothing to fetch."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import groupby
from pathlib import Path
from typing import IO

from prince_fairseq.check.checker import Findings, parts_of
from prince_fairseq.check.worst_first import WorstFirst
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import clean_entity, clean_property, clean_triple
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.atomic import new_file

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
.misstated { background: #fb8f4447; text-decoration: underline double #e16f24 }
@media (max-width: 46rem) { article { grid-template-columns: 1fr } }
</style>
<header>
<h1>Texts against their facts</h1>
"""
_LEGEND = """<p><mark class="match">found</mark> <mark class="approximate">misspelt, rounded or shortened</mark>
<mark class="missing">missing from the text</mark> <mark class="unsupported">not in the facts</mark></p>
"""
_RULES_ONLY = """<p>Names, figures and yes/no facts are checked.
A wrong relation between the right entities is not detected without --relations.</p>
"""
_WITH_RELATIONS = """<p><mark class="misstated">a fact that is misstated, and the sentence that tells it</mark></p>
<p>A model judged the relations, and it errs both ways.</p>
"""


def _mark(kind: str, text: str) -> str:
    return f'<mark class="{kind}">{escape(text)}</mark>' if kind else escape(text)


def _marked_text(findings: Findings) -> str:
    kinds = [""] * len(findings.text)
    layers = [("misstated", findings.misstating_sentences), ("unsupported", findings.unsupported_sentences)]
    layers += [("match", spans) for spans in findings.mention_spans.values()]
    layers += [("approximate", findings.mention_spans[entity]) for entity in findings.approximate]
    for kind, spans in [*layers, ("unsupported", findings.unsupported_spans)]:
        for start, end in spans:
            kinds[start:end] = [kind] * (end - start)
    runs = groupby(zip(kinds, findings.text, strict=True), key=lambda pair: pair[0])
    return "".join(_mark(kind, "".join(character for _, character in run)) for kind, run in runs)


def _article(entry: Entry, findings: Findings) -> str:
    kinds = dict.fromkeys(findings.approximate, "approximate") | dict.fromkeys(findings.missing, "missing")
    rows, wrong = "", findings.wrong_relations
    for triple in entry.triples:
        subject, value = (kinds.get(part, "match") for part in parts_of(triple))
        rows += f"<tr><td>{_mark(subject, clean_entity(triple.subject))}"
        rows += f"<td>{_mark('misstated' if triple in wrong else '', clean_property(triple.property))}"
        rows += f"<td>{_mark(value, clean_entity(triple.object))}"
    notes = [f"<li>Missing: {escape(clean_entity(entity))}" for entity in findings.missing]
    notes += [f"<li>Not in the facts: {escape(name)}" for name in findings.unsupported]
    notes += [f"<li>Misstated: {escape(' | '.join(clean_triple(triple)))}" for triple in wrong]
    verdict = f"{findings.count or 'no'} finding{'' if findings.count == 1 else 's'}" if entry.triples else "skipped"
    if entry.triples and findings.score is not None:
        verdict += f" · score {findings.score:.2f}"
    return (
        f"<article><h2>{escape(entry.id)} <span>· {verdict}</span></h2><table>{rows}</table>"
        f'<div><p dir="auto">{_marked_text(findings)}</p><ul>{"".join(notes)}</ul></div></article>\n'
    )


class Report:
    def __init__(self, articles: WorstFirst) -> None:
        self._articles, self._method = articles, _RULES_ONLY
        self._texts = self._flagged = 0

    def add(self, entry: Entry, findings: Findings) -> None:
        self._articles.add(findings, _article(entry, findings))
        self._method = _RULES_ONLY if findings.score is None else _WITH_RELATIONS
        self._texts += 1
        self._flagged += bool(findings.count)

    def write(self, page: IO[bytes]) -> None:
        summary = f"<p><b>{self._flagged:,} of {self._texts:,} texts have findings.</b> The worst come first.</p>\n"
        page.write(f"{_HEAD}{summary}{_LEGEND}{self._method}</header>\n".encode())
        page.writelines(line.encode() for line in self._articles.lines())
        page.write(b"</html>\n")


@contextmanager
def new_report(path: Path) -> Iterator[Report]:
    """Yield a report that replaces `path` if the block succeeds."""
    if path.exists() and not path.is_file():
        raise PrinceError(f"{path}: not a file. Give --html a file name, such as report.html.")
    if not path.parent.is_dir():
        raise PrinceError(f"{path}: cannot be written, as there is no such folder. Choose another --html.")
    with new_file(path) as scratch, scratch.open("wb") as page, WorstFirst() as articles:
        report = Report(articles)
        yield report
        report.write(page)
