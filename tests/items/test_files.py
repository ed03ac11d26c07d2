import bz2
import csv
import io
import json

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import CATALOGUE, write_lines
from hypothesis import given
from hypothesis import strategies as st

from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.items.readers import read_file_rows

ROW = {
    "id": "007",
    "subject": "Zoë, Jr",
    "relation": "P19",
    "object": "NA",
    "object_aliases": ["Nah", "Na, na"],
}
CSV = 'id,subject,relation,object,object_aliases\n007,"Zoë, Jr",P19,NA,"Nah|Na, na"\n'


def read(path, **options):
    return read_items(str(path), CATALOGUE, **options)


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(ROW).encode(),
        json.dumps([ROW], indent=2).encode("utf-8-sig"),
        parquet([ROW]),
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r\n").encode("utf-16"),
        json.dumps([ROW], indent=2).encode("utf-16"),
        CSV.replace("\n", "\r").encode(),
        ("My facts\n\n" + CSV + ",,,,\n").encode(),
        "ID;Subject;Relation;Object;Object Aliases\n007;Zoë, Jr;P19;NA;['Nah', 'Na, na']".encode(),
        'id\tsubject\trelation\tobject\tobject_aliases\n007\tZoë, Jr\tP19\tNA\t["Nah", "Na, na"]'.encode(),
    ],
)
def test_the_format_is_recognised_from_the_content(tmp_path, data):
    (file := tmp_path / "items.dat").write_bytes(data)
    (item,) = read(file)
    assert (item.item_id, item.subject, item.property) == ("007", "Zoë, Jr", "P19")
    assert item.answers == ["NA", "Nah", "Na, na"]


