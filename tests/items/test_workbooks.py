from datetime import date

import pytest
from helpers import CATALOGUE
from openpyxl import Workbook

from exposure.errors import ExposureError
from exposure.items.files import read_items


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
    with pytest.raises(ExposureError, match="the sheets Sheet, Notes"):
        read_items(workbook(tmp_path / "a.xlsx", 1815, second_sheet="more"), CATALOGUE)
    with pytest.raises(ExposureError, match="cell C4: holds the error #N/A"):
        read_items(workbook(tmp_path / "b.xlsx", "#N/A"), CATALOGUE)
