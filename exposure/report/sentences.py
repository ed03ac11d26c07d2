"""Writes the findings as plain sentences. None claims more than its interval allows."""

from collections.abc import Iterator, Mapping

from exposure.analysis.intervals import Estimate
from exposure.analysis.strata import UNKNOWN
from exposure.analysis.sufficiency import gap_between, verdict_on
from exposure.analysis.summary_types import CountAgreement, Trend
from exposure.report.broken_models import without_broken_models
from exposure.report.claims import ACCURACY, AUROC, BRIER, FOR_A_START, TREND, UNDECIDED, claim, undecided
from exposure.report.figures import NAMES, ZEROS, crossing, percent, points, probability, share, tenths
from exposure.report.summary import Comparison, Finding, ModelSummary, Summary, TraceTotals


def findings(summary: Summary) -> list[Finding]:
    """A model whose answers look broken has no findings, since its figures would describe the fault."""
    summary = without_broken_models(summary)
    traces = {row["model"]: row for row in summary["traces"]}
    found = [(model["model"], _of_model(model, traces.get(model["model"]))) for model in summary["models"]]
    found += [(f"From {each['before']} to {each['after']}", _change(each)) for each in summary["comparisons"]]
    found += [("The counts that came with the items", _agreement(summary["given_counts"]))] * bool(
        summary["given_counts"]
    )
    return [
        Finding(about=about, sentences=sorted(sentences, key=lambda each: each.startswith(UNDECIDED)))
        for about, sentences in found
    ]


def _of_model(model: ModelSummary, trace: TraceTotals | None) -> Iterator[str]:
    if model["overall"]["accuracy"]["value"] is None:
        yield (
            f"There are {model['overall']['n']:,} scored answers, which is not enough data. "
            f"About {FOR_A_START}, on different subjects, would give the accuracy to within 10 points."
        )
        return
    for part in (_accuracy, _recall, _doubt, _ranking, _confidence, _context):
        yield from part(model)
    yield from _errors(trace)


def _accuracy(model: ModelSummary) -> Iterator[str]:
    overall, leads = model["overall"], model["over_baselines"]
    baselines = {"chance": overall["chance"], "commonest_answer": overall["commonest_answer"]}
    known = {name: each for name, each in baselines.items() if each["value"] is not None}
    beside = " and ".join(f"{share(each)} for {NAMES[name]}" for name, each in known.items())
    against = beside and f", against {beside}"
    yield f"It is right in {percent(overall['accuracy'])} of {overall['n']:,} answers{against}."
    if known:
        best = max(known, key=lambda name: known[name]["value"] or 0)
        name = "that baseline" if len(known) == 1 else "the higher baseline"
        yield claim(
            leads[best],
            ACCURACY,
            f"it beats {name}",
            f"It beats {name}",
            f"It falls short of {name}",
            f"It is level with {name}",
        )


def _recall(model: ModelSummary) -> Iterator[str]:
    if not model["trend"]["pooled"]["n"]:
        for given in model["given_counts"][:1]:
            yield from _trend(given["trend"], f"the given count {given['given_count']}")
        return
    known = [row for row in model["strata"] if row["accuracy"]["value"] is not None and row["stratum"] != UNKNOWN]
    if len(known) > 1 and _is_clear(gap_between(known[-1]["accuracy"], known[0]["accuracy"])):
        least, most = (f"{percent(row['accuracy'])} at support {row['stratum']}" for row in (known[0], known[-1]))
        yield f"It is right in {least}, and in {most}."
    yield from _trend(model["trend"], "support")
    half = model["half_recall"]
    if verdict_on(model["trend"]["pooled"], 0) == "above" and None not in half["exposure"].values():
        yield f"Recall reaches one half at a support of {crossing(half)}."
    yield from _best({row["measure"]: row["auroc"] for row in model["predictors"]}, "the measures of exposure")


def _trend(trend: Trend, measure: str) -> Iterator[str]:
    pooled, within = trend["pooled"], trend["within_relations"]
    each = f"with each doubling of {measure}"
    yield claim(
        pooled,
        TREND,
        f"accuracy changes {each}",
        f"Accuracy rises {each}",
        f"Accuracy falls {each}",
        f"Accuracy hardly changes {each}",
    )
    if trend["relations"] > 1 and (_is_clear(pooled) or _is_clear(within)):
        yield claim(
            within,
            TREND,
            "that holds within relations, or comes from easy relations being the frequent ones",
            f"Within relations, it rises {each}",
            f"Within relations, it falls {each}",
            f"Within relations, it hardly changes {each}",
        )
    name, effect = ("within_relations", within) if _is_clear(within) else ("pooled", pooled)
    if trend["drawn"] and _is_clear(effect):
        drawn = trend["drawn"][name]
        which = (
            "trend" if trend["relations"] == 1 else "trend within relations" if effect is within else "overall trend"
        )
        survives = "survives" if verdict_on(drawn, 0) == verdict_on(effect, 0) else "does not survive"
        yield f"The {which} {survives} drawing each item's support from its interval: {points(drawn)}."


def _doubt(model: ModelSummary) -> Iterator[str]:
    zeros, everything = model["doubt"]["zeros"], model["doubt"]["strata"][-1]
    if zeros:
        reasons = "; ".join(f"for {row['items']:,}, {ZEROS[row['finding']]}" for row in zeros)
        yield f"Support is 0 for {sum(row['items'] for row in zeros):,} of {everything['items']:,} items: {reasons}."
    if everything["could_move"]:
        movers = f"{everything['could_move']:,} of {everything['items']:,} items"
        yield f"By their intervals of support, {movers} could lie in another stratum."


