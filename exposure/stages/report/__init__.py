"""report: sets the scores beside the support, and writes report/index.html, summary.json, figures and tables."""

import json
from collections import Counter
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd

from exposure.estimates import rate
from exposure.progress import say
from exposure.sheets import as_csv
from exposure.stages.answer.labels import twins
from exposure.stages.report import cases, groups
from exposure.stages.report.aliases import summarise_aliases
from exposure.stages.report.answers import answers_of, disputed_marks
from exposure.stages.report.breakage import warnings_of
from exposure.stages.report.changing_facts import summarise_changing_facts
from exposure.stages.report.corpora import summarise_corpora
from exposure.stages.report.display import sentences
from exposure.stages.report.display.aliases import alias_warnings
from exposure.stages.report.display.broken_models import without_broken_models
from exposure.stages.report.display.crawl_plot import plot_over_crawls
from exposure.stages.report.display.folder import report_folder
from exposure.stages.report.display.latex import as_latex, escaped
from exposure.stages.report.display.method import method
from exposure.stages.report.display.notes import notes
from exposure.stages.report.display.page import render_page
from exposure.stages.report.display.plot import plots_of
from exposure.stages.report.display.summary import CorpusSummary, ItemsSummary, ModelSummary, Summary
from exposure.stages.report.display.tables import as_numbers, tables_of
from exposure.stages.report.display.terminal import print_summary
from exposure.stages.report.display.training import twins_in_words
from exposure.stages.report.findings import comparisons, reported_models, summarise_models
from exposure.stages.report.given_counts import compare_given_counts
from exposure.stages.report.languages import summarise_languages
from exposure.stages.report.statistics.variants import rows_of, variants_of
from exposure.stages.report.training import summarise_training
from exposure.stages.score import require_scores
from exposure.stages.verify import ShardSet, chosen_shard_set, measures_of, write_exposures
from exposure.stages.verify.groups import summarise_groups
from exposure.store.readings import support_by_item
from exposure.store.records import Finished, by_stage
from exposure.store.scans import total_tally
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study
from exposure.strata import Strata
from exposure.versions import CODE_VERSIONS

_MOST_MODELS_PLOTTED = 10
_TO_ADD = ("model", "item_id", "subject", "relation", "object", "question", "answer", "support", "doc_ids")


def run(study: Study) -> None:
    scored = require_scores(study)
    # Answers made elsewhere can be reported with no corpus, in the stratum "unknown".
    chosen = chosen_shard_set(study) if study.store.exists("counts") else ShardSet(study.store, [])
    support = support_by_item(chosen.measures())
    records, shards = study.records.usable(), reported_models(study)
    measures = {
        model: measures_of(study, own) if own and support else chosen.measures() for model, own in shards.items()
    }
    answers = {model: answers_of(study, model, own) for model, own in measures.items()}
    strata = _strata(study, answers)
    for rows in answers.values():
        rows["stratum"] = strata.of_all(rows["support"].to_numpy())
    # Errors were traced in the shards of `verify`, and would not fit a report on others.
    traces, errors = cases.traced_errors(study, scored) if chosen.name is None else ([], [])
    models = summarise_models(study, answers, shards, strata)
    warnings = warnings_of(study, models, answers)
    broken = {warning["model"] for warning in warnings}
    same_weights = twins(study.store, {model["model"]: model["revision"] for model in models})
    runs = summarise_training(shards, answers, measures, broken, strata, study.settings.report.min_n, same_weights)
    for model in models:
        model["training"] = runs.get(model["model"])
        if support:
            write_exposures(study, model["model"], measures[model["model"]])
    entries = groups.grouped_by(chosen, records)
    changing, by_crawl = summarise_changing_facts(study, chosen, entries, answers, measures)
    corpora, by_corpus = summarise_corpora(study, chosen, shards, answers)
    summary: Summary = {
        "version": version("exposure"),
        "min_n": study.settings.report.min_n,
        "strata": list(strata.lower_bounds),
        "judge": scored.judge,
        "warnings": warnings,
        "models": models,
        "comparisons": comparisons(study, answers, strata),
        "traces": traces,
        "corpus": _corpus(study, chosen, records),
        "items": _items(study, chosen, records),
        "aliases": summarise_aliases(study, chosen, answers, strata),
        "given_counts": compare_given_counts(study, chosen),
        "corpora": corpora,
        "groups": summarise_groups(study.store, entries),
        "changing_facts": changing,
        "dropped": _dropped(chosen, records),
        "provenance": _provenance(study, records, models),
        "findings": [],
        "notes": [],
        "method": "",
    }
    languages, by_language = summarise_languages(study, chosen, answers, strata)
    if languages:
        summary["languages"] = languages
    if summary["aliases"]:
        summary["aliases"]["warnings"] = alias_warnings(summary)
    summary |= {"findings": sentences.findings(summary), "notes": [*_stale_stages(study, records), *notes(summary)]}
    summary["notes"] += groups.note_on_other_shards(chosen, records)
    summary["notes"] += twins_in_words(same_weights)
    for name, rows in answers.items():
        summary["notes"] += disputed_marks(name, rows, study.settings.report.correct)
    summary["method"] = method(summary)
    sound = without_broken_models(summary)
    sound_answers = {model["model"]: answers[model["model"]] for model in sound["models"]}
    errors = [error for error in errors if error["model"] in sound_answers]
    plots = plots_of(sound["models"][-_MOST_MODELS_PLOTTED:]) + plot_over_crawls(changing)
    page = render_page(summary, tables_of(sound), plots, *cases.shown_questions(study, chosen, answers), errors)
    tables = tables_of(summary)
    files = {
        "summary.json": json.dumps(summary, indent=1, ensure_ascii=False, allow_nan=False).encode(),
        "index.html": page.encode(),
        "tables/add_data.csv": as_csv(
            _TO_ADD, cases.data_to_add(study, chosen, sound_answers) if sound_answers else []
        ),
        **{f"tables/{table.name}.csv": as_csv(list((rows := as_numbers(table.rows))[0]), rows) for table in tables},
        **{f"tables/{table.name}.tex": as_latex(table) for table in tables_of(sound)},
        **{f"figures/{plot.name}.{kind}": getattr(plot, kind) for plot in plots for kind in ("pdf", "svg", "csv")},
        "method.tex": f"{escaped(summary['method'])}\n".encode(),
        **groups.items_at_risk(study, summary["groups"]),
        **by_crawl,
        **by_corpus,
        **by_language,
    }
    report_folder(study.store).write(files)
    print_summary(summary)
    say(f"report: {study.store.path('report')}/index.html, with summary.json, figures and tables beside it")


