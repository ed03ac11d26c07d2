"""trace: treats the most confident wrong answers as facts, scans the corpus for them, and writes `traces`."""

import json
from collections import Counter, defaultdict
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.own_files import OwnFiles
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages import count, verify
from exposure.stages.score import claimed_object, require_scores
from exposure.stages.verify import measures_of
from exposure.store.items import read_sorted
from exposure.store.readings import reads_of_models
from exposure.store.records import ANSWER_KEY, CountRecord, TraceRecord, VerifyRecord
from exposure.store.study import Study

_PLAIN_KINDS = "kind IN ('template', 'given', 'simple', 'complex')"


def run(study: Study) -> None:
    scored, verified = require_scores(study), study.records.require(VerifyRecord)
    traces, facts, dropped = _errors(study)
    if not traces:
        raise ExposureError("no wrong answer to a plain, closed-book question about a fact names an object")
    second = Study(_settings_for_errors(study, verified))
    second.shards  # noqa: B018 - a wrong corpus should fail before a store is made
    second.store.require_room_for_tables()
    own = OwnFiles(second.store.location)
    own.write({"items.json": json.dumps(list(facts.values())).encode()})
    with second.exclusive():
        count.run(second)
        verify.run(second, shards=verified.shards)
        reads = reads_of_models(study)
        measures = {
            model: {row["item_id"]: row for row in measures_of(second, reads.get(model)).to_pylist()}
            for model in {trace["model"] for trace in traces}
        }
    study.records.start(work := TraceRecord.plan([scored, verified]))
    rows = [measures[trace["model"]][trace["claim_id"]] | trace for trace in traces]
    study.store.replace("traces", rows)
    study.records.finish(work, TraceRecord(dropped=dropped, answers=scored.answers))
    stated = sum(bool(row["support"]) for row in rows)
    say(f"trace: the corpus states {stated:,} of {len(rows):,} wrong answers. Run `exposure report` to see them")


def _errors(study: Study) -> tuple[list[dict[str, Any]], dict[str, dict[str, Any]], Counter[str]]:
    where = f"judge = 0 AND NOT abstained AND condition = 'closed_book' AND {_PLAIN_KINDS}"
    wrong = (
        study.store.read("scores", [*ANSWER_KEY, "item_id", "answer_probability", "span"], where)
        .join(study.store.read("answers", [*ANSWER_KEY, "answer"]), ANSWER_KEY, join_type="inner")
        .join(study.store.read("questions", ["question_id", "question"]), "question_id")
        .sort_by([("answer_probability", "descending"), *((name, "ascending") for name in ANSWER_KEY)])
    )
    items = {item["item_id"]: item for item in read_sorted(study).to_pylist() if item["subject"] is not None}
    traces: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    facts, dropped = {}, Counter[str]()
    for row in wrong.to_pylist():
        item, own = items.get(row["item_id"]), traces[row["model"]]
        if item is None or len(own) >= study.settings.trace.limit:
            dropped["item_is_no_fact" if item is None else "beyond_the_limit"] += 1
        elif claimed := claimed_object(
            row["span"] or "", row["question"] or item["subject"], item["object"], study.language
        ):
            fact = {name: item[name] for name in ("subject", "subject_aliases", "relation", "templates")} | {
                "object": claimed
            }
            claim_id = fingerprint(fact)
            facts[claim_id] = fact | {"id": claim_id}
            own.setdefault(
                claim_id, row | {"claim_id": claim_id, "claimed": claimed, "confidence": row["answer_probability"]}
            )
        else:
            dropped["answer_names_no_object"] += 1
    return [trace for own in traces.values() for trace in own.values()], facts, dropped


def _settings_for_errors(study: Study, verified: VerifyRecord) -> Settings:
    """Settings for a second study inside the store, which counts and verifies as the main one did."""
    counted, values = study.records.require(CountRecord), study.settings.model_dump()
    values["store"] = study.store.path("errors")
    values["items"] |= {"path": study.store.path("errors/items.json"), "aliases": None, "language": None}
    values["other_languages"] = {}
    values["corpus"] |= {
        "first_shards": None,
        "group_by": [],
        "shards": [] if counted.counted == counted.corpus_shards else counted.counted,
    }
    values["corpus"] |= counted.corpus_keys
    values["count"] |= counted.model_dump(include={"window", "candidates", "crop"})
    return Settings.model_validate(values | {"verify": verified.settings})
