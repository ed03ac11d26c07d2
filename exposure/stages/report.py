"""report: scores, support -> report/index.html, report/summary.json."""

import json
from collections import Counter
from importlib.metadata import version
from typing import Any

from exposure.analysis.intervals import rate
from exposure.analysis.summary import summarise_models
from exposure.errors import ExposureError
from exposure.progress import say
from exposure.report.notes import notes
from exposure.report.page import render_page
from exposure.report.terminal import print_summary
from exposure.stages.exposures import current_support
from exposure.stages.items import current_items
from exposure.stages.score import answers_fingerprint
from exposure.stages.study import Study
from exposure.store.records import Record


def run(study: Study) -> None:
    current_items(study)
    scored = study.records.require("score")
    if scored.details["answers"] != answers_fingerprint(study):
        raise ExposureError("the answers have changed since they were scored; run `exposure score` first")
    # Answers made elsewhere can be reported with no corpus, in the stratum "unknown".
    support = current_support(study) if study.store.exists("counts") else {}
    records = study.records.current()
    scores = study.store.read("scores").to_pylist()
    summary = {
        "version": version("exposure"),
        "min_n": study.settings.report.min_n,
        "models": _models(study, scores, support, records),
        "corpus": _corpus(study, records),
        "items": _items(study, support, records),
        "dropped": _dropped(study, records),
    }
    summary["notes"] = notes(summary)
    files = {
        "summary.json": json.dumps(summary, indent=2, ensure_ascii=False),
        "index.html": render_page(summary),
    }
    for name, text in files.items():
        study.store.write_file(f"report/{name}", text.encode())
    print_summary(summary)
    say(f"report: {study.store.path('report')}/index.html, and summary.json beside it")


def _models(
    study: Study, scores: list[dict[str, Any]], support: dict[str, float | None], records: dict[str, Record]
) -> list[dict[str, Any]]:
    models = summarise_models(scores, support, study.strata, study.settings.report.min_n)
    answers = study.store.read("answers", ["model", "engine", "revision"])
    sources = {row["model"]: row for row in answers.group_by(answers.column_names).aggregate([]).to_pylist()}
    answered = Counter(row["model"] for row in scores)
    asked = records["ask"].details["questions"] if "ask" in records else records["items"].details["items"]
    for model in models:
        model.update(sources[model["model"]])
        if (missing := asked - answered[model["model"]]) > 0:
            model["unscored"]["not_answered"] = missing
    return models


def _corpus(study: Study, records: dict[str, Record]) -> dict[str, Any] | None:
    if "verify" not in records:
        return None
    counted, verified = records["count"].details, records["verify"].details
    return {
        "role": study.settings.corpus.role,
        "shards": len(verified["shards"]),
        "shards_in_corpus": len(counted["corpus_shards"]),
        "documents": verified["tally"].get("documents", 0),
        "bytes": verified["tally"].get("bytes", 0),
        "window": counted["window"],
        "candidates": counted["candidates"],
        "verifiers": verified["settings"]["verifiers"],
        "verifier_revisions": verified["revisions"],
    }


def _items(study: Study, support: dict[str, float | None], records: dict[str, Record]) -> dict[str, Any]:
    details = records["items"].details
    flags = study.store.read("support", ["common_names"])["common_names"].to_pylist() if support else []
    items = {"source": details["source"], "n": details["items"], "with_common_names": sum(map(bool, flags))}
    # Each mined fact was seen, so the share of them that has support measures what count and verify miss.
    if (
        details["source"] == "mined"
        and support
        and records["verify"].details["shards"] == records["extract"].details["shards"]
    ):
        found = [value > 0 for value in support.values() if value is not None]
        items["found_again"] = rate(found, study.settings.report.min_n)
    return items


def _dropped(study: Study, records: dict[str, Record]) -> dict[str, dict[str, int]]:
    dropped = {stage: record.details.get("dropped", {}) for stage, record in records.items()}
    if "extract" in records["items"].inputs:
        tally = records["extract"].details["tally"]
        dropped["extract"] = {
            name.removeprefix("dropped_"): n for name, n in tally.items() if name.startswith("dropped_")
        }
    if "verify" in records:
        dropped["verify"] = Counter(study.store.read("evidence", ["reason"], "score IS NULL")["reason"].to_pylist())
    return {stage: dict(reasons) for stage, reasons in dropped.items() if reasons}