def _strata(study: Study, answers: Mapping[str, pd.DataFrame]) -> Strata:
    """With `report.equal_strata`, the bounds follow the items that the models were asked about, and all share them."""
    if (count := study.settings.report.equal_strata) is None:
        return study.strata
    asked = [rows[rows_of(rows, variants_of(rows)[0])].drop_duplicates("item_id") for rows in answers.values()]
    return Strata.equally_full(pd.concat(rows["support"] for rows in asked).to_numpy(float), count)


def _stale_stages(study: Study, records: Finished) -> list[str]:
    found = [
        f"The results of {stage} come from older code, and today's would give others."
        for stage, record in by_stage(records).items()
        if record.is_from_older_code
    ]
    if "ask" in records and "ask" not in study.records.current():
        found.append(
            "The questions are older than the last verify. Their strata are up to date, but the error kind "
            '"rival" rests on the earlier shards until you run ask and score again.'
        )
    return found


def _provenance(study: Study, records: Finished, models: list[ModelSummary]) -> dict[str, Any]:
    """The settings that each stage ran with, which may differ from those of this command."""
    long = ("shards", "counted", "corpus_shards", "absent_names", "aliases", "dropped", "tally", "relations")
    return {
        "stages": {
            stage: record.model_dump(exclude={"inputs", *long}) for stage, record in sorted(by_stage(records).items())
        },
        "models": [
            {key: model[key] for key in ("model", "engine", "revision", "shards", "settings")} for model in models
        ],
        "report": study.settings.model_dump(include={"seed", "strata", "report"}),
        "code_version": CODE_VERSIONS["report"],
        "tables": {name: study.store.open(name).version() for name in SCHEMAS if study.store.exists(name)},
    }


def _corpus(study: Study, chosen: ShardSet, records: Finished) -> CorpusSummary | None:
    if "verify" not in records:
        return None
    counted, verified = records["count"], records["verify"]
    tally = verified.tally if chosen.name is None else total_tally(study.store, "count", chosen.shards)
    return {
        "role": study.settings.corpus.role,
        "source": counted.source,
        "given": counted.given,
        "shards": len(chosen.shards),
        "shards_in_corpus": len(counted.corpus_shards),
        "documents": tally.get("documents", 0),
        "bytes": tally.get("bytes", 0),
        "skipped_files": tally.get("skipped_files", 0),
        "skipped_bytes": tally.get("skipped_bytes", 0),
        "crop": counted.crop,
        "documents_cropped": tally.get("documents_cropped", 0),
        "bytes_cropped": tally.get("bytes_cropped", 0),
        "window": counted.window,
        "candidates": counted.candidates,
        "verifiers": verified.verifiers,
        "verifier_revisions": verified.revisions,
    }


def _items(study: Study, chosen: ShardSet, records: Finished) -> ItemsSummary:
    listed, support = records["items"], support_by_item(chosen.measures())
    flags = study.store.read("support", ["common_names"])["common_names"].to_pylist() if support else []
    items = ItemsSummary(source=listed.source, n=listed.items, with_common_names=sum(map(bool, flags)))
    # Each mined fact was seen, so the share of them that has support measures what count and verify miss.
    is_whole = "count" in records and not records["count"].crop
    if listed.source == "mined" and support and is_whole and chosen.shards == records["extract"].shards:
        found = [value > 0 for value in support.values() if value is not None]
        items["found_again"] = rate(found, study.settings.report.min_n)
    return items


def _dropped(chosen: ShardSet, records: Finished) -> dict[str, dict[str, int]]:
    dropped = {stage: record.dropped for stage, record in by_stage(records).items()}
    if "extract" in records["items"].inputs:
        tally = records["extract"].tally
        dropped["extract"] = {
            name.removeprefix("dropped_"): n for name, n in tally.items() if name.startswith("dropped_")
        }
    if "verify" in records:
        empty = total_tally(chosen.store, "count", chosen.shards).get("documents_without_text")
        dropped["count"] = {"rows_without_text": empty} if empty else {}
        dropped["verify"] = Counter(chosen.evidence(["reason"], "score IS NULL")["reason"].to_pylist())
    return {stage: dict(reasons) for stage, reasons in dropped.items() if reasons}
