"""`subject | property | object` lines with no header."""

from collections.abc import Iterator, Sequence

from prince_fairseq.facts.readers.own.fields import TRIPLE_ROLES, triple_row
from prince_fairseq.facts.readers.own.grouping import Row, by_connection
from prince_fairseq.facts.readers.own.user_file import BadRecord, UserFile
from prince_fairseq.facts.records import Entry
from prince_fairseq.store.csv_files import Lines


def split_pipes(line: str) -> list[str]:
    """Where bars with spaces around them give three parts, any other bar belongs to a value."""
    spaced = line.split(" | ")
    return spaced if len(spaced) == len(TRIPLE_ROLES) and line.lstrip()[0] != "|" else line.split("|")


def are_pipe_lines(lines: Sequence[str]) -> bool:
    facts = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    return bool(facts) and 2 * sum(len(split_pipes(line)) == len(TRIPLE_ROLES) for line in facts) >= len(facts)


def read_pipe_lines(file: UserFile, lines: Lines) -> Iterator[Entry | BadRecord]:
    return by_connection(file, _rows(file, lines))


def _rows(file: UserFile, lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        parts = split_pipes(line)
        if line.lstrip().startswith("# ") or (line.lstrip().startswith("#") and len(parts) == 1):
            file.note("comment lines ignored")
        elif len(parts) == len(TRIPLE_ROLES):
            yield triple_row(number, list(zip(TRIPLE_ROLES, parts, strict=True)), needs_id=False)
        elif line.strip():
            fault = f"has {len(parts)} part(s), not 3. Write it as `subject | property | object`."
            nodes = triple_row(number, [("subject", parts[0])], needs_id=False).nodes
            yield Row(number, nodes=nodes, fault=fault)
