"""export documents: the documents that state or mention chosen items, as parquet or JSON Lines."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark import Accumulator
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.meter import meter
from exposure.commands.documents.finding import Finder, by_shard
from exposure.commands.documents.source import Source, source_of, study_with_items
from exposure.corpus.fetch import documents_at
from exposure.corpus.inspection import Shard
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.items.chosen import known_id, read_item_ids
from exposure.items.rows import Row
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages.verify import chosen_shard_set
from exposure.study.items import current_items
from exposure.study.study import Study

_DESCRIPTION = "_export.json"
_TEXT = pa.string()
_SCHEMA = pa.schema(
    {"doc_id": _TEXT, "text": _TEXT, "url": _TEXT, "shard": _TEXT, "row": pa.int64(), "item_ids": pa.list_(_TEXT)}
)
_GROUP_ROWS, _GROUP_BYTES = 1000, 64_000_000


class _Wanted(NamedTuple):
    item_ids: list[str]
    doc_hash: int | None = None
    """What `count` saw in this row, if the row number comes from the store."""


class _Outcome(NamedTuple):
    documents: int
    sampled_items: list[str]
    """The items that may have more documents than were written."""


def export_documents(settings: Settings) -> str:
    export, study = settings.export, study_with_items(settings)
    named = read_item_ids("export.items", export.items) if export.items else []
    named += [Row("export.ids", {"item_id": each}) for each in export.ids]
    source = source_of(study)
    target = Target("export.to", export.to or study.store.path("documents"))
    source.refuse_inside(target)
    # Only our own files are ever replaced: the last export in the store, or one that was killed.
    is_ours = target.has(_DESCRIPTION) and (export.to is None or not json.loads(target.read(_DESCRIPTION))["finished"])
    if not is_ours:
        target.require_empty()
    with study.exclusive():
        current_items(study)
        known = set(study.store.read("items", ["item_id"])["item_id"].to_pylist())
        item_ids = sorted({known_id(row, known) for row in named} or known)
        outcome = (_all if export.all else _sample)(study, source, item_ids, target)
    described = {"finished": True, "corpus": source.path, "which": export.documents, "items": len(item_ids)}
    described |= {"is_complete": not outcome.sampled_items, **outcome._asdict()}
    target.write(_DESCRIPTION, json.dumps(described, indent=1).encode())
    target.tidy()

    verb = "state" if export.documents == "statements" else "mention"
    say(f"export: {outcome.documents:,} documents that {verb} any of {len(item_ids):,} items are in {target.location}")
    if not outcome.sampled_items:
        say("export: these are all of them")
    elif export.all:
        say(f"export: the names of {len(outcome.sampled_items):,} items cannot be searched for; see {_DESCRIPTION}")
    else:
        say(
            f"export: this is only the sample that verify read. {len(outcome.sampled_items):,} items may have more, "
            f"such as {outcome.sampled_items[0]}; export.all=true makes a pass for all"
        )
    return target.location


def _sample(study: Study, source: Source, item_ids: Sequence[str], target: Target) -> _Outcome:
    if "verify" not in study.records.current():
        raise ExposureError("there is no verified sample; run `exposure verify` first, or give export.all=true")
    shard_set = chosen_shard_set(study)
    evidence = shard_set.evidence(["item_id", "shard", "row", "doc_hash", "supported"], "true")
    evidence = evidence.filter(pc.is_in(evidence["item_id"], pa.array(item_ids))).sort_by("item_id")
    shards, read = {shard.name: shard for shard in source.shards}, Counter[str]()
    wanted: dict[str, dict[int, _Wanted]] = defaultdict(dict)
    for row in evidence.to_pylist():
        if row["shard"] not in shards:
            raise ExposureError(
                f"corpus.path {source.path} lacks the shard {row['shard']}, which has evidence for {row['item_id']}; "
                "choose shards with corpus.shards, or search this corpus with export.all=true"
            )
        is_mention_enough = study.settings.export.documents == "co_mentions"
        read[row["item_id"]] += is_mention_enough or row["supported"] is not None
        if is_mention_enough or row["supported"]:
            wanted[row["shard"]].setdefault(row["row"], _Wanted([], row["doc_hash"])).item_ids.append(row["item_id"])
    measures = shard_set.measures()
    counts = dict(zip(measures["item_id"].to_pylist(), measures["lexical_so"].to_pylist(), strict=True))
    if unread := len(shards.keys() - set(shard_set.shards)):
        say(f"export: verify has not seen {unread:,} of the corpus's shards")
    sampled = [each for each in item_ids if unread or counts[each] is None or read[each] < counts[each]]
    tasks = [(shards[name], rows) for name, rows in wanted.items()]
    return _Outcome(_write(study, study.spark.sparkContext.parallelize(tasks, len(tasks) or 1), target), sampled)


def _all(study: Study, source: Source, item_ids: Sequence[str], target: Target) -> _Outcome:
    finder = Finder(study, item_ids, study.settings.export.documents)
    shards = scan.checked(study.spark, source.shards, source.corpus)
    with (
        finder.co_mentions(shards, of_all_items=False) as co_mentions,
        finder.documents(co_mentions, finder.frame_of(dict.fromkeys(item_ids, 1)), shards) as pairs,
    ):
        item_lists = F.sort_array(F.collect_set("item_id")).alias("item_ids")
        documents = pairs.where("is_its").groupBy("shard", "row").agg(item_lists)
        tasks = by_shard(documents, "item_ids", shards).map(
            lambda task: (shards[task[0]], dict(zip(task[1][0], map(_Wanted, task[1][1]), strict=True)))
        )
        return _Outcome(_write(study, tasks, target), finder.unsearchable)


def _write(study: Study, tasks: Any, target: Target) -> int:
    target.write(_DESCRIPTION, b'{"finished": false}')
    target.remove(target.files() - {_DESCRIPTION})
    with meter(study.spark, "export", tasks.getNumPartitions(), "shards") as done:
        return sum(tasks.map(partial(_write_shard, target, study.settings.export.format, done)).collect())


def _write_shard(target: Target, kind: str, done: Accumulator[float], task: tuple[Shard, dict[int, _Wanted]]) -> int:
    shard, wanted = task
    with target.writing(f"{shard.name}.{kind}") as file:
        (_write_parquet if kind == "parquet" else _write_lines)(file, _rows(shard, wanted))
    done.add(1)
    return len(wanted)


def _rows(shard: Shard, wanted: dict[int, _Wanted]) -> Iterator[dict[str, Any]]:
    missing = set(wanted)
    for documents in documents_at(shard, wanted):
        columns = zip(documents.doc_ids(), documents.hashes(), documents.texts, strict=True)
        for row, (doc_id, doc_hash, text) in enumerate(columns, documents.first_row):
            if row in wanted and wanted[row].doc_hash in (None, doc_hash):
                missing.remove(row)
                url = None if documents.urls is None else documents.urls[row - documents.first_row].as_py()
                values = doc_id, text.as_py(), url, shard.name, row, wanted[row].item_ids
                yield dict(zip(_SCHEMA.names, values, strict=True))
    if missing:
        raise ExposureError(
            f"{shard.path} has changed since count: row {min(missing)} is another document; "
            "run `exposure count` and `exposure verify` again, or give export.all=true"
        )


def _write_lines(file: IO[bytes], rows: Iterator[dict[str, Any]]) -> None:
    for row in rows:
        file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")


def _write_parquet(file: IO[bytes], rows: Iterator[dict[str, Any]]) -> None:
    with pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        group, size = [], 0
        for row in rows:
            group.append(row)
            size += len(row["text"])
            if len(group) == _GROUP_ROWS or size > _GROUP_BYTES:
                writer.write_table(pa.Table.from_pylist(group, _SCHEMA))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_pylist(group, _SCHEMA))
