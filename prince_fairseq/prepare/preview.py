"""What the model will see in fine-tuning, as plain records and as text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from prince_fairseq.prepare.pairs import read_examples
from prince_fairseq.store.binarized import require_split


def preview(folder: Path, split: str) -> Iterator[dict[str, Any]]:
    """A record for each target of a pairs folder."""
    require_split(folder, split, ".source")
    for example in read_examples(folder, split):
        for target in example.targets or (None,):
            yield {"id": example.id, "source": example.source, "target": target}


def render(record: dict[str, Any]) -> str:
    return "".join(f"{name:<15}{_printable(value or '')}".rstrip() + "\n" for name, value in record.items())


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
