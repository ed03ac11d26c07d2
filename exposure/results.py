"""Reads a study's tables as pandas frames, for `exposure.open`. Nothing here starts a JVM or writes to the store."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.analysis.strata import UNKNOWN, Strata
from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.facts.resources import load
from exposure.quiz.questions import INVENTED
from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store
from exposure.study.questions import usable_among
from exposure.study.records import Record, Records
from exposure.study.scored_answers import ANSWER_KEY, fingerprint_of_answers

_OF_THE_ITEM = ["subject", "relation", "object", "property", "subject_popularity", "object_popularity", "given_counts"]
_OF_THE_QUESTION = ["kind", "condition", "question", "answers", "passages", "second_item_id", "false_answer"]
_MEASURES = [
    *("support", "support_low", "support_high", "support_uncorrected", "support_strength", "distinct_support"),
    *("lexical_so", "lexical_sro", "subject_frequency"),
]
_OF_THE_SUPPORT = ["finding", "error_rates"]
_MARKS = [name for name in SCHEMAS["scores"].names if name not in (*SCHEMAS["answers"].names, *_OF_THE_QUESTION)]
_FIRST = [*ANSWER_KEY, "item_id", "subject", "relation", "object", "question", "answer", "em", "support", "stratum"]


class UnknownTable(ExposureError, AttributeError):
    """It is an `AttributeError` too, so that `hasattr` and a notebook's display code work on a study."""


class StudyTables:
    """A study's tables: `study.support` and `study["support"]` both read one, as it is at that moment."""

    def __init__(self, store: str | os.PathLike[str]) -> None:
        self._store = Store(os.fspath(store))
        try:
            is_a_study = any(map(self._store.exists, SCHEMAS))
        except Exception as error:
            if not is_the_users_to_mend(error):
                raise
            raise ExposureError(f"the store {self.location} cannot be read: {first_line(error)}") from error
        if not is_a_study:
            raise ExposureError(f"there is no study in {self.location}; give the folder that a run had as its `store`")

    @property
    def location(self) -> str:
        return self._store.location

    @property
    def tables(self) -> list[str]:
        """The names of the tables that the study has so far."""
        return sorted(filter(self._store.exists, SCHEMAS))

    def __getitem__(self, name: str) -> pd.DataFrame:
        """A table that no stage has written yet comes with its columns and no rows."""
        if name not in SCHEMAS:
            raise UnknownTable(f"a study has no table {name!r}; this one has {', '.join(self.tables)}")
        return self._store.read(name).to_pandas()

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *SCHEMAS]

    def __repr__(self) -> str:
        sizes = (f"  {name:<18}{self._store.count(name):>12,}" for name in self.tables)
        return "\n".join([f"Study in {self.location}, with these tables and numbers of rows:", *sizes])

    def results(self) -> pd.DataFrame:
        """Returns one row for each answer, with its item, question, support and scores.

        docs/python.md describes the columns.
        """
        current = usable_among(Records(self._store))
        answers = self._store.read("answers").sort_by([(name, "ascending") for name in ANSWER_KEY])
        scores = _matching(answers, self._store.read("scores"), ANSWER_KEY)
        items = _matching(
            answers,
            self._store.read("items", ["item_id", *_OF_THE_ITEM, "question", "answers", "options"]),
            ["item_id"],
        )
        questions = _questions_of(self._store, answers, items, scores)
        columns = {name: answers[name] for name in answers.column_names if name != "unit"}
        columns |= {name: items[name] for name in _OF_THE_ITEM} | {"item_options": items["options"]}
        columns |= {"accepted_answers" if name == "answers" else name: questions[name] for name in _OF_THE_QUESTION}
        columns |= _exposures_of(self._store, answers, questions, current)
        columns |= _current_marks(answers, scores, current)
        table = pa.table({name: columns[name] for name in (*_FIRST, *columns)})
        return table.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype()}.get)


def _matching(rows: pa.Table, other: pa.Table, on: Sequence[str]) -> pa.Table:
    """Returns the row of `other` that matches each of `rows`, or a row of nulls. No row is lost or doubled."""

    def keys(table: pa.Table) -> pa.ChunkedArray:
        return pc.binary_join_element_wise(*(table[name].cast(pa.string()) for name in on), "\x1f")

    return other.take(pc.index_in(keys(rows), keys(other), skip_nulls=True))


