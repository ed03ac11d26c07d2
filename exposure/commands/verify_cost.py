"""Estimates how many passages `verify` will judge, and what they will cost."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, cast

from exposure.models.verifiers.claim import Claim, FactRow
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered, QuestionRow
from exposure.rows import ItemRow
from exposure.store.study import Study
from exposure.terminal import print_table

_TIMED_PASSAGES = 48
# An item that a sample never shows is unlikely to have more documents than this in text of the sample's size.
_UNSEEN = 3


def estimate_verify(
    study: Study, items: Sequence[ItemRow], seen: Mapping[str, int], scale: float, passages: Sequence[dict[str, Any]]
) -> list[dict[str, Any]]:
    """`seen` counts each item's co-mentions in a sample of 1 / `scale` of the text, and `passages` are some of them.

    An item gets at least one round of verdicts, and at most all of them.
    """
    count, rounds, rows = study.settings.count, study.settings.verify.rounds, []
    for kind, best in (("facts", 0), ("questions", count.best)):
        own = {
            item["item_id"]: item
            for item in items
            if (item["subject"] is None) == (kind == "questions", study.language)
        }
        if not own:
            continue
        found = [seen.get(item_id, 0) for item_id in own]
        least = round(sum(min(each * scale, best + count.candidates) for each in found))
        most = round(sum(min(each * scale + _UNSEEN * (scale - 1), best + rounds * count.candidates) for each in found))
        claims = [{**own[row["item_id"]], **row} for row in passages if row["item_id"] in own]
        panel = Panel(study.settings.verify, {}, kind == "facts", kind == "questions", study.language)
        seconds = None if panel.members.engine or not claims else _seconds_a_passage(study, claims, kind == "facts")
        hours = "not timed" if seconds is None else most * seconds / 3600
        rows.append({"verify": kind, "passages_at_least": least, "at_most": most, "core_hours_at_most": hours})
    print_table("The verdicts of verify, if it has none yet", rows)
    if any(row["core_hours_at_most"] == "not timed" for row in rows):
        print(
            "A verifier is not timed if the sample has no passage, or if it is an LLM: that reads one prompt a passage."
        )
    return rows


def _seconds_a_passage(study: Study, rows: Sequence[dict[str, Any]], are_facts: bool) -> float:
    claims = [
        Claim.of(cast(FactRow, row), study.catalogue)
        if are_facts
        else Answered.of(cast(QuestionRow, row), study.language)
        for row in rows[:: -(-len(rows) // _TIMED_PASSAGES)]
    ]
    with Panel.resolve(study.settings.verify, are_facts, not are_facts, language=study.language).open() as judge:
        judge(claims[:1])
        started = time.process_time()
        judge(claims)
        return (time.process_time() - started) / len(claims)
