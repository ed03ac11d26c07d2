"""Tells whether the stored scores still belong to the stored answers."""

from collections.abc import Mapping

import pyarrow as pa

from exposure.identity import fingerprint, fingerprint_of_rows
from exposure.study.records import Record

ANSWER_KEY = ["model", "question_id", "protocol", "run"]
FINGERPRINTED_COLUMNS = [*ANSWER_KEY, "unit", "error"]


def key_of(question_id: str, protocol: str, run: int) -> str:
    """Names one of a model's answers. Keys sort as these three values do."""
    return f"{question_id}\t{protocol}\t{run:09}"


def fingerprint_of_answers(answers: pa.Table, current: Mapping[str, Record]) -> str:
    """`score` keeps this in its record. It changes whenever the answers or their questions do."""
    asked = current.get("ask")
    in_order = answers.select(FINGERPRINTED_COLUMNS).sort_by([(name, "ascending") for name in ANSWER_KEY])
    return fingerprint(asked and asked.fingerprint, fingerprint_of_rows(in_order))
