"""Writes the caveats that a reader must know before quoting the figures."""

from exposure.report.aliases import alias_notes
from exposure.report.figures import percent
from exposure.report.summary import Summary

_ROLES = {
    "training": "The corpus is the model's training data.",
    "part": "The corpus is a part of the model's training data, so the true exposure is higher.",
    "proxy": "The corpus is only a proxy for the model's training data.",
    "unstated": "Whether the model was trained on this corpus has not been stated (corpus.role).",
}


def notes(summary: Summary) -> list[str]:
    corpus, items = summary["corpus"], summary["items"]
    if corpus is None:
        return ["No corpus was counted, so the exposure of every item is unknown."]
    shards = f"{corpus['shards']:,} of {corpus['shards_in_corpus']:,} shards"
    if corpus["source"] == "qrels":
        counted = (
            f"Support is the number of documents that the given qrels list in {shards}. NanoKnow lists 100 at most."
        )
    else:
        counted = f"Support counts those that state the fact, of {corpus['documents']:,} documents in {shards}."
    found = [_ROLES[corpus["role"]], f"{counted} Support 0 means none found, not unseen."]
    if corpus["skipped_files"]:
        size = corpus["skipped_bytes"] / 1e6
        found.append(f"{corpus['skipped_files']:,} of those shards, {size:,.1f} MB, were damaged and not counted.")
    if items["source"] == "mined":
        found.append("The facts were mined: each was seen at least once, and they lean to what the extractor finds.")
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
    found += alias_notes(summary)
    for model in summary["models"]:
        if model["shards"]:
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
    return found
