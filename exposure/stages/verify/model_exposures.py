"""The table `exposures`: how often each model has met each item."""

from collections.abc import Iterable

import pyarrow as pa

from exposure.stages.verify.mixture import mixed
from exposure.stages.verify.training import given_reading
from exposure.stages.verify.weighted import measures_of
from exposure.store.exposures import note_model, reads_of_models
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.study import Study
from exposure.store.tables import one_of

_NAMES = {"support": "seen", "support_low": "seen_low", "support_high": "seen_high"}


def write_exposures(study: Study, model: str, measures: pa.Table) -> None:
    rows = measures.rename_columns([_NAMES.get(name, name) for name in measures.column_names]).sort_by("item_id")
    rows = conformed(rows.append_column("model", pa.repeat(model, len(rows))), SCHEMAS["exposures"])
    mine = one_of("model", [model])
    if not study.store.read("exposures", where=mine).sort_by("item_id").equals(rows):
        study.store.replace("exposures", rows, mine)


def expose_imported_models(study: Study, models: Iterable[str]) -> None:
    """Gives answers that were made elsewhere the reading that this command describes, or the one that they had."""
    given, earlier = given_reading(study), reads_of_models(study)
    for model in models:
        if (read := given or mixed(study, earlier.get(model))) is None:
            continue
        measures = measures_of(study, read)
        note_model(study, model, read, {})
        write_exposures(study, model, measures)
        strata = pa.array(map(study.strata.of, measures["support"].to_pylist()), pa.string())
        stated = measures.select(["item_id", "support"]).append_column("stratum", strata)
        study.store.update("answers", stated, on="item_id", where=one_of("old.model", [model]))
