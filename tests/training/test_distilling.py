"""`prince train --recipe distil`."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from prince_fairseq import Verbalizer
from prince_fairseq.checkpoint.import_bart import import_bart
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.verbalize.engine import Engine

ONE_LAYER = {"recipe": "distil", "settings": {"student_layers": 1}}


def test_a_student_has_fewer_layers_and_learns_its_teachers_texts(train, base):
    from transformers import AutoModelForSeq2SeqLM

    student = train("lakes.jsonl", "run", start=base, **ONE_LAYER)
    given, learned = (list(read_examples(Path("run", name), "train")) for name in ("pairs", "distilled"))
    teacher = Engine(base, beam=None, precision="int8", shortlist=True, threads=None, device="cpu")
    beams = teacher.decode([example.source for example in given])
    assert [example.targets for example in learned] == [(beam[0].with_plan,) for beam in beams]
    assert learned[0].targets != given[0].targets and "run/distilled" in student.command
    assert Path("run/distilled/valid.jsonl").read_bytes() == Path("run/pairs/valid.jsonl").read_bytes()

    whole, cut = (AutoModelForSeq2SeqLM.from_pretrained(folder).model for folder in (base, student.model))
    assert (len(whole.decoder.layers), len(cut.decoder.layers)) == (2, 1)
    torch.testing.assert_close(cut.encoder.state_dict(), whole.encoder.state_dict(), rtol=0, atol=0)
    assert 0 < (cut.decoder.layers[0].fc1.weight - whole.decoder.layers[0].fc1.weight).abs().max() < 1e-3
    assert "Orvale" in Verbalizer(student.model, relations=False).verbalize([("lakes 1", "of", "Orvale")]).text

    written = Path("run/distilled/train.jsonl").stat().st_mtime_ns
    train("lakes.jsonl", "run", start=base, updates=3, stop_after="export", **ONE_LAYER)
    assert json.loads((student.model / "manifest.json").read_text())["counts"]["updates"] == 3
    assert Path("run/distilled/train.jsonl").stat().st_mtime_ns == written
    with pytest.raises(PrinceError, match="other weights"):
        train("lakes.jsonl", "run", start=base, recipe="distil", settings={"student_layers": 2})


def test_the_layers_that_stay_include_the_first_and_the_last(base, tmp_path):
    from transformers import BartConfig, BartForConditionalGeneration

    deep = BartForConditionalGeneration(BartConfig.from_pretrained(base, decoder_layers=12))
    deep.save_pretrained(tmp_path / "deep")
    import_bart(str(tmp_path / "deep"), tmp_path / "cut", str(base), decoder_layers=4)
    weights = read_checkpoint(tmp_path / "cut" / "model.pt")["model"]
    kept = [weight for name, weight in weights.items() if name.startswith("decoder") and name.endswith("fc1.weight")]
    torch.testing.assert_close(kept, [deep.model.decoder.layers[number].fc1.weight for number in (0, 3, 7, 11)])


def test_what_cannot_be_distilled_is_refused_and_leaves_nothing(train, base, sample_model):
    for cause, options in {
        "fine-tuned teacher": {"start": sample_model},
        "no adapter": {"adapter": 2},
        "Set it to 2 or fewer": {"settings": {}},
        "another input format .*order": {"prepare": {"order": "tree"}},
    }.items():
        with pytest.raises(PrinceError, match=cause):
            train("lakes.jsonl", "run", **{"start": base, **ONE_LAYER, **options})
        assert not Path("run").exists()


def test_a_teacher_is_refused_inputs_that_it_cannot_read_and_tasks_that_it_cannot_do(train, base):
    for cause, changes in {
        "reads at most 8 tokens": {"generation": {"max_length": 8}},
        "teacher that writes texts": {"input_format": {"plan": "order-only"}},
    }.items():
        with pytest.raises(PrinceError, match=cause):
            train("lakes.jsonl", "run", start=altered(base, changes), dry_run=True, **ONE_LAYER)


def test_a_student_keeps_its_teachers_split_and_the_weights_of_a_mixture(train, base):
    rows = (
        {"triples": [[f"fen {n}", "of", "Orvale"]], "text": [f"fen {n} {end}." for end in "abc"]} for n in range(20)
    )
    Path("fens.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    teacher = altered(base, {"input_format": {"seed": 5, "lexicalize": "tagged"}})  # From before any shipped template.
    train("fens.jsonl", "run", start=teacher, seed=2, mix=[("boats.jsonl", 0.5)], stop_after="training", **ONE_LAYER)
    given, learned = (Manifest.read(Path("run", name)).settings for name in ("pairs", "distilled"))
    assert learned["input_format"]["seed"] == 5
    assert [[part["drawn"] for part in one["mix"]] for one in (given, learned)] == [[16, 24], [16, 8]]

    Path("run/training/checkpoint_last.pt").unlink()
    with pytest.raises(PrinceError, match="lies where this run would write"):
        train("run/distilled", "run", start=teacher)
    assert Path("run/distilled/train.jsonl").is_file()


def altered(model, changes):
    copy = Path(shutil.copytree(model, "teacher", dirs_exist_ok=True))
    manifest = Manifest.read(copy)
    for name, values in changes.items():
        manifest.settings[name] |= values
    manifest.write(copy)
    return copy