def _ranking(model: ModelSummary) -> Iterator[str]:
    for ranked in model["ranking"][-1:]:
        if ranked["rank"]["value"] is not None:
            yield (
                f"In ranking, the right option comes first in {percent(ranked['accuracy'])}, against "
                f"{share(ranked['chance'])} by chance. Its mean rank is {tenths(ranked['rank'])}, against "
                f"{ranked['rank_by_chance']['value']:,.1f}."
            )


def _confidence(model: ModelSummary) -> Iterator[str]:
    if (leading := model["leading_confidence"]) is None:
        return
    figures, its = model["overall"]["confidence"], f"its {NAMES[leading]}"
    yield claim(
        figures[leading]["overconfidence"],
        ACCURACY,
        f"{its} is above or below its accuracy",
        *(f"On average {its} is {side} its accuracy" for side in ("above", "below", "close to")),
    )
    if spanless := [gap for gap in model["gaps"] if gap["lacks"] == "span" and leading == "span"]:
        replies = f"{spanless[0]['count']:,} of its {spanless[0]['of']:,} replies"
        yield f"{replies} had no answer span, and so no span probability."
    if len(figures) > 1:
        yield from _best({name: each["auroc"] for name, each in figures.items()}, "its confidences")
    if (gain := (model["recalibration"][leading] or {}).get("gain")) and verdict_on(gain, BRIER.negligible) == "above":
        yield f"Knowing the exposure improves {its} on held-out subjects: the Brier score falls by {probability(gain)}."


def _context(model: ModelSummary) -> Iterator[str]:
    supported = {row["condition"]: row["em"] for row in model["nanoknow"]["splits"] if row["split"] == "supported"}
    closed, opened = supported.get("closed_book"), supported.get("corpus_passage")
    if closed and opened and closed["value"] is not None and opened["value"] is not None:
        both = f"in {percent(closed)} closed-book, and in {percent(opened)} with a corpus passage"
        gap = gap_between(opened, closed)
        question = f"whether a passage helps on supported items: it is right {both}"
        yield f"On supported items it is right {both}." if _is_clear(gap) else undecided(question, gap, ACCURACY)
    if model["retrieval"]:
        *strata, overall = model["retrieval"]
        yield claim(
            overall["difference"],
            ACCURACY,
            "retrieval changes its accuracy",
            "Retrieval raises its accuracy",
            "Retrieval lowers its accuracy",
            "Retrieval hardly changes its accuracy",
        )
        known = [row for row in strata if row["difference"]["value"] is not None and row["stratum"] != UNKNOWN]
        if len(known) > 1 and _is_clear(gap_between(known[0]["difference"], known[-1]["difference"])):
            least, most = (f"{points(row['difference'])} at support {row['stratum']}" for row in (known[0], known[-1]))
            yield f"What retrieval adds depends on exposure: {least}, and {most}."


def _errors(trace: TraceTotals | None) -> Iterator[str]:
    if trace:
        yield (
            f"Of its {trace['traced']:,} most confident errors, the verifier finds {trace['stated']:,} stated in the "
            f"corpus, and {trace['co_mentioned']:,} more only co-mentioned."
        )


def _change(comparison: Comparison) -> Iterator[str]:
    overall = comparison["strata"][-1]
    gained, lost, changed = overall["gained"]["count"], overall["lost"]["count"], overall["changed"]["count"]
    yield claim(
        overall["difference"], ACCURACY, "accuracy changed", "Accuracy rose", "Accuracy fell", "Accuracy hardly changed"
    )
    yield (
        f"Of {overall['n']:,} answers, {gained:,} became right, {lost:,} became wrong, "
        f"and {changed:,} stayed wrong in other words."
    )
    if edits := comparison["editing"]:
        yield "; ".join(f"{name.replace('_', ' ')}: {percent(each)}" for name, each in edits.items()).capitalize() + "."


def _agreement(rows: list[CountAgreement]) -> Iterator[str]:
    """Sets each given count beside our support. The table has our other measures."""
    for row in rows:
        if row["measure"] == "support":
            yield (
                f"Over {row['items']:,} items, the rank correlation of {row['given_count']} with our support is "
                f"{probability(row['spearman'])}. It is above 0 for {row['only_given']:,} items where ours is 0, "
                f"and 0 for {row['only_ours']:,} where ours is not."
            )


def _is_clear(effect: Estimate) -> bool:
    return verdict_on(effect, 0) in ("above", "below")


def _best(areas: Mapping[str, Estimate], among: str) -> Iterator[str]:
    """Names the measure with the highest AUROC, but only if its interval is clear of one half and of all the others."""
    known = sorted(
        (name for name in areas if areas[name]["value"] is not None), key=lambda name: -(areas[name]["value"] or 0)
    )
    if not known or ((best := areas[known[0]])["low"] or 0) <= 0.5:
        return
    tells = "tells right answers from wrong ones"
    if rivals := [name for name in known[1:] if not _is_clear(gap_between(best, areas[name]))]:
        first, second = (f"{probability(areas[name])} for {NAMES[name]}" for name in (known[0], rivals[0]))
        question = f"which of {among} best {tells}: the AUROC is {first}, and {second}"
        yield undecided(question, gap_between(best, areas[rivals[0]]), AUROC)
    else:
        yield f"Of {among}, {NAMES[known[0]]} best {tells}, with an AUROC of {probability(best)}."
