"""export documents: the documents that state or mention chosen items, as parquet or JSON Lines."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark import RDD, Accumulator, Broadcast
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.tasks import meter
from exposure.commands.documents.finding import Basis, Finder
from exposure.commands.documents.source import Runs, Source, by_shard, enough_tasks, source_of
from exposure.corpus.reader import documents_at
from exposure.corpus.shards import Shard
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.items.other_tables import read_item_ids
from exposure.items.rows import Row
from exposure.own_files import OwnFiles
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages.verify import chosen_shard_set
from exposure.store.records import ItemsRecord
from exposure.store.scan_identities import edited_since_count
from exposure.store.study import Study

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


_Tasks = RDD[tuple[int, dict[int, _Wanted]]]
"""The rows to write, by the number of their shard."""


def export_documents(settings: Settings) -> str:
    """Writes one file for each shard that has such documents, and returns their folder."""
    export, basis = settings.export, Basis(settings, "export")
    named = read_item_ids("export.items", export.items) if export.items else []
    named += [Row("export.ids", {"item_id": each}) for each in export.ids]
    study, source = basis.study, source_of(basis.study)
    target = Target("export.to", export.to or study.store.path("documents"))
    source.refuse_inside(target)
    # Only the last export in the store is replaced, or one that was killed.
    if not target.has(_DESCRIPTION) or (target.described_in(_DESCRIPTION, "finished")["finished"] and export.to):
        target.require_empty()
    own = OwnFiles(target.location)
    names = {_DESCRIPTION, *(f"{shard.name}.{export.format}" for shard in source.shards)}
    with study.exclusive():
        own.require_free(names)
        item_ids = sorted(set(chain.from_iterable(basis.item_finder.all_of_each(named))) or basis.item_ids)
        with (_all if export.all else _sample)(basis, source, item_ids) as (tasks, sampled), own.writing(names):
            target.write(_DESCRIPTION, b'{"finished": false}', is_ours=True)
            target.remove(target.files() & names - {_DESCRIPTION})
            documents = _write(study, source.shards, tasks, target)
            described = {"finished": True, "corpus": source.path, "which": export.documents, "items": len(item_ids)}
            described |= {"is_complete": not sampled, "documents": documents, "sampled_items": sampled}
            described["titles"] = dict(sorted(basis.item_finder.titles(item_ids).items()))
            target.write(_DESCRIPTION, json.dumps(described, indent=1, ensure_ascii=False).encode(), is_ours=True)
    target.tidy()

    verb = "state" if export.documents == "statements" else "mention"
    say(f"export: {documents:,} documents that {verb} any of {len(item_ids):,} items are in {target.location}")
    if not sampled:
        say("export: these are all of them")
    elif export.all:
        say(
            f"export: {len(sampled):,} items may have more, since their names cannot be searched for or a passage got "
            f"no verdict; see {_DESCRIPTION}"
        )
    else:
        say(
            f"export: this is only the sample that verify read. {len(sampled):,} items may have more, "
            f"such as {basis.item_finder.quoted(sampled[0])}; export.all=true makes a pass for all"
        )
    return target.location


@contextmanager
def _sample(basis: Basis, source: Source, item_ids: Sequence[str]) -> Iterator[tuple[_Tasks, list[str]]]:
    """Yields the documents among those that `verify` read, and the items that may have more."""
    study = basis.study
    if "verify" not in study.records.current():
        raise ExposureError("there is no verified sample; run `exposure verify` first, or give export.all=true")
    is_filtered_anew = source.corpus.where not in (None, basis.counted and basis.counted.where)
    if unlike := "corpus.where" if is_filtered_anew else basis.unlike_count() or basis.unlike_verify():
        raise ExposureError(f"the verified sample was made with another {unlike}; give export.all=true to search anew")
    basis.require_as_counted({"count.candidates", "count.best", "count.thin"})
    if edited := edited_since_count(study, source.shards):
        raise _changed(edited[0])
    # The items of `items.path` are among the study's, and must not replace them.
    study.given_items = study.records.require(ItemsRecord)
    shard_set = chosen_shard_set(study)
    evidence = shard_set.evidence(["item_id", "shard", "row", "doc_hash", "supported"], "true")
    evidence = evidence.filter(pc.is_in(evidence["item_id"], pa.array(item_ids))).sort_by("item_id")
    numbers, read = {shard.name: number for number, shard in enumerate(source.shards)}, Counter[str]()
    wanted: dict[str, dict[int, _Wanted]] = defaultdict(dict)
    for row in evidence.to_pylist():
        if row["shard"] not in numbers:
            raise ExposureError(
                f"corpus.path {source.path} lacks the shard {row['shard']}, which has evidence for "
                f"{basis.item_finder.quoted(row['item_id'])}; "
                "choose shards with corpus.shards, or search this corpus with export.all=true"
            )
        is_mention_enough = study.settings.export.documents == "co_mentions"
        read[row["item_id"]] += is_mention_enough or row["supported"] is not None
        if is_mention_enough or row["supported"]:
            wanted[row["shard"]].setdefault(row["row"], _Wanted([], row["doc_hash"])).item_ids.append(row["item_id"])
    measures = shard_set.measures()
    counts = {row["item_id"]: row["co_mentions"] or row["lexical_so"] for row in measures.to_pylist()}
    if unread := len(numbers.keys() - set(shard_set.shards)):
        say(f"export: verify has not seen {unread:,} of the corpus's shards")
    is_partial = unread or (basis.counted and basis.counted.crop and not study.settings.count.crop)
    sampled = [each for each in item_ids if is_partial or counts[each] is None or read[each] < counts[each]]
    tasks = [(numbers[name], rows) for name, rows in wanted.items()]
    yield study.spark.sparkContext.parallelize(tasks, 1), sampled


@contextmanager
def _all(basis: Basis, source: Source, item_ids: Sequence[str]) -> Iterator[tuple[_Tasks, list[str]]]:
    """Yields the documents that a pass over the corpus finds, and the items that may have more."""
    finder = Finder(basis, item_ids, basis.study.settings.export.documents)
    shards = scan.checked(basis.study.spark, source.shards, source.corpus)
    with (
        finder.co_mentions(shards, of_all_items=False) as co_mentions,
        finder.documents(co_mentions, finder.frame_of(dict.fromkeys(item_ids, 1)), shards) as pairs,
    ):
        item_lists = F.sort_array(F.collect_set("item_id")).alias("item_ids")
        rows = by_shard(pairs.where("is_its").groupBy("shard", "row").agg(item_lists), "item_ids", shards)
        unjudged = [row[0] for row in pairs.where("is_its IS NULL").select("item_id").distinct().collect()]
        tasks = rows.mapValues(lambda own: dict(zip(own[0], map(_Wanted, own[1]), strict=True)))
        yield tasks, sorted({*finder.unsearchable, *unjudged})


def _write(study: Study, shards: Sequence[Shard], tasks: _Tasks, target: Target) -> int:
    runs, shared = Runs(shards, enough_tasks(study.spark, shards)), study.spark.sparkContext.broadcast(shards)
    with meter(study.spark, "export", len(shards), "shards") as done:
        write = partial(_write_shard, shared, target, study.settings.export.format, done)
        return sum(tasks.partitionBy(len(runs), runs.task_of).map(write).collect())


def _write_shard(
    shards: Broadcast[Sequence[Shard]],
    target: Target,
    kind: str,
    done: Accumulator[float],
    task: tuple[int, dict[int, _Wanted]],
) -> int:
    shard, wanted = shards.value[task[0]], task[1]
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
        raise _changed(shard)


def _changed(shard: Shard) -> ExposureError:
    return ExposureError(
        f"{shard.path} has changed since count; run `exposure count` and `exposure verify` again, "
        "or give export.all=true"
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
