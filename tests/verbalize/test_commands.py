"""`prince verbalize` without a model, and `prince check`."""

import json
import re
from html.parser import HTMLParser
from itertools import count, islice

import pytest

from commands import prince, refusal, run
from prince_fairseq import Verbalizer
from prince_fairseq.check.learning import load_wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.templates import shipped_templates
from prince_fairseq.store.manifest import Manifest

MARKUP = '<script>alert("x")</script><img src=x>'
GRAPHS = {
    "fine": [["Ada", "birthPlace", "Oslo"]],
    "worst": [["Bruno", "birthPlace", "Lima"], ["Bruno", "party", "Labour"]],
    MARKUP: [["Chen", MARKUP, MARKUP], ["Chen", "height", "1.8"]],
}
TEXTS = f"Ada is from Oslo.\nBruno was born in 1950.\nChen says {MARKUP}\n"


@pytest.fixture
def facts(tmp_path):
    path = tmp_path / "facts.jsonl"
    path.write_text("".join(json.dumps({"id": name, "triples": triples}) + "\n" for name, triples in GRAPHS.items()))
    return path


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.pieces = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.latest = dict(attributes).get("class", tag)

    def handle_data(self, data):
        self.pieces.append((getattr(self, "latest", ""), data.strip()))


def test_check_reports_findings_and_exits_1(facts):
    lines = prince("check", facts, "-", "--json", stdin=TEXTS, status=1).stdout.splitlines()
    assert [json.loads(line) for line in lines] == [
        {"id": "fine", "missing": [], "unsupported": []},
        {"id": "worst", "missing": ["Lima", "Labour"], "unsupported": ["1950"]},
        {"id": MARKUP, "missing": ["1.8"], "unsupported": []},
    ]


def test_the_page_shows_the_worst_first_and_markup_as_text(facts, tmp_path):
    result = prince("check", facts, "-", "--html", tmp_path / "page.html", stdin=TEXTS, status=1)
    assert result.stdout.startswith("worst: missing: Lima\n")
    page = Page(tmp_path / "page.html")
    assert not page.tags & {"script", "img", "link"}
    assert [text for kind, text in page.pieces if kind == "h2"] == ["worst", MARKUP, "fine"]
    assert {("missing", "Lima"), ("unsupported", "1950"), ("match", "Oslo")} <= set(page.pieces)


@pytest.mark.parametrize(("texts", "cause"), [("One.\n", "ends after 1 texts"), (TEXTS + "More.\n", "more texts")])
def test_texts_that_do_not_line_up_are_refused_and_the_old_page_is_kept(facts, tmp_path, texts, cause):
    page = tmp_path / "page.html"
    page.write_text("old")
    assert cause in refusal("check", facts, "-", "--html", page, stdin=texts)
    assert page.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_json_without_a_text_is_not_checked_as_a_text(facts):
    assert 'line 1: a JSON object with no "text"' in refusal("check", facts, facts)


def test_wordings_are_learned_from_a_downloaded_data_set(tmp_path):
    record = {"triples": [["Ada", "field", "Mathematics"]], "references": ["Ada works in Sums."]}
    (tmp_path / "train.jsonl").write_text((json.dumps(record) + "\n") * 3)
    Manifest("download").write(tmp_path)
    assert load_wordings(tmp_path).entities == {"Mathematics": ["Sums"]}


def test_check_refuses_to_replace_its_input_and_a_text_over_the_limit(facts):
    assert "is an input" in refusal("check", facts, "-", "--html", facts, stdin=TEXTS)
    assert "over the limit" in refusal("check", facts, "-", stdin="word " * 20_000)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_template_texts_pass_check(facts, flags):
    texts = prince("verbalize", facts, *flags).stdout
    assert "Ada was born in Oslo." in texts.splitlines()[0]
    assert prince("check", facts, "-", "--strict", stdin=texts).stdout == ""


def test_every_shipped_template_passes_check():
    results = Verbalizer().stream([("Zeta Prime", name, "Omega 7")] for name in shipped_templates())
    assert [result for result in results if result.missing or result.unsupported] == []


def test_own_templates_come_first(facts, tmp_path):
    (tmp_path / "own.tsv").write_text("birthPlace\t<subject> hails from <object>\n")
    assert prince("verbalize", facts, "--templates", tmp_path / "own.tsv").stdout.startswith("Ada hails from Oslo.\n")


def test_a_bad_record_stops_the_run_or_keeps_its_place(facts):
    first, *rest = facts.read_text().splitlines()
    facts.write_text("\n".join([first, '{"triples": [["only", "two"]]}', *rest]))
    assert "facts.jsonl, line 2" in refusal("verbalize", facts)
    texts = prince("verbalize", facts, "--skip-bad").stdout
    assert [line[:4] for line in texts.splitlines()] == ["Ada ", "", "Brun", "Chen"]
    assert len(prince("check", facts, "-", "--skip-bad", "--json", stdin=texts).stdout.splitlines()) == 4


