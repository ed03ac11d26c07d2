"""What the benchmarks share: a corpus of any size, the cost of one command, and the form of their results.

docs/accuracy.md has each benchmark's current figures.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

CORES = len(os.sched_getaffinity(0))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    worker_gb: float
    total_gb: float


def parser_with_a_corpus(
    description: str | None, items: str | None = "facts, such as BEAR's folder"
) -> argparse.ArgumentParser:
    """`items` is the help of the option --items, or None for a benchmark that has no such option."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpus", type=_shards_in, required=True, help="a folder of parquet shards with real text")
    if items:
        parser.add_argument("--items", type=Path, required=True, help=items)
    return parser


def _shards_in(folder: str) -> list[Path]:
    if not (shards := sorted(Path(folder).glob("*.parquet"))):
        raise argparse.ArgumentTypeError(f"{folder} has no parquet files")
    return shards


def show(row: str, **figures: float) -> None:
    """Prints one line of JSON."""
    print(json.dumps({"row": row} | {name: round(float(value), 3) for name, value in figures.items()}), flush=True)


def write_corpus(source: list[Path], folder: Path, megabytes: float) -> float:
    """Repeats the real documents, each copy made distinct by a last line. Returns the MB of text."""
    folder.mkdir()
    texts = pa.concat_tables(pq.read_table(file, columns=["text"]) for file in source)["text"]
    size = pc.sum(pc.binary_length(texts)).as_py() / 1e6
    copies = max(round(megabytes / size), 1)
    if megabytes < size / 2:
        texts = texts[: max(int(len(texts) * megabytes / size), 2 * CORES)]
    total = 0
    for copy in range(copies):
        distinct = pc.binary_join_element_wise(texts, f"Copy {copy}.", "\n")
        rows = min(1024, len(distinct) // (2 * CORES))
        pq.write_table(pa.table({"text": distinct}), folder / f"{copy:05}.parquet", rows, compression="zstd")
        total += pc.sum(pc.binary_length(distinct)).as_py()
    return total / 1e6


def run_exposure(*arguments: str) -> Cost:
    started = time.perf_counter()
    process = psutil.Popen([sys.executable, "-m", "exposure", *arguments], stdout=subprocess.DEVNULL)
    worker = total = 0
    cpu: dict[psutil.Process, float] = {}
    while process.poll() is None:
        sizes = []
        for each in [process, *process.children(recursive=True)]:
            # Spark's launcher can leave a zombie behind, which must not hide the others.
            with suppress(psutil.Error):
                sizes.append((each.memory_info().rss, each.cmdline()))
                cpu[each] = sum(each.cpu_times()[:2])
        worker = max([worker, *(size for size, words in sizes if "pyspark.daemon" in words)])
        total = max(total, sum(size for size, _ in sizes))
        time.sleep(0.5)
    if process.returncode:
        sys.exit(f"{arguments[0]} failed")
    return Cost(time.perf_counter() - started, sum(cpu.values()), worker / 1e9, total / 1e9)


def run_alone(*arguments: str) -> Cost:
    """Runs Python with these arguments. The kernel's count of its peak memory is exact, but covers only one process."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(arguments)} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, 0, usage.ru_maxrss * 1024 / 1e9)
