"""The files that `rewrite` leaves beside a new corpus, and what readers of that corpus take from them."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import fsspec

from exposure.corpus.addresses import uri_of
from exposure.corpus.edits import COPY
from exposure.corpus.inspection import Shard
from exposure.corpus.patience import open_file, patiently
from exposure.errors import ExposureError
from exposure.identity import fingerprint

# The first is written before any shard, and the second after all of them.
STARTED, MANIFEST = "_rewrite/started.json", "_manifest.json"


def changes_file(shard: Shard) -> str:
    return f"_rewrite/changes/{shard.name}.csv"


def read_changes(content: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def with_their_changes(location: str, root: str, shards: Sequence[Shard]) -> list[Shard]:
    """If `root` is a rewritten corpus, checks that it is finished and tells each shard where its changes are listed."""
    filesystem = fsspec.core.url_to_fs(location)[0]
    if not patiently(lambda: filesystem.exists(f"{root}/{STARTED}")):
        return list(shards)
    if not patiently(lambda: filesystem.exists(f"{root}/{MANIFEST}")):
        raise ExposureError(f"the corpus {root} is an unfinished rewrite; run that command again to finish it")
    listed = set(patiently(lambda: filesystem.find(f"{root}/_rewrite")))
    return [
        replace(shard, changes=uri_of(file, location), sketch=fingerprint(shard.sketch, COPY))
        if (file := f"{root}/{changes_file(shard)}") in listed
        else shard
        for shard in shards
    ]


def rows_of_copies(shard: Shard) -> list[int]:
    if shard.changes is None:
        return []
    with open_file(shard.changes) as file:
        return [int(row["new_row"]) for row in read_changes(file.read()) if row["change"] == COPY]
