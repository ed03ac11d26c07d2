"""The figures of the report: each model's scores beside its exposures, and the models beside each other."""

import json
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.analysis.comparison import compare, editing, paired
from exposure.analysis.summary import summarise_model, with_one_plain_kind
from exposure.errors import ExposureError
from exposure.items.files import read_edits
from exposure.quiz.questions import INVENTED
from exposure.report.summary import Comparison, ModelSummary
from exposure.stages.score import ANSWER_KEY
from exposure.store.tables import one_of
from exposure.study.exposures import shards_of_models
from exposure.study.questions import usable_records
from exposure.study.study import Study

_MEASURES = ["support", "lexical_so", "lexical_sro", "subject_frequency"]


def reported_models(study: Study) -> dict[str, list[str] | None]:
    """The models to report, in order, each with its own shards. None stands for the shards of the report."""
    own = shards_of_models(study)
    scored = set(pc.unique(study.store.read("scores", ["model"])["model"]).to_pylist())
    names = study.settings.report.models or [*(name for name in own if name in scored), *sorted(scored - set(own))]
    if unknown := [name for name in names if name not in scored]:
        raise ExposureError(f"report.models: {unknown[0]} has no scores; there are {', '.join(sorted(scored))}")
    is_overruled = study.settings.corpus.is_narrowed and not study.is_whole_run
    return {name: None if is_overruled else own.get(name) for name in names}


def answers_of(study: Study, model: str, measures: pa.Table) -> pd.DataFrame:
    """Rows of `scores`, with each one's answer, subject, relation, measures and stratum."""
    mine = one_of("model", [model])
    items = study.store.read("items", ["item_id", "subject", "relation", "subject_popularity"])
    table = (
        study.store.read("scores", where=mine)
        .join(study.store.read("answers", [*ANSWER_KEY, "answer"], mine), ANSWER_KEY)
        .join(study.store.read("questions", ["question_id", "second_item_id"]), "question_id")
        .join(items, "item_id")
        .sort_by([(name, "ascending") for name in ANSWER_KEY])
    )
    answers = table.to_pandas().rename(columns={"subject_popularity": "popularity"})
    answers["subject"] = answers["subject"].fillna(answers["item_id"])
    answers["abstained"] = table["abstained"].cast(pa.float64()).to_numpy()
    first, second = (pc.index_in(table[name], measures["item_id"]) for name in ("item_id", "second_item_id"))
    for name in _MEASURES:
        own, other = (measures[name].take(rows).cast(pa.float64()).to_numpy() for rows in (first, second))
        rarer = np.where(answers["second_item_id"].isna(), own, np.minimum(own, other))
        answers[name] = np.where(answers["kind"] == INVENTED, 0, rarer)
    return with_one_plain_kind(answers.assign(stratum=study.strata.of_all(answers["support"].to_numpy())))


def summarise_models(
    study: Study, answers: Mapping[str, pd.DataFrame], shards: Mapping[str, list[str] | None]
) -> list[ModelSummary]:
    records = usable_records(study)
    sources = study.store.read("answers", ["model", "engine", "revision", "shortened"])
    sources = sources.group_by(["model", "engine", "revision"]).aggregate([("shortened", "sum")])
    source_of = {row["model"]: row for row in sources.to_pylist()}
    settings = {row["model"]: json.loads(row["settings"]) for row in study.store.read("models").to_pylist()}
    models = []
    for name, rows in answers.items():
        source, own = source_of[name], shards[name]
        model: ModelSummary = {
            "model": name,
            "engine": source["engine"],
            "revision": source["revision"],
            "shards": len(own) if own else None,
            "settings": settings.get(name),
            "shortened": source["shortened_sum"] or 0,
            **summarise_model(rows, study.strata, study.settings.report.min_n),
        }
        was_asked = "ask" in records and name in settings
        asked = records["ask"].details["questions"] if was_asked else records["items"].details["items"]
        if (missing := asked - rows["question_id"].nunique()) > 0:
            model["unscored"]["not_answered"] = int(missing)
        models.append(model)
    return models


def comparisons(study: Study, answers: Mapping[str, pd.DataFrame]) -> list[Comparison]:
    """Compares each model with the one before it, on the questions that both answered."""
    edits, min_n, found = _edits(study), study.settings.report.min_n, []
    if edits and len(answers) < 2:
        raise ExposureError("report.edits needs two models in the store: before the edits, and after")
    for before, after in pairwise(answers):
        if len(both := paired(answers[before], answers[after])):
            strata, edited = compare(both, study.strata, min_n), editing(both, edits, min_n) if edits else None
            found.append(Comparison(before=before, after=after, strata=strata, editing=edited))
    return found


def _edits(study: Study) -> dict[str, list[str]] | None:
    if (path := study.settings.report.edits) is None:
        return None
    known, edits = set(study.store.read("items", ["item_id"])["item_id"].to_pylist()), {}
    for row, item_id, answers in read_edits(path):
        if item_id not in known or item_id in edits:
            raise row.error(f"the id {item_id} is there twice" if item_id in edits else f"no item has the id {item_id}")
        edits[item_id] = answers
    return edits
