"""The records of a JSON or JSONL file, each with its line. Numbers stay text, so that `1.50` is not `1.5`."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.kept_rows import JsonNumber
from prince_fairseq.facts.readers.own.user_file import Fault, UserFile, quoted, whole_text
from prince_fairseq.store.csv_files import Lines

Records = Iterator[tuple[int, Any]]  # A record that cannot be parsed is a `Fault`.

_GAP = re.compile(r"[\s,]*")
_TOO_DEEP = "JSON nested too deeply to be read. Simplify it."


class _Parser:
    def __init__(self) -> None:
        self._repeated: str | None = None
        self._decoder = json.JSONDecoder(
            parse_int=JsonNumber,
            parse_float=JsonNumber,
            parse_constant=self._constant,
            object_pairs_hook=self._object,
            strict=False,
        )

    @staticmethod
    def _constant(name: str) -> str | None:
        return None if name == "NaN" else name  # pandas' spelling of a missing value.

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            self._repeated = next(key for key, following in pairwise(keys) if key == following)
        return found

    def value_at(self, text: str, start: int) -> tuple[Any, int]:
        self._repeated = None
        value, end = self._decoder.raw_decode(text, start)
        if self._repeated is not None:
            fault = f"has the key {quoted(self._repeated)} twice. Give it once, with a list of values."
            return Fault(fault, text[start:end]), end
        return value, end

    def line(self, text: str) -> Any:
        try:
            value, end = self.value_at(text, _skip(text, 0))
            if _skip(text, end) < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except json.JSONDecodeError as error:
            return Fault(f"not valid JSON at column {error.colno} ({error.msg}). Mend it there.", text)
        except RecursionError:
            return Fault(_TOO_DEEP, text)
        return value


def json_records(file: UserFile, lines: Lines) -> Records:
    """A record a line, which streams; or else the items of a list, or objects that each take several lines."""
    parser = _Parser()
    filled = ((number, line) for number, line in lines if line.strip() and not line.lstrip().startswith("//"))
    ahead = list(islice(filled, 1))
    if not ahead:
        raise PrinceError(f"{file.name}: is empty. Give a file with facts in it.")
    first = ahead[0][1].strip()
    is_line_by_line = isinstance(record := parser.line(first), dict) or _is_one_triple(record)
    if not is_line_by_line and not first.endswith(("[", "{")):  # A list on each line, or a first line that is bad.
        ahead += islice(filled, 1)
        second = ahead[-1][1]
        is_open = _is_unfinished(first) and (first.endswith(",") or second.lstrip().startswith(","))
        is_line_by_line = len(ahead) == 2 and not is_open and not isinstance(parser.line(second), Fault)
    file.has_record_a_line = is_line_by_line
    if is_line_by_line:
        return ((number, parser.line(line)) for number, line in chain(ahead, filled))
    return _document(file, parser, whole_text(chain(ahead, filled), file.name))


def _is_one_triple(record: Any) -> bool:
    return isinstance(record, list) and len(record) == 3 and isinstance(record[0], str) and "|" not in record[0]


def _is_unfinished(line: str) -> bool:
    """Whether it is sound JSON as far as it goes, and needs more."""
    try:
        json.loads(line, strict=False, parse_int=str)
    except json.JSONDecodeError as error:
        return error.pos == len(line)
    except RecursionError:
        pass
    return False


def _skip(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _document(file: UserFile, parser: _Parser, text: str) -> Records:
    line, counted, in_list = 1, 0, False
    position = _skip(text, 0)
    while position < len(text):
        if text[position] == ("]" if in_list else "["):
            in_list, end = not in_list, position + 1
        else:
            line, counted = line + text.count("\n", counted, position), position
            try:
                value, end = parser.value_at(text, position)
            except json.JSONDecodeError as error:
                place = f"{file.place(error.lineno)}, column {error.colno}"
                raise PrinceError(f"{place}: not valid JSON ({error.msg}). Mend it there.") from error
            except RecursionError as error:
                raise PrinceError(f"{file.place(line)}: {_TOO_DEEP}") from error
            yield line, value
        position = _skip(text, end)
    if in_list:
        raise PrinceError(
            f"{file.name}: its list is not closed after line {line}, so it may be cut short. Check its end."
        )
