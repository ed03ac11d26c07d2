"""Writes the findings as plain sentences. None claims more than its interval allows."""

from collections.abc import Iterator, Mapping

from exposure.estimates import Estimate, percent, points, probability
from exposure.stages.report.display.broken_models import without_broken_models
from exposure.stages.report.display.changing_facts import changing_findings
from exposure.stages.report.display.claims import (
    ACCURACY,
    AUROC,
    BRIER,
    FOR_A_START,
    TREND,
    UNDECIDED,
    claim,
    undecided,
)
from exposure.stages.report.display.corpora import corpus_findings
from exposure.stages.report.display.figures import NAMES, ZEROS, crossing, share, tenths
from exposure.stages.report.display.languages import language_findings
from exposure.stages.report.display.protocols import is_ranked
from exposure.stages.report.display.summary import Comparison, Finding, ModelSummary, Summary, TraceTotals
from exposure.stages.report.display.training import training_sentences
from exposure.stages.report.statistics.sufficiency import gap_between, verdict_on
from exposure.stages.report.statistics.summary_types import CountAgreement, Trend
from exposure.stages.verify.groups import group_findings
from exposure.strata import UNKNOWN


def findings(summary: Summary) -> list[Finding]:
    """A model whose answers look broken has no findings, since its figures would describe the fault."""
    summary = without_broken_models(summary)
    traces = {row["model"]: row for row in summary["traces"]}
    found = [(model["model"], _of_model(model, traces.get(model["model"]))) for model in summary["models"]]
    if across := list(language_findings(summary)):
        found.append(("Across languages", iter(across)))
    found += [(f"From {each['before']} to {each['after']}", _change(each)) for each in summary["comparisons"]]
    if agreement := list(_agreement(summary["given_counts"])):
        found.append(("The counts that came with the items", iter(agreement)))
    if parts := list(corpus_findings(summary)):
        found.append(("The corpora of the mixture", iter(parts)))
    found += [(f"Documents by {each['group_by']}", group_findings(each)) for each in summary.get("groups", ())]
    if changes := list(changing_findings(summary)):
        found.append(("Facts that change", iter(changes)))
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
    for topic in (
        _accuracy,
        _ranking,
        _strata,
        _trends,
        training_sentences,
        _doubt,
        _predictors,
        _confidence,
        _context,
    ):
        sentences = list(topic(model))
        # What is known about a topic reads as one point. Each open question stands alone, after all that is known.
        if known := [each for each in sentences if not each.startswith(UNDECIDED)]:
            yield " ".join(known)
        yield from (each for each in sentences if each not in known)
    yield from _errors(trace)


def _accuracy(model: ModelSummary) -> Iterator[str]:
    overall, leads = model["overall"], model["over_baselines"]
    baselines = {"chance": overall["chance"], "commonest_answer": overall["commonest_answer"]}
    known = {name: each for name, each in baselines.items() if each["value"] is not None}
    names = NAMES if model["relations"] else NAMES | {"commonest_answer": "the commonest answer"}
    beside = " and ".join(f"{share(each)} for {names[name]}" for name, each in known.items())
    against = beside and f", against {beside}"
    it = "In ranking it" if is_ranked(model) else "It"
    yield f"{it} is right in {percent(overall['accuracy'])} of {overall['n']:,} answers{against}."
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


def _strata(model: ModelSummary) -> Iterator[str]:
    known = [row for row in model["strata"] if row["accuracy"]["value"] is not None and row["stratum"] != UNKNOWN]
    if len(known) > 1 and _is_clear(gap_between(known[-1]["accuracy"], known[0]["accuracy"])):
        least, most = (f"{percent(row['accuracy'])} at support {row['stratum']}" for row in (known[0], known[-1]))
        yield f"It is right in {least}, and in {most}."
    half = model["half_recall"]
    if verdict_on(model["trend"]["pooled"], 0) == "above" and None not in half["exposure"].values():
        yield f"Recall reaches one half at a support of {crossing(half)}."


def _trends(model: ModelSummary) -> Iterator[str]:
    if model["trend"]["pooled"]["n"]:
        yield from _trend(model["trend"], "support")
    elif given := model["given_counts"]:
        yield from _trend(given[0]["trend"], f"the given count {given[0]['given_count']}")


def _predictors(model: ModelSummary) -> Iterator[str]:
    return _best({row["measure"]: row["auroc"] for row in model["predictors"]}, "the measures of exposure")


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
        it = "it" if _is_clear(pooled) else f"{each}, accuracy"
        yield claim(
            within,
            TREND,
            "the trend holds within relations, or comes from differences between them",
            f"Within relations, {it} rises",
            f"Within relations, {it} falls",
            f"Within relations, {it} hardly changes",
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
    if everything["items"] and not everything["without_interval"]:
        movers = f"{everything['could_move']:,} of {everything['items']:,} items"
        yield f"By their intervals of support, {movers} could lie in another stratum."


def _ranking(model: ModelSummary) -> Iterator[str]:
    if not model["ranking"] or (ranked := model["ranking"][-1])["rank"]["value"] is None:
        return
    if not is_ranked(model):
        yield (
            f"In ranking it is right in {percent(ranked['accuracy'])}, against {share(ranked['chance'])} for chance "
            f"and {share(ranked['commonest_answer'])} for {NAMES['commonest_answer']}."
        )
    by_chance = ranked["rank_by_chance"]["value"]
    yield f"The right option's mean rank is {tenths(ranked['rank'])}, against {by_chance:,.1f} for chance."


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
    if (gain := (model["recalibration"][leading] or {}).get("gain")) and BRIER.verdict_on(gain) == "above":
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
                f"{probability(row['spearman'])}. It finds {row['only_given']:,} items that we do not, "
                f"and we find {row['only_ours']:,} that it does not."
            )


def _is_clear(effect: Estimate) -> bool:
    return verdict_on(effect, 0) in ("above", "below")


def _best(areas: Mapping[str, Estimate], among: str) -> Iterator[str]:
    """Names the measure with the highest AUROC, but only if its interval is clear of one half and of all the others."""
    known = [name for name in areas if areas[name]["value"] is not None]
    known.sort(key=lambda name: -(areas[name]["value"] or 0))
    if not known or ((best := areas[known[0]])["low"] or 0) <= 0.5 or best["n"] < AUROC.fewest:
        return
    first, tells = NAMES[known[0]], "right answers from wrong ones"
    if not (rival := next((name for name in known[1:] if not _is_clear(gap_between(best, areas[name]))), None)):
        yield f"Of {among}, {first} best tells {tells}, with an AUROC of {probability(best)}."
    elif AUROC.verdict_on(gap := gap_between(best, areas[rival])) == "negligible":
        yield f"Of {among}, {first} and {NAMES[rival]} tell {tells} about equally well: AUROC {probability(best)}."
    else:
        figures = f"the AUROC is {probability(best)} for {first}, and {probability(areas[rival])} for {NAMES[rival]}"
        yield undecided(f"which of {among} best tells {tells}: {figures}", gap, AUROC)
