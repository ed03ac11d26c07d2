"""Lists, dates and column names as people and their tools write them."""

import csv
import json
import unicodedata

import numpy as np
import pytest
from helpers import CATALOGUE, documents_of, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import Table

from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.items.other_tables import read_answers, read_edits
from exposure.items.rows import list_in_a_cell
from exposure.language.packs import ENGLISH
from exposure.stages.count.projection import Projection
from exposure.stages.count.queries import make_queries
from exposure.stages.extract.statements import read_aliases

FACT = {"subject": "Abraham Lincoln", "relation": "date of birth", "object": "1809-02-12"}
QUESTION = "When was Abraham Lincoln born?"
EXPORTED = [
    *("1809-02-12T00:00:00.000", "1809-02-12 00:00:00+00:00", "1809-02-12T00:00:00.000Z", "1809-02-12 00:00"),
    *("12-Feb-1809", "12-FEB-1809", "12FEB1809", "Feb-12-1809", "1809.02.12", "1809-02-12T09:30:00"),
]


def saved(folder, row):
    with open(file := folder / "file.csv", "w", newline="") as opened:
        csv.writer(opened).writerows([row, row.values()])
    return str(file)


def item(folder, row):
    (found,) = read_items(saved(folder, row), CATALOGUE)
    return found


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.text(st.sampled_from("ab é'\"\\,|[]\n"), min_size=1, max_size=30), min_size=1, max_size=8))
def test_a_printed_list_comes_back_whole(names):
    array = np.array(names, object)
    for cell in (str(array), repr(array), str(names), str(tuple(names)), json.dumps(names), str(list(np.array(names)))):
        assert list_in_a_cell(cell) == names


@pytest.mark.parametrize(
    ("cell", "aliases"),
    [
        ("['Meta' 'Facebook']", ["Meta", "Facebook"]),
        ("[None 'Meta' nan]", ["Meta"]),
        ("[1809 1810]", ["1809", "1810"]),
        ("[sic]|(Meta)", ["[sic]", "(Meta)"]),
    ],
)
def test_lists_of_aliases(tmp_path, cell, aliases):
    assert item(tmp_path, FACT | {"subject_aliases": cell}).subject_aliases == aliases


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (str(np.array(["a"] * 2000)), "NumPy shortened it"),
        ("[Meta, Facebook]", "without quotation marks"),
        ("['Meta' 'Face", "not a well-formed list"),
        ("{'text': array(['Ulm'], dtype=object)}", "holds a mapping"),
    ],
)
def test_a_list_that_would_need_a_guess_is_refused(tmp_path, cell, message):
    with pytest.raises(ExposureError, match=f"line 2: subject_aliases .*{message}"):
        item(tmp_path, FACT | {"subject_aliases": cell})


@pytest.mark.parametrize("written", EXPORTED)
def test_an_exported_date_gives_the_item_of_a_clean_one(tmp_path, written):
    assert item(tmp_path, FACT | {"object": written}) == item(tmp_path, FACT)
    question = {"question": QUESTION, "answers": "1809-02-12"}
    assert item(tmp_path, question | {"answers": written}) == item(tmp_path, question)
    edits = read_edits(saved(tmp_path, {"item_id": "1", "object": written}), ENGLISH)
    assert "February 12, 1809" in edits[0][2]


@pytest.mark.slow
def test_a_date_as_a_question_s_answer_is_found_in_the_text(tmp_path):
    asked = item(tmp_path, {"question": QUESTION, "answers": "12-Feb-1809"})
    counter = Projection(make_queries(Table.from_pylist([vars(asked)]), ENGLISH)[0], 10, 10, 0)
    days = ("February 12, 1809", "12 February 1809", "February 13, 1809")
    counter.add(documents_of([f"Abraham Lincoln was born on {day} in Kentucky." for day in days]))
    assert counter.counts()["lexical_so"].to_pylist() == [2]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("25/12/1809", "1809-12-25"),
        ("12/25/1809 12:00:00 AM", "1809-12-25"),
        ("+1960-08-00T00:00:00Z", "August 1960"),
        *((same, same) for same in ("12 February 1809", "1809-02-12T00:00:00Z", "10.4.11", "4-4-2", "20/20/20")),
    ],
)
def test_only_dates_that_would_not_match_are_rewritten(tmp_path, written, read):
    assert item(tmp_path, FACT | {"object": written}).object == read


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("2/12/09", "day and month cannot be told apart, and the year has no century"),
        ("12-Feb-09", "the year has no century"),
        ("02.12.1809", "day and month cannot be told apart"),
        ("1809-02-11T23:00:00Z", "the day depends on the time zone"),
    ],
)
def test_an_ambiguous_date_says_so(tmp_path, written, cause):
    for row in (FACT | {"object": written}, {"question": QUESTION, "answers": written}):
        with pytest.raises(ExposureError, match=f"line 2: .* is ambiguous: in {written}, {cause}"):
            item(tmp_path, row)
    assert item(tmp_path, {"question": QUESTION, "answers": f"Sunday|{written}"}).answers == ["Sunday", written]


