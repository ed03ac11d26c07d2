"""Options and given counts, which ride along with the items and are no part of their identity."""

import json

import pytest
from helpers import CATALOGUE, write_lines

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.store.items import current_items
from exposure.store.study import Study

FACT = {"subject": "Ann", "relation": "P19", "object": "Ulm"}
BEAR = {"sub_id": "Q1", "sub_label": "Ann", "obj_id": "Q2", "obj_label": "Ulm"}


def read(path, **keys):
    return read_items(str(path), CATALOGUE, **keys)


@pytest.mark.parametrize(
    "cell",
    [
        ["Ulm", "Paris, Texas"],
        "Ulm|Paris, Texas",
        " Ulm | Paris,\xa0Texas | Ulm |",
        '["Ulm", "Paris, Texas"]',
        "['Ulm' 'Paris, Texas']",
        "Ulm; Paris, Texas",
        "Ulm\r\nParis, Texas\r\n",
    ],
)
@pytest.mark.parametrize(
    "row", [FACT, BEAR, {"question": "Where?", "answers": ["Ulm"]}, {"subj": "Ann", "prop": "P19", "obj": "Ulm"}]
)
def test_a_column_of_options(tmp_path, capsys, row, cell):
    (item,) = read(write_lines(tmp_path / "P19.jsonl", [row | {"Options": cell}]))
    assert item.options == ["Ulm", "Paris, Texas"] and not capsys.readouterr().err


def test_an_empty_cell_is_no_options_and_dates_are_written_like_the_object(tmp_path):
    (file := tmp_path / "facts.csv").write_text(
        "subject,relation,object,options\nAnn,P19,Ulm,\nBo,P569,12-Feb-1809,12-Feb-1809|1-Mar-1810\n"
    )
    first, second = read(file)
    assert first.options is None and second.options == [second.object, "1810-03-01"]


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        ("Ulm, Rome", "not a list of two or more"),
        ("[Ulm, Rome]", "not a list of two or more"),
        ({"A": "Ulm", "B": "Rome"}, "not a list of two or more"),
        ("Bonn|Rome", "hold no right answer"),
    ],
)
def test_faulty_options_are_named_and_the_item_is_still_counted(tmp_path, capsys, cell, fault):
    (item,) = read(write_lines(tmp_path / "facts.jsonl", [FACT | {"options": cell}]))
    assert item.options and fault in capsys.readouterr().err


def test_bear_has_the_answer_space_of_its_relation(tmp_path):
    metadata = {"P19": {"templates": ["[X] was born in [Y]."], "answer_space_labels": ["Rome", "Ulm"]}}
    write_lines(tmp_path / "metadata_relations.json", [metadata])
    write_lines(tmp_path / "P19.jsonl", [BEAR])
    write_lines(tmp_path / "P20.jsonl", [BEAR])
    assert [item.options for item in read(tmp_path)] == [["Rome", "Ulm"], None]


def test_exposureqa_keeps_the_counts_of_each_corpus(tmp_path):
    fact = {"sub": "Ann", "rel": "P19", "obj": "Ulm"}
    amber = {"1": fact | {"relation_support": 0, "lexical_so": 7}, "2": fact}
    file = write_lines(tmp_path / "exposureQA.json", [{"amber": amber, "OLMo": {"1": fact | {"lexical_sro": 2.5}}}])
    first, second = read(file)
    assert json.loads(first.given_counts) == {
        "amber.relation_support": 0,
        "amber.lexical_so": 7,
        "olmo.lexical_sro": 2.5,
    }
    assert second.given_counts is None and read(file, corpus="OLMo")[0].given_counts == '{"olmo.lexical_sro": 2.5}'
    with pytest.raises(ExposureError, match="amber, 1: lexical_so is -1"):
        read(write_lines(file, [{"amber": {"1": fact | {"lexical_so": -1}}}]))


def test_new_options_reach_the_table_and_leave_the_identity_alone(tmp_path):
    file, identities = tmp_path / "facts.jsonl", set()
    for options in (None, ["Ulm", "Rome"], ["Ulm", "Bonn"], None):
        write_lines(file, [FACT | {"options": options}])
        study = Study(load_settings([f"store={tmp_path / 'study'}", f"items.path={file}"]))
        identities.add(current_items(study).fingerprint)
        assert study.store.read("items")["options"].to_pylist() == [options]
    assert len(identities) == 1
