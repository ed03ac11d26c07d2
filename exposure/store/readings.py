"""What each model was trained on, and the measures of exposure that its answers are joined to. No Spark is needed.

A `Reading` says which shards a model read in training, and how often. The report and `results()` both use the join
here, so that their figures agree.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.corpus.shards import choose
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.questions import INVENTED, exposure_of
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.scratch import DiskDict
from exposure.store.tables import Store, one_of
from exposure.versions import CODE_VERSIONS

if TYPE_CHECKING:
    from exposure.store.study import Study

Support = dict[str, float | None]
"""Each item's support, by its id. None means that it is unknown."""

_STRATA = pa.schema([("question_id", pa.string()), ("stratum", pa.string())])
_SUPPORT = _STRATA.append(pa.field("support", pa.float64()))

NOT_LISTED, NOT_RECORDED = "not_listed", "not_recorded"

_NUMBERS = [
    *("support", "support_low", "support_high", "support_uncorrected", "support_strength", "distinct_support"),
    *("lexical_so", "lexical_sro", "subject_frequency"),
]
_TEXTS = ["finding", "error_rates"]
MEASURES = pa.schema(map(SCHEMAS["support"].field, ["item_id", *_NUMBERS, *_TEXTS]))
OF_A_READING = pa.schema(each for each in SCHEMAS["reading_support"] if each.name not in ("reading", "has_evidence"))


@dataclass(frozen=True)
class Reading:
    """What a model was trained on: it read `shards[n]` as often as `times[n]` says. A shard may be listed again."""

    shards: list[str]
    times: list[float]
    is_ordered: bool
    """Whether the entries are rows of `training.order`. Each was then read once, but the last may be unfinished."""
    run: str | None = None
    step: int | None = None
    tokens: int | None = None

    @classmethod
    def of_order(
        cls,
        order: Sequence[str],
        reads: float,
        run: str | None = None,
        step: int | None = None,
        tokens: int | None = None,
    ) -> Self:
        rows = range(ceil(reads))
        return cls([order[row] for row in rows], [min(reads - row, 1.0) for row in rows], True, run, step, tokens)

    @classmethod
    def of_weights(cls, weights: Mapping[str, float], tokens: int | None = None) -> Self:
        """Takes how often each shard was read, in no known order. A fraction stands for a random part of the shard."""
        shards = sorted(shard for shard, weight in weights.items() if weight)
        return cls(shards, [float(weights[shard]) for shard in shards], False, tokens=tokens)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def distinct_shards(self) -> list[str]:
        return sorted(set(self.shards))

    @property
    def reads(self) -> float:
        return sum(self.times)

    def leads_to(self, later: "Reading") -> bool:
        """Whether `later` is a later checkpoint of the same run."""
        is_same_run = self.is_ordered and later.is_ordered and self.run == later.run
        return is_same_run and self.reads < later.reads and later.shards[: len(self.shards)] == self.shards


Read = Reading | list[str] | None
"""What a model's exposure is counted over: a reading, some shards once each, or with None the shards of `verify`."""


def shards_of(read: Read) -> list[str] | None:
    return read.distinct_shards if isinstance(read, Reading) else read


def chosen_shards(study: "Study", counted: CountRecord) -> list[str]:
    if not study.settings.corpus.is_narrowed:
        return counted.shards
    return all_counted(choose(counted.corpus_shards, study.settings.corpus), counted)


def support_by_item(measures: pa.Table) -> Support:
    return dict(zip(measures["item_id"].to_pylist(), measures["support"].to_pylist(), strict=True))


def shards_of_models(study: "Study") -> dict[str, list[str] | None]:
    """Each model's own shards, or None if it was given none. Models come in the order in which they first answered."""
    return {row["model"]: row["shards"] for row in study.store.read("models").sort_by("number").to_pylist()}


def reads_of_models(study: "Study") -> dict[str, Read]:
    return reads_in(study.store)


def reads_in(store: Store) -> dict[str, Read]:
    """What each model's exposure is counted over, in the order in which the models first answered."""
    rows = store.read("models").sort_by("number").to_pylist()
    return {row["model"]: Reading.from_json(row["training"]) if row["training"] else row["shards"] for row in rows}


