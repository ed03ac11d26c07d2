"""score: marks each answer, by rules or with an LLM as judge, and writes the `scores`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from exposure.errors import ExposureError
from exposure.facts.language import Language
from exposure.identity import fingerprint
from exposure.items.files import read_answers
from exposure.items.ids import find_id
from exposure.models.engines.base import ONLY_THOUGHT
from exposure.models.verifiers.llm import VERDICT_TOKENS, verdict_of
from exposure.progress import say
from exposure.quiz.marking import ADVERSARIAL, mark
from exposure.quiz.prompts import Prompt, make_prompt
from exposure.quiz.questions import question_row, write_question
from exposure.quiz.replies import is_all_thought, response_in
from exposure.rows import AnswerRow, QuestionRow, ScoreRow
from exposure.stages.verify import expose_imported_models
from exposure.store.scratch import DiskDict
from exposure.store.tables import one_of
from exposure.study.items import current_items
from exposure.study.questions import require_questions, usable_records
from exposure.study.records import Record
from exposure.study.reply_cache import consult
from exposure.study.scored_answers import ANSWER_KEY, FINGERPRINTED_COLUMNS, fingerprint_of_answers, key_of
from exposure.study.study import Study

IMPORTED = "imported"
_MOST_ANSWERS_SHOWN = 12
_READ = [*ANSWER_KEY, "item_id", "answer", "error", "token_logprobs", "token_ends", "samples", "stated_confidence"]
_READ += ["p_true", "right_rank", "option_probability"]


def run(study: Study) -> None:
    items = current_items(study)
    if study.settings.answers.path is not None:
        _import_answers(study, study.settings.answers.path)
    if not (stored := study.store.count("answers")):
        raise ExposureError("there are no answers to score; run `exposure answer` first, or give answers.path")
    judge = study.settings.score
    scores, prompts = _marked(study, has_judge=judge.judge == "llm")
    if not scores:
        raise ExposureError("the stored answers are to other questions; run `exposure ask` and `exposure answer`")
    judged_by = [_judge_by_model(study, scores, prompts)] if judge.judge == "llm" else []
    with study.records.writing(Record.plan("score", [items], *judged_by)) as details:
        details.update(judge=judge.model.name if judge.judge == "llm" else "rules")
        study.store.write_rows("scores", scores.values(), "overwrite")
        stale = stored - len(scores)
        details.update(answers=answers_fingerprint(study), dropped={"answer_to_old_question": stale} if stale else {})
    marks = Counter((row["model"], row["em"]) for row in study.store.rows("scores", ["model", "em"]))
    for model in sorted({model for model, _ in marks}):
        say(f"score: {model} has {marks[model, 1]:,} of {marks[model, 0] + marks[model, 1]:,} answers right")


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


def _marked(study: Study, has_judge: bool) -> tuple[DiskDict[str, ScoreRow], DiskDict[str, Prompt]]:
    """The scores by the rules, and under the same keys the prompts of those that the judge is to see."""
    questions, scores, prompts = _questions_by_id(study), DiskDict[str, ScoreRow](), DiskDict[str, Prompt]()
    for answer in study.store.rows("answers", _READ):
        if question := questions.get(answer["question_id"]):
            key = f"{answer['model']}\t{key_of(answer['question_id'], answer['protocol'], answer['run'])}"
            scores[key] = row = _score(answer, question, study.language)
            if has_judge and (prompt := _prompt_for_the_judge(answer, question, row)):
                prompts[key] = prompt
    return scores, prompts


def _score(answer: AnswerRow, question: QuestionRow, language: Language) -> ScoreRow:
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
    return {**row, **mark(answer, question, language)}


def _prompt_for_the_judge(answer: AnswerRow, question: QuestionRow, row: ScoreRow) -> Prompt | None:
    """Rules settle empty answers, abstentions, ranked options and adversarial questions.

    The judge sees the response without any thinking or invented questions.
    """
    if "em" not in row or row["abstained"] or row["kind"] in ADVERSARIAL or answer["right_rank"] is not None:
        return None
    asked, accepted = question["question"] or "", "; ".join(question["answers"][:_MOST_ANSWERS_SHOWN])
    text = response_in(answer["answer"] or "", asked).strip()
    return make_prompt("judge", question=asked, answers=accepted, response=text) if text else None


def _judge_by_model(study: Study, scores: DiskDict[str, ScoreRow], prompts: Mapping[str, Prompt]) -> object:
    """Returns the judge's identity. A verdict that is not yes or no gives null."""
    replies, identity = consult(study, "score", study.settings.score.model, prompts.values(), VERDICT_TOKENS)
    for key, reply in zip(prompts, replies, strict=True):
        chance, reason = verdict_of(reply)
        judged = None if chance is None else float(chance >= 0.5)
        scores[key] = {**scores[key], "judge": judged, "reason": reason and f"judge: {reason}"}
    return identity


def _questions_by_id(study: Study) -> Mapping[str, QuestionRow]:
    """The questions of `ask`, and a question for each item if there are answers that were made elsewhere."""
    has_imports = any(study.store.rows("answers", ["model"], one_of("engine", [IMPORTED])))
    implied = _implied_questions(study) if has_imports else ()
    asked = study.store.rows("questions") if "ask" in usable_records(study) else ()
    return DiskDict((question["question_id"], question) for question in chain(implied, asked))


def _implied_questions(study: Study) -> Iterator[QuestionRow]:
    """A question for every item. None is left out, since whoever made the answers chose what to ask."""
    for item in study.store.rows("items"):
        yield write_question(item, study.catalogue) or question_row(item, "given", item["question"])


def _import_answers(study: Study, path: str) -> None:
    questions = DiskDict((question["item_id"], question) for question in _implied_questions(study))
    rows, names = DiskDict[str, dict[str, Any]](), dict[str, None]()
    for row, item_id, text in read_answers(path):
        item_id = find_id(item_id, questions) or item_id
        model = row.optional("model") or PurePosixPath(path).stem
        if item_id not in questions:
            raise row.error(f"no item has the id {item_id}")
        if (key := repr((model, item_id))) in rows:
            raise row.error(f"a second answer for the item {item_id}")
        names[model] = None
        rows[key] = dict(questions[item_id]) | {
            "model": model,
            "protocol": IMPORTED,
            "run": 0,
            "answer": text,
            "error": "no_answer" if text is None else None,
            "engine": IMPORTED,
            "unit": fingerprint(text),
        }
    models = one_of("model", names)
    if clashing := next(
        study.store.rows("answers", ["model"], f"{models} AND NOT {one_of('engine', [IMPORTED])}"), None
    ):
        raise ExposureError(f"the store has its own answers from {clashing['model']}; give these another `model`")
    study.store.write_rows("answers", rows.values(), "overwrite", models)
    expose_imported_models(study, names)
