"""Gathers all that the page of one item shows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from exposure.facts.fitting import statement_of
from exposure.models.verifiers.relation import tested_statement
from exposure.rows import FactItemRow
from exposure.stages.verify.settling import documents_in_bands
from exposure.store.alias_counts import additions_in, forms_in
from exposure.store.bands import UNRANKED
from exposure.store.marks import ROLES, Row, Said, rejected_forms_of, what_people_said, written_form
from exposure.store.readings import matching
from exposure.store.records import ANSWER_KEY, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import Store, one_of
from exposure.view.reader import CONFIDENCES

_MOST_REPLIES = 200


class Passage(NamedTuple):
    """The copies of one text that have the same verdict. They are shown and corrected together."""

    rows: list[Row]
    said: Said | None


class Form(NamedTuple):
    """A way in which the passages write the subject or the object."""

    role: str
    text: str
    read: int
    supported: int
    is_rejected: bool


def claim_of(study: Study, item: Any) -> str:
    """What a passage must say to count for the item."""
    if item["subject"] is None:
        return f"{item['question']} Answer: {' or '.join(item['answers'][:3])}"
    fact: FactItemRow = item
    return statement_of(fact, study.catalogue)


def passages_of(store: Store, item: Row) -> list[Passage]:
    """They are in the order of the verifier's scores, so that a correction moves none of them."""
    rows = store.read("evidence", where=one_of("item_id", [item["item_id"]]))
    rows = rows.sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist()
    copies: dict[object, Passage] = {}
    for row, said in zip(rows, what_people_said(store, item, rows), strict=True):
        copies.setdefault((row["passage"] or row["doc_id"], row["supported"], said), Passage([], said)).rows.append(row)
    return list(copies.values())


def details_of(study: Study, item: Any) -> dict[str, Any]:
    store, mine, verified = study.store, one_of("item_id", [item["item_id"]]), study.records.current().get("verify")
    replies = _replies(store, mine)
    asked = store.read("questions", ["question"], f"{mine} AND kind IN ('template', 'given')")["question"].to_pylist()
    details = {"item": item, "claim": claim_of(study, item), "question": next(iter(asked), item["question"])}
    details["tested"] = item["subject"] and tested_statement(item, study.catalogue)
    details |= {"replies": replies[:_MOST_REPLIES], "more_replies": len(replies[_MOST_REPLIES:]), "support": None}
    if verified is None or not len(support := store.read("support", where=mine)):
        return details
    passages = passages_of(store, item)
    evidence = [row for passage in passages for row in passage.rows]
    aliases = additions_in(store, verified.shards, support.select(["item_id", "lexical_so"]), mine).rows
    return details | {
        "support": support.to_pylist()[0],
        "has_verdicts": study.records.current()["count"].is_of_a_corpus,
        "passages": passages,
        "bands": _bands(store, verified, item, evidence),
        "forms": forms_of(store, item, evidence),
        "aliases": [row for row in aliases.to_pylist() if row["alias"]],
        "derived": forms_in(store, verified.shards, mine).to_pylist(),
    }


def _bands(store: Store, verified: VerifyRecord, item: Row, evidence: Sequence[Row]) -> list[dict[str, int]]:
    """Each band's documents, how many were read and how many state the item, with the likeliest band first."""
    read, supported = Counter[int](), Counter[int]()
    for row in evidence:
        band = UNRANKED if row["band"] is None else row["band"]
        read[band] += row["supported"] is not None
        supported[band] += bool(row["supported"])
    documents = documents_in_bands(store, verified, [item["item_id"]])[item["item_id"]]
    return [
        {"band": band, "documents": documents[band], "read": read[band], "supported": supported[band]}
        for band in sorted(documents, reverse=True)
    ]


def forms_of(store: Store, item: Row, evidence: Sequence[Row]) -> list[Form]:
    rejected = {(role, text) for _, role, text in rejected_forms_of(store, [item])}
    verdicts: dict[tuple[str, str], list[bool]] = defaultdict(list, {form: [] for form in rejected})
    for row in evidence:
        for role in ROLES:
            if text := written_form(row, role):
                verdicts[role, text].append(bool(row["supported"]))
    forms = (Form(*form, len(own), sum(own), form in rejected) for form, own in verdicts.items())
    return sorted(forms, key=lambda form: (ROLES.index(form.role), -form.read, form.text))


def _replies(store: Store, mine: str) -> list[Row]:
    answers = store.read("answers", [*ANSWER_KEY, "answer", "error", "options", "right_rank"], mine)
    scores = matching(answers, store.read("scores", where=mine), ANSWER_KEY).to_pylist()
    questions = {
        row["question_id"]: row["question"] for row in store.rows("questions", ["question_id", "question"], mine)
    }
    ruled = {(row["question_id"], row["answer"]) for row in store.rows("rulings", where=mine)}
    rows = [score | answer for answer, score in zip(answers.to_pylist(), scores, strict=True)]
    for row in rows:
        row["question"], row["is_ruled"] = (
            questions.get(row["question_id"]),
            (row["question_id"], row["answer"]) in ruled,
        )
        row["confidence"] = next((row[name] for name in CONFIDENCES if row[name] is not None), None)
    rows.sort(key=itemgetter(*ANSWER_KEY))
    return sorted(rows, key=lambda row: (row["condition"] != "closed_book", row["kind"] not in ("template", "given")))
