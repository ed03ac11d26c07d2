"""Which facts have no aliases, which counts rest on a single one, and whether aliases could explain a trend.

Aliases raise both an item's count and its marks, so facts that have them can look both more frequent and better known.
"""

from collections.abc import Iterator, Sequence
from typing import TypedDict, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.estimates import Estimate, no_estimate, percent, probability
from exposure.items.item import title_of
from exposure.language.names import searched_aliases
from exposure.rows import ItemRow
from exposure.stages.report.answers import plainest
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import logistic
from exposure.stages.report.resampling import Baselines, Bootstrap, Sample, ratio
from exposure.stages.report.sections import Section, model_table, note, summary_key, table, warning
from exposure.stages.report.tables import SURENESS_OF_COUNTS, Cells, pick
from exposure.store.alias_counts import additions_in
from exposure.store.study import Study
from exposure.store.tables import Store, one_of
from exposure.strata import UNKNOWN, Strata

_MOST_DOMINANT = 1000
_LEAST_GAP = 0.1
_LACKING = {"either": "no aliases", "object": "no aliases of the object", "subject": "no aliases of the subject"}


class StratumAliases(TypedDict):
    stratum: str
    facts: int
    without_aliases: int
    without_subject_aliases: int
    without_object_aliases: int


class DominantAlias(TypedDict):
    item_id: str
    subject: str
    relation: str
    object: str
    role: str
    alias: str
    added_so: int
    lexical_so: int


class StratumByAliases(TypedDict):
    """The number of answers in a stratum, and the accuracy of those about facts with and without aliases."""

    stratum: str
    n: int
    n_without: int
    with_aliases: Estimate
    without_aliases: Estimate
    baselines_with: Baselines
    baselines_without: Baselines


class AliasCheck(TypedDict):
    """Whether the aliases that some facts have and others lack could explain a model's trend."""

    names: str
    """Whose aliases split the facts: those of `either` name, of the `object` or of the `subject`."""
    strata: list[StratumByAliases]
    trend: dict[str, Estimate]
    """The log odds per doubling of support, for `all` facts, those `with_aliases` and those `without_aliases`."""
    ends: list[str]
    """The lowest and the highest stratum with enough answers. It is empty if there are no two."""
    gap: Estimate
    """The share of answers with aliases in the highest of those, less that in the lowest."""
    could_explain: bool


class AliasSummary(TypedDict):
    strata: list[StratumAliases]
    """The last row is for all strata together."""
    checks: dict[str, list[AliasCheck]]
    """By model."""
    warnings: list[str]
    """A model has at most one, about the first of its checks that calls for it."""
    dominated: int
    """The number of facts whose count one alias dominates. `dominant` has the aliases that add most."""
    dominant: list[DominantAlias]
    not_recorded: int
    """The number of facts for which it is not known what their aliases add."""