@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n",;')), min_size=1),
    st.sampled_from(",;\t"),
)
def test_cells_survive(cells, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([["a", "b"], *(["x", cell] for cell in cells)])
    fsspec.filesystem("memory").pipe_file("/cells.csv", text.getvalue().encode())
    rows = read_file_rows("file", "memory://cells.csv", frozenset("ab"))
    assert [row.optional("b") or "" for row in rows] == [cell.strip() for cell in cells]


def test_any_given_object_of_a_subject_and_relation_is_right(tmp_path):
    rows = [{"subject": "Acme", "relation": "founded by", "object": name} for name in ("Ann Lee", "Bo Wu")]
    items = read(write_lines(tmp_path / "f.jsonl", [*rows, rows[0] | {"subject": "Other"}]))
    assert [item.answers for item in items] == [["Ann Lee", "Bo Wu"], ["Bo Wu", "Ann Lee"], ["Ann Lee"]]


def test_an_alias_that_is_noise_is_no_answer(tmp_path):
    row = {"subject": "Pune", "relation": "country", "object": "India", "object_aliases": ["in", "Bharat"]}
    (item,) = read(write_lines(tmp_path / "f.jsonl", [row | {"answers": ["India", "in", "Bharat"]}]))
    assert item.answers == ["India", "Bharat"]


def test_questions_and_numbers(tmp_path):
    (file := tmp_path / "q.jsonl").write_text('{"id": 7, "question": "Which?", "answers": [3.10, 1809.0, 0]}')
    (item,) = read(file)
    assert (item.item_id, item.subject, item.answers) == ("7", None, ["3.10", "1809", "0"])


def test_popqa(tmp_path):
    (file := tmp_path / "popqa.tsv").write_text(
        "id\tsubj\tprop\tobj\ts_aliases\to_aliases\ts_pop\to_pop\tquestion\tpossible_answers\n"
        '4\tAnn Lee\toccupation\tpoet\t"[""A. Lee""]"\t[]\t12\t900\tHer job?\t"[""poet"", ""nurse""]"\n'
    )
    (item,) = read(file)
    assert (item.subject_aliases, item.question, item.answers) == (
        ["A. Lee"],
        "Her job?",
        ["poet", "nurse"],
    )
    assert (item.subject_popularity, item.object_popularity, item.property) == (12, 900, "P106")


def test_derived_popqa_takes_its_subject_from_the_question(tmp_path):
    rows = [
        {
            "id": number,
            "question": f"Who wrote {name}?",
            "answers": ["Bo Wu", "Wu"],
            "prop": "author",
            "s_wiki_title": title,
            "pop": 5,
        }
        for number, (name, title) in enumerate([("Tides", "Tides (novel)"), ("Les Îles", "The Isles")])
    ]
    items = read(write_lines(tmp_path / "f.jsonl", rows))
    assert [(item.subject, item.subject_aliases) for item in items] == [
        ("Tides", []),
        ("Les Îles", ["The Isles"]),
    ]
    assert (items[0].object, items[0].object_aliases) == ("Bo Wu", ["Wu"])


def test_bear(tmp_path):
    row = {
        "sub_id": "Q1",
        "sub_label": "Old Bridge",
        "sub_aliases": ["Stari"],
        "obj_id": "Q2",
        "obj_label": "Neretva",
    }
    write_lines(tmp_path / "P177.jsonl", [row])
    write_lines(tmp_path / "metadata_relations.json", [{"P177": {"templates": ["[X] crosses [Y]."]}}])
    (item,) = read(tmp_path)
    assert (item.item_id, item.subject_aliases, item.templates) == (
        "P177-Q1-Q2",
        ["Stari"],
        ["[X] crosses [Y]."],
    )
    assert read(tmp_path / "P177.jsonl") == [item]


def test_lama(tmp_path):
    (tmp_path / "TREx").mkdir()
    write_lines(tmp_path / "relations.jsonl", [{"relation": "P127", "template": "[X] is owned by [Y] ."}])
    row = {"uuid": "u", "sub_label": "Acme", "obj_label": "Omni", "predicate_id": "P127", "evidences": [{}]}
    write_lines(tmp_path / "TREx" / "P127.jsonl", [row])
    (item,) = read(tmp_path / "TREx")
    assert (item.item_id, item.property, item.templates) == ("u", "P127", ["[X] is owned by [Y] ."])


def test_exposureqa(tmp_path):
    questions = {"complex": "Hard?", "simple": "Easy?", "template_based": "Plain?"}
    entry = {"sub": "Tides", "rel": "author", "obj": "Bo Wu", "questions": questions, "entity_popularity": 3}
    file = write_lines(tmp_path / "exposureQA.json", [{"Dolma": {"Q1": entry}, "C4": {"Q1": entry, "Q2": entry}}])
    first, _ = read(file)
    assert (first.item_id, first.question, first.subject_popularity) == ("Q1", "Easy?", 3)
    assert dict(zip(first.wording_kinds, first.wordings, strict=True)) == questions
    assert len(read(file, corpus="Dolma")) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"a,b\n1,2", "no header row"),
        (b"subject,relation,object\n", "holds no items"),
        (b"subject,relation,object\nA,P19,\n", "line 2: object is missing"),
        (b"subject,relation,object\nA,P19,Ulm, Germany\n", "line 2: more cells"),
        (b'subject,relation,object\nA,P19,"Ulm\nB,P19,Rome\n', "unexpected end"),
        ("subject,relation,object\nZoë,P19,Ulm".encode("cp1252"), "not UTF-8 text, near .*Zo\ufffd,P19"),
        (b"subject;relation;object;subject_popularity\nA;P19;Ulm;20.000", "may mark thousands"),
        (bz2.compress(CSV.encode()), "unpack it if it is compressed"),
        (b"```json\n{}\n```", "it starts '```json'"),
        (b"id,subject,relation,object\n1,A,P19,Ulm\n1,B,P19,Ulm", "same id, 1"),
        (b'{"subject": "A", "relation": "P19", "object": "B"}\n{"subject": ', "line 2: bad JSON"),
        (b"subject,relation,object\nA,P569,08/09/1841", "day and month cannot be told apart"),
        (b'{"name": "A"}', "found the fields name"),
        (b"PAR1 and no more", "not a readable parquet"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, data, message):
    (file := tmp_path / "items").write_bytes(data)
    with pytest.raises(ExposureError, match=message):
        read(file)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"object": "Lima " * 500}, "item 2 has a name of 2,499 characters"),
        ({"subject": "Peru\0"}, "item 2 has a control character"),
        ({"subject_aliases": list(map(str, range(10_001)))}, "item 2 has 10,001 aliases"),
    ],
)
def test_limits(tmp_path, change, message):
    fact = {"subject": "Peru", "relation": "capital", "object": "Lima"}
    with pytest.raises(ExposureError, match=message):
        read_items(str(write_lines(tmp_path / "items.jsonl", [fact, fact | change])), CATALOGUE)


def test_a_file_of_facts_can_hold_questions(tmp_path):
    file = tmp_path / "items.csv"
    file.write_text("subject,relation,object,question,answers\nPeru,capital,Lima,,\n,,,Who wrote Emma?,Austen\n")
    fact, question = read_items(str(file), CATALOGUE)
    assert (fact.subject, question.subject, question.question, question.answers) == (
        "Peru",
        None,
        "Who wrote Emma?",
        ["Austen"],
    )
