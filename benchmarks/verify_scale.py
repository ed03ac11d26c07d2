"""The time that `verify` takes outside the model, for a corpus and for ten times as much."""

import tempfile
from pathlib import Path

from harness import parser_with_a_corpus, run_exposure, show, write_corpus

from exposure.store.tables import Store


def main() -> None:
    parser = parser_with_a_corpus(__doc__)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[320, 3200])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        for number, megabytes in enumerate(arguments.megabytes):
            corpus, store = Path(folder, f"corpus-{number}"), f"{folder}/store-{number}"
            size = write_corpus(arguments.corpus, corpus, megabytes)
            counted = run_exposure("count", f"corpus.path={corpus}", f"items.path={arguments.items}", f"store={store}")
            # The first run stores the verdicts. The second does all else again, and finds that each has been given.
            keys = f"store={store}", "verify.rounds=1"
            run_exposure("verify", *keys)
            verdicts = Store(store).count("verdicts")
            verified = run_exposure("verify", *keys, "verify.margin=0.26")
            figures = {"count_s": counted.seconds, "verify_s": verified.seconds}
            figures |= {"hits": Store(store).count("hits"), "verdicts": verdicts}
            figures["new_verdicts"] = Store(store).count("verdicts") - verdicts
            show(f"{size:,.0f} MB of text", **figures)


if __name__ == "__main__":
    main()
