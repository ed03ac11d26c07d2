"""Writes the caveats that a reader must know before quoting the figures."""

from collections.abc import Iterator

from exposure.estimates import percent
from exposure.stages.report.display.aliases import alias_notes
from exposure.stages.report.display.changing_facts import changing_notes
from exposure.stages.report.display.corpora import corpus_notes
from exposure.stages.report.display.figures import plain
from exposure.stages.report.display.groups import group_notes
from exposure.stages.report.display.languages import language_notes
from exposure.stages.report.display.method import coverage_of_intervals
from exposure.stages.report.display.protocols import protocol_notes
from exposure.stages.report.display.summary import ModelSummary, Summary
from exposure.stages.report.display.training import cropping, reading_note

_ROLES = {
    "training": "The corpus is the model's training data.",
    "part": "The corpus is a part of the model's training data, so the true exposure is higher.",
    "proxy": "The corpus is only a proxy for the model's training data.",
    "unstated": "Whether the model was trained on this corpus has not been stated (corpus.role).",
}
_GAPS = {
    "span": "replies have no answer span. They count in the accuracy, but not in the figures of span probability",
    "span_probability": "answer spans have no probability, since the places of their tokens were not recorded",
    "stated_confidence": "stated confidences could not be read",
}


def notes(summary: Summary) -> list[str]:
    corpus, items = summary["corpus"], summary["items"]
    if corpus is None:
        return ["No corpus was counted, so the exposure of every item is unknown.", *_model_notes(summary)]
    shards = f"{corpus['shards']:,} of {corpus['shards_in_corpus']:,} shards"
    if corpus["given"]:
        counted = f"No corpus was counted here: support is the count {corpus['given']} that came with the items."
    elif corpus["source"] == "qrels":
        counted = (
            f"Support is the number of documents that the given qrels list in {shards}. NanoKnow lists 100 at most."
        )
    else:
        counted = f"Support counts those that state the fact, of {corpus['documents']:,} documents in {shards}."
    found = [_ROLES[corpus["role"]], f"{counted} Support 0 means none found, not unseen."]
    found += [*coverage_of_intervals(summary), *cropping(summary, is_note=True)]
    if corpus["skipped_files"]:
        size = corpus["skipped_bytes"] / 1e6
        found.append(f"{corpus['skipped_files']:,} of those shards, {size:,.1f} MB, were damaged and not counted.")
    if items["source"] == "mined":
        found.append(
            "The facts were mined: each is in the corpus at least once, and they lean to what the extractor finds."
        )
    if "found_again" in items:
        found.append(
            f"Measured recall: count and verify found support for {percent(items['found_again'])} of them. "
            "It is lower for statements that the extractor misses."
        )
    if items["with_common_names"]:
        found.append(
            f"{items['with_common_names']:,} of {items['n']:,} items have a name too common to mean much; "
            "the support table lists them under common_names."
        )
    found += [*_crowding(summary), *alias_notes(summary), *language_notes(summary)]
    found += [*corpus_notes(summary), *group_notes(summary.get("groups", [])), *changing_notes(summary)]
    return found + _model_notes(summary)


def _model_notes(summary: Summary) -> list[str]:
    found = []
    for model in summary["models"]:
        if model["training"]:
            found.append(reading_note(model, model["training"]))
        elif model["shards"]:
            found.append(
                f"{model['model']} is reported on the {model['shards']:,} shards that were given when it answered."
            )
        if model["shortened"]:
            found.append(
                f"{model['model']} got shortened passages in {model['shortened']:,} prompts that were too long."
            )
        if (asked := model["asked"])["condition"] != "closed_book" or asked["kind"] != "template":
            found.append(f"The main figures for {model['model']} are for {', '.join(asked.values())}.")
        if model["unscored"]:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in model["unscored"].items())
            found.append(f"Left out of the figures for {model['model']}: {reasons}.")
        found += _gaps(model)
    return [*found, *protocol_notes(summary["models"])]


def _gaps(model: ModelSummary) -> Iterator[str]:
    for lacks, wording in _GAPS.items():
        if gaps := [gap for gap in model["gaps"] if gap["lacks"] == lacks]:
            reasons = ", ".join(f"{gap['count']:,} {plain(gap['reason'])}" for gap in gaps if gap["reason"])
            count = sum(gap["count"] for gap in gaps)
            yield f"For {model['model']}, {count:,} of {gaps[0]['of']:,} {wording}{reasons and f': {reasons}'}."


def _crowding(summary: Summary) -> Iterator[str]:
    *strata, everything = summary["models"][-1]["doubt"]["strata"]
    is_chosen = summary["provenance"]["report"]["report"]["equal_strata"] is not None
    if not is_chosen and 2 * (top := strata[-1])["items"] > everything["items"]:
        yield (
            f"{top['items']:,} of {everything['items']:,} items lie in the top stratum, {top['stratum']}. "
            "For strata that follow the data, run `exposure report report.equal_strata=5`."
        )
