import json
import shutil
from itertools import product
from types import SimpleNamespace

import pytest

from commands import prince
from fairseq_commands import fairseq, generated, train
from prince_fairseq.store.vocabulary import train_vocabulary

PEOPLE = ["Ada", "Bruno", "Chen", "Dara"]
CITIES = ["Oslo", "Lima", "São Paulo"]
JOBS = ["medicine", "law"]


def _records():
    for person, city in product(PEOPLE, CITIES):
        yield [[person, "birthPlace", city]], f"{person} was born in {city}."
        for job in JOBS:
            yield [[person, "birthPlace", city], [person, "field", job]], f"{person}, born in {city}, works in {job}."
    for person, job in product(PEOPLE, JOBS):
        yield [[person, "field", job]], f"{person} works in {job}."


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A toy model made by the real commands, with a plan before its text. Its data folder is gone."""
    work = tmp_path_factory.mktemp("trained")
    records = list(_records())
    (work / "data").mkdir()
    for split in ("train", "dev", "test"):
        lines = (json.dumps({"triples": triples, "references": [text]}) + "\n" for triples, text in records)
        (work / "data" / f"{split}.jsonl").write_text("".join(lines))
    shutil.copy(work / "data" / "test.jsonl", work / "facts.jsonl")
    (work / "vocabulary").mkdir()
    filler = [f"{a}{b}{c}" for a, b, c in product("qxzkvjwy", repeat=3)]  # Pieces that a shortlist can leave out.
    texts = [f"| {text} :: birth place => field 0 1 >>" for _, text in records]
    train_vocabulary([*filler * 3, *texts], 1200).save(work / "vocabulary")
    prince("prepare", work / "data", "--vocab", work / "vocabulary", "--out", work / "pairs", "--plan", "order-text")
    shape = "--encoder-embed-dim 64 --encoder-ffn-embed-dim 128 --encoder-layers 1 --decoder-attention-heads 2"
    schedule = "--max-update 220 --batch-size 44 --lr 3e-3 --dropout 0 --disable-validation --save-interval 999"
    train("data_to_text", work / "pairs", work / "run", *shape.split(), *schedule.split())
    checkpoint = work / "run" / "checkpoint_last.pt"
    output = fairseq("generate", work / "pairs", "--task", "prince_data_to_text", "--path", checkpoint, "--beam", 1)
    (work / "generated.txt").write_text(output.stdout, encoding="utf-8")
    for folder in ("data", "pairs", "vocabulary"):
        shutil.rmtree(work / folder)
    prince("export", checkpoint, "--out", work / "model")
    return SimpleNamespace(
        model=work / "model",
        checkpoint=checkpoint,
        facts=work / "facts.jsonl",
        graphs=[triples for triples, _ in records],
        references=[text for _, text in records],
        generate_output=work / "generated.txt",
        greedy=[text for _, text in sorted(generated(output.stdout).items())],
    )