def note_model(study: "Study", model: str, read: Read, settings: Mapping[str, object]) -> None:
    """Stores what a model has read, and its `settings` by protocol. Those of protocols that are not given stay."""
    earlier = {row["model"]: row for row in study.store.read("models").to_pylist()}
    row = earlier.get(model, {"model": model, "number": len(earlier), "settings": "{}"})
    row |= {"shards": shards_of(read), "training": read.as_json() if isinstance(read, Reading) else None}
    row["settings"] = json.dumps({**json.loads(row["settings"]), **settings})
    study.store.replace("models", [row], one_of("model", [model]))


def restate_support(
    study: "Study", support: Support, model: str | None = None, item_ids: Collection[str] | None = None
) -> None:
    """Updates the copies of each item's support and stratum that questions and answers carry.

    With `model`, only that model's answers change. Otherwise all do, except those of models with their own shards.
    With `item_ids`, only the questions about those items are looked at.
    """
    values, restated = DiskDict[str, float | None](), []
    about = None if item_ids is None else f"{one_of('item_id', item_ids)} OR {one_of('second_item_id', item_ids)}"
    for question in study.store.rows(
        "questions", ["question_id", "item_id", "second_item_id", "kind", "stratum"], about
    ):
        values[question["question_id"]] = value = exposure_of(question, support)
        if model is None and (stratum := study.strata.of(value)) != question["stratum"]:
            restated.append({"question_id": question["question_id"], "stratum": stratum})
    if restated:
        study.store.update("questions", pa.Table.from_pylist(restated, _STRATA), on="question_id")
    apart = [name for name, shards in shards_of_models(study).items() if shards is not None]

    def which(column: str) -> str:
        return one_of(column, [model]) if model else f"NOT ({one_of(column, apart)})"

    # A merge holds its rows in memory, so it gets only those that change. After a kill there are none.
    changed, to_check = {}, which("model") + (f" AND {one_of('question_id', values)}" if about else "")
    for row in study.store.rows("answers", _SUPPORT.names, to_check):
        value = values.get(row["question_id"], row["support"])
        now = {"question_id": row["question_id"], "stratum": study.strata.of(value), "support": value}
        if now != row and row["question_id"] in values:
            changed[row["question_id"]] = now
    if changed:
        rows = pa.Table.from_pylist(list(changed.values()), _SUPPORT)
        study.store.update("answers", rows, on="question_id", where=which("old.model"))


def all_counted(shards: list[str], counted: CountRecord) -> list[str]:
    """Returns `shards`, or raises if any of them has not been counted."""
    if missing := sorted(set(shards) - set(counted.counted)):
        raise ExposureError(
            f"{len(missing):,} of the chosen shards have not been counted, such as {missing[0]}; "
            "run `exposure count` on them first"
        )
    return shards


def key_of_reading(verified: str, read: Reading | list[str]) -> str:
    """The key of the rows for `read` in `reading_support` and `shard_evidence`, given the fingerprint of `verify`."""
    what = (read.shards, read.times, read.is_ordered) if isinstance(read, Reading) else (read,)
    return fingerprint(verified, CODE_VERSIONS["exposures"], *what)


def stored_measures(store: Store, verified: VerifyRecord, read: Read) -> pa.Table:
    """Each item's main measures in what a model has read. The table is empty if they have not been measured."""
    if read is None or read == verified.shards:
        return conformed(store.read("support"), OF_A_READING)
    key = key_of_reading(verified.fingerprint, read)
    return store.read("reading_support", OF_A_READING.names, one_of("reading", [key]))


def forget_readings(store: Store) -> None:
    """Empties the tables that were measured from the verdicts of the last `verify`, before those change."""
    for table in filter(store.exists, ("reading_support", "shard_evidence", "exposures")):
        store.delete(table)


def measures_of_questions(questions: pa.Table, measures: pa.Table, counted: CountRecord | None) -> pa.Table:
    """Returns the measures for each row of `questions`, which must have `item_id`, `second_item_id` and `kind`.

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
    if counted and not counted.is_of_a_corpus:
        # Qrels and given counts come with no interval, and with no reason for a 0.
        found |= dict.fromkeys(("support_low", "support_high"), pa.nulls(len(questions), pa.float64()))
        found["finding"] = pc.if_else(pc.fill_null(pc.equal(found["support"], 0), False), NOT_LISTED, found["finding"])
    return pa.table(found)


def matching(rows: pa.Table, other: pa.Table, on: Sequence[str]) -> pa.Table:
    """Returns the row of `other` that matches each of `rows`, or a row of nulls. Arrow's join cannot carry lists."""

    def keys(table: pa.Table) -> pa.ChunkedArray:
        return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in on), "\x1f")

    return other.take(pc.index_in(keys(rows), keys(other), skip_nulls=True))
