"""`prince train --recipe distil`."""

import json
from pathlib import Path

import pytest
import torch

from prince_fairseq import Verbalizer
from prince_fairseq.checkpoint.import_bart import import_bart
from prince_fairseq.checkpoint.reading import read_checkpoint
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.pairs import read_examples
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
