"""Knows each shard by a digest of its whole file. A file is read for that only when its signature is new."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import call
from typing import TypeVar

from exposure.corpus.inspection import Shard
from exposure.corpus.signatures import digest_of
from exposure.progress import progress
from exposure.store.study import Study

# Up to this size, reading the files here is quicker than starting Spark.
_MOST_BYTES_ON_THE_DRIVER = 1_000_000_000
_THREADS, _FILES_PER_CORE, _MOST_FILES_AT_ONCE = 8, 16, 512

Result = TypeVar("Result")


def identified(study: Study, shards: Sequence[Shard]) -> list[Shard]:
    """Gives the shards their digests, so that their fingerprints show any edit. It writes to the store."""
    known = {row["signature"]: row["digest"] for row in study.store.rows("digests")}
    digests = {each.name: each.digest or each.stated_digest or known.get(each.signature) for each in shards}
    unknown = [each for each in shards if not digests[each.name] and each.skipped_bytes is None]
    for found in read_each(study, "checksums", unknown, lambda group: [partial(digest_of, each.uri) for each in group]):
        digests |= {shard.name: digest for shard, digest in found}
        if rows := [{"signature": shard.signature, "digest": digest} for shard, digest in found if shard.signature]:
            study.store.append("digests", rows)
    return [replace(each, digest=digests[each.name]) if each.skipped_bytes is None else each for each in shards]


def read_each(
    study: Study, label: str, shards: Sequence[Shard], jobs: Callable[[Sequence[Shard]], list[Callable[[], Result]]]
) -> Iterator[list[tuple[Shard, Result]]]:
    """Runs one job for each shard. The results come in groups, so that a kill loses only those of one group."""
    if not shards:
        return
    if (total := sum(each.size for each in shards)) <= _MOST_BYTES_ON_THE_DRIVER:
        with ThreadPoolExecutor(_THREADS) as pool:
            results = list(pool.map(call, jobs(shards)))
        yield list(zip(shards, results, strict=True))
        return
    context, done = study.spark.sparkContext, 0
    step = min(_FILES_PER_CORE * context.defaultParallelism, _MOST_FILES_AT_ONCE)
    with progress(f"corpus, {label}", total / 1e6, "MB") as update:
        for group in (shards[first : first + step] for first in range(0, len(shards), step)):
            tasks = context.parallelize(jobs(group), min(len(group), 2 * context.defaultParallelism))
            yield list(zip(group, tasks.map(call).collect(), strict=True))
            update((done := done + sum(each.size for each in group)) / 1e6)