class Aliases(Section):
    @summary_key("aliases", order=50)
    def figures(self) -> AliasSummary | None:
        """Returns None for a study of questions alone, since only facts have aliases."""
        context, measures, strata = self.context, self.context.measures, self.context.strata
        if (facts := _facts(context.study)).empty:
            return None
        support = measures.select(["item_id", "support"]).to_pandas().set_index("item_id")["support"]
        has = _names_with_aliases(facts)
        with_aliases = pc.is_in(measures["item_id"], pa.array(facts.index[has["either"]].tolist(), pa.string()))
        additions = additions_in(context.store, context.chosen.shards, measures.filter(with_aliases))
        dominant = additions.rows.filter(additions.rows["dominates"])
        checks = {model.name: alias_checks(model.answers, facts, strata, context.min_n) for model in context.models}
        key = "extract.aliases" if context.records["items"].source == "mined" else "items.aliases"
        return {
            "strata": [
                StratumAliases(
                    stratum=name,
                    facts=int(rows.sum()),
                    without_aliases=int((rows & ~has["either"]).sum()),
                    without_subject_aliases=int((rows & ~has["subject"]).sum()),
                    without_object_aliases=int((rows & ~has["object"]).sum()),
                )
                for name, rows in strata.members(strata.of_all(support.reindex(facts.index).to_numpy(float))).items()
            ],
            "checks": checks,
            "warnings": [
                f"{_warning(model.name, first)} To give the facts more names, use {key}."
                for model in context.sound_models
                if (first := next((check for check in checks[model.name] if check["could_explain"]), None))
            ],
            "dominated": pc.count_distinct(dominant["item_id"]).as_py(),
            "dominant": _described(context.store, dominant[:_MOST_DOMINANT]),
            "not_recorded": len(additions.unknown),
        }

    @warning(order=20)
    def trends_in_doubt(self) -> list[str]:
        return found["warnings"] if (found := self.figures()) else []

    @note(order=60)
    def lacking_and_dominant(self) -> Iterator[str]:
        if not self.context.has_support or not (found := self.figures()):
            return
        *strata, everything = found["strata"]
        of_all = f"of {everything['facts']:,} facts"
        if everything["without_aliases"]:
            parts = (
                f"{row['without_aliases']:,} of {row['facts']:,} at {row['stratum']}" for row in strata if row["facts"]
            )
            yield (
                f"{everything['without_aliases']:,} {of_all} have no aliases, so they may be undercounted and marked "
                f"too harshly. By support: {'; '.join(parts)}."
            )
        for first in found["dominant"][:1]:
            fact = title_of(cast(ItemRow, first))
            yield (
                f"For {found['dominated']:,} {of_all}, one alias gives most of the documents with both names: "
                f"{first['alias']!r} adds {first['added_so']:,} of the {first['lexical_so']:,} for {fact} "
                f"(item {first['item_id']}). tables/dominant_aliases.csv lists them; check that each names the "
                "right thing."
            )
        if found["not_recorded"]:
            yield (
                f"For {found['not_recorded']:,} {of_all}, what each alias adds is not known, because their scans hold "
                "no counts by alias."
            )

    @table("aliases", "Facts with no aliases, by support", SURENESS_OF_COUNTS, order=840)
    def strata_rows(self, models: Models) -> Sequence[Cells]:
        return found["strata"] if (found := self.figures()) else []

    @model_table(
        "alias_accuracy",
        "Accuracy with and without aliases",
        SURENESS_OF_COUNTS,
        order=850,
        styles={"with_aliases": percent, "without_aliases": percent},
    )
    def accuracy_rows(self, model: Model) -> Iterator[Cells]:
        for check in self._checks(model):
            for row in check["strata"]:
                cells = pick(row, "stratum", "n", "n_without", "with_aliases", "without_aliases")
                sides = {"with": row["baselines_with"], "without": row["baselines_without"]}
                baselines = {f"{name}_{side}": each for side, both in sides.items() for name, each in both.items()}
                yield {"aliases_of": check["names"], **cells, **baselines}

    @model_table("alias_trends", "The trend with and without aliases", SURENESS_OF_COUNTS, order=860)
    def trend_rows(self, model: Model) -> Iterator[Cells]:
        for check in self._checks(model):
            for facts, slope in check["trend"].items():
                yield {"aliases_of": check["names"], "facts": facts, "log_odds_per_doubling": slope}

    @table("dominant_aliases", "Aliases that give most of a count", SURENESS_OF_COUNTS, order=870)
    def dominant_rows(self, models: Models) -> Sequence[Cells]:
        return found["dominant"] if (found := self.figures()) else []

    def _checks(self, model: Model) -> list[AliasCheck]:
        return found["checks"][model.name] if (found := self.figures()) else []


def _facts(study: Study) -> pd.DataFrame:
    """Whether each fact's subject and object have an alias that is searched for, indexed by item id."""
    columns = ["item_id", "subject", "subject_aliases", "object", "object_aliases"]
    items = study.store.read("items", columns, "subject IS NOT NULL")
    flags = {
        role: [
            next(searched_aliases(row[role], row[f"{role}_aliases"] or (), row[other], study.language), None)
            is not None
            for batch in items.select([role, f"{role}_aliases", other]).to_batches(50_000)
            for row in batch.to_pylist()
        ]
        for role, other in (("subject", "object"), ("object", "subject"))
    }
    return pd.DataFrame(flags, items["item_id"].to_pylist())


def _described(store: Store, dominant: pa.Table) -> list[DominantAlias]:
    where = one_of("item_id", dominant["item_id"].to_pylist())
    items = store.read("items", ["item_id", "subject", "relation", "object"], where).to_pylist()
    by_id = {item["item_id"]: item for item in items}
    rows = dominant.select(["item_id", "role", "alias", "added_so", "lexical_so"]).to_pylist()
    return [cast(DominantAlias, by_id[row["item_id"]] | row) for row in rows]


