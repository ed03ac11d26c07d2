"""How long `count` takes on ten documents, beside a bare script that starts Spark with Delta and writes one row."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.cluster import jars

_BARE_SCRIPT = """
import sys
from pyspark.sql import SparkSession
spark = (
    SparkSession.builder.master("local[*]")
    .config("spark.jars", sys.argv[1])
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
    .getOrCreate()
)
spark.range(1).write.format("delta").save(sys.argv[2])
"""


def seconds_for(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def main(rounds: int) -> None:
    delta = ",".join(map(str, jars.fetch(jars.DELTA)))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        texts = [f"Lima is the capital of Peru. Note {number}." for number in range(10)]
        pq.write_table(pa.table({"text": texts}), folder / "ten.parquet")
        (folder / "facts.jsonl").write_text(json.dumps({"subject": "Peru", "relation": "capital", "object": "Lima"}))
        keys = f"corpus.path={folder / 'ten.parquet'}", f"items.path={folder / 'facts.jsonl'}"
        pairs = [
            (
                seconds_for("-c", _BARE_SCRIPT, delta, str(folder / f"bare-{number}")),
                seconds_for("-m", "exposure", "count", *keys, f"store={folder / f'store-{number}'}"),
            )
            for number in range(rounds)
        ]
    bare, count = map(statistics.median, zip(*pairs, strict=True))
    print(f"bare script {bare:.1f} s, count {count:.1f} s: {count / bare:.2f} times (medians of {rounds})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    main(parser.parse_args().rounds)
