"""Tells whether the stored questions and scores still belong to the tables that they were made from."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from exposure.identity import fingerprint, fingerprint_of_rows
from exposure.store.records import Record, Records
from exposure.store.study import Study

_CONDITIONS_WITHOUT_EVIDENCE = {"closed_book", "original_context", "retrieved"}
_KINDS_FROM_THE_CORPUS = {"false_premise", "wrong_object", "invented"}

ANSWER_KEY = ["model", "question_id", "protocol", "run"]
FINGERPRINTED_COLUMNS = [*ANSWER_KEY, "unit", "error"]


def usable_records(study: Study) -> dict[str, Record]:
    return usable_among(study.records)


def usable_among(stored: Records) -> dict[str, Record]:
    """The current records, and also those of `ask` and `answer` if a new `verify` cannot have changed a question.

    `verify` keeps the strata of stored questions up to date by itself, but not their passages or false answers.
    """
    records = stored.current(overlooking=("ask", "verify"))
    if "ask" in records:
        settings = records["ask"].details["settings"]
        has_passages = set(settings["conditions"]) - _CONDITIONS_WITHOUT_EVIDENCE
        if has_passages or _KINDS_FROM_THE_CORPUS.intersection(settings["kinds"]):
            return stored.current()
    return records


def require_questions(study: Study) -> Record:
    return usable_records(study).get("ask") or study.records.require("ask")


def tie_questions_to_verify(study: Study) -> None:
    """Version 0.1.0 did not record which `verify` the questions came from, so that is noted before the next one."""
    stored = study.records.stored()
    if (asked := stored.get("ask")) and "verify" not in asked.inputs:
        source = stored["verify"].fingerprint if "verify" in stored else "unknown"
        study.records.write(replace(asked, inputs=asked.inputs | {"verify": source}))


def key_of(question_id: str, protocol: str, run: int) -> str:
    """Names one of a model's answers. Keys sort as these three values do."""
    return f"{question_id}\t{protocol}\t{run:09}"


def fingerprint_of_answers(answers: pa.Table, current: Mapping[str, Record]) -> str:
    """`score` keeps this in its record. It changes whenever the answers or their questions do."""
    asked = current.get("ask")
    in_order = answers.select(FINGERPRINTED_COLUMNS).sort_by([(name, "ascending") for name in ANSWER_KEY])
    return fingerprint(asked and asked.fingerprint, fingerprint_of_rows(in_order))
