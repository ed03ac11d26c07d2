"""The audit: a blind random sample of the verified passages, each person's marks on it, and what more marks would buy.

The sample takes accepted and rejected passages in turn, and is then shuffled. Everyone marks it from the top, so the
marks are a random sample wherever they stop.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from exposure.estimates import wilson
from exposure.identity import fingerprint, key
from exposure.stages.verify.correction import LEAST_LABELS, QUESTION_RATES_FILE, shipped_rates
from exposure.stages.verify.error_rates import Curve, ErrorRates, Labels, grades_of
from exposure.stages.verify.settling import as_counted, documents_in_bands
from exposure.stages.verify.support import estimates_of
from exposure.store.bands import BAND_OF_THE_BEST
from exposure.store.marks import Row, key_of_mark, random_marks
from exposure.store.records import VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import Store, one_of
from exposure.view.changes import Conflict, writing

_OF_EACH_VERDICT = 1000
_MORE_MARKS = (0, 50, 200, 500)
_ITEMS_OF_A_FORECAST = 12
_DRAW = """
    WITH passages AS (
        SELECT item_id, min_by(shard, rank) AS shard, min_by(row, rank) AS row, min_by(doc_hash, rank) AS doc_hash,
            min_by(score, rank) AS score, min_by(band, rank) AS band, min_by(is_best, rank) AS is_best
        FROM evidence GROUP BY item_id, hash(passage)  -- Nobody should have to mark the copies of one passage.
    )
    SELECT *, score >= $threshold AS is_accepted, count(*) OVER verdict AS population,
        row_number() OVER (verdict ORDER BY md5(concat_ws(' ', item_id, shard, row))) AS turn
    FROM passages WINDOW verdict AS (PARTITION BY score >= $threshold) QUALIFY turn <= $most
"""


class Sample(NamedTuple):
    sheet: str
    rows: list[Row]
    """Each has its `place`, which counts from 1, and the `key` of its mark."""


class Forecast(NamedTuple):
    more_marks: int
    precision: float
    """Half the width of the interval for the share of accepted passages that state their item."""
    support: float | None
    """The mean width of an item's interval as a share of its support, once the error rates come from the marks."""


