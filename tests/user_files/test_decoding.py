import io
import json

import pytest

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.templates import read_templates
from prince_fairseq.store.files import decode_lines, json_items, read_json

LINES = ["Crêperie Noël is in Nîmes.", "", "Its pâté costs £5."]


def decoded(content, *encoding):
    return list(decode_lines(io.BytesIO(content), "t", *encoding))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_lines_are_the_same_however_they_were_saved(encoding, end):
    assert decoded(end.join(LINES).encode(encoding)) == LINES
    assert decoded(end.join([*LINES, "", ""]).encode(encoding)) == [*LINES, ""]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("length", range(2**16 - 6, 2**16 + 1))
def test_an_accent_or_a_line_end_may_come_late_and_on_a_border(encoding, length):
    lines = ["a" * length, *LINES]
    assert decoded("\r\n".join(lines).encode(encoding)) == lines


def test_utf8_is_never_guessed_at(tmp_path):
    assert decoded("\n".join(LINES).encode(), "cp1251") == LINES
    with pytest.raises(PrinceError, match="t, line 4: not UTF-8"):
        decoded("\n".join(LINES).encode() + b"\n\xff")
    (tmp_path / "own.json").write_bytes(b'"caf\xe9"')
    with pytest.raises(PrinceError, match="not UTF-8"):
        read_json(tmp_path / "own.json")


def test_templates_are_decoded_as_facts_are(tmp_path):
    (tmp_path / "t.tsv").write_bytes('dish\t"<object>" is the entrée at <subject>\r\n'.encode("cp1252"))
    assert read_templates(tmp_path / "t.tsv") == {"dish": ('"<object>" is the entrée at <subject>',)}


def test_streamed_json_is_what_the_json_module_reads():
    content = json.dumps([{"a": ["é", 10**30, None]}, "b", []], ensure_ascii=False).encode()
    blocks = [content[at : at + 3] for at in range(0, len(content), 3)]
    assert list(json_items(blocks, "t")) == json.loads(content)
    with pytest.raises(PrinceError, match="t, record 2: cut short"):
        list(json_items([content[:-7]], "t"))