def test_an_endless_input_streams():
    results = Verbalizer().stream([("Ada", "age", number)] for number in count())
    assert ["2" in result.text for result in islice(results, 3)] == [False, False, True]


def test_a_graph_over_the_checkers_limit_is_written_whole():
    result = Verbalizer().verbalize([("Ada", "friend", f"Person {number}") for number in range(2000)])
    assert result.text.count("Person ") == 2000
    assert not result.missing


@pytest.mark.parametrize("facts", ["Ada", ("Ada", "age", "36"), [("Ada", "age")], [("Ada", "age", None)]])
def test_what_is_not_a_list_of_facts_is_refused(facts):
    with pytest.raises(PrinceError, match="not a fact"):
        Verbalizer().verbalize(facts)


@pytest.mark.parametrize("inputs", [1, 2000])
def test_check_keeps_its_status_and_its_page_when_its_reader_leaves(tmp_path, inputs):
    (tmp_path / "facts.jsonl").write_text('{"triples": [["Ada", "birthPlace", "Oslo"]]}\n' * inputs)
    (tmp_path / "texts").write_text("Nobody.\n" * inputs)
    run("bash", "-o", "pipefail", "-c", "prince check facts.jsonl texts --html page | true", cwd=tmp_path, status=1)
    assert (tmp_path / "page").is_file()


def test_a_missing_value_from_pandas_is_not_told_as_a_fact():
    with pytest.raises(PrinceError, match="not a fact"):
        Verbalizer().verbalize([("Ada", "birthPlace", float("nan"))])


def test_raw_names_keep_their_underscores():
    facts = "name,sku,path,user,model\nJohn Doe,SKU_12,/var/my_dir,john_doe,SKU 12 Pro\n"
    result = json.loads(prince("verbalize", "-", "--subject", "name", "--raw-names", "--json", stdin=facts).stdout)
    assert re.findall(r" is (.*?)\.", result["text"]) == ["SKU_12", "/var/my_dir", "john_doe", "SKU 12 Pro"]
    assert not result["missing"] and not result["unsupported"]


def test_codes_keep_their_underscores_and_words_do_not():
    facts = "name,ticket_ref,log,login,state,ship\nweb_03,QA_7,/srv/a_b.log,j_doe,on_hold,Apollo_12\n"
    result = json.loads(prince("verbalize", "-", "--subject", "name", "--json", stdin=facts).stdout)
    assert all(word in result["text"] for word in ("web_03", "QA_7", "/srv/a_b.log", "j_doe", "on hold", "Apollo 12"))
    assert not result["missing"] and not result["unsupported"]


def test_a_relabelled_column_keeps_its_unit():
    facts = "name,length_cm,Fee (GBP),wait_min\nOak,40,9,5\n"
    columns = "length_cm=width,Fee (GBP)=toll (EUR),wait_min=minimum"
    text = prince("verbalize", "-", "--subject", "name", "--columns", columns, stdin=facts).stdout
    assert "width of 40 cm" in text and "€9" in text and "minutes" not in text


def test_rows_that_were_written_back_can_be_read_again(tmp_path):
    (tmp_path / "in.csv").write_text("name,text,colour\nOak,Oak is old.,brown\n,,\nElm,,grey\n")
    first = prince("verbalize", "in.csv", "--subject", "name", cwd=tmp_path).stdout
    for out in ("out.csv", "out.jsonl"):
        prince("verbalize", "in.csv", "--subject", "name", "--out", out, cwd=tmp_path)
    assert prince("verbalize", "out.csv", "--subject", "name", cwd=tmp_path).stdout == first
    assert "verbalize --json" in refusal("check", tmp_path / "in.csv", tmp_path / "out.csv", "--subject", "name")
    oak = (tmp_path / "out.jsonl").read_text().splitlines()[0]
    (tmp_path / "oak.txt").write_text("Oak | colour | brown\n")
    assert "with findings: 0" in prince("check", tmp_path / "oak.txt", "-", stdin=oak).stderr


def test_check_counts_the_texts_that_have_no_facts(tmp_path):
    (tmp_path / "in.csv").write_text("name,colour\nOak,\n")
    result = prince("check", tmp_path / "in.csv", "-", "--subject", "name", stdin="Oak is red.\n")
    assert "texts not checked, as their inputs have no facts: 1" in result.stderr


def test_check_accepts_the_words_of_own_templates(facts, tmp_path):
    (tmp_path / "own.tsv").write_text("birthPlace\t<subject> is, says the Registry, from <object>\n")
    texts = prince("verbalize", facts, "--templates", tmp_path / "own.tsv").stdout
    assert "unsupported: Registry" in prince("check", facts, "-", stdin=texts, status=1).stdout
    assert prince("check", facts, "-", "--templates", tmp_path / "own.tsv", stdin=texts).stdout == ""
