"""score: marks each answer and writes the `scores`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.other_tables import read_answers
from exposure.items.questions import ADVERSARIAL, question_row, write_question
from exposure.language.packs import Language
from exposure.models.engines.base import ONLY_THOUGHT
from exposure.models.prompts import Prompt, make_prompt
from exposure.models.relation.answer_model import load_answer_model
from exposure.models.verifiers.llm import VERDICT_TOKENS, verdict_of
from exposure.progress import progress, say
from exposure.rows import AnswerRow, Marks, QuestionRow, ScoreRow
from exposure.stages.score.judging import Judge, reads_replies, stored_readings
from exposure.stages.score.marking import mark
from exposure.stages.score.replies import claimed_object, is_all_thought, response_in
from exposure.stages.verify import expose_imported_models
from exposure.store.items import current_items, stored_finder
from exposure.store.records import ANSWER_KEY, AskRecord, ScoreRecord, key_of
from exposure.store.reply_cache import consult
from exposure.store.scratch import DiskDict, batched
from exposure.store.study import Study
from exposure.store.tables import one_of

# What later stages may use, beside this one's tables.
__all__ = ["IMPORTED", "claimed_object", "reads_replies", "require_scores", "run"]

IMPORTED = "imported"
_MOST_ANSWERS_SHOWN, _MARKED_AT_ONCE = 12, 256
_READ = [*ANSWER_KEY, "item_id", "answer", "error", "token_logprobs", "token_ends", "samples", "stated_confidence"]
_READ += ["p_true", "right_rank", "option_probability"]


def run(study: Study) -> None:
    items = current_items(study)
    if study.settings.answers.path is not None:
        _import_answers(study, study.settings.answers.path)
    if not (stored := study.store.count("answers")):
        raise ExposureError("there are no answers to score; run `exposure answer` first, or give answers.path")
    judge = study.settings.score.judge
    model = load_answer_model(all_cores=True) if reads_replies(study.settings) else None
    if not model and judge != "rules":
        say(f"score: the answer model was not trained on {study.language.name}, so rules take its place")
        judge = "llm" if judge == "llm" else "rules"
    with stored_readings(study, model) if model else nullcontext() as read:
        scores, prompts = _marked(study, Judge(study.language, read), stored, for_an_llm=judge == "llm")
    if not scores:
        raise ExposureError("the stored answers are to other questions; run `exposure ask` and `exposure answer`")
    judged_by: list[object] = [model.folder.revision] if model else []
    judged_by += [_judge_by_llm(study, scores, prompts)] if judge == "llm" else []
    _apply_rulings(study, scores)
    study.records.start(work := ScoreRecord.plan([items], *judged_by))
    rows = (row if 0 in (row.get("judge"), row.get("em")) else {**row, "error_kind": None} for row in scores.values())
    study.store.write_rows("scores", rows, "overwrite")
    record = ScoreRecord(
        judge=str(study.settings.score.model.name) if judge == "llm" else judge,
        answers=study.records.fingerprint_of_answers(),
        dropped={"answer_to_old_question": stored - len(scores)} if stored > len(scores) else {},
    )
    study.records.finish(work, record)
    marks = Counter((row["model"], row["judge"]) for row in study.store.rows("scores", ["model", "judge"]))
    for name in sorted({name for name, _ in marks}):
        say(f"score: {name} has {marks[name, 1]:,} of {marks[name, 0] + marks[name, 1]:,} answers right")


def require_scores(study: Study) -> ScoreRecord:
    current_items(study)
    scored = study.records.require(ScoreRecord)
    if scored.answers != study.records.fingerprint_of_answers():
        if "ask" in study.records.stored():
            study.records.require(AskRecord)
        raise ExposureError("the answers have changed since they were scored; run `exposure score` first")
    return scored


def _marked(
    study: Study, judge: Judge, total: int, for_an_llm: bool
) -> tuple[DiskDict[str, ScoreRow], DiskDict[str, Prompt]]:
    """The scores, and under the same keys the prompts of those that an LLM is to judge."""
    questions, scores, prompts = _questions_by_id(study), DiskDict[str, ScoreRow](), DiskDict[str, Prompt]()
    with progress("score", total, "answers") as update:
        for number, some in enumerate(batched(study.store.rows("answers", _READ), _MARKED_AT_ONCE)):
            replies = [(answer, question) for answer in some if (question := questions.get(answer["question_id"]))]
            marks = iter(mark([each for each in replies if _has_a_response(each[0])], judge))
            for answer, question in replies:
                key = f"{answer['model']}\t{key_of(answer['question_id'], answer['protocol'], answer['run'])}"
                scores[key] = row = _score(answer, question, next(marks) if _has_a_response(answer) else None)
                if for_an_llm and (prompt := _prompt_for_the_llm(answer, question, row, study.language)):
                    prompts[key] = prompt
            update(number * _MARKED_AT_ONCE + len(some))
    return scores, prompts


def _has_a_response(answer: AnswerRow) -> bool:
    """Whether there is a reply to mark. A failed prompt, or a reply that is all thinking, is not a wrong answer."""
    return answer["answer"] is not None and not is_all_thought(answer["answer"])


def _score(answer: AnswerRow, question: QuestionRow, marks: Marks | None) -> ScoreRow:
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
    return {**row, **marks} if marks else {**row, "reason": answer["error"] or ONLY_THOUGHT}


def _prompt_for_the_llm(answer: AnswerRow, question: QuestionRow, row: ScoreRow, language: Language) -> Prompt | None:
    """Returns the judge's prompt, or None for empty answers, abstentions, ranked options and adversarial questions.

    The LLM sees the response without any thinking or invented questions.
    """
    if "em" not in row or row["abstained"] or row["kind"] in ADVERSARIAL or answer["right_rank"] is not None:
        return None
    asked, accepted = question["question"] or "", "; ".join(question["answers"][:_MOST_ANSWERS_SHOWN])
    text = response_in(answer["answer"] or "", asked, language).strip()
    return make_prompt("judge", question=asked, answers=accepted, response=text) if text else None


def _judge_by_llm(study: Study, scores: DiskDict[str, ScoreRow], prompts: Mapping[str, Prompt]) -> object:
    """Puts an LLM's verdicts into `scores`, and returns its identity. A reply that is not yes or no gives null."""
    replies, identity = consult(study, "score", study.settings.score.model, prompts.values(), VERDICT_TOKENS)
    for key, reply in zip(prompts, replies, strict=True):
        chance, reason = verdict_of(reply)
        judged = None if chance is None else float(chance >= 0.5)
        scores[key] = {**scores[key], "judge": judged, "reason": reason and f"judge: {reason}"}
    return identity


