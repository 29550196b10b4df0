"""After training: choosing the checkpoint, exporting it, and scoring it on held-out inputs."""

import json
import logging
from pathlib import Path
from typing import Any

from tqdm import tqdm

from prince_fairseq.checkpoint.adapter import write_adapter
from prince_fairseq.checkpoint.export import export_model
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import Dataset
from prince_fairseq.metrics.bleu import corpus_bleu
from prince_fairseq.metrics.scoring import score
from prince_fairseq.prepare.folder import HELD_OUT_FOLDER
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.atomic import new_file
from prince_fairseq.store.files import files_hash, read_json
from prince_fairseq.store.manifest import Manifest
from prince_fairseq.training.data import Data
from prince_fairseq.training.recipe import Recipe
from prince_fairseq.training.run_folder import RunFolder

_SCORES = "scores.json"
_WINDOW = 256

_logger = logging.getLogger(__name__)


def chosen_checkpoint(save_dir: Path, recipe: Recipe) -> Path:
    best, last = save_dir / "checkpoint_best.pt", save_dir / "checkpoint_last.pt"
    if not last.is_file() and not best.is_file():
        raise PrinceError(
            f"{save_dir}: holds no checkpoint to export. Let fairseq save, or give --stop-after training."
        )
    if recipe.average > 1 and len(kept := sorted(save_dir.glob("checkpoint.best_*.pt"))) > 1:
        from prince_fairseq.checkpoint.averaging import write_average

        _logger.info("Averaging the %d best checkpoints", len(kept))
        return write_average(kept, save_dir / "checkpoint_average.pt")
    return last if recipe.metric == "last" or not best.is_file() else best


def export(run: RunFolder, checkpoint: Path, base: str | None, scratch: Path) -> None:
    """With `base`, the model is that and the adapter. The checkpoint's own copy of it may be rounded to bf16."""
    _logger.info("Exporting %s", checkpoint)
    if base is not None:
        from prince_fairseq.checkpoint.to_bart import read_bart

        write_adapter(scratch / "adapter", read_bart(checkpoint), base, beside=run.path)
        checkpoint = run.put(scratch / "adapter", "adapter")
    export_model(checkpoint, scratch / "model")
    run.put(scratch / "model", "model")
    (run.path / _SCORES).unlink(missing_ok=True)
    run.record({**run.stored, "exported": True})


def scores(run: RunFolder, data: Data, ready: Path, device: str) -> dict[str, Any] | None:
    held_out = files_hash(*ready.glob("test.jsonl"))[:16]  # The run itself depends only on the other splits.
    if (run.path / _SCORES).is_file() and run.stored.get("scored") == held_out:
        return read_json(run.path / _SCORES)
    if data.is_corpus:
        found = {"split": "valid", "all": run.stored["validation"]} if run.stored.get("validation") else None
    else:
        found = _score_held_out(run.path, ready, data.source if isinstance(data.source, Dataset) else None, device)
    if found:
        with new_file(run.path / _SCORES) as scratch:
            scratch.write_text(json.dumps(found, indent=2) + "\n", encoding="utf-8")
        run.record({**run.stored, "scored": held_out})
    return found


def _score_held_out(run: Path, pairs: Path, dataset: Dataset | None, device: str) -> dict[str, Any] | None:
    """On the test split; or on dev, if that has no texts. The guard is off."""
    from prince_fairseq.verbalize.engine import Engine

    settings = Manifest.read(pairs).settings
    splits = (split for split in ("test", "valid") if (pairs / f"{split}.jsonl").is_file())
    split = next((one for one in splits if any(example.references for example in read_examples(pairs, one))), None)
    if split is None or not InputFormat.from_json(settings["input_format"]).writes_text:
        return None
    engine = Engine(run / "model", beam=None, precision="int8", shortlist=False, threads=None, device=device)
    examples, texts = list(read_examples(pairs, split)), []
    with tqdm(total=len(examples), desc=f"writing the {split} texts", delay=2, leave=False, disable=None) as bar:
        for first in range(0, len(examples), _WINDOW):
            beams = engine.decode([example.source for example in examples[first : first + _WINDOW]])
            texts += [beam[0] if beam else "" for beam in beams]
            bar.update(len(beams))
    with new_file(run / "texts.txt") as scratch:
        scratch.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    name, protocol = "dev" if split == "valid" else split, settings.get("protocol", "kgpt")
    facts = dataset or (pairs / HELD_OUT_FOLDER if settings.get("held_out") else None)
    if facts:
        found = score(facts, run / "texts.txt", split=name, protocol=protocol, metrics=["bleu", "ser"], pairs=pairs)
    else:  # Pairs hold their texts, but not their facts.
        scored = [
            (text, example.references) for text, example in zip(texts, examples, strict=True) if example.references
        ]
        bleu = corpus_bleu([text for text, _ in scored], [references for _, references in scored], protocol)
        found = {"protocol": protocol, "all": {"bleu": bleu}, "entries": {"all": len(scored)}}
    return {"split": name, **found}
