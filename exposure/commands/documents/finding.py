"""Finds every document of some items, and not only a sample. Only row numbers and short passages leave the tasks."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Accumulator, Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from exposure.cluster import scan
from exposure.cluster.tasks import Batches, computed_once, map_arrow, meter
from exposure.commands.documents.source import enough_tasks, up_to_the_crop
from exposure.corpus.reader import documents_at
from exposure.corpus.shards import Documents, Shard
from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.items.finder import ItemFinder
from exposure.progress import say
from exposure.settings import Settings, VerifySettings, WhichDocuments
from exposure.stages.count.search import COLUMNS, OUTPUTS, Sought, digests_of, search, sought_in
from exposure.stages.given_counts import is_counted_in_a_corpus
from exposure.stages.typed_keys import require_honoured
from exposure.stages.verify.evidence import with_marks
from exposure.stages.verify.verdicts import Judges, claims_of, drop_failures, with_model_recognised, with_verdicts
from exposure.store.items import items_of_file, read_sorted
from exposure.store.marks import identity_of_marks
from exposure.store.records import ItemsRecord
from exposure.store.scan_identities import keys_that_found_the_items, unchanged_since_count
from exposure.store.study import Study, existing_study

# Only `count` draws the sample of mined facts, so these keys cannot hold for one command alone.
_CHOOSE_MINED_FACTS = {"items.sample", "items.settled_share"}
_HITS = pa.schema([OUTPUTS["hits"].field(name) for name in ("shard", "row", "so")])


class Basis:
    """What `rewrite` and `export documents` search with: the keys that were typed, and otherwise those of the study.

    A typed key holds for the one command. The study's items, stages and choices stay as they are.
    """

    def __init__(self, settings: Settings, command: str) -> None:
        # With `items.path` the store may be new. Otherwise a mistyped store must not be made.
        study = Study(settings) if settings.items.path else existing_study(settings)
        require_honoured(study, ["count", "verify", command])
        self._command, self._typed, records = command, settings.typed, study.records.stored()
        counted, verified = records.get("count"), records.get("verify")
        self.counted = counted if counted and counted.is_of_a_corpus else None
        self._verified = verified.settings if verified and self.counted else {}
        for name in ("language", "corpus"):
            if getattr(settings.items, name) and not settings.items.path:
                raise ExposureError(f"items.{name} says how to read items.path, which is not given")
        self.study = Study(self._as_counted(study))
        if not settings.items.path:
            self.require_as_counted(_CHOOSE_MINED_FACTS)
        elif unused := sorted(self._typed & _CHOOSE_MINED_FACTS):
            say(f"{command}: {unused[0]} plays no part, since it chooses among mined facts and items.path is given")

    def require_as_counted(self, keys: Set[str]) -> None:
        """Refuses those of these keys that were typed with another value than `count` had."""
        settings = self.study.given_settings
        # Another corpus than that of `count` is allowed here, so it stays out of the comparison.
        no_corpus = settings.corpus.model_copy(update={"path": None, "mixture": {}})
        only_these = settings.model_copy(update={"typed": self._typed & keys, "corpus": no_corpus})
        require_honoured(Study(only_these), [self._command])

    @cached_property
    def items(self) -> pa.Table:
        if self.study.settings.items.path:
            return items_of_file(self.study)
        self.study.records.require(ItemsRecord)
        return read_sorted(self.study)

    @cached_property
    def item_ids(self) -> set[str]:
        return set(self.items["item_id"].to_pylist())

    @cached_property
    def item_finder(self) -> ItemFinder:
        return ItemFinder(lambda columns: self.items.select(columns).to_pylist(), self.study.catalogue)

    @property
    def verify(self) -> VerifySettings:
        now = self.study.settings.verify.model_dump()
        return VerifySettings(**(self._verified or now) | {name: now[name] for name in self._typed_of_verify})

    @property
    def has_hits(self) -> bool:
        """Whether the table `hits` has what this search would find in the shards that were counted."""
        counted = self.counted
        if counted is None or counted.is_from_older_code or counted.crop != self.study.settings.count.crop:
            return False
        return is_counted_in_a_corpus(self.study) and not self.unlike_count()

    def unlike_count(self) -> str | None:
        """Names a setting with which `count` would have found other documents than it did."""
        study = self.study
        now = {"language": study.settings.language, "count.window": study.settings.count.window}
        now |= {"count.crop": study.settings.count.crop} if "count.crop" in self._typed else {}
        for name, value in now.items() if self.counted else ():
            if value != getattr(self.counted, name.removeprefix("count.")):
                return name
        if not study.settings.items.path and "relations" not in self._typed:
            return None
        if self.counted:
            sought = study.store.read("item_sets", ["digest"])["digest"].to_numpy()
        else:
            sought = digests_of(study, read_sorted(study, COLUMNS))
        if np.isin(digests_of(study, self.items.select(COLUMNS)), sought).all():
            return None
        return "set of items, aliases or relations"

    def unlike_verify(self) -> str | None:
        """Names a typed key of `verify` that had another value when the study was verified."""
        now = self.study.settings.verify.model_dump()
        different = (name for name in self._typed_of_verify if now[name] != self._verified.get(name, now[name]))
        return next((f"verify.{name}" for name in different), None)

    @property
    def _typed_of_verify(self) -> list[str]:
        return sorted({key.split(".")[1] for key in self._typed if key.startswith("verify.")})

    def _as_counted(self, study: Study) -> Settings:
        """Fills in what was not typed with the values that `count` had.

        `count.crop` is not taken over, since a removal must also cover the ends of documents.
        """
        settings, noted = study.given_settings, keys_that_found_the_items(study)
        count = self.counted.model_dump(include={"window", "best"}) if self.counted else {}
        count = {name: value for name, value in count.items() if f"count.{name}" not in self._typed}
        changes: dict[str, Any] = {"count": settings.count.model_copy(update=count)}
        if "relations" not in self._typed and noted.get("relations"):
            changes["relations"] = noted["relations"]
        if (
            "items.aliases" not in self._typed
            and noted.get("items.aliases")
            and noted["items.path"] == settings.items.path
        ):
            changes["items"] = settings.items.model_copy(update={"aliases": noted["items.aliases"]})
        return settings.model_copy(update=changes)


class Finder:
    """Searches and judges with the study's own code, so that a new count agrees with it."""

    def __init__(self, basis: Basis, item_ids: Collection[str], which: WhichDocuments) -> None:
        self._basis, self._study, self._settings, self._which = basis, basis.study, basis.study.settings, which
        self._chosen = basis.items.filter(pc.is_in(basis.items["item_id"], pa.array(item_ids, pa.string())))
        self._sought, self._keys = sought_in(self._study, self._chosen.select(COLUMNS))
        if which == "co_mentions" and (unused := basis.unlike_verify()):
            say(f"{unused} plays no part, since every co-mention is taken; the verifier reads only for statements")

    @property
    def unsearchable(self) -> list[str]:
        """The chosen items with a name such as "!!!", whose documents cannot be found."""
        rows = self._keys.to_pylist()
        return [row["item_id"] for row in rows if row["subject_key"] is None or row["object_key"] is None]

    @property
    def has_questions(self) -> bool:
        return self._sought.questions is not None

    @property
    def identity(self) -> str:
        verifier = [self._judges.method, identity_of_marks(self._study.store)] if self._which == "statements" else None
        digests = digests_of(self._study, self._chosen.select(COLUMNS))
        return fingerprint(digests.tolist(), self._settings.count.window, verifier)

    @contextmanager
    def co_mentions(self, shards: Sequence[Shard], of_all_items: bool) -> Iterator[DataFrame]:
        """Yields `shard`, `row` and `item_key` for each document and each item that it mentions.

        The table `hits` serves where it is current. Any other shard is searched now.
        """
        spark = self._study.spark
        counted = set(self._basis.counted.counted) if self._basis.counted and self._basis.has_hits else set()
        known = counted and counted & unchanged_since_count(self._study, shards)
        with ExitStack() as stack:
            hits = [self._study.frames.read("hits").where(F.col("shard").isin(sorted(known))).select(_HITS.names)]
            if others := [shard for shard in shards if shard.name not in known]:
                why = "that were not counted or have changed"
                if self._basis.counted and (unlike := self._basis.unlike_count()):
                    why = f"that count read with another {unlike}"
                say(f"searching {len(others):,} shards {why}, such as {others[0].name}")
                sought = sought_in(self._study, self._basis.items.select(COLUMNS))[0] if of_all_items else self._sought
                shared = spark.sparkContext.broadcast(replace(sought, sample_size=1))
                with meter(spark, "search", scan.megabytes(others), "MB") as done:
                    visit = partial(_hits, shared, self._settings)
                    hits.append(stack.enter_context(scan.scan(spark, others, visit, {"hits": _HITS}, done))["hits"])
            yield reduce(DataFrame.unionByName, hits).select("shard", "row", F.explode("so").alias("item_key"))

    @contextmanager
    def documents(self, co_mentions: DataFrame, chosen: DataFrame, shards: Sequence[Shard]) -> Iterator[DataFrame]:
        """Yields the co-mentions of the chosen items, with the columns of `chosen` and one named `is_its`.

        That tells whether the document counts as the item's. It is null where the verifier gave no verdict.
        """
        pairs = co_mentions.join(F.broadcast(chosen), "item_key", "inner")
        if self._which == "co_mentions":
            yield pairs.withColumn("is_its", F.lit(True))
            return
        spark = self._study.spark
        shared = spark.sparkContext.broadcast((self._sought, {each.name: each for each in shards}))
        rows = pairs.groupBy("shard").agg(F.collect_set("row").alias("rows")).repartition(enough_tasks(spark, shards))
        with ExitStack() as stack:
            with meter(spark, "passages", len(shards), "shards") as done:
                cut = map_arrow(rows, partial(_passages, shared, self._settings, done), OUTPUTS["shard_candidates"])
                passages = stack.enter_context(computed_once(cut))
            claims = claims_of(self._study, passages, self._judges, self._frame(self._chosen))
            judged = with_verdicts(self._study, claims, self._judges)
            marked = with_marks(self._study, judged, self._judges.panel.settings.threshold, self._chosen)
            verdicts = marked.select("item_id", "shard", "row", F.col("supported").alias("is_its"))
            yield pairs.join(verdicts, ["item_id", "shard", "row"], "left")

    def frame_of(self, numbers: dict[str, int]) -> DataFrame:
        """The `chosen` frame for `documents`, in which each item has a number of `copies`."""
        columns = {"item_key": list(map(key, numbers)), "item_id": list(numbers), "copies": list(numbers.values())}
        return self._frame(pa.table(columns))

    def _frame(self, table: pa.Table) -> DataFrame:
        spark = self._study.spark
        rows = [tuple(row.values()) for row in table.to_pylist()]
        return spark.createDataFrame(spark.sparkContext.parallelize(rows, 1), from_arrow_schema(table.schema))

    @cached_property
    def _judges(self) -> Judges:
        settings = with_model_recognised(self._study, self._basis.verify, self._basis.items)
        drop_failures(self._study, settings, self._basis.items)
        return Judges.of(self._study, settings, self._basis.items)


def _hits(shared: Broadcast[Sought], settings: Settings, batches: Iterator[Documents], _: Counter[str]) -> scan.Found:
    for name, table in search(shared.value, settings, None, up_to_the_crop(batches, settings)):
        if name == "hits":
            yield name, table.filter(pc.greater(pc.list_value_length(table["so"]), 0))


def _passages(
    shared: Broadcast[tuple[Sought, dict[str, Shard]]], settings: Settings, done: Accumulator[float], batches: Batches
) -> Batches:
    sought, shards = shared.value
    for wanted in (row for batch in batches for row in batch.to_pylist()):
        for documents in up_to_the_crop(documents_at(shards[wanted["shard"]], wanted["rows"]), settings):
            # A sample as large as the batch keeps every passage.
            everything = replace(sought, sample_size=len(documents.texts))
            for name, table in search(everything, settings, None, iter([documents])):
                if name == "shard_candidates":
                    yield from table.to_batches()
        done.add(1)
