"""Scores of published outputs, against the published figures and other people's scorers."""

import pytest
import sacrebleu

from prince_fairseq.metrics.bleu import corpus_bleu
from prince_fairseq.metrics.gold import load_gold
from prince_fairseq.metrics.scoring import measure, score, score_texts
from prince_fairseq.store.outputs import read_outputs

SUBMISSIONS = "outputs_webnlg2017/submissions"
TEST_FILE = "webnlg_2017/test/testdata_with_lex.xml"


@pytest.fixture(scope="module")
def gold(real_data):
    return load_gold(real_data / TEST_FILE)


def submission(real_data, name):
    return read_outputs(real_data / SUBMISSIONS / f"{name}.txt", 1862, "the test set")


@pytest.mark.parametrize(
    ("file", "protocol", "published"),
    [
        (f"{SUBMISSIONS}/melbourne.txt", "webnlg2017", [45.13, 54.52, 33.27]),
        (f"{SUBMISSIONS}/tilburg-smt.txt", "webnlg2017", [44.28, 54.29, 29.88]),
        (f"{SUBMISSIONS}/upf-forge.txt", "webnlg2017", [38.65, 40.88, 35.70]),
        (f"{SUBMISSIONS}/tilburg-template.txt", "webnlg2017", [35.29, 44.34, 20.65]),
        ("outputs_plms_graph2text/webnlg-all-bart-base.txt", "ukp", [53.11, 62.74, 41.53]),
        ("outputs_plms_graph2text/webnlg-all-bart-large.txt", "ukp", [54.72, 63.45, 43.97]),
        ("outputs_plms_graph2text/webnlg-all-t5-large.txt", "ukp", [59.70, 64.71, 53.67]),
    ],
)
def test_bleu(real_data, file, protocol, published):
    report = score(real_data / TEST_FILE, real_data / file, protocol=protocol, metrics=["bleu"])
    assert [report[subset]["bleu"] for subset in ("all", "seen", "unseen")] == pytest.approx(published, abs=0.03)
    assert (report["entries"]["seen"], report["entries"]["unseen"]) == (971, 891)


@pytest.mark.parametrize(
    ("name", "file", "protocol", "published"),
    [
        ("webnlg_2020", "outputs_webnlg2020/amazon.txt", "sacrebleu", 53.98),
        ("dart", "dart/outputs/bart-large_dart.txt", "ukp", 48.56),
        ("rel2text", "rel2text/outputs/full_rel2text.out", "kgpt", 52.38),
        ("rel2text", "rel2text/outputs/full_webnlg.out", "kgpt", 41.83),
    ],
)
def test_bleu_under_each_data_sets_default(real_data, name, file, protocol, published):
    report = score(real_data / name, real_data / file, metrics=["bleu"])
    assert (report["protocol"], report["all"]["bleu"]) == (protocol, pytest.approx(published, abs=0.03))
    parts = {part: size for part, size in report["entries"].items() if "seen" in part}
    assert parts == ({"seen": 490, "unseen_entities": 393, "unseen": 896} if name == "webnlg_2020" else {})


def test_ter_against_the_2017_challenges_tercom_log(real_data, gold):
    report = score_texts(gold.entries, submission(real_data, "melbourne"), protocol="webnlg2017", metrics=["ter"])
    assert report["all"]["ter"] == pytest.approx(47.44, abs=0.1)


def test_meteor(real_data, gold, java):
    published = {"melbourne": 37.64, "tilburg-smt": 38.05, "upf-forge": 39.11, "tilburg-template": 30.83}
    runs = [submission(real_data, name) for name in published]
    # In one start of Java, which is slow: the first system again, with what would derail a line-based pipe.
    runs.append([f"{text.replace(' ', chr(13), 1)}{' |||' * (n == 0)}" for n, text in enumerate(runs[0])])
    measured = measure(gold, runs, "webnlg2017", ["meteor"])
    scores = [measured.scores(run, range(1862))["meteor"] for run in range(5)]
    assert scores[:4] == pytest.approx(list(published.values()), abs=0.02)
    assert (measured.statistics["meteor"][4, 1:] == measured.statistics["meteor"][0, 1:]).all()


@pytest.mark.parametrize(("name", "expected"), [("melbourne", 62.3203), ("tilburg-template", 49.0489)])
def test_parent_equals_its_authors_code(real_data, gold, name, expected):
    """The figures are from google-research/language's table_text_eval.py, run once on the same tokens."""
    report = score_texts(gold.entries, submission(real_data, name), protocol="webnlg2017", metrics=["parent"])
    assert report["all"]["parent"] == pytest.approx(expected, abs=1e-3)


def test_coco_agrees_with_pycocoevalcap(real_data, gold, java):
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.rouge.rouge import Rouge
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    entries, texts = gold.entries[::3], submission(real_data, "upf-forge")[::3]
    captions = {n: [text, *(one.text for one in entries[n].references)] for n, text in enumerate(texts)}
    tokens = PTBTokenizer().tokenize({n: [{"caption": text} for text in both] for n, both in captions.items()})
    sides = {n: both[1:] for n, both in tokens.items()}, {n: both[:1] for n, both in tokens.items()}
    theirs = {"bleu": 100 * Bleu(4).compute_score(*sides)[0][3], "rouge_l": 100 * Rouge().compute_score(*sides)[0]}
    assert score_texts(entries, texts, protocol="coco", metrics=list(theirs))["all"] == pytest.approx(theirs, abs=1e-6)


def test_agreement_with_sacrebleu(real_data, gold):
    entries, texts = gold.entries[::5], submission(real_data, "tilburg-template")[::5]
    references = [[one.text for one in entry.references] for entry in entries]
    streams = [[texts[n] if n < len(texts) else None for texts in references] for n in range(8)]
    assert corpus_bleu(texts, references) == pytest.approx(sacrebleu.corpus_bleu(texts, streams, lowercase=True).score)
    assert score_texts(entries, texts, protocol="sacrebleu", metrics=["bleu", "chrf"])["all"] == pytest.approx(
        {
            "bleu": sacrebleu.corpus_bleu(texts, streams).score,
            "chrf": sacrebleu.corpus_chrf(texts, streams, word_order=2).score,
        }
    )


def test_wikibio_is_scored_on_its_own_tokens(real_data, saved):
    folder = real_data / "wikibio/wiki2bio_sample"
    references = (folder / "test.summary").read_text(encoding="utf-8").splitlines()
    texts = [text.replace(" is a ", " was an ").replace("-lrb- born", "-lrb-") for text in references]
    report = score(folder, saved(texts), metrics=["bleu", "parent"])
    theirs = sacrebleu.corpus_bleu(texts, [references], tokenize="none", smooth_method="none", force=True).score
    assert (report["protocol"], report["all"]["bleu"]) == ("wikibio", pytest.approx(theirs))
    assert 0 < report["all"]["parent"] < score(folder, saved(references), metrics=["parent"])["all"]["parent"]


@pytest.mark.parametrize(
    ("name", "wordings", "most"), [("webnlg_enriched", "gold", 0.5), ("webnlg_2017", "derived", 3.5)]
)
def test_the_references_themselves_miss_few_slots(real_data, name, wordings, most):
    """By their names alone, they miss over 18%."""
    told = [(entry, one.text) for entry in load_gold(real_data / name).entries for one in entry.references]
    report = score_texts(*zip(*told, strict=True), metrics=["ser"])
    assert 0 < report["all"]["ser"] < most
    assert f"ser:wordings={wordings}" in report["signature"]
