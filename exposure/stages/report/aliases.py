"""The report's figures on aliases: which facts have none, and which counts rest on a single one."""

from collections.abc import Mapping
from typing import cast

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.language.names import searched_aliases
from exposure.stages.report.display.summary import AliasSummary, DominantAlias, StratumAliases
from exposure.stages.report.statistics.aliases import alias_checks, names_with_aliases
from exposure.stages.verify import ShardSet
from exposure.store.alias_counts import additions_in
from exposure.store.study import Study
from exposure.store.tables import one_of
from exposure.strata import Strata

_MOST_DOMINANT = 1000


def summarise_aliases(
    study: Study, chosen: ShardSet, answers: Mapping[str, pd.DataFrame], strata: Strata | None = None
) -> AliasSummary | None:
    """Returns None for a study of questions alone, since only facts have aliases."""
    if (facts := _facts(study)).empty:
        return None
    measures = chosen.measures()
    support = measures.select(["item_id", "support"]).to_pandas().set_index("item_id")["support"]
    strata, has = strata or study.strata, names_with_aliases(facts)
    with_aliases = pa.array(facts.index[has["either"]].tolist(), pa.string())
    additions = additions_in(study.store, chosen.shards, measures.filter(pc.is_in(measures["item_id"], with_aliases)))
    dominant = additions.rows.filter(additions.rows["dominates"])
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
        "checks": {
            model: alias_checks(rows, facts, strata, study.settings.report.min_n) for model, rows in answers.items()
        },
        "warnings": [],
        "dominated": pc.count_distinct(dominant["item_id"]).as_py(),
        "dominant": _described(study, dominant[:_MOST_DOMINANT]),
        "not_recorded": len(additions.unknown),
    }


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


def _described(study: Study, dominant: pa.Table) -> list[DominantAlias]:
    where = one_of("item_id", dominant["item_id"].to_pylist())
    items = study.store.read("items", ["item_id", "subject", "relation", "object"], where).to_pylist()
    by_id = {item["item_id"]: item for item in items}
    rows = dominant.select(["item_id", "role", "alias", "added_so", "lexical_so"]).to_pylist()
    return [cast(DominantAlias, by_id[row["item_id"]] | row) for row in rows]
