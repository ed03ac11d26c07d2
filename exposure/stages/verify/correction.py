"""Chooses the error rates that correct a study's support: the shipped ones, or those in labels on its own corpus."""

from collections import Counter
from typing import Any

import numpy as np
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.errors import ExposureError
from exposure.models.verifiers.panel import Panel
from exposure.progress import say
from exposure.resources import load
from exposure.stages.verify.error_rates import SAMPLING_ONLY, ErrorRates, Labels, StudyRates, grades_of
from exposure.stages.verify.verdicts import Judges, claims_of, with_verdicts
from exposure.store.bands import BAND_OF_THE_BEST, ranker_revision
from exposure.store.candidates import with_keys
from exposure.store.marks import random_marks
from exposure.store.study import Study

LEAST_LABELS = 10
_MARKED = "stated IS NOT NULL"
_COVERED = {
    "shipped": "the error rates that ship with the verifier",
    "audit": "the error rates in your marked audit sheets",
    "llm": "the error rates in an LLM's verdicts on a sample",
}

RATES_FILE, QUESTION_RATES_FILE = "error_rates.yaml", "question_error_rates.yaml"


def identity(study: Study, judges: Judges) -> list[object]:
    """Returns all that the rates depend on, beyond the verdicts. It raises if the chosen rates are not available."""
    settings, source = judges.panel.settings, _source(study, judges)
    shipped = shipped_rates_for(judges.panel)
    parts: list[object] = [source, shipped_rates().model_dump(), bool(shipped.facts)]
    if judges.panel.has_questions:
        parts += [shipped_rates(QUESTION_RATES_FILE).model_dump(), bool(shipped.questions)]
    if source == "llm":
        parts += [_labeller(study, judges).method, settings.llm_labels]
    return parts


def error_rates(study: Study, judges: Judges) -> StudyRates:
    """Returns the study's error rates. Call it after `evidence` is written, since the labels are on its passages."""
    source = _source(study, judges)
    if source == SAMPLING_ONLY:
        return StudyRates()
    shipped = shipped_rates_for(judges.panel)
    if source == "shipped":
        return shipped
    evidence = study.frames.read("evidence").where(F.col("score").isNotNull() & F.col("band").isNotNull())
    evidence = with_keys(study, evidence).withColumn("is_fact", F.col("subject_start").isNotNull())
    evidence = evidence.withColumn("band", F.when(F.col("is_best"), BAND_OF_THE_BEST).otherwise(F.col("band")))
    labelled = _marked(study, evidence) if source == "audit" else _labelled_by_an_llm(study, evidence, judges)
    columns = "key", "is_fact", "band", "score", "stated", "cell", "population"
    rows = [row.asDict() for row in sorted(labelled.where(_MARKED).select(*columns).collect())]

    def fitted(is_fact: bool, start: ErrorRates) -> ErrorRates | None:
        own = [row for row in rows if row["is_fact"] == is_fact]
        if len(own) >= LEAST_LABELS:
            return start.from_labels(_as_labels(own, judges.panel.settings.threshold), source)
        if judges.panel.has_facts if is_fact else judges.panel.has_questions:
            kind = "facts" if is_fact else "questions"
            say(f"verify: the labels on {kind} are not used, since it takes {LEAST_LABELS} and there are {len(own)}")
        return None

    of_facts = fitted(True, shipped.facts or ErrorRates.unmeasured(shipped_rates().statement_bands))
    usual = shipped_rates(QUESTION_RATES_FILE)
    of_questions = fitted(False, shipped.questions or ErrorRates.unmeasured(usual.statement_bands, usual.missed))
    return StudyRates(facts=of_facts or shipped.facts, questions=of_questions or shipped.questions)


def say_what_is_covered(study: Study) -> None:
    items = Counter(study.store.read("support", ["error_rates"], "verified > 0")["error_rates"].to_pylist())
    for source, count in sorted(items.items()):
        if source == SAMPLING_ONLY:
            say(
                f"verify: for {count:,} items the verdicts are taken as true, so the intervals cover sampling only; "
                "see `The verifier's errors` in docs/method.md"
            )
        else:
            say(f"verify: the support of {count:,} items is corrected by {_COVERED[source]}")


