"""The report's figures on a mixture: what each corpus gives to each model's exposure."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from exposure.sheets import as_csv
from exposure.stages.report.statistics.corpora import CorpusPart, Size, parts_of
from exposure.stages.verify import ShardSet, measures_of
from exposure.stages.verify.training import by_corpus
from exposure.store.readings import Read, Reading
from exposure.store.scans import tallies_of
from exposure.store.study import Study

_FIGURES = ["item_id", "lexical_so", "support", "support_low", "support_high"]


def summarise_corpora(
    study: Study, chosen: ShardSet, reads: Mapping[str, Read], answers: Mapping[str, pd.DataFrame]
) -> tuple[dict[str, list[CorpusPart]], dict[str, bytes]]:
    """Returns each model's parts, and the file with each item's. Of a run, only the last checkpoint has them."""
    counted = study.records.stored().get("count")
    has_names = bool(counted and counted.mixture and chosen.shards)
    readings = [read for read in reads.values() if isinstance(read, Reading)]
    found, rows = {}, []
    for model, read in reads.items():
        if isinstance(read, Reading):
            if read.is_ordered and (not has_names or any(map(read.leads_to, readings))):
                continue
        elif not has_names:
            continue
        reading = read if isinstance(read, Reading) else Reading.of_weights(dict.fromkeys(read or chosen.shards, 1))
        times: dict[str, float] = {}
        for shard, each in zip(reading.shards, reading.times, strict=True):
            times[shard] = times.get(shard, 0) + each
        if len(corpora := by_corpus(times)) < 2:
            continue
        sizes, measures = {}, {}
        for name, shards in corpora.items():
            weights = {shard: times[shard] for shard in shards}
            own = measures_of(study, Reading.of_weights(weights)).select(_FIGURES).sort_by("item_id")
            sizes[name], measures[name] = _size(study, weights), own.to_pandas().set_index("item_id")
            rows += [
                {"model": model, "corpus": name, **row}
                for row in own.to_pylist()
                if row["lexical_so"] or row["support"]
            ]
        found[model] = parts_of(sizes, measures, answers[model], study.settings.report.min_n)
    return found, {"tables/support_by_corpus.csv": as_csv(["model", "corpus", *_FIGURES], rows)} if found else {}


def _size(study: Study, times: Mapping[str, float]) -> Size:
    tallies = {shard: Counter(tally) for shard, tally in tallies_of(study.store, "count", times).items()}
    text = {shard: tally["bytes"] - tally["bytes_cropped"] for shard, tally in tallies.items()}
    documents = sum(tally["documents"] for tally in tallies.values())
    return Size(documents, sum(text.values()), sum(size * times[shard] for shard, size in text.items()))
