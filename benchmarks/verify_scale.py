"""The time that `verify` takes outside the model, for a corpus and for ten times as much. See docs/benchmarks.md."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import run_exposure, write_corpus

from exposure.store.tables import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of parquet shards with real text")
    parser.add_argument("--items", type=Path, required=True, help="facts, such as BEAR's folder")
    parser.add_argument("--megabytes", type=float, nargs="+", default=[320, 3200])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        for number, megabytes in enumerate(arguments.megabytes):
            corpus, store = Path(folder, f"corpus-{number}"), f"{folder}/store-{number}"
            size = write_corpus(sorted(arguments.corpus.glob("*.parquet")), corpus, megabytes)
            counted = run_exposure("count", f"corpus.path={corpus}", f"items.path={arguments.items}", f"store={store}")
            # The first run stores the verdicts. The second does all else again, and finds that each has been given.
            keys = f"store={store}", "verify.rounds=1"
            run_exposure("verify", *keys)
            verdicts = Store(store).count("verdicts")
            verified = run_exposure("verify", *keys, "verify.margin=0.26")
            figures = {"mb": size, "count_s": counted.seconds, "verify_s": verified.seconds}
            figures |= {"hits": Store(store).count("hits"), "verdicts": verdicts}
            figures["new_verdicts"] = Store(store).count("verdicts") - verdicts
            print(json.dumps({name: round(value) for name, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
