"""validate judge: runs the `score` stage, and compares its marks with people's verdicts on the same answers."""

from typing import Any

from exposure.commands.validate.trial import agreement, halves, trial
from exposure.errors import ExposureError
from exposure.identity import key
from exposure.items.layouts import answers_of
from exposure.items.readers import read_file_rows
from exposure.settings import Settings
from exposure.stages import score
from exposure.terminal import print_estimates


def validate_judge(settings: Settings, path: str) -> dict[str, Any]:
    """An answer that gets no verdict counts as judged wrong."""
    rows = list(read_file_rows("the labelled file", path, frozenset(("question", "answers", "answer", "correct"))))
    if not rows:
        raise ExposureError(f"the labelled file {path} holds no answers")
    labels = [bool(row.required("correct") and row.truth("correct")) for row in rows]
    questions = [row.required("question") for row in rows]
    items = [{"id": n, "question": questions[n], "answers": answers_of(row)} for n, row in enumerate(rows)]
    answers = [{"item_id": n, "answer": row.optional("answer") or ""} for n, row in enumerate(rows)]
    with trial(settings, items=items, answers=answers) as study:
        score.run(study)
        scores = {int(row["item_id"]): row for row in study.store.read("scores").to_pylist()}
    measures = {f"judge: {settings.score.judge}": "judge"} | {name: name for name in ("em", "em_verbatim", "em_strict")}
    results = {
        part: {
            name: agreement(*zip(*((labels[n], bool(scores[n][column]), questions[n]) for n in numbers), strict=True))
            for name, column in measures.items()
        }
        for part, numbers in halves([key(question) % 2 == 0 for question in questions]).items()
    }
    for part, figures in results.items():
        print_estimates(part, figures)
    return results
