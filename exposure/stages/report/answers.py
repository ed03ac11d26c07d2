"""Loads one model's answers with all that the report sets beside them, and picks them by the way of asking."""

from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.items.questions import ADVERSARIAL, GIVEN, INVENTED, RETRIEVED, TEMPLATE
from exposure.language.answers import holds_an_answer
from exposure.settings import Condition, Kind, Protocol
from exposure.stages.ask import condition_names
from exposure.store.readings import matching, measures_of_questions
from exposure.store.records import ANSWER_KEY
from exposure.store.study import Study
from exposure.store.tables import one_of

RANKING = "ranking"
VARIANT = ["kind", "condition", "protocol"]
_ORDERS = (get_args(Kind), condition_names(get_args(Condition), range(1, 5)), get_args(Protocol))
SAME_QUESTION = ["question_id", "protocol", "run"]
"""The columns by which two models' answers are paired."""
_OF_THE_ANSWER = ["answer", "options", "right_rank", "right_probability"]
_KINDS_THAT_ASK_FOR_THE_OBJECT = ("template", "simple", "complex")


class Variant(NamedTuple):
    """One way of asking."""

    kind: str
    condition: str
    protocol: str


def answers_of(study: Study, model: str, measures: pa.Table) -> pd.DataFrame:
    """The model's rows of `scores`, with more columns.

    `right` is 1 or 0 by the mark that `report.correct` chooses, and NaN for an answer that has no score. The item gives
    `subject`, `relation` and `popularity`, and `measures` give `support`, its interval and the lexical counts. `chance`
    and `commonest_answer` are each baseline's chance of being right.
    """
    mine, records = one_of("model", [model]), study.records.stored()
    items = study.store.read("items", ["item_id", "subject", "relation", "subject_popularity"])
    table = (
        study.store.read("scores", where=mine)
        .join(study.store.read("answers", [*ANSWER_KEY, *_OF_THE_ANSWER], mine), ANSWER_KEY)
        .join(study.store.read("questions", ["question_id", "second_item_id"]), "question_id")
        .join(items, "item_id")
        .sort_by([(name, "ascending") for name in ANSWER_KEY])
    )
    answers = table.to_pandas().rename(columns={"subject_popularity": "popularity"})
    # An item's own question only takes its template's place, so the two kinds are reported as one.
    answers["kind"] = answers["kind"].replace(GIVEN, TEMPLATE)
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


def variants_of(answers: pd.DataFrame) -> list[Variant]:
    """Lists the ways in which these answers were asked for, with the plainest first."""
    found = map(Variant._make, answers[VARIANT].drop_duplicates().itertuples(index=False))
    return sorted(found, key=lambda own: [(*order, name).index(name) for name, order in zip(own, _ORDERS, strict=True)])


def rows_of(answers: pd.DataFrame, variant: Variant) -> np.ndarray:
    return np.logical_and.reduce(
        [(answers[name] == value).to_numpy() for name, value in zip(VARIANT, variant, strict=True)]
    )


def plainest(answers: pd.DataFrame) -> np.ndarray:
    """Tells which rows answer the plainest questions."""
    return rows_of(answers, variants_of(answers)[0])


def about_one_item(answers: pd.DataFrame) -> pd.DataFrame:
    """The scored answers to the plainest questions, without those that have two hops or an invented subject.

    An item's own counts and times say nothing about such a question.
    """
    is_about_the_item = answers["second_item_id"].isna() & (answers["kind"] != INVENTED)
    return answers[plainest(answers) & answers["right"].notna() & is_about_the_item]


def numbers(rows: pd.DataFrame, column: str) -> np.ndarray:
    """A column as floats, with NaN for what is unknown."""
    return rows[column].to_numpy(float, na_value=np.nan)


def as_records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows as dictionaries, with None for what is unknown."""
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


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


def is_commonest_right(accepted: pa.ChunkedArray, groups: np.ndarray) -> np.ndarray:
    """Tells for each question whether it accepts its group's commonest answer. It is NaN if it accepts none.

    `accepted` has each question's answers, with the main one first. A tie goes to the first in the alphabet.
    """
    lists = accepted.combine_chunks()
    row = pc.list_parent_indices(lists).to_numpy()
    text = pd.factorize(pc.utf8_lower(pc.list_flatten(lists)).to_pandas(), sort=True)[0]
    is_main = np.diff(row, prepend=-1) > 0
    counts = pd.DataFrame({"group": groups[row][is_main], "text": text[is_main]}).groupby(["group", "text"]).size()
    ranked = counts.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("group")
    is_hit = text == ranked.set_index("group")["text"].reindex(groups[row]).to_numpy()
    hits, names = (np.bincount(row, weights, len(lists)) for weights in (is_hit, None))
    return np.where(names > 0, hits > 0, np.nan)
