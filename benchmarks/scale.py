"""How time, memory, shuffled bytes and tables grow with the text."""

import json
import shutil
import tempfile
from pathlib import Path

from harness import parser_with_a_corpus, run_exposure, show, write_corpus

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store


def shuffled_bytes(events: Path) -> int:
    with next(events.iterdir()).open() as log:
        tasks = (json.loads(line) for line in log if line.startswith('{"Event":"SparkListenerTaskEnd"'))
        metrics = (task["Task Metrics"] for task in tasks if "Task Metrics" in task)
        return sum(each["Shuffle Write Metrics"]["Shuffle Bytes Written"] for each in metrics)


def table_megabytes(store: Store) -> dict[str, float]:
    files = {name: store.open(name).get_add_actions() for name in SCHEMAS if store.exists(name)}
    return {name: sum(each["size_bytes"].to_pylist()) / 1e6 for name, each in files.items()}


def main() -> None:
    parser = parser_with_a_corpus(__doc__, items=None)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1000, 10_000])
    parser.add_argument("command", nargs="+", help="such as: extract tagger=fast")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        corpus, store, events = (Path(folder, name) for name in ("corpus", "store", "events"))
        for wanted in arguments.megabytes:
            size = write_corpus(arguments.corpus, corpus, wanted)
            events.mkdir()
            logging = ["spark.conf.spark.eventLog.enabled=true", f"spark.conf.spark.eventLog.dir={events}"]
            cost = run_exposure(*arguments.command, f"corpus.path={corpus}", f"store={store}", *logging)
            show(f"{size:,.0f} MB of text", **cost._asdict(), shuffled_mb=shuffled_bytes(events) / 1e6)
            show("MB of each table", **table_megabytes(Store(str(store))))
            for each in (corpus, store, events):
                shutil.rmtree(each)


if __name__ == "__main__":
    main()
