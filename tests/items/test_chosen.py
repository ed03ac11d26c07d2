import pytest
from helpers import finder_of_ids

from exposure.errors import ExposureError
from exposure.items.other_tables import copies_by_item, read_copies
from exposure.sheets import as_csv


def copies_in(tmp_path, content, default=None):
    (file := tmp_path / "copies.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return copies_by_item(read_copies(str(file), default), finder_of_ids("a", "007", "-b"))


@pytest.mark.parametrize(
    "content",
    [
        "item_id,copies\na,0\n007,3\n",
        "My plan\n\nItem ID;Copies;note\r\na;0,0;\r\n\r\n007 ; 3.0;x\r\n007;3;again",
        '{"item_id": "a", "copies": 0}\n{"item_id": "007", "copies": 3.0}',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert copies_in(tmp_path, content) == {"a": 0, "007": 3}


def test_add_data_serves_as_it_is(tmp_path):
    rows = [{"model": model, "item_id": item_id} for model in "mn" for item_id in ("a", "-b")]
    assert copies_in(tmp_path, as_csv(["model", "item_id"], rows), default=8) == {"a": 8, "-b": 8}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("item_id,count\na,2", "column copies is missing.*rewrite.copies"),
        ("id,copies\na,2", "item_id"),
        ('{"id": "a", "copies": 2}', "column item_id is missing"),
        ("item_id,copies\n", "names no items"),
        ("item_id,copies\na,", "line 2: copies is missing"),
        ("item_id,copies\na,1\nz,2", "line 3: unknown item 'z'"),
        ("item_id,copies\na,0\na,2", "copies 2 here and 0"),
        ('{"item_id": "a", "copies": false}', "whole number"),
        *((f"item_id;copies\na;{cell}", "whole number") for cell in ("-1", "2.5", "1.000", "1,000", "x", "9999999")),
    ],
)
def test_mistakes_name_their_cause(tmp_path, content, problem):
    with pytest.raises(ExposureError, match=problem):
        copies_in(tmp_path, content)
