"""The figures of the report: each model's scores beside its exposures, and the models beside each other."""

import json
from collections.abc import Mapping
from itertools import pairwise

import pandas as pd
import pyarrow.compute as pc

from exposure.errors import ExposureError
from exposure.items.other_tables import read_edits
from exposure.items.rows import find_id
from exposure.stages.report.answers import answers_of
from exposure.stages.report.display.summary import Comparison, ModelSummary
from exposure.stages.report.given_counts import given_counts
from exposure.stages.report.statistics.comparison import compare, editing, paired
from exposure.stages.report.statistics.given_counts import recall_by_given_counts
from exposure.stages.report.statistics.summary import summarise_model
from exposure.stages.verify.training import given_reading, mixed
from exposure.store.readings import Read, reads_of_models, shards_of
from exposure.store.study import Study
from exposure.strata import Strata

__all__ = ["answers_of", "comparisons", "reported_models", "summarise_models"]


def reported_models(study: Study) -> dict[str, Read]:
    """The models to report, in order, each with what it has read. None stands for the shards of the report."""
    own = reads_of_models(study)
    scored = set(pc.unique(study.store.read("scores", ["model"])["model"]).to_pylist())
    names = study.settings.report.models or [*(name for name in own if name in scored), *sorted(scored - set(own))]
    if unknown := [name for name in names if name not in scored]:
        raise ExposureError(f"report.models: {unknown[0]} has no scores; there are {', '.join(sorted(scored))}")
    if not study.is_whole_run and (given := given_reading(study)):
        # An order alone, as among keys that all commands share, must not move checkpoints to the end of the run.
        return {name: given if study.settings.training.positions else own.get(name) or given for name in names}
    if study.is_whole_run:
        return {name: own.get(name) or mixed(study, None) for name in names}
    return {name: mixed(study, None if study.settings.corpus.is_narrowed else own.get(name)) for name in names}


def summarise_models(
    study: Study,
    answers: Mapping[str, pd.DataFrame],
    shards: Mapping[str, Read],
    strata: Strata | None = None,
) -> list[ModelSummary]:
    """`strata` are the study's own unless others are given."""
    records, given, min_n = study.records.usable(), given_counts(study), study.settings.report.min_n
    sources = study.store.read("answers", ["model", "engine", "revision", "shortened"])
    sources = sources.group_by(["model", "engine", "revision"]).aggregate([("shortened", "sum")])
    source_of = {row["model"]: row for row in sources.to_pylist()}
    settings = {row["model"]: json.loads(row["settings"]) for row in study.store.read("models").to_pylist()}
    settings = {name: used for name, used in settings.items() if used}
    models = []
    for name, rows in answers.items():
        source, own = source_of[name], shards_of(shards[name])
        model: ModelSummary = {
            "model": name,
            "engine": source["engine"],
            "revision": source["revision"],
            "shards": None if own is None else len(own),
            "settings": settings.get(name),
            "shortened": source["shortened_sum"] or 0,
            **summarise_model(rows, strata or study.strata, min_n),
            "given_counts": recall_by_given_counts(rows, given, study.strata, min_n) if len(given) else [],
            "training": None,
        }
        was_asked = "ask" in records and name in settings
        asked = records["ask"].questions if was_asked else records["items"].items
        if (missing := asked - rows["question_id"].nunique()) > 0:
            model["unscored"]["not_answered"] = int(missing)
        models.append(model)
    return models


def comparisons(study: Study, answers: Mapping[str, pd.DataFrame], strata: Strata | None = None) -> list[Comparison]:
    """Compares each model with the one before it, on the questions that both answered."""
    edits, min_n, found = _edits(study), study.settings.report.min_n, []
    if edits and len(answers) < 2:
        raise ExposureError("report.edits needs two models in the store: before the edits, and after")
    for before, after in pairwise(answers):
        if len(both := paired(answers[before], answers[after])):
            changes, edited = (
                compare(both, strata or study.strata, min_n),
                editing(both, edits, min_n) if edits else None,
            )
            found.append(Comparison(before=before, after=after, strata=changes, editing=edited))
    return found


def _edits(study: Study) -> dict[str, list[str]] | None:
    if (path := study.settings.report.edits) is None:
        return None
    known, edits = set(study.store.read("items", ["item_id"])["item_id"].to_pylist()), {}
    for row, given, answers in read_edits(path):
        if (item_id := find_id(given, known)) is None or item_id in edits:
            raise row.error(f"the id {given} is there twice" if item_id else f"no item has the id {given}")
        edits[item_id] = answers
    return edits
