"""Where the measures of exposure are kept for other shards than those of `verify`, and how answers are joined to them.

The report and `results()` both use this join, so that their figures agree. Nothing here needs Spark.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.identity import fingerprint
from exposure.items.questions import INVENTED
from exposure.store.exposures import Reading
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.tables import Store, one_of
from exposure.versions import CODE_VERSIONS, raised_versions

NOT_LISTED, NOT_RECORDED = "not_listed", "not_recorded"

_NUMBERS = [
    *("support", "support_low", "support_high", "support_uncorrected", "support_strength", "distinct_support"),
    *("lexical_so", "lexical_sro", "subject_frequency"),
]
_TEXTS = ["finding", "error_rates"]
MEASURES = pa.schema(map(SCHEMAS["support"].field, ["item_id", *_NUMBERS, *_TEXTS]))


def name_of_reading(verified: Record, read: Reading) -> str:
    """The key of its rows in `weighted_support`."""
    return fingerprint(verified.fingerprint, CODE_VERSIONS["exposures"], read.shards, read.times, read.is_ordered)


def name_of_shard_set(counted: Record, verified: Record, shards: list[str], with_evidence: bool) -> str:
    """The key of its rows in `shard_support` and `shard_evidence`."""
    more = [*_estimation(verified), *(["with evidence"] if with_evidence else [])]
    return fingerprint(counted.fingerprint, verified.details["method"], shards, *more)


def _estimation(verified: Record) -> list[object]:
    """What turns verdicts into support. It is nothing for version 0.1.0, so that the sets which it measured stay."""
    if "error_rates" not in verified.details:
        return []
    settings = verified.details["settings"]
    rates, marks = verified.details["error_rates"], verified.details.get("marks")
    return [
        *raised_versions("support", versions=verified.versions),
        settings["rounds"],
        settings["margin"],
        rates,
        *[marks] * bool(marks),
    ]


def stored_measures(store: Store, records: Mapping[str, Record], model: str, read: Reading | list[str]) -> pa.Table:
    """What `measures_of` gave for a model's own reading. It has no rows if that has not run since the last `verify`."""
    verified, found = records["verify"], MEASURES.empty_table()
    if isinstance(read, Reading):
        found = store.read("weighted_support", where=one_of("reading", [name_of_reading(verified, read)]))
    elif counted := records.get("count"):
        name = name_of_shard_set(counted, verified, read, with_evidence=False)
        found = store.read("shard_support", where=one_of("shard_set", [name]))
    if len(found):
        return found
    if not store.exists("exposures"):
        # Such a store has only the copies of the support in its answers.
        rows = store.read("answers", ["item_id", "question_id", "support"], one_of("model", [model]))
        asked = matching(rows, store.read("questions", ["question_id", "second_item_id", "kind"]), ["question_id"])
        is_own = pc.and_(pc.is_null(asked["second_item_id"]), pc.not_equal(asked["kind"], INVENTED))
        return rows.filter(is_own)
    # A new version of the code gives a reading a new key. Only a new `verify` empties this table.
    seen = store.read("exposures", ["item_id", "seen", "seen_low", "seen_high"], one_of("model", [model]))
    return seen.rename_columns(["item_id", "support", "support_low", "support_high"])


def measures_of_questions(questions: pa.Table, measures: pa.Table, counted: Record | None) -> pa.Table:
    """Has a row for each of `questions`, which need `item_id`, `second_item_id` and `kind`.

    A two-hop question is as exposed as its rarer fact, and an invented subject not at all.
    """
    measures = conformed(measures, MEASURES)
    first, second = (
        matching(pa.table({"item_id": questions[name]}), measures, ["item_id"])
        for name in ("item_id", "second_item_id")
    )
    has_one_hop = pc.is_null(questions["second_item_id"]).to_numpy()
    is_invented = pc.fill_null(pc.equal(questions["kind"], INVENTED), False)
    found = {}
    for name in _NUMBERS:
        own, other = (hop[name].cast(pa.float64()).to_numpy() for hop in (first, second))
        values = np.where(is_invented.to_numpy(), 0, np.where(has_one_hop, own, np.minimum(own, other)))
        found[name] = pa.array(values, from_pandas=True)
    is_second = pc.fill_null(pc.less(second["support"], first["support"]), False)
    for name in _TEXTS:
        found[name] = pc.if_else(is_invented, None, pc.if_else(is_second, second[name], first[name]))
    if counted and counted.details["source"] != "corpus":
        # Qrels and given counts come with no interval, and with no reason for a 0.
        found |= dict.fromkeys(("support_low", "support_high"), pa.nulls(len(questions), pa.float64()))
        found["finding"] = pc.if_else(pc.fill_null(pc.equal(found["support"], 0), False), NOT_LISTED, found["finding"])
    return pa.table(found)


def matching(rows: pa.Table, other: pa.Table, on: Sequence[str]) -> pa.Table:
    """Returns the row of `other` that matches each of `rows`, or a row of nulls. Arrow's join cannot carry lists."""

    def keys(table: pa.Table) -> pa.ChunkedArray:
        return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in on), "\x1f")

    return other.take(pc.index_in(keys(rows), keys(other), skip_nulls=True))