def _source(study: Study, judges: Judges) -> str:
    asked, has_marks = judges.panel.settings.error_rates, bool(random_marks(study.store))
    if asked == "audit" and not has_marks:
        raise ExposureError(
            "verify.error_rates=audit needs marks that are a random sample, and the store has none; "
            "run `exposure audit evidence`, mark the sheet from its top, and run `exposure audit SHEET`"
        )
    if asked == "shipped" and shipped_rates_for(judges.panel) == StudyRates():
        raise ExposureError(
            "verify.error_rates=shipped holds only for English items that a shipped model verifies alone, "
            "with verify.threshold=0.5; choose auto, audit, llm or none"
        )
    return asked if asked != "auto" else "audit" if has_marks else "shipped"


def _marked(study: Study, evidence: DataFrame) -> DataFrame:
    marks = study.frames.read("marks").where(F.col("key").isin([row["key"] for row in random_marks(study.store)]))
    return evidence.join(F.broadcast(marks), "key", "inner")


def _labeller(study: Study, judges: Judges) -> Judges:
    if judges.panel.members.engine:
        raise ExposureError(
            "verify.error_rates=llm would have verify.model check its own verdicts; "
            "choose other verifiers, as with verify.verifiers=relation verify.questions=reader"
        )
    return Judges.of(study, judges.panel.settings.model_copy(update={"verifiers": ["llm"], "questions": "llm"}))


def _labelled_by_an_llm(study: Study, evidence: DataFrame, judges: Judges) -> DataFrame:
    """Has an LLM label a sample of the accepted and of the rejected passages in each band."""
    cell, is_accepted = Window.partitionBy("cell"), F.col("score") >= judges.panel.settings.threshold
    sample = (
        evidence.withColumn("cell", F.concat_ws(" ", "is_fact", "band", is_accepted))
        .withColumn("population", F.count("*").over(cell))
        .withColumn("place", F.row_number().over(cell.orderBy("key")))
        .where(F.col("place") <= judges.panel.settings.llm_labels)
    )
    labeller = _labeller(study, judges)
    # The label is on the very passage that the verifier scored.
    sample = sample.withColumn("other_passages", F.lit(None).cast("string"))
    claims = claims_of(study, sample.withColumnRenamed("score", "own_score").drop("reason"), labeller)
    judged = with_verdicts(study, claims, labeller)
    return judged.withColumns({"stated": F.col("score") >= 0.5, "score": F.col("own_score")})


def _as_labels(rows: list[dict[str, Any]], threshold: float) -> Labels:
    labelled = Counter(row["cell"] for row in rows)
    band, score, stated = (np.array([row[name] for row in rows]) for name in ("band", "score", "stated"))
    weight = np.array([row["population"] / labelled[row["cell"]] for row in rows])
    return Labels(band, grades_of(score, threshold), stated, weight)


def shipped_rates(file: str = RATES_FILE) -> ErrorRates:
    return ErrorRates.model_validate(load(file)["rates"])


def shipped_rates_for(panel: Panel) -> StudyRates:
    """Returns the shipped rates for each kind of item, if they were measured with this verifier and language."""
    settings = panel.settings

    def hold(file: str, **now: object) -> bool:
        measured = load(file)
        is_same = all(measured[name] == value for name, value in now.items())
        return is_same and measured["threshold"] == settings.threshold and measured["language"] == panel.language.code

    of_facts = hold(RATES_FILE, relation_model=panel.revisions.get("relation"), ranker=ranker_revision())
    of_questions = hold(QUESTION_RATES_FILE, reader_model=panel.revisions.get("reader"))
    return StudyRates(
        facts=shipped_rates() if of_facts and set(settings.verifiers) == {"relation"} else None,
        questions=shipped_rates(QUESTION_RATES_FILE) if of_questions else None,
    )
