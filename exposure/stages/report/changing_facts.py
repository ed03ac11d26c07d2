"""The report's figures on facts that change: which object each model gives, and the objects' support by crawl."""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.sheets import as_csv
from exposure.stages.report.display.summary import ChangingFacts, DatedObjectSupport
from exposure.stages.report.statistics import crawls
from exposure.stages.report.statistics.changing_facts import ChangingFact, changing_facts, choices_of
from exposure.stages.verify import ShardSet
from exposure.stages.verify.groups import cells_of, sizes_of
from exposure.store.items import read_sorted
from exposure.store.study import Study

_ITEM = ["item_id", "subject", "relation", "property", "object", "object_aliases", "question", "valid_from"]
_MEASURES = ["support", "support_low", "support_high", "lexical_so"]
_MOST_LISTED, _MOST_PLOTTED = 100, 3


def summarise_changing_facts(
    study: Study,
    chosen: ShardSet,
    entries: Sequence[str],
    answers: Mapping[str, pd.DataFrame],
    measures: Mapping[str, pa.Table],
) -> tuple[ChangingFacts | None, dict[str, bytes]]:
    """Returns the summary and the section's own files. `entries` are those of `corpus.group_by`."""
    items = read_sorted(study, _ITEM)
    dated_subjects = items["subject"].filter(pc.is_valid(items["valid_from"])).unique()
    facts, left_out = changing_facts(items.filter(pc.is_in(items["subject"], dated_subjects)).to_pylist())
    if not facts and not left_out:
        return None, {}
    support, min_n = _by_item(chosen.measures()), study.settings.report.min_n
    known = support["support"].fillna(0).to_dict()
    facts.sort(key=lambda fact: -sum(known.get(each.item_id, 0) for each in fact.objects))
    summary = ChangingFacts(
        facts=len(facts),
        left_out=dict(left_out),
        models={name: choices_of(facts, rows, _by_item(measures[name]), min_n) for name, rows in answers.items()},
        objects=[],
        group_by=None,
        undated_documents=0,
        crawls=[],
        over_time=[],
    )
    rows, files = pd.DataFrame(columns=crawls.BY_CRAWL), {}
    for entry in entries if facts else ():
        if len(dated := crawls.crawls_of(sizes := sizes_of(study.store, entry))):
            item_ids = [each.item_id for fact in facts for each in fact.objects]
            rows = crawls.by_crawl(facts, dated, cells_of(study.store, entry, "item_id", item_ids))
            summary["group_by"], summary["crawls"] = entry, crawls.listed(dated)
            summary["undated_documents"] = int(sizes["documents"].sum() - dated["documents"].sum())
            summary["over_time"] = [crawls.over_time(fact, summary["crawls"], rows) for fact in facts[:_MOST_PLOTTED]]
            cells = rows.astype(object).where(rows.notna(), None).to_dict("records")
            files["tables/objects_by_crawl.csv"] = as_csv(crawls.BY_CRAWL, cells)
            break
    summary["objects"] = [row for fact in facts[:_MOST_LISTED] for row in _objects(fact, support, rows)]
    return summary, files


def _by_item(measures: pa.Table) -> pd.DataFrame:
    return measures.select(["item_id", *_MEASURES]).to_pandas().set_index("item_id").astype(float)


def _objects(fact: ChangingFact, support: pd.DataFrame, by_crawl: pd.DataFrame) -> list[DatedObjectSupport]:
    found, figures = [], support.reindex([each.item_id for each in fact.objects])
    for each, (value, low, high, together) in zip(fact.objects, figures.to_numpy().tolist(), strict=True):
        stated = by_crawl[(by_crawl["item_id"] == each.item_id) & (by_crawl["supported"] > 0)]["crawl"].tolist()
        value, low, high = (None if pd.isna(value) or pd.isna(figure) else figure for figure in (value, low, high))
        found.append(
            DatedObjectSupport(
                subject=fact.subject,
                relation=fact.relation,
                object=each.name,
                valid_from=each.valid_from,
                lexical_so=None if pd.isna(together) else int(together),
                support=value,
                support_low=low,
                support_high=high,
                first_found_in=stated[0] if stated else None,
                last_found_in=stated[-1] if stated else None,
            )
        )
    return found