@pytest.mark.parametrize("column", ["object_alias", "Object Alias", "obj_aliases", "objectaliases", "object_alaises"])
def test_a_misspelt_column_of_aliases_is_refused(tmp_path, column):
    with pytest.raises(ExposureError, match="rename it to object_aliases"):
        item(tmp_path, FACT | {column: "x"})
    with pytest.raises(ExposureError, match="rename it to object_aliases"):
        read_edits(saved(tmp_path, {"item_id": "1", "object": "Ulm", column: "x"}), ENGLISH)


def test_other_unknown_columns_are_named_once(tmp_path, capsys):
    rows = [FACT | {"id": 0}, *(FACT | {"id": n, "source": "city", "questoin": "When?"} for n in (1, 2))]
    assert len(read_items(str(write_lines(tmp_path / "a.jsonl", rows)), CATALOGUE)) == 3
    (said,) = capsys.readouterr().err.splitlines()
    assert said.endswith("line 2: unknown columns are not read: source, questoin (did you mean question?)")
    read_answers(saved(tmp_path, {"item_id": "1", "answer": "Ulm", "modle": "a"}))
    read_aliases(saved(tmp_path, {"name": "Meta", "alias": "Facebook", "note": "a"}))
    said = capsys.readouterr().err
    assert "modle (did you mean model?)" in said and "not read: note" in said


def test_published_formats_and_an_index_bring_no_message(tmp_path, capsys):
    item(tmp_path, {"": 0} | FACT)
    item(tmp_path, {"subj": "A", "prop": "author", "obj": "B", "s_uri": "x", "subj_id": 1})
    hub = {"id": "1", "title": "T", "context": "In Ulm.", "question": "Where?", "answers": {"text": ["Ulm"]}}
    read_items(str(write_lines(tmp_path / "a.jsonl", [hub])), CATALOGUE)
    assert capsys.readouterr().err == ""


def test_nq_open_keeps_its_quotations(tmp_path, capsys):
    rows = [{"question": QUESTION, "answer": [each]} for each in ("2018-01-22", "February 12, 1809", "2/12/09")]
    items = read_items(str(write_lines(tmp_path / "nq.jsonl", rows)), CATALOGUE)
    assert [each.answers for each in items] == [row["answer"] for row in rows]
    assert "line 3: the answer is ambiguous" in capsys.readouterr().err


def test_a_name_that_was_copied_from_elsewhere_gives_the_clean_item(tmp_path):
    copied = FACT | {"subject": unicodedata.normalize("NFD", "Antonín\xa0Dvořák"), "subject_popularity": "NaN"}
    assert item(tmp_path, copied) == item(tmp_path, FACT | {"subject": "Antonín Dvořák"})


@pytest.mark.parametrize(
    ("written", "number"), [("1234,5", 1234.5), ("0,125", 0.125), ("1.500", 1.5), ("1,5E+3", 1500)]
)
def test_a_decimal_comma_is_read(tmp_path, written, number):
    assert item(tmp_path, FACT | {"subject_popularity": written}).subject_popularity == number


@pytest.mark.parametrize("written", ["1,500", "1,234.5", "1.234,5", "1,234,567"])
def test_a_comma_that_may_mark_thousands_is_refused(tmp_path, written):
    with pytest.raises(ExposureError, match=r"not a number; write it like 1234\.5"):
        item(tmp_path, FACT | {"subject_popularity": written})


def test_values_that_would_silently_spoil_a_result_are_refused(tmp_path):
    for day in ("10608", "5836"):
        with pytest.raises(ExposureError, match="looks like a spreadsheet's number for a day"):
            item(tmp_path, FACT | {"object": day})
    with pytest.raises(ExposureError, match="'inf', which is not a number"):
        item(tmp_path, FACT | {"subject_popularity": "inf"})
    with pytest.raises(ExposureError, match=r"line 2: .* has a control character"):
        read_aliases(saved(tmp_path, {"name": "Meta\x1b", "alias": "Facebook"}))
