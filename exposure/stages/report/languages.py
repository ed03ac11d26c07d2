"""The report's figures on a study's languages, which lie in a store each."""

from collections.abc import Mapping

import pandas as pd

from exposure.items.rows import find_id
from exposure.language.packs import ENGLISH, limits_of
from exposure.sheets import as_csv
from exposure.stages.other_languages import settings_of_other
from exposure.stages.report.answers import answers_of
from exposure.stages.report.display.summary import LanguagePart, LanguagesSummary
from exposure.stages.report.statistics.languages import recall_across
from exposure.stages.score import require_scores
from exposure.stages.verify import ShardSet
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.scans import total_tally
from exposure.store.study import Study
from exposure.strata import Strata

_FIGURES = ["item_id", "lexical_so", "support", "support_low", "support_high"]
_NAMES = ["item_id", "subject", "relation", "object", "question", "lacks_a_name"]


def summarise_languages(
    study: Study, chosen: ShardSet, answers: Mapping[str, pd.DataFrame], strata: Strata
) -> tuple[LanguagesSummary | None, dict[str, bytes]]:
    """Returns the summary, and the file with each item's support in each language, if there is any to say."""
    counted = study.records.stored().get("count")
    if study.language is ENGLISH and not study.settings.other_languages and not _warnings(counted):
        return None, {}
    studies = {study.language.code: study}
    studies |= {code: Study(settings_of_other(study.given_settings, code)) for code in study.settings.other_languages}
    shards = {code: chosen if own is study else _verified(own) for code, own in studies.items()}
    items = {code: _items(studies[code], own) for code, own in shards.items()}
    ids = {code: _main_ids(set(own.index), set(items[study.language.code].index)) for code, own in items.items()}
    support = pd.DataFrame({code: own["support"].astype(float).rename(ids[code]) for code, own in items.items()})
    across = [
        recall_across(
            model,
            code,
            rows.assign(item_id=rows["item_id"].map(ids[code])),
            support.drop(columns=code),
            strata,
            study.settings.report.min_n,
        )
        for code, own in (studies.items() if len(studies) > 1 else ())
        for model, rows in (answers if own is study else _answers(own, shards[code], list(answers))).items()
    ]
    summary = LanguagesSummary(
        languages=[_part(own, shards[code], items[code]) for code, own in studies.items()],
        across=across,
        limits=[limit for own in studies.values() for limit in limits_of(own.language)],
        warnings=[each for own in studies.values() for each in _warnings(own.records.stored().get("count"))],
    )
    if len(studies) == 1:
        return summary, {}
    table = pd.concat(own.reset_index().assign(language=code) for code, own in items.items())
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return summary, {"tables/support_by_language.csv": as_csv(["language", *_NAMES, *_FIGURES[1:]], rows)}


def _main_ids(own: set[str], main: set[str]) -> dict[str, str]:
    """A language's own file of items may have been through a spreadsheet, which writes the id 1 as 1.0."""
    unmatched = main - own
    return {each: each if each in main else find_id(each, unmatched) or each for each in own}


def _warnings(counted: CountRecord | None) -> list[str]:
    return counted.language_warnings if counted else []


def _verified(study: Study) -> ShardSet:
    return ShardSet(study.store, study.records.require(VerifyRecord).shards)


def _items(study: Study, shards: ShardSet) -> pd.DataFrame:
    measures = shards.measures().select(_FIGURES).to_pandas().set_index("item_id")
    return study.store.read("items", _NAMES).to_pandas().set_index("item_id").join(measures).sort_index()


def _answers(study: Study, shards: ShardSet, models: list[str]) -> dict[str, pd.DataFrame]:
    if "score" not in study.records.stored():
        return {}
    require_scores(study)
    scored = set(study.store.read("scores", ["model"])["model"].to_pylist())
    return {model: answers_of(study, model, shards.measures()) for model in models if model in scored}


def _part(study: Study, shards: ShardSet, items: pd.DataFrame) -> LanguagePart:
    unnamed, support = items["lacks_a_name"].notna(), items["support"].astype(float)
    return LanguagePart(
        language=study.language.code,
        name=study.language.name,
        documents=total_tally(study.store, "count", shards.shards).get("documents", 0),
        items=len(items),
        without_a_name=int(unnamed.sum()),
        support_unknown=int((support.isna() & ~unnamed).sum()),
        none_found=int((support == 0).sum()),
        with_support=int((support > 0).sum()),
    )
