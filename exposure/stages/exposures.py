"""How the stages after `count` learn each item's support, for the shards that the user chose."""

import pyarrow as pa

from exposure.corpus.shards import choose
from exposure.errors import ExposureError
from exposure.settings import VerifySettings
from exposure.stages.items import current_items
from exposure.stages.study import Study
from exposure.store.records import Record


def chosen_shards(study: Study, counted: Record) -> list[str]:
    if not study.settings.corpus.is_narrowed:
        return counted.details["shards"]
    shards = choose(counted.details["corpus_shards"], study.settings.corpus)
    if missing := sorted(set(shards) - set(counted.details["counted"])):
        raise ExposureError(
            f"{len(missing):,} of the chosen shards have not been counted, such as {missing[0]}; "
            "run `exposure count` on them first"
        )
    return shards


def current_support(study: Study) -> dict[str, float | None]:
    """By item id. Where other shards are chosen than `verify` last saw, it runs again as it ran then."""
    current_items(study)
    counted, verified = study.records.require("count"), study.records.require("verify")
    if study.settings.corpus.is_narrowed and chosen_shards(study, counted) != verified.details["shards"]:
        from exposure.stages import verify

        verify.run(study, VerifySettings(**verified.details["settings"]))
    table = study.store.read("support", ["item_id", "support"])
    return dict(zip(*table.to_pydict().values(), strict=True))


def restate_support(study: Study) -> None:
    """Questions and answers carry a copy of their item's exposure, which must follow the original."""
    support = study.store.read("support", ["item_id", "support"])
    strata = pa.array(map(study.strata.of, support["support"].to_pylist()), pa.string())
    restated = support.append_column("stratum", strata)
    for table, columns in (("questions", ["stratum"]), ("answers", ["stratum", "support"])):
        if study.store.count(table):
            study.store.update(table, restated.select(["item_id", *columns]), on="item_id")
