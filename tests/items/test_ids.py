"""An id that a spreadsheet saved as 1.0 meets the id 1, in every file that refers to one."""

import pytest
from helpers import finder_of_ids, write_lines, write_shard

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.items.files import fill_contexts
from exposure.items.item import Item
from exposure.items.name_table import NameTable
from exposure.items.nanoknow import find_folder
from exposure.items.other_tables import copies_by_item, read_copies
from exposure.items.rows import Row, find_id, known_id
from exposure.language.packs import ENGLISH
from exposure.stages.ask.retrieved import retrieved_passages
from exposure.store.study import Study


@pytest.mark.parametrize(
    ("given", "known", "found"),
    [
        ("1.0", "1 10", "1"),
        ("1", "1.0 10", "1.0"),
        ("0,00", "0", "0"),
        ("'-3.0", "-3", "-3"),
        ("1.0", "1 1.0", "1.0"),
        ("1", "1 1.0", "1"),
        ("1500.0", "1500 1500.0", "1500.0"),
        ("1500.0", "1500", "1500"),
        ("1.00", "1 1.0", None),
        ("1.1", "1.10 1", None),
        ("1.10", "1.1", None),
        ("7", "007", None),
        ("1.000", "1 1000", None),
        ("9007199254740992.0", "9007199254740992", None),
    ],
)
def test_which_ids_meet(given, known, found):
    row = Row("line 2", {"doc_id": given})
    assert find_id(row.id("doc_id"), known.split()) == found
    if found is None:
        with pytest.raises(ExposureError, match=r"line 2: (unknown|the) document"):
            known_id(row, known.split(), "doc_id")


def test_copies(tmp_path):
    (path := tmp_path / "copies.csv").write_text("item_id,copies\n1.0,3\n2,0\n")
    assert copies_by_item(read_copies(str(path), None), finder_of_ids("1", "2.0")) == {"1": 3, "2.0": 0}


@pytest.mark.parametrize("source", ["ask.collection={}/texts.jsonl", "corpus.path={}/corpus"])
def test_the_hits_of_one_item_are_ranked_together_and_find_their_documents(tmp_path, source):
    (tmp_path / "hits.csv").write_text("item_id,doc_id,rank\n1.0,7.0,2\n1,1500.0,1\n")
    write_lines(tmp_path / "texts.jsonl", [{"id": 7, "text": "Seven"}, {"id": 1500, "text": "More"}])
    write_shard(tmp_path / "corpus/0.parquet", ["Seven", "More"], id=[7, 1500])
    keys = [f"store={tmp_path / 'store'}", f"ask.passages={tmp_path / 'hits.csv'}", source.format(tmp_path)]
    assert retrieved_passages(Study(load_settings(keys)), {"1"}) == {"1": [("1500", "More"), ("7", "Seven")]}


def test_contexts_and_tables_of_names():
    originals = [Item(name, question="Who?", answers=["Ada"], context=f"Of {name}") for name in ("5", "6")]
    fill_contexts(items := [Item("6.0", question="Who?", answers=["Ada"])], originals, "")
    assert items[0].context == "Of 6"
    assert NameTable([Row("", {"id": "6", "aliases": "Ada"})], "", ENGLISH).with_id("6.0").aliases == ["Ada"]


def test_topics_and_qrels(tmp_path):
    write_lines(tmp_path / "answers.nq.jsonl", [{"qid": 1, "answer": ["Ada"]}])
    (tmp_path / "topics.nq.supported.tsv").write_text("1.0\tWho?\n")
    (tmp_path / "qrels.nq.txt").write_text("1 Q0 d 1\n")
    assert [(each.item_id, each.doc_id) for each in find_folder(str(tmp_path)).judgments()] == [("1.0", "d")]