def draw_sample(store: Store, verified: VerifyRecord) -> Sample:
    """The same verdicts always give the same sample, whatever people have said about them since."""
    columns = ["item_id", "shard", "row", "doc_hash", "rank", "score", "band", "is_best", "passage"]
    evidence = store.open("evidence").scan(columns, "score IS NOT NULL AND passage IS NOT NULL")
    with duckdb.connect() as database:
        database.register("evidence", pa.RecordBatchReader.from_stream(evidence))
        query = database.sql(_DRAW, params={"threshold": verified.threshold, "most": _OF_EACH_VERDICT})
        drawn: Any = query.to_arrow_table()
    meaning = ["item_id", "subject", "relation", "object", "question"]
    chosen = one_of("item_id", drawn["item_id"].to_pylist())
    items = {item["item_id"]: item for item in store.read("items", meaning, chosen).to_pylist()}
    rows: list[Row] = [row | {"key": key_of_mark(items[row["item_id"]], row)} for row in drawn.to_pylist()]
    # Strict turns would tell the marker each verdict, so the passages of ten turns are shuffled together.
    rows.sort(key=lambda row: (row["turn"] // 10, key(row["key"])))
    sheet = fingerprint([row["key"] for row in rows])[:6].upper()
    return Sample(sheet, [row | {"place": place} for place, row in enumerate(rows, 1)])


def marks_of_people(store: Store, sample: Sample) -> dict[str, dict[str, bool | None]]:
    """Each person's marks on the sample, by the passages' keys. None means that the person could not tell."""
    found, keys = defaultdict[str, dict[str, bool | None]](dict), {row["key"] for row in sample.rows}
    for row in store.rows("marks_by_person", ["marker", "key", "stated"]):
        if row["key"] in keys:
            found[row["marker"]][row["key"]] = row["stated"]
    return dict(sorted(found.items()))


def passage_of(store: Store, drawn: Row) -> Row:
    mine = f'{one_of("item_id", [drawn["item_id"]])} AND {one_of("shard", [drawn["shard"]])} AND "row" = {drawn["row"]}'
    if not (rows := store.read("evidence", where=mine).to_pylist()):
        raise Conflict
    return rows[0]


def keep_mark(study: Study, sample: Sample, marker: str, passage_key: str, mark: str) -> None:
    """`mark` is "yes", "no", "unsure" or "undo". The table `marks` gets the majority's, and a tie is no mark."""
    store, drawn = study.store, next((row for row in sample.rows if row["key"] == passage_key), None)
    if drawn is None:
        raise Conflict
    with writing(study):
        of_the_passage = one_of("key", [passage_key])
        people = {row["marker"]: row for row in store.rows("marks_by_person", where=of_the_passage)}
        if (marker in people) != (mark == "undo"):
            raise Conflict
        if mark == "undo":
            del people[marker]
        else:
            own = {name: drawn[name] for name in ("key", "item_id", "place")} | {"sheet": sample.sheet}
            own |= {"passage": passage_of(store, drawn)["passage"], "stated": {"yes": True, "no": False}.get(mark)}
            people[marker] = own | {"marker": marker}
        store.replace("marks_by_person", list(people.values()), of_the_passage)
        _keep_majorities(store, sample)


def _keep_majorities(store: Store, sample: Sample) -> None:
    """Writes all of them, so that marks which were made on an earlier sample of the study count in this one too."""
    votes: dict[str, list[bool | None]] = defaultdict(list)
    for marks in marks_of_people(store, sample).values():
        for passage_key, stated in marks.items():
            votes[passage_key].append(stated)
    kept = {row["key"]: row for row in store.rows("marks")}
    for row in sample.rows:
        # The mark from a sheet stays, since it belongs to that sheet's sample.
        if row["key"] in kept and not kept[row["key"]]["cell"].startswith("browser"):
            continue
        kept.pop(row["key"], None)
        if own := votes.get(row["key"]):
            lead = own.count(True) - own.count(False)
            cell = f"browser {sample.sheet}, {'accepted' if row['is_accepted'] else 'rejected'}"
            kept[row["key"]] = row | {"cell": cell, "sheet": sample.sheet, "stated": lead > 0 if lead else None}
    store.replace("marks", list(kept.values()))


def labelled(store: Store, sample: Sample) -> list[Row]:
    """The rows of the sample whose marks are a random sample of it, each with `stated`."""
    marks = {row["key"]: row["stated"] for row in random_marks(store) if row["sheet"] == sample.sheet}
    return [row | {"stated": marks[row["key"]]} for row in sample.rows if row["key"] in marks]


def forecasts(store: Store, verified: VerifyRecord, sample: Sample, marked: Sequence[Row]) -> list[Forecast]:
    """How wide the intervals would be with more marks that came out like these."""
    accepted = [row["stated"] for row in marked if row["is_accepted"]]
    # Before there are marks, one of each keeps the share away from 0 and 1, where the interval would be narrowest.
    share, steps = (sum(accepted) + 1) / (len(accepted) + 2), [n for n in _MORE_MARKS if len(marked) + n]
    steps = [n for n in steps if len(marked) + n <= len(sample.rows)] or [len(sample.rows) - len(marked)]
    widths = _widths(store, verified, sample, marked, steps)
    intervals = (wilson(share, max(len(accepted) + more / 2, 1)) for more in steps)
    return [
        Forecast(more, (high - low) / 2, next(widths, None)) for more, (low, high) in zip(steps, intervals, strict=True)
    ]


def _widths(
    store: Store, verified: VerifyRecord, sample: Sample, marked: Sequence[Row], steps: Sequence[int]
) -> Iterator[float]:
    """Estimates a few supported items of the commoner kind again, with the doubt that the rates would then have."""
    kinds = store.rows(
        "items", ["item_id", "subject"], one_of("item_id", {row["item_id"] for row in sample.rows[:200]})
    )
    is_fact = {row["item_id"]: row["subject"] is not None for row in kinds}
    of_facts = fmean(is_fact.values()) >= 0.5
    own = [row for row in marked if is_fact.get(row["item_id"], of_facts) == of_facts and row["band"] is not None]
    chosen = [row["item_id"] for row in sample.rows if row["is_accepted"] and is_fact.get(row["item_id"]) == of_facts]
    if len(own) < LEAST_LABELS or not (chosen := list(dict.fromkeys(chosen))[:_ITEMS_OF_A_FORECAST]):
        return
    rates = _fitted(own, verified.threshold, shipped_rates() if of_facts else shipped_rates(QUESTION_RATES_FILE))
    evidence = store.read("evidence", where=one_of("item_id", chosen)).to_pylist()
    items = [
        as_counted(documents, documents, [row for row in evidence if row["item_id"] == item_id])
        for item_id, documents in documents_in_bands(store, verified, chosen).items()
    ]
    for more in steps:
        # The doubt of a curve falls with the root of the number of labels.
        factor = np.sqrt(len(own) / (len(own) + more))
        curves = {name: each for name, each in rates if isinstance(each, Curve)}
        surer = {
            name: each.model_copy(update={"doubt": round(each.doubt * factor, 3)}) for name, each in curves.items()
        }
        found = [estimates_of(item, verified.threshold, rates.model_copy(update=surer)) for item in items]
        yield fmean((each["support_high"] - each["support_low"]) / max(each["support"] or 0, 1) for each in found)


def _fitted(marked: Sequence[Row], threshold: float, start: ErrorRates) -> ErrorRates:
    sizes = Counter(row["is_accepted"] for row in marked)
    bands = np.array([BAND_OF_THE_BEST if row["is_best"] else row["band"] for row in marked])
    scores, stated = (np.array([row[name] for row in marked]) for name in ("score", "stated"))
    weights = np.array([row["population"] / sizes[row["is_accepted"]] for row in marked])
    return start.from_labels(Labels(bands, grades_of(scores, threshold), stated, weights), "audit")
