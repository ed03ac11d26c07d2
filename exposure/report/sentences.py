"""Writes the findings as plain sentences. None claims more than its interval allows."""

from collections.abc import Iterator, Mapping

from exposure.analysis.intervals import Estimate
from exposure.analysis.strata import UNKNOWN
from exposure.report.broken_models import without_broken_models
from exposure.report.figures import NAMES, crossing, percent, points, probability
from exposure.report.summary import Comparison, Finding, ModelSummary, Summary, TraceTotals


def findings(summary: Summary) -> list[Finding]:
    """A model whose answers look broken has no findings, since its figures would describe the fault."""
    summary = without_broken_models(summary)
    traces = {row["model"]: row for row in summary["traces"]}
    found: list[Finding] = [
        {
            "about": model["model"],
            "sentences": [*_recall(model), *_confidence(model), *_context(model), *_errors(traces.get(model["model"]))],
        }
        for model in summary["models"]
    ]
    return found + [
        {"about": f"From {each['before']} to {each['after']}", "sentences": list(_change(each))}
        for each in summary["comparisons"]
    ]


def _recall(model: ModelSummary) -> Iterator[str]:
    overall = model["overall"]
    if overall["accuracy"]["value"] is None:
        yield f"There are {overall['n']:,} scored answers, which is not enough data."
        return
    yield f"It is right in {percent(overall['accuracy'])} of {overall['n']:,} answers."
    known = [row for row in model["strata"] if row["accuracy"]["value"] is not None and row["stratum"] != UNKNOWN]
    if len(known) > 1:
        least, most = known[0], known[-1]
        is_clear = _is_above(most["accuracy"], least["accuracy"]) or _is_above(least["accuracy"], most["accuracy"])
        yield (
            f"It is right in {percent(least['accuracy'])} at support {least['stratum']}, and in "
            f"{percent(most['accuracy'])} at support {most['stratum']}."
            + ("" if is_clear else " Those intervals overlap.")
        )
    half = model["half_recall"]
    if half["range"]:
        own = f"Recall reaches one half at a support of {crossing(half)}."
        yield (
            own if half["reason"] is None else f"No point of half recall lies in the range observed: {half['reason']}."
        )
    if ranked := _ranked({row["measure"]: row["auroc"] for row in model["predictors"]}):
        yield f"Of the measures of exposure, {ranked}"


def _confidence(model: ModelSummary) -> Iterator[str]:
    figures = model["overall"]["confidence"]
    if len(figures) > 1 and (ranked := _ranked({name: each["auroc"] for name, each in figures.items()})):
        yield f"Of its confidences, {ranked}"
    for name, each in list(figures.items())[:1]:
        if (gap := each["overconfidence"])["value"] is not None:
            verdict = _by_sign(gap, "too high", "too low", "not clearly off")
            yield f"On average its {NAMES[name]} is {verdict}: confidence less accuracy is {points(gap)}."
        if (gain := (model["recalibration"][name] or {}).get("gain")) and gain["value"] is not None:
            verdict = _by_sign(gain, "improves", "worsens", "does not clearly improve")
            yield (
                f"Knowing the exposure {verdict} that confidence on held-out subjects: "
                f"the Brier score falls by {probability(gain)}."
            )


def _context(model: ModelSummary) -> Iterator[str]:
    supported = {row["condition"]: row["em"] for row in model["nanoknow"]["splits"] if row["split"] == "supported"}
    closed, opened = supported.get("closed_book"), supported.get("corpus_passage")
    if closed and opened and closed["value"] is not None and opened["value"] is not None:
        yield (
            f"On supported items it is right in {percent(closed)} closed-book, "
            f"and in {percent(opened)} with a corpus passage."
        )


def _errors(trace: TraceTotals | None) -> Iterator[str]:
    if trace:
        yield (
            f"Of its {trace['traced']:,} most confident errors, the verifier finds {trace['stated']:,} stated in the "
            f"corpus, and {trace['co_mentioned']:,} more only co-mentioned."
        )


def _change(comparison: Comparison) -> Iterator[str]:
    overall = comparison["strata"][-1]
    gained, lost, changed = overall["gained"]["count"], overall["lost"]["count"], overall["changed"]["count"]
    yield (
        f"Of {overall['n']:,} answers, {gained:,} became right, {lost:,} became wrong, "
        f"and {changed:,} stayed wrong in other words."
    )
    if overall["difference"]["value"] is not None:
        yield f"Accuracy changed by {points(overall['difference'])}."
    if edits := comparison["editing"]:
        yield "; ".join(f"{name.replace('_', ' ')}: {percent(each)}" for name, each in edits.items()).capitalize() + "."


def _is_above(one: Estimate, other: Estimate) -> bool:
    return one["low"] is not None and other["high"] is not None and one["low"] > other["high"]


def _by_sign(estimate: Estimate, positive: str, negative: str, unclear: str) -> str:
    """Chooses a wording by whether the whole interval lies above 0, lies below 0, or holds 0."""
    return positive if (estimate["low"] or 0) > 0 else negative if (estimate["high"] or 0) < 0 else unclear


def _ranked(areas: Mapping[str, Estimate]) -> str | None:
    """Ends a sentence by naming the measure with the highest AUROC, and those that may be as good."""
    known = sorted(
        (name for name in areas if areas[name]["value"] is not None), key=lambda name: -(areas[name]["value"] or 0)
    )
    if not known:
        return None
    best = areas[known[0]]
    if (best["low"] or 0) <= 0.5:
        return "none clearly tells right answers from wrong ones."
    close = [NAMES[name] for name in known[1:] if (areas[name]["high"] or 0) >= (best["low"] or 0)]
    doubt = f" Its interval overlaps with {', '.join(close)}." if close else ""
    return f"{NAMES[known[0]]} best tells right answers from wrong ones, with an AUROC of {probability(best)}.{doubt}"