def _apply_rulings(study: Study, scores: DiskDict[str, ScoreRow]) -> None:
    """People's rulings on replies take the place of the judge's, which is noted so that each can be undone."""
    rulings = {(row["question_id"], row["answer"]): row for row in study.store.rows("rulings")}
    for answer in study.store.rows("answers", [*ANSWER_KEY, "answer"], one_of("question_id", dict(rulings.keys()))):
        key = f"{answer['model']}\t{key_of(answer['question_id'], answer['protocol'], answer['run'])}"
        if (ruling := rulings.get((answer["question_id"], answer["answer"]))) and key in scores:
            ruling["was"], scores[key] = scores[key].get("judge"), {**scores[key], "judge": ruling["judge"]}
    if rulings:
        study.store.replace("rulings", list(rulings.values()))


def _questions_by_id(study: Study) -> Mapping[str, QuestionRow]:
    """The questions of `ask`, and a question for each item if there are answers that were made elsewhere."""
    has_imports = any(study.store.rows("answers", ["model"], one_of("engine", [IMPORTED])))
    implied = _implied_questions(study) if has_imports else ()
    asked = study.store.rows("questions") if "ask" in study.records.usable() else ()
    return DiskDict((question["question_id"], question) for question in chain(implied, asked))


def _implied_questions(study: Study) -> Iterator[QuestionRow]:
    """A question for every item. None is left out, since whoever made the answers chose what to ask."""
    for item in study.store.rows("items"):
        yield write_question(item, study.catalogue) or question_row(item, "given", item["question"])


def _import_answers(study: Study, path: str) -> None:
    questions = DiskDict((question["item_id"], question) for question in _implied_questions(study))
    rows, names = DiskDict[str, dict[str, Any]](), dict[str, None]()
    answers, items = read_answers(path), stored_finder(study)
    for (row, _, text), item_id in zip(answers, items.one_of_each([each[0] for each in answers]), strict=True):
        model = row.optional("model") or PurePosixPath(path).stem
        if (key := repr((model, item_id))) in rows:
            raise row.error(f"a second answer for the item {items.quoted(item_id)}")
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
