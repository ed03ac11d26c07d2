"""The time and memory of `exposure report` on invented scores."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import run_alone, show
from scipy.special import expit

from exposure.cli import load_settings
from exposure.store.records import CountRecord, ItemsRecord, ScoreRecord, VerifyRecord
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.study import Study

MODELS = ("first", "second")


def fill(study: Study, facts: int) -> None:
    chance = np.random.default_rng(0)
    ids = pa.array([f"{number:016x}" for number in range(facts)])

    def put(name: str, **columns: object) -> None:
        arrays = {
            key: pa.repeat(value, facts) if isinstance(value, str | int) else value for key, value in columns.items()
        }
        study.store.append(name, conformed(pa.table(arrays | {"item_id": ids, "question_id": ids}), SCHEMAS[name]))

    def texts(frame: str, kinds: int) -> pa.Array:
        return pa.array([frame.format(number) for number in chance.integers(0, kinds, facts)])

    support, accepted = np.floor(np.expm1(chance.exponential(1.5, facts))), [["An object"]] * facts
    put(
        "items",
        subject=texts("Subject {}", facts),
        relation=texts("relation {}", 40),
        object="An object",
        answers=accepted,
        subject_popularity=chance.random(facts),
    )
    put("support", support=support, lexical_so=2 * support, lexical_sro=support, subject_frequency=9 * support)
    put("counts", shard="s")
    put(
        "evidence",
        doc_id=ids,
        passage=texts("{} " + "word " * 120, facts),
        supported=support > 0,
        score=expit(support),
        rank=1,
        object_start=0,
        object_end=4,
    )
    put(
        "questions",
        kind="template",
        condition="closed_book",
        question=texts("What about subject {}?", facts),
        answers=accepted,
    )
    for model in MODELS:
        key = {"model": model, "protocol": "zero_shot", "run": 0}
        right = (chance.random(facts) < expit(np.log1p(support) - 2)).astype(float)
        marks = dict.fromkeys(("em", "em_verbatim", "em_strict", "f1", "judge"), right)
        sure = {
            name: expit(chance.normal(right))
            for name in ("answer_probability", "self_consistency", "verbalised", "p_true")
        }
        put("answers", **key, answer=texts("The answer is object {}.", 1000), engine="vllm", unit="u")
        put(
            "scores",
            **key,
            **marks,
            **sure,
            abstained=right < 0,
            error_kind="other",
            kind="template",
            condition="closed_book",
        )
    for record in (
        ItemsRecord(source="file", items=facts),
        CountRecord(source="corpus", shards=["s"], corpus_shards=["s"], window=1200, candidates=32),
        VerifyRecord(shards=["s"]),
        ScoreRecord(answers=study.records.fingerprint_of_answers(), judge="rules"),
    ):
        study.records.write(record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=int, nargs="?", default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as store:
        # In a process of its own, or the report's peak memory would include what it takes to invent the data.
        run_alone(__file__, "--fill", store, str(arguments.answers // len(MODELS)))
        cost = run_alone("-m", "exposure", "report", f"store={store}")
        page = (Path(store) / "report" / "index.html").stat().st_size
    show(f"{arguments.answers:,} answers", seconds=cost.seconds, gb=cost.total_gb, page_mb=page / 1e6)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--fill"]:
        fill(Study(load_settings([f"store={sys.argv[2]}"])), int(sys.argv[3]))
    else:
        main()
