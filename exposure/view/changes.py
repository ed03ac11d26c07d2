"""The corrections that people make in the browser. Each is in the store before its request is answered.

A change names what the page showed. If the store no longer says that, another tab or a run has come between, and the
change is refused.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.stages.verify.settling import settle
from exposure.store.choices import keep_choice, kept_choice
from exposure.store.marks import Row, keep_corrections, key_of_correction, meaning_of
from exposure.store.readings import matching
from exposure.store.records import ANSWER_KEY, CountRecord, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import one_of
from exposure.view.item import Passage, forms_of, passages_of

_UNSETTLED = "items whose support does not follow their corrections yet"
_one_at_a_time = Lock()


class Conflict(ExposureError):
    def __init__(self) -> None:
        super().__init__("This has changed since the page was loaded, so nothing was done. Go back and reload it.")


@contextmanager
def writing(study: Study) -> Iterator[None]:
    with _one_at_a_time, study.exclusive():
        yield


def state_of(passage: Passage) -> str:
    """Names a passage together with its verdict."""
    return fingerprint(
        [(row["shard"], row["row"], row["doc_hash"], row["supported"]) for row in passage.rows], passage.said
    )


def overrule(study: Study, item: Row, state: str, supported: bool | None) -> None:
    """Sets the verdict of a passage and its copies, as `exposure correct` does. None undoes that."""
    with _settling(study, item):
        passage = next((each for each in passages_of(study.store, item) if state_of(each) == state), None)
        if passage is None:
            raise Conflict
        rows = [
            {"item_id": item["item_id"], "doc_id": row["doc_id"], "key": key_of_correction(item, row["doc_hash"])}
            for row in passage.rows
        ]
        if supported is None:
            study.store.replace(
                "corrections",
                [row for row in study.store.rows("corrections") if {name: row[name] for name in rows[0]} not in rows],
            )
        else:
            keep_corrections(study.store, [row | {"supported": supported} for row in rows])


def reject_form(study: Study, item: Row, role: str, form: str, is_rejected: bool) -> None:
    """Says that a text does not mean the item's subject or object, or takes that back.

    `form` is the text's fingerprint, since a browser does not send line ends back unchanged.
    """
    with _settling(study, item):
        evidence = [row for each in passages_of(study.store, item) for row in each.rows]
        named = (each for each in forms_of(study.store, item, evidence) if fingerprint(each.text) == form)
        found = next((each for each in named if each.role == role), None)
        if found is None or found.is_rejected == is_rejected:
            raise Conflict
        row = {"item_id": item["item_id"], "key": meaning_of(item), "role": role, "form": found.text}
        study.store.replace(
            "rejected_forms", [row] * is_rejected, " AND ".join(one_of(name, [row[name]]) for name in row)
        )


def rule_on_reply(study: Study, question_id: str, reply: str, is_right: bool | None) -> None:
    """Overrules the judge on every copy of one reply to a question. None undoes that.

    `reply` is the fingerprint of the reply's text.
    """
    store, mine = study.store, one_of("question_id", [question_id])
    with writing(study):
        scores = store.read("scores", where=mine)
        texts = matching(scores, store.read("answers", [*ANSWER_KEY, "answer"], mine), ANSWER_KEY)["answer"].to_pylist()
        rows = scores.to_pylist()
        copies = [
            (row, text)
            for row, text in zip(rows, texts, strict=True)
            if text is not None and fingerprint(text) == reply
        ]
        rulings = {row["answer"]: row for row in store.rows("rulings", where=mine)}
        if not copies or (copies[0][1] in rulings) != (is_right is None):
            raise Conflict
        first, text = copies[0]
        judge = rulings.pop(text)["was"] if is_right is None else float(is_right)
        if is_right is not None:
            ruling = {"question_id": question_id, "item_id": first["item_id"], "answer": text}
            rulings[text] = ruling | {"judge": judge, "was": first["judge"]}
        for row, _ in copies:
            row["judge"] = judge
        # In this order a kill leaves the ruling listed, with the judge's own mark, so that it can still be undone.
        writes = [("rulings", list(rulings.values())), ("scores", rows)]
        for table, changed in writes if is_right is not None else reversed(writes):
            store.replace(table, changed, mine)


def finish_settling(study: Study) -> None:
    """Completes a correction that a kill cut short, if the store can be written."""
    if kept_choice(study.store, _UNSETTLED):
        with suppress(ExposureError), writing(study):
            _settle(study)


@contextmanager
def _settling(study: Study, item: Row) -> Iterator[None]:
    with writing(study):
        study.records.require(VerifyRecord)
        if not study.records.require(CountRecord).is_of_a_corpus:
            raise ExposureError("the study's support was given with its items, so there are no verdicts to correct")
        earlier = kept_choice(study.store, _UNSETTLED) or []
        keep_choice(study.store, _UNSETTLED, [*earlier, item["item_id"]])
        try:
            yield
        except Conflict:
            keep_choice(study.store, _UNSETTLED, earlier)
            raise
        _settle(study)


def _settle(study: Study) -> None:
    settle(study, set(kept_choice(study.store, _UNSETTLED)))
    keep_choice(study.store, _UNSETTLED, [])
