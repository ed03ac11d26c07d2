from datetime import date

import pytest
from helpers import CATALOGUE
from openpyxl import Workbook, load_workbook

from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.items.other_tables import read_answers


def workbook(file, *objects, second_sheet=None):
    book = Workbook()
    for row in (["My facts"], [], ["Subject", "Relation", "Object"], *(["Ada", "P569", each] for each in objects)):
        book.active.append(row)
    book.create_sheet("Notes").append([second_sheet])
    book.save(file)
    return str(file)


def test_cells_are_read_as_they_are_shown(tmp_path):
    items = read_items(workbook(tmp_path / "a.xlsx", date(1915, 12, 10), 1815, "007", "NA"), CATALOGUE)
    assert [item.object for item in items] == ["1915-12-10", "1815", "007", "NA"]


def test_what_would_need_a_guess_is_refused(tmp_path):
    book = load_workbook(workbook(tmp_path / "a.xlsx", 1815))
    book.copy_worksheet(book.active).title = "More"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ExposureError, match="the sheets Sheet, More"):
        read_items(str(tmp_path / "a.xlsx"), CATALOGUE)
    with pytest.raises(ExposureError, match="cell C4: holds the error #N/A"):
        read_items(workbook(tmp_path / "b.xlsx", "#N/A"), CATALOGUE)


SHOWN = [
    (7, "000", "007"),
    (0.714, "0%", "71%"),
    (0.125, "0%", "13%"),
    (0.0712, "0.0%", "7.1%"),
    (3.1, "0.00", "3.10"),
    (3.1, "0.0#", "3.1"),
    (8849, '#,##0" m"', "8,849 m"),
    (1500, "[$€-407]#,##0_);[Red]\\(#,##0\\)", "€1,500"),
    (8849, "#,#", "8,849"),
    (7, "0,000", "0,007"),
    (-40, "0", "-40"),
    (1809, "0", "1809"),
    (date(1960, 8, 1), "mmm yyyy", "Aug 1960"),
    (date(1960, 8, 1), "mmm-yy", "Aug 1960"),
    (date(1960, 8, 1), "[$-409]mmmm\\ yyyy;@", "August 1960"),
    (date(1960, 1, 1), "yyyy", "1960"),
    (date(2024, 7, 4), "d-mmm", "4 Jul"),
    (date(1960, 8, 2), "m/d/yy", "1960-08-02"),
]


def formatted(file, header, rows):
    book = Workbook()
    book.active.append(header)
    for *cells, number_format in rows:
        book.active.append(cells)
        book.active.cell(book.active.max_row, len(cells)).number_format = number_format
    book.save(file)
    return str(file)


def test_number_formats_give_the_text_that_excel_shows(tmp_path):
    rows = [(f"S{n}", "value", value, code) for n, (value, code, _) in enumerate(SHOWN)]
    items = read_items(formatted(tmp_path / "a.xlsx", ["subject", "relation", "object"], rows), CATALOGUE)
    assert [item.object for item in items] == [shown for *_, shown in SHOWN]


def test_a_format_matters_only_in_a_column_of_text(tmp_path):
    header = ["subject", "relation", "object", "subject_popularity"]
    rows = [("A", "P19", "Ulm", 12345.5, "#,##0"), ("B", "P19", "Ulm", 12345, "0.00E+00")]
    items = read_items(formatted(tmp_path / "a.xlsx", header, rows), CATALOGUE)
    assert [item.subject_popularity for item in items] == [12345.5, 12345]
    with pytest.raises(ExposureError, match=r"line 2: object has the number format # \?/\?"):
        read_items(formatted(tmp_path / "b.xlsx", header, [("A", "share", 0.5, "# ?/?")]), CATALOGUE)


def test_a_sheet_of_notes_is_named_and_left_out(tmp_path, capsys):
    book = load_workbook(file := workbook(tmp_path / "a.xlsx", 1815))
    book.create_sheet("Read me", 0).append(["Collected in May", "#N/A"])
    book.save(file)
    assert [item.object for item in read_items(file, CATALOGUE)] == ["1815"]
    assert "left out (no header row): Read me" in capsys.readouterr().err


def test_an_empty_last_cell_is_an_empty_answer(tmp_path):
    ((_, item_id, answer),) = read_answers(formatted(tmp_path / "a.xlsx", ["item_id", "answer"], [(7, "000")]))
    assert (item_id, answer) == ("007", "")
