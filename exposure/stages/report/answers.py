"""Joins one model's scores with all that the report sets beside them: items, measures of exposure and baselines."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.items.questions import ADVERSARIAL, RETRIEVED
from exposure.language.answers import holds_an_answer
from exposure.stages.report.statistics.baselines import is_commonest_right
from exposure.stages.report.statistics.variants import VARIANT, numbers, with_one_plain_kind
from exposure.store.readings import matching, measures_of_questions
from exposure.store.records import ANSWER_KEY
from exposure.store.study import Study
from exposure.store.tables import one_of

_OF_THE_ANSWER = ["answer", "options", "right_rank", "right_probability"]
_KINDS_THAT_ASK_FOR_THE_OBJECT = ("template", "simple", "complex")


def answers_of(study: Study, model: str, measures: pa.Table) -> pd.DataFrame:
    """Rows of `scores`, with each one's answer, subject, relation, measures, stratum and baselines."""
    mine, records = one_of("model", [model]), study.records.stored()
    items = study.store.read("items", ["item_id", "subject", "relation", "subject_popularity"])
    table = (
        study.store.read("scores", where=mine)
        .join(study.store.read("answers", [*ANSWER_KEY, *_OF_THE_ANSWER], mine), ANSWER_KEY)
        .join(study.store.read("questions", ["question_id", "second_item_id"]), "question_id")
        .join(items, "item_id")
        .sort_by([(name, "ascending") for name in ANSWER_KEY])
    )
    answers = with_one_plain_kind(table.to_pandas().rename(columns={"subject_popularity": "popularity"}))
    answers["subject"] = answers["subject"].fillna(answers["item_id"])
    answers["abstained"] = table["abstained"].cast(pa.float64()).to_numpy()
    answers["has_span"] = answers["span"].notna().astype(float) if records["score"].has_spans else np.nan
    # Accuracy and calibration rest on `right`. NanoKnow's table keeps `em`.
    answers["right"] = answers[study.settings.report.correct]
    answers["error_kind"] = answers["error_kind"].astype(object).fillna("other").where(answers["right"] == 0, None)
    exposures = measures_of_questions(table, measures, records.get("count")).to_pandas()
    answers = answers.assign(**exposures, **_baselines(study, table, answers))
    answers["answer_in_passages"] = answers["question_id"].map(_answer_in_passages(study))
    return answers.assign(stratum=study.strata.of_all(answers["support"].to_numpy()))


def disputed_marks(model: str, answers: pd.DataFrame, correct: str) -> Iterator[str]:
    """Notes how far the judge and `em` are apart."""
    em, judge = numbers(answers, "em"), numbers(answers, "judge")
    lost, gained = int((em > judge).sum()), int((em < judge).sum())
    if lost or gained:
        yield (
            f"For {model}, the judge rejects {lost:,} of the {int(np.nansum(em)):,} replies that hold an accepted "
            f"answer, and accepts {gained:,} others. The figures rest on {correct}; report.correct chooses which."
        )


def _answer_in_passages(study: Study) -> dict[str, float]:
    """Tells a retriever that found nothing from a model that did not use what was found."""
    questions = study.store.read("questions", ["question_id", "answers", "passages"], one_of("condition", [RETRIEVED]))
    return {
        row["question_id"]: float(
            any(holds_an_answer(each, row["answers"], study.language) for each in row["passages"])
        )
        for row in questions.to_pylist()
        if row["passages"]
    }


def _baselines(study: Study, table: pa.Table, answers: pd.DataFrame) -> dict[str, np.ndarray]:
    all_items = study.store.read("items", ["item_id", "relation", "answers", "options"])
    items = matching(table, all_items, ["item_id"])
    questions = matching(table, study.store.read("questions", ["question_id", "answers"]), ["question_id"])
    # An imported answer may have no stored question, and was then marked against its item's answers.
    accepted = pc.if_else(pc.is_null(questions["question_id"]), items["answers"], questions["answers"])
    last_hop = matching(pa.table({"item_id": table["second_item_id"]}), all_items, ["item_id"])
    relation = pc.coalesce(last_hop["relation"], items["relation"]).to_pandas()
    groups = answers[VARIANT].assign(relation=relation).groupby([*VARIANT, "relation"], dropna=False).ngroup()
    given = pc.list_value_length(items["options"]).cast(pa.float64()).to_numpy()
    given = np.where(answers["kind"].isin(_KINDS_THAT_ASK_FOR_THE_OBJECT) & (given > 0), given, np.nan)
    return {
        "chance": 1 / np.where(answers["options"].isna(), given, numbers(answers, "options")),
        "commonest_answer": np.where(
            answers["kind"].isin(ADVERSARIAL), np.nan, is_commonest_right(accepted, groups.to_numpy())
        ),
    }
