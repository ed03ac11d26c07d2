"""What the pages read from a study. Whatever covers all items is kept until one of its tables changes."""

import json
import shlex
from collections.abc import Callable, Sequence
from threading import RLock
from typing import Any, NamedTuple, TypeVar, get_args

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from pydantic import BaseModel, FiniteFloat, PositiveInt

from exposure.items.questions import CLOSED_BOOK, GIVEN, TEMPLATE
from exposure.own_files import OwnFiles
from exposure.settings import Kind, Protocol, Settings
from exposure.store.choices import last_command
from exposure.store.marks import identity_of_audits
from exposure.store.readings import reads_in, stored_measures
from exposure.store.records import by_stage
from exposure.store.study import Study
from exposure.strata import Strata

ROWS_OF_A_PAGE = 50
CONFIDENCES = ["option_probability", "span_probability", "answer_probability"]
"""A reply's confidence is the first of these that it has."""
SORTED_BY = ("name", "relation", "support", "right", "confidence")

T = TypeVar("T")


class Step(NamedTuple):
    """What the user should run next, and why."""

    why: str
    command: str


class Query(BaseModel):
    """The state of the list of items, as its address holds it."""

    q: str = ""
    model: str = ""
    relation: str = ""
    stratum: str = ""
    right: str = ""
    least: FiniteFloat | None = None
    most: FiniteFloat | None = None
    least_confidence: FiniteFloat | None = None
    most_confidence: FiniteFloat | None = None
    sort: str = "-support"
    page: PositiveInt = 1


