"""ask: writes the `questions` about each item, with or without passages from its evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from exposure.errors import ExposureError
from exposure.identity import fingerprint_of_list
from exposure.items.questions import CLOSED_BOOK, RETRIEVED, Unaskable, exposure_of, first_fair, with_id, write_question
from exposure.language.answers import contains
from exposure.models.prompts import Prompt, make_prompt
from exposure.progress import say
from exposure.rows import ItemRow, QuestionRow
from exposure.settings import QuestionSettings
from exposure.stages.ask.conditions import POSITIONS, Library, condition_names, kept_when_cut, shortened
from exposure.stages.ask.kinds import QuestionWriter
from exposure.stages.ask.retrieved import check_passages, retrieved_passages
from exposure.stages.verify import current_support
from exposure.store.items import current_items
from exposure.store.records import AskRecord, VerifyRecord
from exposure.store.reply_cache import consult
from exposure.store.scratch import DiskDict, DiskList, views
from exposure.store.study import Study

# What later stages may use, beside this one's tables.
__all__ = ["POSITIONS", "check_passages", "condition_names", "kept_when_cut", "run", "shortened"]

_PARAPHRASE_TOKENS = 96
# These kinds are written from one item alone, so they need no index of all the items.
_KINDS_OF_ONE_ITEM = {"template", "simple", "complex", "invented"}
_PARAPHRASED = ("simple", "complex")
_EVIDENCE = ["item_id", "doc_id", "passage", "context", "score", "supported", "rank", "has_cue", "looseness"]


def run(study: Study) -> None:
    support, dropped = current_support(study), Counter[str]()
    items = DiskDict[str, ItemRow]((item["item_id"], item) for item in study.store.rows("items"))
    questions = DiskList(_questions(study, items, dropped, may_consult=True))
    if not questions:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        raise ExposureError(f"there is nothing to ask: {reasons}")
    work = AskRecord.plan([current_items(study)], fingerprint_of_list(questions))
    # A new `verify` makes the record stale. It is no part of the fingerprint, so equal questions keep their scores.
    work.inputs["verify"] = study.records.require(VerifyRecord).fingerprint
    study.records.start(work)
    rows = (question | {"stratum": study.strata.of(exposure_of(question, support))} for question in questions)
    study.store.write_rows("questions", rows, "overwrite")
    settings = QuestionSettings(**study.settings.ask.model_dump(exclude={"model"}))
    study.records.finish(work, AskRecord(questions=len(questions), dropped=dropped, settings=settings))
    more = f"; {dropped.total():,} more cannot be asked, mostly for {dropped.most_common(1)[0][0]}" if dropped else ""
    say(f"ask: {len(questions):,} questions{more}")


def write_questions(
    study: Study, items: Sequence[ItemRow], may_consult: bool = True
) -> tuple[list[QuestionRow], Counter[str]]:
    """Writes the questions that the store's tables allow so far, and counts those left out by reason."""
    dropped = Counter[str]()
    return list(_questions(study, {item["item_id"]: item for item in items}, dropped, may_consult)), dropped


def _questions(
    study: Study, items: Mapping[str, ItemRow], dropped: Counter[str], may_consult: bool
) -> Iterator[QuestionRow]:
    """Yields the questions, and counts those left out in `dropped`. `may_consult` lets an LLM paraphrase them."""
    settings = study.settings.ask
    retrieved = retrieved_passages(study, items.keys())
    plain: Iterable[QuestionRow] = _plain(study, items, dropped)
    if settings.paraphraser == "llm" and may_consult:
        plain = _paraphrased(study, DiskList(plain), items)
    conditions = condition_names([*settings.conditions, *[RETRIEVED] * bool(retrieved)], settings.distractors)
    if conditions == [CLOSED_BOOK]:
        yield from plain
        return
    evidence = views(DiskList(study.store.rows("evidence", _EVIDENCE)))
    library = Library(views(items), evidence, settings.context_words, study.settings.seed, retrieved)
    # These are counted apart, so that the reasons of the kinds come first in the report.
    lacking = Counter[str]()
    for question in plain:
        for condition in conditions:
            try:
                yield library.under(question, condition)
            except Unaskable as reason:
                lacking[f"{condition.partition('_')[0] if condition[:3] == 'dis' else condition}: {reason}"] += 1
    dropped.update(lacking)


def _plain(study: Study, items: Mapping[str, ItemRow], dropped: Counter[str]) -> Iterator[QuestionRow]:
    kinds, verified = dict.fromkeys(study.settings.ask.kinds), study.records.current().get("verify")
    writer = QuestionWriter(
        [] if _KINDS_OF_ONE_ITEM.issuperset(kinds) else views(items),
        study.catalogue,
        _rivals(study) if verified else {},
        verified.absent_names if verified else [],
    )
    for item in items.values():
        for kind in kinds:
            try:
                yield writer.write(item, kind)
            except Unaskable as reason:
                dropped[str(reason) if kind == "template" else f"{kind}: {reason}"] += 1


def _rivals(study: Study) -> Mapping[str, list[str]]:
    found = DiskDict[str, list[tuple[int, str]]]()
    for item_id, rows in groupby(study.store.rows("rivals"), itemgetter("item_id")):
        found[item_id] = found.get(item_id, []) + [(-row["documents"], row["object"]) for row in rows]
    return DiskDict((item_id, [name for _, name in sorted(own)]) for item_id, own in found.items())


def _paraphrased(study: Study, questions: Sequence[QuestionRow], items: Mapping[str, ItemRow]) -> Iterator[QuestionRow]:
    """Lets a model reword the questions. One that loses the subject or gives an answer away is not used."""
    model = study.settings.ask.model

    def prompt(question: QuestionRow) -> Prompt:
        plain = write_question(items[question["item_id"]], study.catalogue) or question
        return make_prompt(question["kind"], question=plain["question"] or "")

    prompts = (prompt(each) for each in questions if each["kind"] in _PARAPHRASED)
    replies, _ = consult(study, "ask", model, prompts, _PARAPHRASE_TOKENS)
    remaining, passed = iter(replies), 0
    for question in questions:
        if question["kind"] in _PARAPHRASED:
            text = (next(remaining).text or "").partition("\n")[0].removeprefix("Question:").strip(' "“”')
            is_a_question = text.endswith("?") and contains(text, items[question["item_id"]]["subject"] or "")
            if is_a_question and first_fair([text], question["answers"]):
                passed += 1
                yield with_id(question | {"question": text, "wording": str(model.name)})
                continue
        yield question
    say(f"ask: {passed:,} of {len(replies):,} paraphrases passed the checks; the others are the catalogue's")
