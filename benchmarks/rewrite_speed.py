"""`exposure rewrite` beside a plain pyarrow copy, and `exposure grep` beside `exposure count`."""

import json
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pyarrow.parquet as pq
from harness import CORES, Cost, parser_with_a_corpus, run_exposure, show, write_corpus

from exposure.store.tables import Store


def copy_shard(file: Path, folder: Path) -> tuple[float, float]:
    started, cpu = time.perf_counter(), time.process_time()
    parquet = pq.ParquetFile(file)
    with pq.ParquetWriter(folder / file.name, parquet.schema_arrow, compression="zstd") as writer:
        for group in range(parquet.num_row_groups):
            writer.write_table(parquet.read_row_group(group, use_threads=False))
    return time.perf_counter() - started, time.process_time() - cpu


def plain_copy(corpus: Path, folder: Path) -> Cost:
    """Starting the processes is not timed, and the cores are taken to share the work perfectly."""
    folder.mkdir()
    files = sorted(corpus.iterdir())
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        seconds, cpu_seconds = zip(*pool.map(copy_shard, files, [folder] * len(files)), strict=True)
    return Cost(sum(seconds) / CORES, sum(cpu_seconds), 0, 0)


def costs_on(corpus: Path, items: Path, changed: int) -> dict[str, Cost]:
    """`rewrite` removes half of the changed items and gives the others four times. `grep` seeks every item's names."""
    work = Path(tempfile.mkdtemp(dir=corpus.parent))
    keys = f"corpus.path={corpus}", f"store={work}/store"
    costs = {"count": run_exposure("count", f"items.path={items}", *keys)}
    store = Store(f"{work}/store")
    found = sorted(set(store.read("counts", ["item_id"])["item_id"].to_pylist()))
    chosen = random.Random(0).sample(found, min(changed, len(found)))
    (work / "plan.json").write_text(json.dumps([{"item_id": id_, "copies": n % 2 * 4} for n, id_ in enumerate(chosen)]))
    names = {name for column in store.read("items", ["subject", "object"]).columns for name in column.to_pylist()}
    (work / "names.txt").write_text("\n".join(sorted(filter(None, names))), encoding="utf-8")
    costs["grep"] = run_exposure("grep", f"grep.file={work}/names.txt", f"grep.to={work}/found.csv", *keys)
    costs["rewrite"] = run_exposure("rewrite", f"rewrite.items={work}/plan.json", f"rewrite.to={work}/new", *keys)
    costs["copy"] = plain_copy(corpus, work / "copy")
    return costs


def main() -> None:
    parser = parser_with_a_corpus(__doc__)
    parser.add_argument("--megabytes", type=float, default=2000)
    parser.add_argument("--changed", type=int, default=100, help="how many items are removed or multiplied")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        tiny, large = Path(folder, "tiny"), Path(folder, "large")
        write_corpus(arguments.corpus, tiny, 15)
        megabytes = write_corpus(arguments.corpus, large, arguments.megabytes)
        start_up, whole = (costs_on(corpus, arguments.items, arguments.changed) for corpus in (tiny, large))
    show("corpus", cores=CORES, mb=megabytes)
    for command, baseline in (("rewrite", "copy"), ("grep", "count")):
        for clock in ("seconds", "cpu_seconds"):
            own, other = (getattr(whole[name], clock) for name in (command, baseline))
            own_start, other_start = (getattr(start_up[name], clock) for name in (command, baseline))
            figures = {command: own, f"{command}_start_up": own_start, baseline: other}
            figures |= {f"{baseline}_start_up": other_start, "speed_ratio": other / own}
            show(clock, **figures, without_start_up=(other - other_start) / (own - own_start))


if __name__ == "__main__":
    main()
