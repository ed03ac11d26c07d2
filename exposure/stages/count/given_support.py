"""Support that is taken from the counts that came with the items, as in exposureQA.json. It needs no corpus or JVM."""

import json

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.files import read_items
from exposure.progress import say
from exposure.stages.count.qrels import is_counted_in_a_corpus
from exposure.store.items import current_items, read_sorted
from exposure.store.records import CountRecord
from exposure.store.scans import COUNT_TABLES, Scans
from exposure.store.study import Study

GIVEN = "given"
_SUPPORT = ".relation_support"
_LEXICAL = ("lexical_so", "lexical_sro")


def has_given_support(study: Study) -> bool:
    """Whether `count` would take the items' own counts. It writes nothing, so it can come before a store is made."""
    items = study.settings.items
    if study.settings.corpus.location is not None or is_counted_in_a_corpus(study):
        return False
    if items.path is None:
        return _corpus_of_support(study, _counts_by_item(study)) is not None
    given = read_items(items.path, study.catalogue, items.corpus)
    counts = {item.item_id: json.loads(item.given_counts or "{}") for item in given}
    return _corpus_of_support(study, counts) is not None


def import_given_support(study: Study) -> bool:
    """Takes the items' own counts in place of a scan. Returns False if there is a corpus, or they have none."""
    if study.settings.corpus.location is not None or is_counted_in_a_corpus(study):
        return False
    if study.settings.items.path is not None:
        current_items(study)
    counts = _counts_by_item(study)
    if (corpus := _corpus_of_support(study, counts)) is None:
        return False
    if study.settings.corpus.is_narrowed:
        raise ExposureError("shards cannot be chosen: the counts that came with the items are for a whole corpus")
    if study.settings.count.crop:
        raise ExposureError("count.crop cannot crop the counts that came with the items; give corpus.path")
    name, measures = corpus + _SUPPORT, _measures(counts, corpus)
    work = CountRecord.plan([current_items(study)], GIVEN, name, fingerprint(measures))
    if not study.records.is_done(work):
        study.records.start(work)
        Scans(study.store, "count", COUNT_TABLES).set_all_aside(f"support is now the given count {name}")
        study.store.delete("candidates")
        study.store.replace("counts", measures)
        study.records.finish(work, CountRecord(source="given", given=name))
        say(f"count: support is {name}, which came with the items; give corpus.path to count in a corpus instead")
    return True


def fill_given_support(study: Study, counted: CountRecord) -> None:
    study.store.delete("evidence")
    study.store.replace("support", _measures(_counts_by_item(study), str(counted.given).removesuffix(_SUPPORT)))


def _counts_by_item(study: Study) -> dict[str, dict[str, float]]:
    rows = read_sorted(study, ["item_id", "given_counts"]).to_pylist()
    return {row["item_id"]: json.loads(row["given_counts"] or "{}") for row in rows}


def _corpus_of_support(study: Study, counts: dict[str, dict[str, float]]) -> str | None:
    """With counts for several corpora, only the user knows on which of them the model was trained."""
    names = {name for own in counts.values() for name in own if name.endswith(_SUPPORT)}
    if (counted := study.records.stored().get("count")) and counted.given in names:
        names = {counted.given}
    corpora = sorted(name.removesuffix(_SUPPORT) for name in names)
    if len(corpora) > 1:
        raise ExposureError(
            f"the items have counts for {', '.join(corpora)}; choose the model's corpus with items.corpus, "
            "or give corpus.path to count in your own"
        )
    return corpora[0] if corpora else None


def _measures(counts: dict[str, dict[str, float]], corpus: str) -> list[dict[str, object]]:
    """An item that has no count in this corpus gets a null, since its support is unknown and not 0."""
    return [
        {"item_id": item_id, "support": own.get(corpus + _SUPPORT)}
        | {name: None if (count := own.get(f"{corpus}.{name}")) is None else round(count) for name in _LEXICAL}
        for item_id, own in counts.items()
    ]
