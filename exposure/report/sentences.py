"""The findings, in plain sentences. Each is computed from the summary, and claims no more than its interval allows."""

from collections.abc import Iterator, Mapping
from typing import Any

from exposure.analysis.intervals import Estimate
from exposure.analysis.strata import UNKNOWN
from exposure.report.figures import NAMES, crossing, percent, points, probability

Summary = Mapping[str, Any]


def findings(summary: Summary) -> list[dict[str, Any]]:
    traces = {row["model"]: row for row in summary["traces"]}
    found = [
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


def _recall(model: Summary) -> Iterator[str]:
    overall = model["overall"]
    if overall["accuracy"]["value"] is None:
        yield f"There are {overall['n']:,} scored answers, which is not enough data."
        return
    yield f"It is right in {percent(overall['accuracy'])} of {overall['n']:,} answers."
    known = [row for row in model["strata"] if row["accuracy"]["value"] is not None and row["stratum"] != UNKNOWN]
    if len(known) > 1:
        least, most = known[0], known[-1]
        is_clear = (
            most["accuracy"]["low"] > least["accuracy"]["high"] or most["accuracy"]["high"] < least["accuracy"]["low"]
        )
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


def _confidence(model: Summary) -> Iterator[str]:
    figures = model["overall"]["confidence"]
    if len(figures) > 1 and (ranked := _ranked({name: each["auroc"] for name, each in figures.items()})):
        yield f"Of its confidences, {ranked}"
    for name, each in list(figures.items())[:1]:
        if (gap := each["overconfidence"])["value"] is not None:
            verdict = "too high" if gap["low"] > 0 else "too low" if gap["high"] < 0 else "not clearly off"
            yield f"On average its {NAMES[name]} is {verdict}: confidence less accuracy is {points(gap)}."
        if (gain := (model["recalibration"][name] or {}).get("gain")) and gain["value"] is not None:
            verdict = "improves" if gain["low"] > 0 else "worsens" if gain["high"] < 0 else "does not clearly improve"
            yield (
                f"Knowing the exposure {verdict} that confidence on held-out subjects: "
                f"the Brier score falls by {probability(gain)}."
            )


def _context(model: Summary) -> Iterator[str]:
    supported = {row["condition"]: row["em"] for row in model["nanoknow"]["splits"] if row["split"] == "supported"}
    closed, opened = supported.get("closed_book"), supported.get("corpus_passage")
    if closed and opened and closed["value"] is not None and opened["value"] is not None:
        yield (
            f"On supported items it is right in {percent(closed)} closed-book, "
            f"and in {percent(opened)} with a corpus passage."
        )


def _errors(trace: Summary | None) -> Iterator[str]:
    if trace:
        yield (
            f"Of its {trace['traced']:,} most confident errors, the verifier finds {trace['stated']:,} stated in the "
            f"corpus, and {trace['co_mentioned']:,} more only co-mentioned."
        )


def _change(comparison: Summary) -> Iterator[str]:
    overall = comparison["strata"][-1]
    gained, lost, changed = (overall[name]["count"] for name in ("gained", "lost", "changed"))
    yield (
        f"Of {overall['n']:,} answers, {gained:,} became right, {lost:,} became wrong, "
        f"and {changed:,} stayed wrong in other words."
    )
    if overall["difference"]["value"] is not None:
        yield f"Accuracy changed by {points(overall['difference'])}."
    if edits := comparison["editing"]:
        yield "; ".join(f"{name.replace('_', ' ')}: {percent(each)}" for name, each in edits.items()).capitalize() + "."


def _ranked(areas: Mapping[str, Estimate]) -> str | None:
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
