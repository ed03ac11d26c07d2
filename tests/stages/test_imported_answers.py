import json

import pytest
from helpers import write_lines

from exposure.errors import ExposureError

pytestmark = pytest.mark.slow

QUESTIONS = [{"id": number, "question": f"Question {number}?", "answers": ["Ulm"]} for number in range(4)]


def paths(folder, answers):
    items = write_lines(folder / "items.jsonl", QUESTIONS)
    rows = [{"item_id": item_id, "answer": answer} for item_id, answer in answers]
    return f"items.path={items}", f"answers.path={write_lines(folder / 'mine.jsonl', rows)}"


def test_answers_made_elsewhere_are_scored_and_reported_with_no_corpus(run, tmp_path):
    store = run("score report", tmp_path / "store", *paths(tmp_path, [(0, "in Ulm"), ("1.0", ""), (2, None)]))
    assert {row["item_id"]: row["em"] for row in store.read("scores").to_pylist()} == {
        "0": 1,
        "1": 0,
        "2": None,
    }
    (model,) = json.loads((tmp_path / "store/report/summary.json").read_text())["models"]
    assert (model["model"], model["overall"]["n"]) == ("mine", 2)
    assert model["unscored"] == {"no_answer": 1, "not_answered": 1}


@pytest.mark.parametrize(
    ("answers", "message"), [([(9, "a")], "no item has the id 9"), ([(0, "a"), (0, "b")], "line 2: a second")]
)
def test_answers_that_fit_no_item(run, tmp_path, answers, message):
    with pytest.raises(ExposureError, match=message):
        run("score", tmp_path / "store", *paths(tmp_path, answers))
