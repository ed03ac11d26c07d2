"""The tasks of `rewrite`, `grep` and `count` in one process, with no Spark, beside a plain pyarrow copy.

It measures CPU time, so a busy machine will do. rewrite_speed.py times the whole commands.
"""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from harness import parser_with_a_corpus, show
from rewrite_speed import copy_shard

from exposure.cli import load_settings
from exposure.commands import grep
from exposure.commands.documents.shard_tasks import Rewriter
from exposure.commands.grep.strings import searcher_for
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
from exposure.corpus.target import Target
from exposure.language.packs import ENGLISH
from exposure.stages.count.search import COLUMNS, search, sought_in
from exposure.store.items import current_items, read_sorted
from exposure.store.study import Study

Rows = dict[int, list[tuple[int, int]]]
"""The shard and row of each co-mention, by the item's key."""


def count(study: Study, sought: Any) -> Rows:
    rows = defaultdict(list)
    for number, shard in enumerate(study.shards):
        for name, table in search(sought, study.settings, None, batches_of(shard)):
            for row, keys in (
                zip(*table.select(["row", "so"]).to_pydict().values(), strict=True) if name == "hits" else ()
            ):
                for key in keys:
                    rows[key].append((number, row))
    return rows


def batches_of(shard: Any) -> Iterator[Any]:
    return (batch for split in split_shards([shard], 1 << 40) for batch in read_split(split))


def rewrite(study: Study, rows: Rows, changed: int, folder: Path) -> int:
    """Removes half of the changed items and gives the others four times. Returns the number of changes."""
    copies: list[dict[int, int]] = [{} for _ in study.shards]
    for number, key in enumerate(random.Random(0).sample(sorted(rows), min(changed, len(rows)))):
        for shard, row in rows[key]:
            copies[shard][row] = min(copies[shard].get(row, 4), number % 2 * 4)
    rewriter = Rewriter(study.shards, Target("rewrite.to", str(folder)), 0)
    sent = (rewriter.send(n, sorted(own), [own[row] for row in sorted(own)]) for n, own in enumerate(copies))
    messages = sorted((message for each in sent for message in each), key=itemgetter(0))
    tallies = [rewriter.write(n, (each for each in messages if each[0][0] == n)) for n in range(len(copies))]
    return sum(tally.total() for tally in tallies)


def main() -> None:
    parser = parser_with_a_corpus(__doc__)
    parser.add_argument("--changed", type=int, default=100, help="how many items are removed or multiplied")
    arguments = parser.parse_args()

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        show(name, cpu_seconds=time.process_time() - started)

    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        keys = [f"corpus.path={arguments.corpus[0].parent}", f"items.path={arguments.items}", f"store={folder}/store"]
        study = Study(load_settings(keys))
        current_items(study)
        items = read_sorted(study, COLUMNS)
        sought = sought_in(study, items)[0]
        names = sorted({name for column in ("subject", "object") for name in items[column].to_pylist()})
        shared: Any = SimpleNamespace(value=searcher_for(names, "text", False, ENGLISH))
        with timed("count"):
            rows = count(study, sought)
        with timed("grep"):
            for shard in study.shards:
                list(grep._visit(shared, len(names), study.settings, batches_of(shard), None))
        with timed("copy"):
            for file in arguments.corpus:
                copy_shard(file, Path(folder))
        with timed("rewrite"):
            changes = rewrite(study, rows, arguments.changed, Path(folder, "new"))
    show("sizes", names=len(names), rows_removed_or_added=changes)


if __name__ == "__main__":
    main()
