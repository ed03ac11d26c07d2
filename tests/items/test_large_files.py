"""Files are streamed, and one that is past a limit is refused before it is read."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import CATALOGUE
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from exposure.errors import ExposureError
from exposure.items import files, json_values, layouts, limits, readers

ROWS = [{"question": f'Who said "}}{{"\n{number} \\', "answers": "Ann"} for number in range(7)]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a{}[]"\\\né😀', max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('k"{', max_size=3), inner, max_size=3),
    max_leaves=6,
)


def write(file, rows):
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    match file.name:
        case "a.jsonl":
            file.write_text("\n\n".join(map(json.dumps, rows)))
        case "a.json":
            file.write_text(json.dumps(rows, indent=1))
        case "squad.json":
            file.write_text(json.dumps({"data": [{"paragraphs": [{"context": "Ann", "qas": rows}]}]}))
        case "a.parquet":
            pq.write_table(pa.Table.from_pylist(rows), file)
        case "a.xlsx":
            book = Workbook()
            for cells in table:
                book.active.append(cells)
            book.save(file)
        case _:
            with open(file, "w", newline="") as opened:
                csv.writer(opened, delimiter="," if file.suffix == ".csv" else "\t").writerows([*table, [], ["", ""]])
    return str(file)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet", "a.xlsx", "a.csv", "a.tsv"])
def test_one_item_too_many_is_refused_before_any_is_made(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_ITEMS", 6)
    assert len(files.read_items(write(tmp_path / name, ROWS[:6]), CATALOGUE)) == 6
    monkeypatch.setattr(layouts, "Item", None)
    with pytest.raises(ExposureError, match="has over 6 items"):
        files.read_items(write(tmp_path / name, ROWS), CATALOGUE)


def test_items_in_one_object_are_counted_as_they_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ITEMS", 6)
    assert len(files.read_items(write(tmp_path / "squad.json", ROWS[:6]), CATALOGUE)) == 6
    with pytest.raises(ExposureError, match="has over 6 items"):
        files.read_items(write(tmp_path / "squad.json", ROWS), CATALOGUE)


def test_the_files_of_a_folder_count_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ITEMS", 6)
    monkeypatch.setattr(layouts, "Item", None)
    write(tmp_path / "a.csv", ROWS[:4])
    write(tmp_path / "a.parquet", ROWS[4:])
    with pytest.raises(ExposureError, match="has over 6 items"):
        files.read_items(str(tmp_path), CATALOGUE)


def test_a_long_name_is_refused_before_the_rest_is_read(tmp_path):
    (file := tmp_path / "a.jsonl").write_text(json.dumps({"question": "Who?", "answers": "a" * 2001}) + "\n{oops")
    with pytest.raises(ExposureError, match="item 1 has a name of 2,001 characters"):
        files.read_items(str(file), CATALOGUE)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet", "a.csv"])
def test_a_giant_row_is_refused_unparsed(tmp_path, monkeypatch, name):
    monkeypatch.setattr(readers, "MOST_ROW_CHARACTERS", 500)
    with pytest.raises(ExposureError, match="over the limit of 500"):
        files.read_items(write(tmp_path / name, [ROWS[0], ROWS[1] | {"answers": "a|" * 1000}]), CATALOGUE)


def test_a_cell_may_hold_as_many_answers_as_the_limit_allows(tmp_path):
    answers = "|".join(f"A rather long answer {number}" for number in range(limits.MOST_NAMES))
    (item,) = files.read_items(write(tmp_path / "a.csv", [ROWS[0] | {"answers": answers}]), CATALOGUE)
    assert len(item.answers) == limits.MOST_NAMES


@settings(derandomize=True, max_examples=40)
@given(st.lists(VALUES, max_size=4), st.integers(1, 40))
def test_json_is_read_the_same_wherever_chunks_end(values, chunk):
    rows = [{"value": value} for value in values]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_CHUNK", chunk)
        for text, expected in ((json.dumps(values, indent=1), values), ("\n".join(map(json.dumps, rows)), rows)):
            found = json_values.json_values(io.StringIO(text), json.JSONDecoder(), 10**6)
            assert [value.content for value in found] == expected