def _names_with_aliases(facts: pd.DataFrame) -> dict[str, np.ndarray]:
    """Tells which rows have an alias of either name, and of each. `facts` has the flags `subject` and `object`."""
    subject, object_ = (facts[role].to_numpy(bool) for role in ("subject", "object"))
    return {"either": subject | object_, "object": object_, "subject": subject}


def alias_checks(answers: pd.DataFrame, facts: pd.DataFrame, strata: Strata, min_n: int) -> list[AliasCheck]:
    """Splits a model's main answers by whether their fact has aliases. `facts` has the flags, indexed by item id.

    A split that leaves one part empty, or that repeats an earlier one, would show nothing and is left out.
    """
    is_used = answers["right"].notna() & answers["item_id"].isin(facts.index) & (answers["stratum"] != UNKNOWN)
    main = answers.loc[plainest(answers) & is_used]
    splits: dict[str, np.ndarray] = {}
    for names, has in _names_with_aliases(facts.loc[main["item_id"]]).items():
        if has.any() and not has.all() and not any(np.array_equal(has, each) for each in splits.values()):
            splits[names] = has
    return [_check(Sample.of(main, min_n), names, has, strata.names) for names, has in splits.items()]


def _check(main: Sample, names: str, has: np.ndarray, strata: Sequence[str]) -> AliasCheck:
    members = {name: (main.column("stratum") == name).to_numpy() for name in strata}
    filled = [name for name in strata if main.where(members[name]).rate("right")["value"] is not None]
    ends = [filled[0], filled[-1]] if len(filled) > 1 else []
    gap, rise = (
        _difference(main.boot, values, *(members[name] for name in ends)) if ends else no_estimate(0)
        for values in (has.astype(float), main["right"])
    )
    parts = {"all": main, "with_aliases": main.where(has), "without_aliases": main.where(~has)}
    return {
        "names": names,
        "strata": [_stratum(name, main.where(rows & has), main.where(rows & ~has)) for name, rows in members.items()],
        "trend": {name: _log_odds_per_doubling(sample) for name, sample in parts.items()},
        "ends": ends,
        "gap": gap,
        "could_explain": _could_explain(gap, rise),
    }


def _stratum(name: str, having: Sample, lacking: Sample) -> StratumByAliases:
    return {
        "stratum": name,
        "n": len(having) + len(lacking),
        "n_without": len(lacking),
        "with_aliases": having.rate("right"),
        "without_aliases": lacking.rate("right"),
        "baselines_with": having.baselines(),
        "baselines_without": lacking.baselines(),
    }


def _log_odds_per_doubling(sample: Sample) -> Estimate:
    boot, support, right = sample.boot, sample["support"], sample["right"]
    if len(sample) < boot.min_n or len(np.unique(support)) < 2 or len(np.unique(right)) < 2:
        return no_estimate(len(sample))
    return boot.estimate(logistic(boot, np.log1p(support), right, np.zeros(len(sample), int))[1] * np.log(2))


def _difference(boot: Bootstrap, values: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> Estimate:
    low, high = (ratio(boot.sums(values * rows), boot.sums(rows))[0] for rows in (lowest, highest))
    return boot.where(lowest | highest).estimate(high - low)


def _could_explain(gap: Estimate, rise: Estimate) -> bool:
    """Aliases can make a trend only if the strata differ in them, and in the direction in which accuracy differs."""
    value, low, high = (each or 0 for each in (gap["value"], gap["low"], gap["high"]))
    return abs(value) >= _LEAST_GAP and low * high > 0 and value * (rise["value"] or 0) > 0


def _warning(model: str, check: AliasCheck) -> str:
    lowest, highest = (
        f"{row['n_without'] / row['n']:.0%} of its {row['n']:,} answers at support {row['stratum']}"
        for row in check["strata"]
        if row["stratum"] in check["ends"]
    )
    slopes = {name: probability(each) for name, each in check["trend"].items()}
    return (
        f"Aliases could explain some or all of the trend of {model}. Facts with {_LACKING[check['names']]} make up "
        f"{lowest}, and {highest}. The change in the log odds of a right answer when support doubles is, for all "
        f"facts: {slopes['all']}; for those with aliases: {slopes['with_aliases']}; "
        f"for those without: {slopes['without_aliases']}."
    )