class Reader:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.store = settings, Study(settings).store
        self._kept: dict[str, tuple[object, Any]] = {}
        self._lock = RLock()

    def kept(self, name: str, tables: Sequence[str], make: Callable[[], T], *more: object) -> T:
        """What `make` gives. It is made again only if these tables, or the values in `more`, have changed."""
        store = self.store
        opened = (store.open(table) if store.exists(table) else None for table in tables)
        state = [*((each.metadata().id, each.version()) if each else None for each in opened), *more]
        with self._lock:
            if self._kept.get(name, (None,))[0] != state:
                self._kept[name] = state, make()
            return self._kept[name][1]

    def study(self) -> Study:
        """The study with the strata, the relations and the language that its stages had, unless others were typed."""

        def make() -> Study:
            records, command = Study(self._settings).records.stored(), last_command(self.store)
            used: dict[str, object] = {"strata": command.settings["strata"]} if command else {}
            used |= {"relations": records["verify"].relation_files} if "verify" in records else {}
            used |= {"language": records["count"].language} if "count" in records else {}
            changes = {name: value for name, value in used.items() if name not in self._settings.typed}
            return self.kept("settings", [], lambda: Study(self._settings.model_copy(update=changes)), changes)

        return self.kept("study", ["stages", "choices"], make)

    def report_file(self, name: str) -> bytes | None:
        return OwnFiles(self.store.path("report")).read(name)

    def summary(self) -> dict[str, Any]:
        """The parts of the report's summary.json that the pages need. It is empty if there is no report."""
        text = self.report_file("summary.json")

        def make() -> dict[str, Any]:
            try:
                whole = json.loads(text or b"")
                return {name: whole[name] for name in ("strata", "provenance")}
            except (ValueError, KeyError, TypeError):
                return {}

        return self.kept("summary", [], make, text)

    def next_step(self) -> Step | None:
        summary = self.summary()
        step = self.kept("step", ["stages", "answers", "scores", "marks"], lambda: self._next_step(summary), summary)
        return step and step._replace(command=f"{step.command} {shlex.quote(f'store={self._settings.store}')}")

    def _next_step(self, summary: dict[str, Any]) -> Step | None:
        records = self.study().records
        usable, stored = records.usable(), records.stored()
        if not stored:
            if last_command(self.store):
                return Step("No stage has finished yet.", "exposure resume")
            return Step("There is no study here yet.", "exposure run corpus.path=SHARDS items.path=FACTS")
        # Answers that were made elsewhere need no `ask` and no `answer`, and not even a corpus.
        is_imported = "score" in usable and "ask" not in stored
        for stage in ("count", "verify", "ask", "answer", "score"):
            if stage not in usable and not (is_imported and (stage != "verify" or "count" not in stored)):
                state = "is out of date" if stage in stored else "has not finished"
                keys = " corpus.path=SHARDS" if stage == "count" else ""
                return Step(f"The stage {stage} {state}.", f"exposure {stage}{keys}")
        if usable["score"].answers != records.fingerprint_of_answers():
            return Step("The answers have changed since they were scored.", "exposure score")
        if older := [stage for stage, record in by_stage(usable).items() if record.is_from_older_code]:
            why = f"Older code made the results of {', '.join(sorted(older))}, and today's would give others."
            return Step(why, "exposure run corpus.path=SHARDS")
        verified = usable.get("verify")
        if verified and verified.identities and verified.audit_marks != identity_of_audits(self.store):
            return Step("The error rates do not follow the latest marks of the audit yet.", "exposure verify")
        if verified and verified.groups_are_stale:
            return Step("The groups of documents do not follow your corrections yet.", "exposure verify")
        if not summary:
            return Step("There is no report yet.", "exposure report")
        made_from = summary["provenance"]
        is_older = made_from["stages"].get("verify", {}).get("fingerprint") != (verified and verified.fingerprint)
        if is_older or made_from["tables"].get("scores") != self.store.open("scores").version():
            return Step("The study has changed since the report was written.", "exposure report")
        return None

    def models(self) -> list[str]:
        return list(self.kept("replies", ["scores"], self._replies))

    def relations(self) -> list[str]:
        return self.kept("relations", ["items"], lambda: sorted(self._items()["relation"].dropna().unique()))

    def find(self, query: Query) -> pd.DataFrame:
        """The items that fit the query, in its order. `query.model` is one of `models`, or empty if there are none."""
        rows = self._listed(query.model)
        fits = np.ones(len(rows), bool)
        for word in query.q.lower().split():
            fits &= rows["words"].str.contains(word, regex=False)
        if query.relation:
            fits &= rows["relation"] == query.relation
        if query.stratum:
            strata = Strata(self.summary().get("strata") or self.study().settings.strata)
            fits &= strata.of_all(rows["support"].to_numpy()) == query.stratum
        tests = {"scored": rows["right"].notna(), "right": rows["right"] >= 0.5, "wrong": rows["right"] < 0.5}
        fits &= tests.get(query.right, True)
        # Support is an estimate, which the pages and the strata round to whole documents.
        documents = np.floor(rows["support"] + 0.5)
        for values, least, most in (
            (documents, query.least, query.most),
            (100 * rows["confidence"], query.least_confidence, query.most_confidence),
        ):
            fits &= (least is None or values >= least) & (most is None or values <= most)
        column = query.sort.removeprefix("-") if query.sort.removeprefix("-") in SORTED_BY else "support"
        return rows[fits].sort_values(column, ascending=not query.sort.startswith("-"), kind="stable")

    def _listed(self, model: str) -> pd.DataFrame:
        """Every item, with its support in what the model has read and the model's reply to its plainest question."""

        def make() -> pd.DataFrame:
            rows, verified = self._items(), self.study().records.current().get("verify")
            columns = ["support", "support_low", "support_high"]
            if verified:
                measures = stored_measures(self.store, verified, reads_in(self.store).get(model))
                rows = rows.join(measures.select(["item_id", *columns]).to_pandas().set_index("item_id"))
            if model:
                rows = rows.join(self.kept("replies", ["scores"], self._replies)[model])
            numbers = [*columns, "right", "confidence"]
            return rows.assign(**rows.reindex(columns=numbers).astype(float))

        return self.kept("listed", ["items", "support", "reading_support", "scores", "models", "stages"], make, model)

    def _items(self) -> pd.DataFrame:
        def make() -> pd.DataFrame:
            names = ["subject", "relation", "object", "question"]
            table = self.store.read("items", ["item_id", *names, "subject_aliases", "answers"])
            lists = (pc.binary_join(table[name], " ") for name in ("subject_aliases", "answers"))
            texts = [*(table[name] for name in ("item_id", *names)), *lists]
            words = pc.utf8_lower(pc.binary_join_element_wise(*texts, " ", null_handling="replace"))
            rows = table.select(["item_id", *names]).append_column("words", words).to_pandas().set_index("item_id")
            rows["name"] = rows["subject"].fillna(rows["question"])
            return rows.sort_values(["name", "item_id"])

        return self.kept("items", ["items"], make)

    def _replies(self) -> dict[str, pd.DataFrame]:
        """For each model, how it did on each item in its plainest way of being asked, which the report leads with."""
        way = ["kind", "condition", "protocol"]
        scores = self.store.read("scores", ["model", "item_id", *way, "judge", *CONFIDENCES]).to_pandas()
        scores["kind"] = scores["kind"].replace(GIVEN, TEMPLATE)
        scores = scores.assign(right=scores["judge"], confidence=scores[CONFIDENCES].bfill(axis=1).iloc[:, 0])
        orders, found = (get_args(Kind), (CLOSED_BOOK,), get_args(Protocol)), {}
        in_order = dict.fromkeys([*reads_in(self.store), *sorted(scores["model"].unique())])
        for model in in_order:
            if len(own := scores[scores["model"] == model]):
                ways = own[way].drop_duplicates().itertuples(index=False)
                plainest = min(
                    ways, key=lambda each: [(*order, n).index(n) for n, order in zip(each, orders, strict=True)]
                )
                found[model] = (
                    own[(own[way] == list(plainest)).all(axis=1)].groupby("item_id")[["right", "confidence"]].mean()
                )
        return found
