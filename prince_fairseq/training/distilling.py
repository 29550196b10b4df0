"""A student's pairs: the same inputs, with the texts that its teacher writes for them (Kim and Rush, 2016)."""

import logging
import math
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from prince_fairseq.checkpoint.parts import engine_folder
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import Example, read_examples, write_split
from prince_fairseq.store.atomic import new_folder
from prince_fairseq.store.binarized import Rows
from prince_fairseq.store.manifest import Manifest, kind_of
from prince_fairseq.store.vocabulary import load_vocabulary
from prince_fairseq.store.windows import windows_of
from prince_fairseq.training.data import mixed_parts
from prince_fairseq.training.start import Start

_WINDOW = 512

_logger = logging.getLogger(__name__)


def student_of(teacher: Start | None, layers: int, adapter: int | None) -> Start:
    form = teacher.input_format() if teacher and kind_of(teacher.name) in ("exported", "adapter") else None
    if not teacher or not form or not InputFormat.from_json(form).writes_text:
        raise PrinceError(
            f"{teacher.name if teacher else '--arch'}: is no fine-tuned teacher that writes texts. "
            "Give a finished run or an exported model as --from."
        )
    if adapter:
        raise PrinceError("--adapter: a student has fewer layers than its base, so it is no adapter. Leave it out.")
    if kind_of(teacher.name) == "exported":
        engine_folder(Path(teacher.name), "int8")
    if layers > (most := teacher.shape()["decoder_layers"]):
        raise PrinceError(f"student_layers={layers}: is more than {teacher.name} has. Set it to {most} or fewer.")
    return replace(teacher, decoder_layers=layers)


def require_readable(teacher: Start, pairs: Path) -> None:
    theirs, ours = (Manifest.read(folder).settings for folder in (Path(teacher.name), pairs))
    form = InputFormat.from_json(ours["input_format"])
    if differing := InputFormat.from_json(theirs["input_format"]).with_templates(form.templates).differences(form):
        raise PrinceError(
            f"{teacher.name}: reads another input format than this data has ({', '.join(differing)}). "
            "Give facts and no flags that set the format, and they get the teacher's."
        )
    most = theirs["generation"]["max_length"]
    if (longest := Rows(pairs / "train.source").sizes.max()) > most:
        raise PrinceError(
            f"{teacher.name}: reads at most {most} tokens, and a training input has {longest}. "
            f"Prepare the facts with --max-length {most}."
        )


def students_parts(pairs: Path) -> list[dict[str, int]]:
    """How many inputs of each mixed set make an epoch. The weights count texts, of which each input now has one."""
    parts = list(mixed_parts(pairs))
    _, own_texts = parts[0]
    return [{**part, "drawn": math.ceil(part["drawn"] * (texts / own_texts))} for part, texts in parts]


def write_students_pairs(pairs: Path, teacher: Path, out: Path, device: str) -> None:
    from prince_fairseq.verbalize.engine import Engine

    engine = Engine(teacher, beam=None, precision="int8", shortlist=True, threads=None, device=device)
    manifest, inputs = Manifest.read(pairs), len(Rows(pairs / "train.source"))

    def taught() -> Iterator[Example]:
        unended = 0
        for window in windows_of(read_examples(pairs, "train"), _WINDOW, _WINDOW):
            for example, beam in zip(window, engine.decode([one.source for one in window]), strict=True):
                unended += not beam
                targets = (beam[0].with_plan,) if beam else example.targets[:1]
                yield replace(example, targets=targets, plans=example.plans[:1])
        if unended:
            _logger.info("Inputs that keep their own text, as the teacher's never ended: %d", unended)

    _logger.info("%s is writing a text for each of the %s training inputs", teacher, f"{inputs:,}")
    with new_folder(out) as folder:
        for path in pairs.iterdir():
            if path.is_file() and not path.name.startswith("train."):
                shutil.copy(path, folder)
        examples = tqdm(taught(), total=inputs, unit=" texts", delay=2, leave=False, disable=None)
        plan_rows = bool(manifest.settings.get("two_decoders"))
        write_split(folder, "train", examples, load_vocabulary(pairs), plan_rows=plan_rows)
        settings = {**manifest.settings, **({"mix": students_parts(pairs)} if "mix" in manifest.settings else {})}
        counts = {**manifest.counts, "train": {"examples": inputs, "pairs": inputs}}
        replace(manifest, settings=settings, counts=counts).write(folder)