def _questions_of(store: Store, answers: pa.Table, items: pa.Table, scores: pa.Table) -> pa.Table:
    """An imported answer may have no stored question. Its item then gives the text and the accepted answers."""
    questions = _matching(answers, store.read("questions", ["question_id", *_OF_THE_QUESTION]), ["question_id"])
    is_implied = pc.and_(pc.is_null(questions["question_id"]), pc.equal(answers["engine"], "imported"))
    columns = {name: questions[name] for name in _OF_THE_QUESTION}
    columns |= {name: pc.if_else(is_implied, items[name], questions[name]) for name in ("question", "answers")}
    columns |= {name: pc.coalesce(questions[name], scores[name]) for name in ("kind", "condition")}
    return pa.table(columns | {"is_known": pc.or_kleene(pc.is_valid(questions["question_id"]), is_implied)})


def _exposures_of(
    store: Store, answers: pa.Table, questions: pa.Table, current: Mapping[str, Record]
) -> dict[str, pa.Array]:
    """Measures each answer's exposure as the report does: by its rarer hop, and in its model's own shards."""
    support, verified = store.read("support", ["item_id", *_MEASURES, *_OF_THE_SUPPORT]), current.get("verify")
    if verified is None and len(support):
        warnings.warn("support is out of date and is left out; run `exposure verify`", stacklevel=3)
        support = support.slice(0, 0)
    first = _matching(answers, support, ["item_id"])
    second = _matching(pa.table({"item_id": questions["second_item_id"]}), support, ["item_id"])
    with_own_shards = [
        row["model"]
        for row in store.read("models", ["model", "shards", "training"]).to_pylist()
        if verified and (row["training"] or row["shards"] not in (None, verified.details["shards"]))
    ]
    has_own_shards = _flags(pc.is_in(answers["model"], pa.array(with_own_shards, pa.string())))
    has_two_hops, is_known = _flags(pc.is_valid(questions["second_item_id"])), _flags(questions["is_known"])
    is_invented = _flags(pc.equal(questions["kind"], INVENTED))

    measures = {"item_support": _numbers(first["support"])}
    for name in _MEASURES:
        own, other = _numbers(first[name]), _numbers(second[name])
        values = np.where(is_known, np.where(has_two_hops, np.minimum(own, other), own), np.nan)
        # The table `support` is for other shards than such a model saw, and its answers hold only this one measure.
        in_own_shards = _numbers(answers["support"]) if name == "support" else np.nan
        measures[name] = np.where(is_invented, 0, np.where(has_own_shards, in_own_shards, values))

    # An answer's own stratum has the bounds that the study chose. Imported answers have none, and get the default ones.
    by_default = pa.array(Strata(load("config.yaml")["strata"]).of_all(measures["support"]), pa.string())
    strata = pc.if_else(np.isnan(measures["support"]), UNKNOWN, pc.coalesce(answers["stratum"], by_default))
    is_second = _numbers(second["support"]) < _numbers(first["support"])
    is_measured = ~np.isnan(measures["support"]) & ~is_invented & ~has_own_shards
    texts = {
        name: pc.if_else(is_measured, pc.if_else(is_second, second[name], first[name]), None)
        for name in _OF_THE_SUPPORT
    }
    return {name: pa.array(values) for name, values in measures.items()} | texts | {"stratum": strata}


def _current_marks(answers: pa.Table, scores: pa.Table, current: Mapping[str, Record]) -> dict[str, pa.Array]:
    """Blanks the scores if they were given to other answers, and says of each answer whether it is scored."""
    has_score = _flags(pc.is_valid(scores["model"]))
    scored = current.get("score")
    # Answers that were only added since, such as another model's, leave the earlier scores valid.
    are_current = scored is not None and any(
        fingerprint_of_answers(rows, current) == scored.details["answers"]
        for rows in (answers, answers.filter(has_score))
    )
    if has_score.any() and not are_current:
        warnings.warn("the scores are older than the answers and are left out; run `exposure score`", stacklevel=3)
    status = np.select(
        [_flags(pc.is_null(answers["answer"])), ~has_score],
        ["failed", "unscored"],
        "scored" if are_current else "out_of_date",
    )
    marks = {name: scores[name] if are_current else pa.nulls(len(scores), scores[name].type) for name in _MARKS}
    return marks | {"status": pa.array(status, pa.string())}


def _flags(column: pa.ChunkedArray) -> np.ndarray:
    return pc.fill_null(column, False).to_numpy()


def _numbers(column: pa.ChunkedArray) -> np.ndarray:
    return column.cast(pa.float64()).to_numpy()
