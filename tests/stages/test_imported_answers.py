import json

import pytest
from helpers import write_lines

from exposure.errors import ExposureError
from exposure.models.relation.answer_model import AnswerModel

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
    ("answers", "message"), [([(9, "a")], "unknown item '9'"), ([(0, "a"), (0, "b")], "line 2: a second")]
)
def test_answers_that_fit_no_item(run, tmp_path, answers, message):
    with pytest.raises(ExposureError, match=message):
        run("score", tmp_path / "store", *paths(tmp_path, answers))


def test_the_report_rests_on_the_judge_and_keeps_em_beside_it(run, tmp_path):
    question = {"question": "Who explained the photoelectric effect?", "answers": ["Albert Einstein"]}
    replies = ["Einstein", "It was Einstein, in 1905.", "Not Albert Einstein.", "Albert Einstein"]
    items = write_lines(tmp_path / "items.jsonl", [question | {"id": number} for number in range(4)])
    answers = write_lines(tmp_path / "m.jsonl", [{"item_id": n, "answer": each} for n, each in enumerate(replies)])

    def overall(stages, *keys):
        run(stages, tmp_path / "store", f"items.path={items}", f"answers.path={answers}", "report.min_n=2", *keys)
        (model,) = json.loads((tmp_path / "store/report/summary.json").read_text())["models"]
        return [model["overall"][name]["value"] for name in ("accuracy", "judge", "em")]

    assert overall("score report") == [0.75, 0.75, 0.5]
    assert overall("report", "report.correct=em") == [0.5, 0.75, 0.5]


def test_no_reply_is_read_twice(run, tmp_path, monkeypatch):
    keys = paths(tmp_path, [(0, "It was in Ulm, I think."), (1, "Not Ulm but Bern.")])
    first = run("score", tmp_path / "store", *keys).read("scores").sort_by("item_id")
    assert first.select(["judge", "span"]).to_pydict() == {"judge": [1, 0], "span": ["Ulm", "Bern"]}
    monkeypatch.setattr(AnswerModel, "read", lambda _, queries: [pytest.fail(f"{each} is read") for each in queries])
    assert run("score", tmp_path / "store", *keys).read("scores").sort_by("item_id") == first


def test_a_language_that_the_model_never_met_is_marked_by_rules(run, tmp_path, capsys):
    store = run("score", tmp_path / "store", "language=fi", *paths(tmp_path, [(0, "Se on Ulm."), (1, "Bern")]))
    assert store.read("scores").sort_by("item_id")["judge"].to_pylist() == [1, 0] and not store.count("replies")
    assert "not trained on Finnish" in capsys.readouterr().err
