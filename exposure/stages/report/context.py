"""Loads what all sections read: the study, its records, its strata, and each model's answers and exposure."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.errors import ExposureError
from exposure.items.questions import GIVEN
from exposure.progress import say
from exposure.stages.answer import Asked, ModelWarning, symptom_of, warning_about
from exposure.stages.report.answers import RANKING, Variant, answers_of, plainest, variants_of
from exposure.stages.report.resampling import Sample
from exposure.stages.score import IMPORTED, require_scores
from exposure.stages.verify import ShardSet, chosen_shard_set, given_reading, measures_of, mixed
from exposure.store.readings import Read, Reading, reads_of_models, shards_of
from exposure.store.records import Finished
from exposure.store.study import Study
from exposure.store.tables import Store
from exposure.strata import Strata

_MEASURING = (
    "report: the support in these shards or weights is not stored yet, so it is measured first, "
    "which may start Spark and the verifier"
)


@dataclass(eq=False)
class Model:
    """One model of the report."""

    name: str
    engine: str
    revision: str | None
    settings: dict[str, Any] | None
    """The settings of each protocol that it answered under. None if its answers were made elsewhere."""
    shortened: int
    """The number of its prompts whose passages were cut to fit."""
    read: Read
    """What its exposure is counted over. None stands for the shards of the report."""
    measures: pa.Table
    """Each item's support and other measures of exposure in what it read."""
    answers: pd.DataFrame
    """All its answers, scored or not. `answers_of` lists the columns."""
    scored: Sample
    """Its scored answers, under every way of asking."""
    breakage: ModelWarning | None
    """Says why its answers look broken, if they do."""

    @cached_property
    def variants(self) -> list[Variant]:
        return variants_of(self.answers)

    @property
    def asked(self) -> Variant:
        """The plainest way in which it was asked. Its main figures are for that one."""
        return self.variants[0]

    @cached_property
    def main(self) -> Sample:
        """Its scored answers to the plainest questions."""
        return self.scored.asked(self.asked)

    @property
    def is_ranked(self) -> bool:
        """Whether its main figures come from choosing an option, which is easier than writing an answer."""
        return self.asked.protocol == RANKING

    @property
    def shards(self) -> int | None:
        """The number of shards of its own. None if it is reported on those of the report."""
        own = shards_of(self.read)
        return None if own is None else len(own)

    @property
    def reading(self) -> Reading | None:
        """Its training order or its mixture, if it has one."""
        return self.read if isinstance(self.read, Reading) else None


Models = Sequence[Model]


@dataclass
class Context:
    study: Study
    records: Finished
    """What each finished stage ran with, which may differ from the settings of this command."""
    chosen: ShardSet
    """The shards that the report is on. They are those of `verify`, unless this command narrows the corpus."""
    measures: pa.Table
    """Each item's support and other measures of exposure in those shards."""
    strata: Strata
    models: list[Model]
    say_measuring: Callable[[], None]
    """Tells the user, once, that the report has to measure what no earlier stage did."""

    @property
    def store(self) -> Store:
        return self.study.store

    @property
    def min_n(self) -> int:
        """The fewest answers that give a figure."""
        return self.study.settings.report.min_n

    @property
    def sound_models(self) -> list[Model]:
        """The models whose answers do not look broken."""
        return [model for model in self.models if not model.breakage]

    @property
    def has_support(self) -> bool:
        """Answers that were made elsewhere can be reported with no count at all, in the stratum "unknown"."""
        return "verify" in self.records

    @property
    def is_on_verified_shards(self) -> bool:
        return self.chosen.name is None

    def by_stratum(self, model: Model, sample: Sample) -> dict[str, Sample]:
        """Splits some of a model's answers into the same strata as all its others. The last entry is "all"."""
        names = self.strata.names_for(model.scored.column("stratum").to_numpy())
        return sample.by("stratum", names) | {"all": sample}


def load_context(study: Study) -> Context:
    require_scores(study)
    if (verified := study.records.usable().get("verify")) and verified.groups_are_stale:
        raise ExposureError("the support by group does not follow your corrections yet; run `exposure verify` first")
    notice = cache(partial(say, _MEASURING))
    chosen = chosen_shard_set(study, notice) if study.store.exists("counts") else ShardSet(study.store, [])
    in_chosen, reads = chosen.measures(), _reported_models(study)
    measures = {
        name: measures_of(study, read, notice) if read and len(in_chosen) else in_chosen for name, read in reads.items()
    }
    answers = {name: answers_of(study, name, own) for name, own in measures.items()}
    strata, questions = _strata(study, answers.values()), _Questions(study.store)
    sources = study.store.read("answers", ["model", "engine", "revision", "shortened"])
    sources = sources.group_by(["model", "engine", "revision"]).aggregate([("shortened", "sum")])
    source_of = {row["model"]: row for row in sources.to_pylist()}
    settings = {row["model"]: json.loads(row["settings"]) for row in study.store.read("models").to_pylist()}
    models = []
    for name, rows in answers.items():
        source = source_of[name]
        rows["stratum"] = strata.of_all(rows["support"].to_numpy())
        models.append(
            Model(
                name=name,
                engine=source["engine"],
                revision=source["revision"],
                settings=settings.get(name) or None,
                shortened=source["shortened_sum"] or 0,
                read=reads[name],
                measures=measures[name],
                answers=rows,
                scored=Sample.of(rows, study.settings.report.min_n, rows["right"].notna()),
                breakage=questions.breakage_of(name, source["engine"], rows),
            )
        )
    return Context(study, study.records.usable(), chosen, in_chosen, strata, models, notice)


def _reported_models(study: Study) -> dict[str, Read]:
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


def _strata(study: Study, answers: Iterable[pd.DataFrame]) -> Strata:
    """With `report.equal_strata`, the bounds follow the items that the models were asked about, and all share them."""
    if (count := study.settings.report.equal_strata) is None:
        return study.strata
    asked = [rows[plainest(rows)].drop_duplicates("item_id") for rows in answers]
    return Strata.equally_full(pd.concat(rows["support"] for rows in asked).to_numpy(float), count)


class _Questions:
    """The questions' texts and accepted answers, which tell whether a model's replies to them look broken."""

    def __init__(self, store: Store) -> None:
        stored = store.read("questions", ["question_id", "kind", "question", "answers"])
        self._asked: dict[str, Asked] = {row["question_id"]: row for row in stored.to_pylist()}
        # An imported answer has no stored question, so its item stands in for one.
        self._items = {
            row["item_id"]: Asked(kind=GIVEN, question=row["question"] or row["subject"], answers=row["answers"])
            for row in store.read("items", ["item_id", "subject", "question", "answers"]).to_pylist()
        }

    def breakage_of(self, model: str, engine: str, answers: pd.DataFrame) -> ModelWarning | None:
        # A ranked answer is one of the options, and always choosing the same one is a result and not a fault.
        rows = answers.loc[answers["protocol"] != RANKING, ["question_id", "item_id", "answer"]].dropna()
        keys = zip(rows["question_id"].tolist(), rows["item_id"].tolist(), strict=True)
        questions = [self._asked.get(question_id) or self._items[item_id] for question_id, item_id in keys]
        symptom = symptom_of(rows["answer"].tolist(), questions)
        return symptom and warning_about(model, symptom, is_imported=engine == IMPORTED)
