"""score: marks each answer, by rules or with an LLM as judge, and writes the `scores`."""

from pathlib import PurePosixPath
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.files import read_answers
from exposure.models.engines import engine_identity, resolve_revision
from exposure.models.engines.base import ONLY_THOUGHT
from exposure.models.verifiers.llm import VERDICT_TOKENS, verdict_of
from exposure.progress import say
from exposure.quiz.marking import ADVERSARIAL, mark
from exposure.quiz.prompts import make_prompt
from exposure.quiz.questions import question_row, write_question
from exposure.quiz.replies import is_all_thought, response_in
from exposure.rows import AnswerRow, QuestionRow, ScoreRow
from exposure.stages.verify import expose_imported_models
from exposure.store.tables import one_of
from exposure.study.items import current_items, read_sorted
from exposure.study.questions import require_questions, usable_records
from exposure.study.records import Record
from exposure.study.reply_cache import consult
from exposure.study.scored_answers import ANSWER_KEY, FINGERPRINTED_COLUMNS, fingerprint_of_answers
from exposure.study.study import Study

IMPORTED = "imported"
_MOST_ANSWERS_SHOWN = 12
_READ = [*ANSWER_KEY, "item_id", "answer", "error", "token_logprobs", "token_ends", "samples", "stated_confidence"]
_READ += ["p_true", "right_rank", "option_probability"]


def run(study: Study) -> None:
    items = current_items(study)
    if study.settings.answers.path is not None:
        _import_answers(study, study.settings.answers.path)
    answers = study.store.read("answers", _READ).sort_by([(name, "ascending") for name in ANSWER_KEY]).to_pylist()
    if not answers:
        raise ExposureError("there are no answers to score; run `exposure answer` first, or give answers.path")
    questions = _questions_by_id(study)
    current = [answer for answer in answers if answer["question_id"] in questions]
    scores = [_score(answer, questions[answer["question_id"]]) for answer in current]
    if not scores:
        raise ExposureError("the stored answers are to other questions; run `exposure ask` and `exposure answer`")
    judge = study.settings.score
    judged_by = []
    if judge.judge == "llm":
        _judge_by_model(study, current, scores, questions)
        judged_by = [engine_identity(judge.model, resolve_revision(judge.model))]
    with study.records.writing(Record.plan("score", [items], *judged_by)) as details:
        details.update(judge=judge.model.name if judge.judge == "llm" else "rules")
        study.store.replace("scores", scores)
        stale = len(answers) - len(scores)
        details.update(answers=answers_fingerprint(study), dropped={"answer_to_old_question": stale} if stale else {})
    for model in dict.fromkeys(row["model"] for row in scores):
        marks = [row["em"] for row in scores if row["model"] == model and "em" in row]
        say(f"score: {model} has {sum(marks):,.0f} of {len(marks):,} answers right")


def answers_fingerprint(study: Study) -> str:
    """Changes when the stored answers or their questions do, so that the report can tell stale scores."""
    return fingerprint_of_answers(study.store.read("answers", FINGERPRINTED_COLUMNS), usable_records(study))


def require_scores(study: Study) -> Record:
    current_items(study)
    scored = study.records.require("score")
    if scored.details["answers"] != answers_fingerprint(study):
        if "ask" in study.records.stored():
            require_questions(study)
        raise ExposureError("the answers have changed since they were scored; run `exposure score` first")
    return scored


def _score(answer: AnswerRow, question: QuestionRow) -> ScoreRow:
    row = ScoreRow(
        model=answer["model"],
        question_id=answer["question_id"],
        protocol=answer["protocol"],
        run=answer["run"],
        item_id=answer["item_id"],
        kind=question["kind"],
        condition=question["condition"],
        p_true=answer.get("p_true"),
    )
    if answer["answer"] is None or is_all_thought(answer["answer"]):
        return {**row, "reason": answer["error"] or ONLY_THOUGHT}
    return {**row, **mark(answer, question)}


def _judge_by_model(
    study: Study, answers: list[AnswerRow], scores: list[ScoreRow], questions: dict[str, QuestionRow]
) -> None:
    """Rules settle empty answers, abstentions, ranked options and adversarial questions.

    The judge sees the response without any thinking or invented questions. A verdict that is not yes or no gives null.
    """
    open_cases = [
        (text, row)
        for answer, row in zip(answers, scores, strict=True)
        if "em" in row and not row["abstained"] and row["kind"] not in ADVERSARIAL and answer["right_rank"] is None
        if (text := response_in(answer["answer"] or "", questions[row["question_id"]]["question"] or "").strip())
    ]
    prompts = [
        make_prompt(
            "judge",
            question=questions[row["question_id"]]["question"] or "",
            answers="; ".join(questions[row["question_id"]]["answers"][:_MOST_ANSWERS_SHOWN]),
            response=text,
        )
        for text, row in open_cases
    ]
    replies = consult(study, "score", study.settings.score.model, prompts, VERDICT_TOKENS)
    for (_, row), reply in zip(open_cases, replies, strict=True):
        chance, reason = verdict_of(reply)
        row["judge"] = None if chance is None else float(chance >= 0.5)
        row["reason"] = reason and f"judge: {reason}"


def _questions_by_id(study: Study) -> dict[str, QuestionRow]:
    """The questions of `ask`, and a question for each item if there are answers that were made elsewhere."""
    asked = study.store.read("questions").to_pylist() if "ask" in usable_records(study) else []
    has_imports = len(study.store.read("answers", ["model"], one_of("engine", [IMPORTED])))
    implied = _implied_questions(study).values() if has_imports else ()
    return {question["question_id"]: question for question in (*implied, *asked)}


def _implied_questions(study: Study) -> dict[str, QuestionRow]:
    """A question for every item, by item id. None is left out, since whoever made the answers chose what to ask."""
    return {
        item["item_id"]: write_question(item, study.catalogue) or question_row(item, "given", item["question"])
        for item in read_sorted(study).to_pylist()
    }


def _import_answers(study: Study, path: str) -> None:
    questions = _implied_questions(study)
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for row, item_id, text in read_answers(path):
        model = row.optional("model") or PurePosixPath(path).stem
        if item_id not in questions:
            raise row.error(f"no item has the id {item_id}")
        if (model, item_id) in rows:
            raise row.error(f"a second answer for the item {item_id}")
        rows[model, item_id] = dict(questions[item_id]) | {
            "model": model,
            "protocol": IMPORTED,
            "run": 0,
            "answer": text,
            "error": "no_answer" if text is None else None,
            "engine": IMPORTED,
            "unit": fingerprint(text),
        }
    models = one_of("model", {model for model, _ in rows})
    clashing = study.store.read("answers", ["model"], f"{models} AND NOT {one_of('engine', [IMPORTED])}")
    if len(clashing):
        raise ExposureError(f"the store has its own answers from {clashing['model'][0]}; give these another `model`")
    study.store.replace("answers", list(rows.values()), models)
    expose_imported_models(study, dict.fromkeys(model for model, _ in rows))
