"""What each stage ran with, what it dropped, and whether its results are up to date."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from exposure.stages.report.sections import Section, note, summary_key
from exposure.store.records import Finished, Record, by_stage
from exposure.store.scans import total_tally
from exposure.store.schemas import SCHEMAS
from exposure.versions import CODE_VERSIONS

# These fields of a record grow with the study, or are reported elsewhere.
_LEFT_OUT = {"inputs", "shards", "counted", "corpus_shards", "absent_names", "aliases", "dropped", "tally", "relations"}


class Provenance(Section):
    @summary_key("dropped", order=100)
    def dropped(self) -> dict[str, dict[str, int]]:
        """How many things each stage left out, by reason."""
        records, chosen = self.context.records, self.context.chosen
        dropped = {stage: record.dropped for stage, record in _in_order(records).items()}
        if "extract" in records["items"].inputs:
            tally = records["extract"].tally
            dropped["extract"] = {
                name.removeprefix("dropped_"): n for name, n in tally.items() if name.startswith("dropped_")
            }
        if self.context.has_support:
            empty = total_tally(chosen.store, "count", chosen.shards).get("documents_without_text")
            dropped["count"] = {"rows_without_text": empty} if empty else {}
            dropped["verify"] = Counter(chosen.evidence(["reason"], "score IS NULL")["reason"].to_pylist())
        return {stage: dict(reasons) for stage, reasons in dropped.items() if reasons}

    @summary_key("provenance", order=110)
    def settings(self) -> dict[str, Any]:
        """The settings that each stage ran with, which may differ from those of this command."""
        store, records = self.context.store, by_stage(self.context.records)
        about = ("engine", "revision", "shards", "settings")
        return {
            "stages": {stage: records[stage].model_dump(exclude=_LEFT_OUT) for stage in sorted(records)},
            "models": [
                {"model": model.name, **{name: getattr(model, name) for name in about}} for model in self.context.models
            ],
            "report": self.context.study.settings.model_dump(include={"seed", "strata", "report"}),
            "code_version": CODE_VERSIONS["report"],
            "tables": {name: store.open(name).version() for name in SCHEMAS if store.exists(name)},
        }

    @note(order=10)
    def stale_stages(self) -> Iterator[str]:
        for stage, record in _in_order(self.context.records).items():
            if record.is_from_older_code:
                yield f"The results of {stage} come from older code, and today's would give others."
        if "ask" in self.context.records and "ask" not in self.context.study.records.current():
            yield (
                "The questions are older than the last verify. Their strata are up to date, but the error kind "
                '"rival" rests on the earlier shards until you run ask and score again.'
            )


def _in_order(records: Finished) -> dict[str, Record]:
    """The records in the order in which the stages run. The store gives them in an order that changes by chance."""
    found = by_stage(records)
    return {stage: found[stage] for stage in Finished.__annotations__ if stage in found}
