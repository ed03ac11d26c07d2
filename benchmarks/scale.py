"""How time, memory, shuffled bytes and tables grow with the text. The method is in docs/benchmarks.md."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from harness import run_exposure, write_corpus

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store


def shuffled_bytes(events: Path) -> int:
    with next(events.iterdir()).open() as log:
        tasks = (json.loads(line) for line in log if line.startswith('{"Event":"SparkListenerTaskEnd"'))
        metrics = (task["Task Metrics"] for task in tasks if "Task Metrics" in task)
        return sum(each["Shuffle Write Metrics"]["Shuffle Bytes Written"] for each in metrics)


def table_megabytes(store: Store) -> dict[str, float]:
    files = {name: store.open(name).get_add_actions() for name in SCHEMAS if store.exists(name)}
    return {name: round(sum(each["size_bytes"].to_pylist()) / 1e6, 2) for name, each in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of parquet shards with real text")
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1000, 10_000])
    parser.add_argument("command", nargs="+", help="such as: extract tagger=fast")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        corpus, store, events = (Path(folder, name) for name in ("corpus", "store", "events"))
        for wanted in arguments.megabytes:
            size = write_corpus(sorted(arguments.corpus.glob("*.parquet")), corpus, wanted)
            events.mkdir()
            logging = ["spark.conf.spark.eventLog.enabled=true", f"spark.conf.spark.eventLog.dir={events}"]
            cost = run_exposure(*arguments.command, f"corpus.path={corpus}", f"store={store}", *logging)
            figures = {"text_mb": size, **cost._asdict(), "shuffled_mb": shuffled_bytes(events) / 1e6}
            rounded = {name: round(value, 2) for name, value in figures.items()}
            print(json.dumps(rounded | {"table_mb": table_megabytes(Store(str(store)))}), flush=True)
            for each in (corpus, store, events):
                shutil.rmtree(each)


if __name__ == "__main__":
    main()
