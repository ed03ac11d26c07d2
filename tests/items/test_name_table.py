import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import CATALOGUE, write_lines

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.items.files import read_items

TABLE = [
    {"id": "Q40", "label": "Austria", "aliases": ["Österreich", "at"]},
    {"id": "Q1741", "label": None, "aliases": ["Vienna", "Wien"]},
    {"id": "Q90", "label": "Paris", "aliases": ["City of Light"]},
    {"id": "Q830149", "label": None, "aliases": ["Paris", "Paris, Texas"]},
]
AUSTRIA = {"subject": "Austria", "relation": "capital", "object": "Vienna"}
FRANCE = {"subject": "France", "relation": "capital", "object": "Paris"}


@pytest.fixture
def fill(tmp_path):
    def fill(*facts, table=TABLE):
        file = write_lines(tmp_path / "names.jsonl", table) if isinstance(table, list) else table
        return read_items(str(write_lines(tmp_path / "facts.jsonl", facts)), CATALOGUE, aliases=str(file))

    return fill


def test_a_name_of_one_entry_gains_its_names_and_an_ambiguous_one_is_counted(fill, capsys):
    austria, france, _ = fill(AUSTRIA, FRANCE, {"question": "Who?", "answers": ["Vienna"]})
    assert (austria.subject_aliases, austria.object_aliases) == (["Österreich"], ["Wien"])
    assert (austria.answers, france.answers, france.object_aliases) == (["Vienna", "Wien"], ["Paris"], [])
    gained, ambiguous, absent, unusable = capsys.readouterr().err.splitlines()
    assert gained == "items.aliases: 1 of 2 facts gained names"
    assert "several entries" in ambiguous and ambiguous.endswith("1, such as 'Paris'")
    assert absent.endswith("1, such as 'France'") and unusable.endswith("1, such as 'at'")


@pytest.mark.parametrize(
    "row",
    [
        FRANCE | {"object_id": "Q90"},
        {"sub_label": "France", "obj_label": "Paris", "sub_id": "Q142", "obj_id": "Q90"},
        {"sub_label": "France", "obj_label": "Paris", "obj_uri": "Q90", "predicate_id": "P36"},
        {
            "subj": "France",
            "prop": "capital",
            "obj": "Paris",
            "obj_id": 7,
            "o_uri": "http://www.wikidata.org/entity/Q90",
        },
    ],
)
def test_an_id_tells_namesakes_apart(fill, row):
    assert fill(row)[0].answers == ["Paris", "City of Light"]


def test_an_id_that_the_table_lacks_does_not_take_a_namesakes_names(fill):
    assert fill(AUSTRIA | {"object_id": "Q1002926"})[0].object_aliases == []


def test_a_label_in_another_language_becomes_a_name(fill):
    (item,) = fill(AUSTRIA | {"object_id": "Q1741"}, table=[{"id": "Q1741", "label": "维也纳", "aliases": []}])
    assert (item.object, item.answers) == ("Vienna", ["Vienna", "维也纳"])


def test_new_names_are_right_answers_wherever_the_object_is_one(fill):
    rows = [{"object": "Linz"}, {"answers": ["Vienna"], "object_aliases": ["Bécs"]}, {"answers": ["1918"]}]
    items = fill(*(AUSTRIA | row | {"id": number} for number, row in enumerate(rows)))
    assert [item.answers for item in items] == [["Linz", "Vienna", "Bécs", "Wien"], ["Vienna", "Wien"], ["1918"]]
    assert items[1].object_aliases == ["Bécs", "Wien"]


def test_the_order_of_the_table_changes_nothing(fill):
    rows = [{"id": "Q1741", "label": "Vienna", "alias": alias} for alias in ("Wien", "Bécs")]
    assert fill(AUSTRIA, table=rows) == fill(AUSTRIA, table=rows[::-1])


def test_a_name_of_both_sides_is_added_to_neither(fill):
    table = [{"id": 1, "label": "Mexico City", "aliases": ["Mexico", "CDMX"]}]
    row = {"subject": "Mexico", "subject_id": 2, "relation": "capital", "object": "Mexico City"}
    assert fill(row, table=table)[0].answers == ["Mexico City", "CDMX"]


WD = "http://www.wikidata.org/entity/"
FILES = {
    "query.csv": f"id,label,alias\n{WD}Q40,Austria,Österreich\n{WD}Q1741,Q1741,Wien\n{WD}Q1741,Q1741,Vienna\n",
    "from_r.csv": "id,label,aliases\nQ40,Austria,NA\nQ40,NA,Österreich\nQ1741,NA,Vienna|Wien\n",
    "no_ids.tsv": "Label\tAliases\nAustria\t['Österreich']\nVienna\tWien\n",
    "names.jsonl.gz": gzip.compress("\n".join(map(json.dumps, TABLE)).encode()),
    "names.parquet": None,
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_of_the_table_gives_the_same_names(fill, tmp_path, name):
    if (content := FILES[name]) is None:
        pq.write_table(pa.Table.from_pylist(TABLE), tmp_path / name)
    else:
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (item,) = fill(AUSTRIA | {"subject_id": "Q40"}, table=tmp_path / name)
    assert (item.subject_aliases, item.object_aliases) == (["Österreich"], ["Wien"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"id,label,aliases\n", "holds no names"),
        ("a.csv", b"id,label,synonyms\nQ1,a,b\n", "no header row with the columns aliases, id"),
        ("a.jsonl", b'{"id": "Q1", "label": "a", "synonyms": ["b"]}', "has no column aliases"),
        ("a.jsonl", b'{"name": "Austria", "aliases": ["b"]}', "expected id, label and aliases"),
        ("a.jsonl", b'{"label": "Austria", "aliases": ["a\\u0001b"]}', "items.aliases .* control character"),
        ("a.jsonl.gz", FILES["names.jsonl.gz"][:-20], "cannot be unpacked"),
    ],
)
def test_a_bad_table_is_refused(fill, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ExposureError, match=message):
        fill(AUSTRIA, table=tmp_path / name)


def test_the_table_is_not_silently_ignored_for_mined_facts():
    with pytest.raises(ExposureError, match=r"mined facts take extract\.aliases"):
        load_settings(["items.aliases=names.csv"])
