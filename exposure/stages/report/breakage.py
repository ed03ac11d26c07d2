"""Checks each reported model for answers that look broken."""

from collections.abc import Mapping

import pandas as pd

from exposure.stages.answer.breakage import Asked, ModelWarning, symptom_of, warning_about
from exposure.stages.report.display.summary import ModelSummary
from exposure.stages.report.statistics.variants import RANKING
from exposure.stages.score import IMPORTED
from exposure.store.study import Study


def warnings_of(study: Study, models: list[ModelSummary], answers: Mapping[str, pd.DataFrame]) -> list[ModelWarning]:
    stored = study.store.read("questions", ["question_id", "kind", "question", "answers"])
    asked: dict[str, Asked] = {row["question_id"]: row for row in stored.to_pylist()}
    # An imported answer has no stored question, so its item stands in for one.
    items = {
        row["item_id"]: Asked(kind="given", question=row["question"] or row["subject"], answers=row["answers"])
        for row in study.store.read("items", ["item_id", "subject", "question", "answers"]).to_pylist()
    }
    found = []
    for model in models:
        own = answers[model["model"]]
        # A ranked answer is one of the options, and always choosing the same one is a result and not a fault.
        rows = own.loc[own["protocol"] != RANKING, ["question_id", "item_id", "answer"]].dropna()
        keys = zip(rows["question_id"].tolist(), rows["item_id"].tolist(), strict=True)
        questions = [asked.get(question_id) or items[item_id] for question_id, item_id in keys]
        if symptom := symptom_of(rows["answer"].tolist(), questions):
            found.append(warning_about(model["model"], symptom, is_imported=model["engine"] == IMPORTED))
    return found
