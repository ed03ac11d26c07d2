"""Reads a study's tables as pandas frames, for `exposure.open`. Nothing here starts a JVM or writes to the store."""

import os
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.resources import load
from exposure.store.choices import last_command
from exposure.store.migration import MigratingStore
from exposure.store.readings import MEASURES, matching, measures_of_questions, reads_in, stored_measures
from exposure.store.records import ANSWER_KEY, Finished, Records
from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store
from exposure.strata import Strata

_OF_THE_ITEM = ["subject", "relation", "object", "property", "subject_popularity", "object_popularity", "given_counts"]
_OF_THE_QUESTION = ["kind", "condition", "question", "answers", "passages", "second_item_id", "false_answer"]
_MARKS = [name for name in SCHEMAS["scores"].names if name not in (*SCHEMAS["answers"].names, *_OF_THE_QUESTION)]
_FIRST = [
    *ANSWER_KEY,
    "item_id",
    "subject",
    "relation",
    "object",
    "question",
    "answer",
    "judge",
    "em",
    "support",
    "stratum",
]


class UnknownTable(ExposureError, AttributeError):
    """No such table exists. This is also an `AttributeError`, so that `hasattr` and notebooks work on a study."""


class StudyTables:
    """A study's tables: `study.support` and `study["support"]` both read one, as it is at that moment."""

    def __init__(self, store: str | os.PathLike[str]) -> None:
        self._store = MigratingStore(os.fspath(store))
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
        """Reads one table. If no stage has written it yet, the frame has its columns and no rows."""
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

        docs/running.md describes the columns.
        """
        current = Records(self._store).usable()
        answers = self._store.read("answers").sort_by([(name, "ascending") for name in ANSWER_KEY])
        scores = matching(answers, self._store.read("scores"), ANSWER_KEY)
        items = matching(
            answers,
            self._store.read("items", ["item_id", *_OF_THE_ITEM, "question", "answers", "options"]),
            ["item_id"],
        )
        questions = _questions_of(self._store, answers, items, scores)
        columns = {name: answers[name] for name in answers.column_names if name != "unit"}
        columns |= {name: items[name] for name in _OF_THE_ITEM} | {"item_options": items["options"]}
        columns |= {"accepted_answers" if name == "answers" else name: questions[name] for name in _OF_THE_QUESTION}
        columns |= _exposures_of(self._store, answers, questions, current)
        columns |= _current_marks(Records(self._store), answers, scores)
        table = pa.table({name: columns[name] for name in (*_FIRST, *columns)})
        return table.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype()}.get)


def _questions_of(store: Store, answers: pa.Table, items: pa.Table, scores: pa.Table) -> pa.Table:
    """Returns each answer's question. For an imported answer with no stored question, its item stands in."""
    questions = matching(answers, store.read("questions", ["question_id", *_OF_THE_QUESTION]), ["question_id"])
    is_implied = pc.and_(pc.is_null(questions["question_id"]), pc.equal(answers["engine"], "imported"))
    columns = {name: questions[name] for name in _OF_THE_QUESTION}
    columns |= {name: pc.if_else(is_implied, items[name], questions[name]) for name in ("question", "answers")}
    columns |= {name: pc.coalesce(questions[name], scores[name]) for name in ("kind", "condition")}
    return pa.table(columns | {"is_known": pc.or_kleene(pc.is_valid(questions["question_id"]), is_implied)})


def _exposures_of(store: Store, answers: pa.Table, questions: pa.Table, current: Finished) -> dict[str, pa.Array]:
    """Measures each answer's exposure in its model's own shards, or else in those of `verify`."""
    support = store.read("support", MEASURES.names)
    if "verify" not in current and len(support):
        warnings.warn("support is out of date and is left out; run `exposure verify`", stacklevel=3)
        support = support.slice(0, 0)
    # An answer to a question that is no longer asked may have had a second hop, so its exposure is unknown.
    item_ids = pc.if_else(questions["is_known"], answers["item_id"], None)
    asked = questions.select(["second_item_id", "kind"]).append_column("item_id", item_ids)
    own, parts, start = _own_measures(store, current), [], 0
    # The answers are sorted by model.
    for model in pc.value_counts(answers["model"]).to_pylist():
        rows = asked.slice(start, model["counts"])
        parts.append(measures_of_questions(rows, own.get(model["values"], support), current.get("count")))
        start += model["counts"]
    found = pa.concat_tables(parts or [measures_of_questions(asked, support, None)])

    # A stored stratum is kept, with the bounds that it was given under, unless the answer's support has changed since.
    command = last_command(store)
    bounds = (command.settings if command else load("config.yaml"))["strata"]
    anew = pa.array(Strata(bounds).of_all(found["support"].to_numpy()), pa.string())
    has_changed = pc.or_kleene(pc.is_null(found["support"]), pc.not_equal(answers["support"], found["support"]))
    has_changed = pc.or_kleene(has_changed, pc.is_null(answers["support"]))
    strata = pc.if_else(_flags(has_changed), anew, pc.coalesce(answers["stratum"], anew))
    columns = dict(zip(found.column_names, found.columns, strict=True))
    return {"item_support": matching(answers, support, ["item_id"])["support"], **columns, "stratum": strata}


def _own_measures(store: Store, current: Finished) -> dict[str, pa.Table]:
    """The measures of each model that has read other shards than `verify` saw, or has a training order."""
    own = {}
    for model, read in reads_in(store).items() if "verify" in current else ():
        if read is not None and read != current["verify"].shards:
            own[model] = stored_measures(store, current["verify"], read)
            if not len(own[model]):
                warnings.warn(f"the exposure of {model} is older than verify; run `exposure report`", stacklevel=4)
    return own


def _current_marks(records: Records, answers: pa.Table, scores: pa.Table) -> dict[str, pa.Array]:
    """Blanks the scores if they were given to other answers, and says of each answer whether it is scored."""
    has_score = _flags(pc.is_valid(scores["model"]))
    scored = records.usable().get("score")
    # Answers that were only added since, such as another model's, leave the earlier scores valid.
    are_current = scored is not None and any(
        records.fingerprint_of_answers(rows) == scored.answers for rows in (answers, answers.filter(has_score))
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
