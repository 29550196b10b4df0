"""What training texts teach the checker and the output shortlist."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.store.files import read_json

WORDINGS_NAME = "wordings.json"
WORD = re.compile(r"[^\W\d_]+|\d+|[^\w\s]+")  # The unit of `free_words`.


@dataclass(frozen=True)
class Wordings:
    entities: Mapping[str, Sequence[str]] = field(default_factory=dict)  # "Mathematics": ["Maths"]
    properties: Mapping[str, Sequence[str]] = field(default_factory=dict)  # "LCCN_number": ["Library", "Congress"]
    common_words: frozenset[str] = frozenset()  # Mostly written in lower case, so a capital makes no name of them.
    free_words: frozenset[str] = frozenset()  # What the texts write without copying it from their facts.

    def write(self, folder: Path) -> None:
        stored = {name: sorted(kept) if isinstance(kept, frozenset) else kept for name, kept in vars(self).items()}
        (folder / WORDINGS_NAME).write_text(json.dumps(stored, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def from_json(cls, stored: Any, origin: str) -> "Wordings":
        try:
            sets = [stored["common_words"], stored["free_words"]]
            lists = [*stored["entities"].values(), *stored["properties"].values(), *sets]
            if all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in lists):
                return cls(stored["entities"], stored["properties"], *map(frozenset, sets))
        except (TypeError, KeyError, AttributeError):
            pass
        raise PrinceError(f"{origin}: its wordings are damaged. Make them again with `prince prepare`.")

    @classmethod
    def read(cls, folder: Path) -> "Wordings":
        """The wordings of a pairs folder or an exported model; none, if it has none."""
        path = folder / WORDINGS_NAME
        return cls.from_json(read_json(path), str(path)) if path.is_file() else cls()
