import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import CATALOGUE

from exposure.errors import ExposureError
from exposure.items.files import read_items

TEXT = "It is Ulm."
ASKED = {"question": "Where?"}
LAYOUTS = {
    "squad": {
        "version": "1.1",
        "data": [
            {
                "title": "t",
                "paragraphs": [
                    {"context": TEXT, "qas": [ASKED | {"id": "7", "answers": [{"text": "Ulm", "answer_start": 6}] * 2}]}
                ],
            }
        ],
    },
    "squad hub": [ASKED | {"id": "7", "context": TEXT, "answers": {"text": ["Ulm", "Ulm"], "answer_start": [6, 6]}}],
    "hotpot": [
        ASKED
        | {
            "_id": "7",
            "answer": "Ulm",
            "context": [["a", ["It is", " Ulm."]], ["b", ["No."]]],
            "supporting_facts": [["a", 1]],
        }
    ],
    "hotpot hub": [
        ASKED
        | {
            "id": "7",
            "answer": "Ulm",
            "context": {"title": ["a", "b"], "sentences": [[TEXT], ["No."]]},
            "supporting_facts": {"title": ["a"], "sent_id": [0]},
        }
    ],
    "trivia": {
        "Version": 1,
        "Data": [{"Question": "Where?", "QuestionId": "7", "Answer": {"Value": "Ulm", "Aliases": ["Ulm"]}}],
    },
    "trivia hub": [
        ASKED | {"question_id": "7", "answer": {"value": "Ulm", "aliases": ["Ulm"], "normalized_value": "ulm"}}
    ],
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name, tmp_path):
    if name.endswith("hub"):
        pq.write_table(pa.Table.from_pylist(LAYOUTS[name]), tmp_path / "file")
    else:
        (tmp_path / "file").write_text(json.dumps(LAYOUTS[name]))
    (item,) = read_items(str(tmp_path / "file"), CATALOGUE)
    assert (item.item_id, item.question, item.answers, item.context) == (
        "7",
        "Where?",
        ["Ulm"],
        None if "trivia" in name else TEXT,
    )


def test_nq_open_is_numbered_as_in_nanoknow(tmp_path):
    (file := tmp_path / "nq.jsonl").write_text('{"question": "a?", "answer": ["b"]}\n' * 2)
    assert [item.item_id for item in read_items(str(file), CATALOGUE)] == ["0", "1"]


def test_a_question_with_no_answer_is_refused_by_its_place(tmp_path):
    (file := tmp_path / "v2.json").write_text(
        json.dumps({"data": [{"paragraphs": [{"context": TEXT, "qas": [ASKED | {"answers": []}]}]}]})
    )
    with pytest.raises(ExposureError, match="paragraphs 1, qas 1: answers is missing"):
        read_items(str(file), CATALOGUE)
