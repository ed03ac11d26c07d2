"""ask: items -> questions."""

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.progress import say
from exposure.quiz.questions import write_question
from exposure.stages.exposures import current_support
from exposure.stages.items import current_items, read_sorted
from exposure.stages.study import Study
from exposure.store.records import Record


def run(study: Study) -> None:
    support = current_support(study)
    items = read_sorted(study).to_pylist()
    questions = [question for item in items if (question := write_question(item, study.catalogue))]
    if not questions:
        raise ExposureError("there is nothing to ask: every question would contain its own answer")
    record = Record.plan("ask", [current_items(study)], fingerprint(questions))
    with study.records.writing(record) as details:
        rows = [question | {"stratum": study.strata.of(support[question["item_id"]])} for question in questions]
        study.store.replace("questions", rows)
        dropped = len(items) - len(questions)
        details.update(questions=len(questions), dropped={"question_contains_answer": dropped} if dropped else {})
    say(f"ask: {len(questions):,} questions" + (f"; {dropped:,} more would contain their answer" if dropped else ""))
