import datetime
import io
import zipfile

import openpyxl
import pytest

HEADER = ["id", "subject", "property", "object"]


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "Facts"
    for row in rows:
        book.active.append(row)
    change(book.active)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_values_are_as_their_owner_typed_them(read):
    cases = [
        ("00950", "@", "00950"),
        (950, "00000", "00950"),
        (9501234, "00000\\-0000", "00950-1234"),
        (12.0, "General", "12"),
        (0.1 + 0.2, "General", "0.3"),
        (1.5e-7, "General", "0.00000015"),
        (1.5, "0.00", "1.50"),
        (87.88, "0.0", "87.88"),
        (1234567, "#,##0", "1,234,567"),
        (1234567, '0.0,,"M"', "1234567"),
        (0.125, "0.0%", "12.5%"),
        (1, "0%", "100%"),
        (-5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$5.00"),
        (5, '_("$"* #,##0.00_)', "$5.00"),
        (5, "#,##0.00\\ [$€-407]", "5.00 €"),
        (7, '0" km"', "7 km"),
        (12000, "0.00E+00", "12000"),
        (1500, '0.00E+00" Hz"', "1500 Hz"),
        (12.5, 'General" kg"', "12.5 kg"),
        (-12.5, "General", "-12.5"),
        (0.05, "+0.0%;-0.0%", "+5.0%"),
        (-0.05, "+0.0%;-0.0%", "-5.0%"),
        (-5, '0.0"°N";0.0"°S"', "5.0°S"),
        (-5, '0" km";[Red]0', "-5 km"),
        (5, '[>=1000]0" t";0" kg"', "5"),
        (True, "General", "TRUE"),
        (datetime.date(1913, 3, 12), "mm-dd-yy", "1913-03-12"),
        (datetime.date(1913, 3, 1), "mmm-yy", "1913-03"),
        (datetime.datetime(1969, 7, 20, 20, 17), "yyyy-mm-dd h:mm", "1969-07-20 20:17"),
        (datetime.time(9, 30), "h:mm", "09:30"),
        (datetime.timedelta(hours=26, seconds=5), "[h]:mm:ss", "26:00:05"),
        (datetime.time(0, 2, 3, 500_000), "mm:ss.00", "00:02:03.50"),
        (datetime.timedelta(hours=26, seconds=5.75), "[h]:mm:ss.0", "26:00:05.75"),
    ]

    def set_formats(sheet):
        for row, (_, number_format, _) in enumerate(cases, 2):
            sheet.cell(row, 2).number_format = number_format

    content = workbook([["name", "value"], *(["x", value] for value, _, _ in cases)], set_formats)
    assert [triples[0][2] for _, triples, _ in read("t.xlsx", content, subject="name")] == [case[2] for case in cases]


def test_titles_margins_notes_and_merged_cells(read, warned):
    def dress(sheet):
        sheet.merge_cells("B4:B5")
        sheet.merge_cells("C4:C5")
        sheet.parent.create_sheet("Notes", 0).append(["Read me first"])

    rows = [["Our facts"], [], [None, *HEADER], [None, 1, "Peru", "capital", "Lima"], [None] * 3 + ["code", 51]]
    assert read("book", workbook(rows, dress)) == [("1", [("Peru", "capital", "Lima"), ("Peru", "code", "51")], [])]
    assert "only the sheet 'Facts'" in warned[0]


@pytest.mark.parametrize(("cell", "cause"), [("=1+1", "never computed"), ("#N/A", "#N/A"), (None, "no object")])
def test_a_bad_cell_names_its_sheet_and_row(refused, cell, cause):
    message = refused("t.xlsx", workbook([HEADER, [], [1, "Peru", "code", cell]]))
    assert "t.xlsx, sheet 'Facts', row 3" in message and cause in message


def test_two_tables_are_ambiguous(refused):
    content = workbook([HEADER, [1, "a", "b", "c"]], lambda sheet: sheet.parent.copy_worksheet(sheet))
    assert "'Facts', 'Facts Copy'" in refused("t.xlsx", content)


def test_damaged_huge_and_old_workbooks_are_refused(refused, monkeypatch):
    content = workbook([HEADER, [1, "a", "b", "c"]])
    assert "damaged" in refused("t.xlsx", content[:-100])
    broken = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as whole, zipfile.ZipFile(broken, "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -40 if "sheet1" in name else None])
    assert "Save it again" in refused("t.xlsx", broken.getvalue())
    assert "Save it as xlsx or CSV" in refused("t.xls", b"\xd0\xcf\x11\xe0")
    monkeypatch.setattr("prince_fairseq.facts.readers.own.xlsx.MAX_UNPACKED_BYTES", len(content) + 1)
    assert "limit" in refused("t.xlsx", content)


def test_parts_are_where_the_relationships_say(read):
    moved = io.BytesIO()
    content = workbook([["name", "opened", "closed"], ["Mill", datetime.date(1913, 3, 12)]])
    with zipfile.ZipFile(io.BytesIO(content)) as usual, zipfile.ZipFile(moved, "w") as other:
        for name in usual.namelist():
            other.writestr(name.replace("xl/", "book/"), usual.read(name).replace(b"xl/", b"book/"))
    assert read("t.xlsx", moved.getvalue(), subject="name")[0][1] == [("Mill", "opened", "1913-03-12")]
