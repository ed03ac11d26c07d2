"""ask: writes the `questions` about each item, with or without passages from its evidence."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.progress import say
from exposure.quiz.conditions import Library, condition_names
from exposure.quiz.kinds import QuestionWriter
from exposure.quiz.prompts import make_prompt
from exposure.quiz.questions import CLOSED_BOOK, RETRIEVED, Unaskable, exposure_of, first_fair, with_id, write_question
from exposure.quiz.scoring import contains
from exposure.rows import ItemRow, QuestionRow
from exposure.stages.verify import current_support
from exposure.study.items import current_items, read_sorted
from exposure.study.records import Record
from exposure.study.reply_cache import consult
from exposure.study.retrieved import retrieved_passages
from exposure.study.study import Study

_PARAPHRASE_TOKENS = 96
_EVIDENCE = ["item_id", "doc_id", "passage", "context", "score", "supported", "rank", "has_cue"]


def run(study: Study) -> None:
    support = current_support(study)
    questions, dropped = write_questions(study, read_sorted(study).to_pylist())
    if not questions:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        raise ExposureError(f"there is nothing to ask: {reasons}")
    record = Record.plan("ask", [current_items(study)], fingerprint(questions))
    # A new `verify` makes the record stale. It is no part of the fingerprint, so equal questions keep their scores.
    record.inputs["verify"] = study.records.require("verify").fingerprint
    with study.records.writing(record) as details:
        rows = [question | {"stratum": study.strata.of(exposure_of(question, support))} for question in questions]
        study.store.replace("questions", rows)
        details.update(
            questions=len(questions), dropped=dropped, settings=study.settings.ask.model_dump(exclude={"model"})
        )
    more = f"; {dropped.total():,} more cannot be asked, mostly for {dropped.most_common(1)[0][0]}" if dropped else ""
    say(f"ask: {len(questions):,} questions{more}")


def write_questions(
    study: Study, items: Sequence[ItemRow], may_consult: bool = True
) -> tuple[list[QuestionRow], Counter[str]]:
    """Writes the questions that the store's tables allow so far, and counts those left out by reason."""
    settings, dropped = study.settings.ask, Counter[str]()
    retrieved = retrieved_passages(study, {item["item_id"] for item in items})
    verified = study.records.current().get("verify")
    writer = QuestionWriter(
        items,
        study.catalogue,
        _rivals(study) if verified else {},
        verified.details.get("absent_names", []) if verified else [],
    )
    plain = []
    for item in items:
        for kind in dict.fromkeys(settings.kinds):
            try:
                plain.append(writer.write(item, kind))
            except Unaskable as reason:
                dropped[str(reason) if kind == "template" else f"{kind}: {reason}"] += 1
    if settings.paraphraser == "llm" and may_consult:
        plain = _paraphrased(study, plain, {item["item_id"]: item for item in items})
    conditions = condition_names([*settings.conditions, *[RETRIEVED] * bool(retrieved)], settings.distractors)
    if conditions == [CLOSED_BOOK]:
        return plain, dropped
    evidence = study.store.read("evidence", _EVIDENCE).to_pylist()
    library = Library(items, evidence, settings.context_words, study.settings.seed, retrieved)
    questions = []
    for question in plain:
        for condition in conditions:
            try:
                questions.append(library.under(question, condition))
            except Unaskable as reason:
                dropped[f"{condition.partition('_')[0] if condition[:3] == 'dis' else condition}: {reason}"] += 1
    return questions, dropped


def _rivals(study: Study) -> dict[str, list[str]]:
    rivals = defaultdict(list)
    for row in study.store.read("rivals").sort_by([("documents", "descending"), ("object", "ascending")]).to_pylist():
        rivals[row["item_id"]].append(row["object"])
    return rivals


def _paraphrased(study: Study, questions: list[QuestionRow], items: dict[str, ItemRow]) -> list[QuestionRow]:
    """Lets a model reword the questions. One that loses the subject or gives an answer away is not used."""
    model = study.settings.ask.model
    chosen = [question for question in questions if question["kind"] in ("simple", "complex")]
    prompts = [
        make_prompt(
            each["kind"], question=(write_question(items[each["item_id"]], study.catalogue) or each)["question"] or ""
        )
        for each in chosen
    ]
    rewritten = {}
    for question, reply in zip(chosen, consult(study, "ask", model, prompts, _PARAPHRASE_TOKENS), strict=True):
        text = (reply.text or "").partition("\n")[0].removeprefix("Question:").strip(' "“”')
        is_a_question = text.endswith("?") and contains(text, items[question["item_id"]]["subject"] or "")
        if is_a_question and first_fair([text], question["answers"]):
            rewritten[question["question_id"]] = with_id(question | {"question": text, "wording": str(model.name)})
    say(f"ask: {len(rewritten):,} of {len(chosen):,} paraphrases passed the checks; the others are the catalogue's")
    return [rewritten.get(question["question_id"], question) for question in questions]
