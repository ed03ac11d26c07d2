"""The layouts of question-answering benchmarks, as their makers and the Hugging Face hub publish them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from exposure.items.date_cells import answers_with_dates
from exposure.items.item import Item
from exposure.items.options import options_of
from exposure.items.rows import Row

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_HIDDEN_ANSWER = "<unk>"


def questions(rows: Iterable[Row], first_id: str = "") -> Iterator[Item]:
    """Reads our plain questions, NQ-Open, HotpotQA, and the hub's forms of SQuAD and TriviaQA.

    NQ-Open has no ids. Its rows are numbered from 0, as in NanoKnow, with `first_id` as a prefix.
    """
    for number, row in enumerate(rows):
        given = row.optional("id") or row.optional("_id") or row.optional("question_id") or row.optional("questionid")
        is_nq = row.values.keys() == {"question", "answer"} and isinstance(row.values["answer"], list)
        answers = answers_of(row)
        # NQ-Open cannot be told from a user's file with the same two fields. Its few answers such as 2018-01-22 are
        # quotations and stay as they are, and one ambiguous date does not refuse the whole benchmark.
        if not is_published(row) and not (is_nq and any(map(_ISO_DAY.fullmatch, answers))):
            answers = answers_with_dates(row, answers, spell_out=True, only_warn=is_nq)
        yield Item(
            given or (f"{first_id}{number}" if is_nq else ""),
            question=row.required("question"),
            answers=answers,
            context=_context(row),
            options=options_of(row),
            may_repeat=_is_triviaqa(row),
        )


def is_published(row: Row) -> bool:
    """Recognises SQuAD, TriviaQA and HotpotQA by their nested fields. Their answers are never rewritten."""
    answers = row.values.get("answers") or row.values.get("answer")
    is_nested = isinstance(answers[0] if isinstance(answers, list) and answers else answers, dict)
    return is_nested or "supporting_facts" in row.values


def _is_triviaqa(row: Row) -> bool:
    return isinstance(row.values.get("answer"), dict) and bool({"question_id", "questionid"} & row.values.keys())


def squad(files: Iterable[Row]) -> Iterator[Item]:
    for file in files:
        for article in file.rows("data"):
            # TriviaQA's own files have the same outer form.
            if "question" in article.values:
                yield from questions([article])
                continue
            if "paragraphs" not in article.values:
                raise article.error("expected SQuAD's paragraphs or TriviaQA's Question")
            for paragraph in article.rows("paragraphs"):
                for entry in paragraph.rows("qas"):
                    entry.values["context"] = paragraph.required("context")
                    yield from questions([entry])


def answers_of(row: Row) -> list[str]:
    column = "answers" if row.values.get("answers") is not None else "answer"
    value: Any = row.values.get(column)
    if isinstance(value, dict):
        parts = Row(row.place, value)
        found = [*filter(None, [parts.optional("value")]), *parts.texts("text"), *parts.texts("aliases")]
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        found = [each.required("text") for each in row.rows(column)]
    else:
        found = row.texts(column)
    if found == [_HIDDEN_ANSWER]:
        raise row.error(f"the answer is {_HIDDEN_ANSWER}, as in TriviaQA's test split; use its validation split")
    if not found:
        raise row.error("answers is missing or empty; questions with no answer, as in SQuAD 2.0, cannot be counted")
    return list(dict.fromkeys(found))


def _context(row: Row) -> str | None:
    """Returns a question's context. For HotpotQA that is the paragraphs, of its ten, that hold the supporting facts."""
    context, facts = row.values.get("context"), row.values.get("supporting_facts")
    if not isinstance(context, dict | list):
        return row.optional("context")
    try:
        paragraphs = zip(context["title"], context["sentences"], strict=True) if isinstance(context, dict) else context
        titles = facts["title"] if isinstance(facts, dict) else [title for title, _ in facts or ()]
        return "\n".join("".join(text).strip() for title, text in paragraphs if not titles or title in titles) or None
    except (KeyError, TypeError, ValueError):
        raise row.error("context must be text, or HotpotQA's titles and sentences") from None
