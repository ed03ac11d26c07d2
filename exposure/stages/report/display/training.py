"""The report's tables, findings and caveats on training runs, and on documents that were read only in part."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from exposure.stages.report.display.claims import ACCURACY, TREND, claim
from exposure.stages.report.display.figures import share
from exposure.stages.report.display.summary import CorpusSummary, ModelSummary, Summary, TrainingSummary
from exposure.stages.report.statistics.learning import FIRST_SEEN, NOT_SEEN_AGAIN, Learning

Cells = Mapping[str, object]


def checkpoints_of(summary: Summary) -> list[tuple[ModelSummary, TrainingSummary]]:
    found = [(model, own) for model in summary["models"] if (own := model["training"]) and own["is_ordered"]]
    return sorted(found, key=lambda each: (each[1]["run"] or "", each[1]["reads"]))


def training_tables(summary: Summary) -> list[tuple[str, str, list[Cells]]]:
    checkpoints = checkpoints_of(summary)
    units = [name for name in ("run", "step", "tokens") if any(dict(own)[name] is not None for _, own in checkpoints)]
    strata = dict.fromkeys(row["stratum"] for model, _ in checkpoints for row in model["strata"])
    same = {model["model"]: _same_weights(own) for model, own in checkpoints}
    twins = {name: {"same_weights_as": others} if any(same.values()) else {} for name, others in same.items()}
    by_exposure: list[Cells] = [
        {"model": model["model"], "reads": f"{own['reads']:g}", **{name: dict(own)[name] for name in units}}
        | {"stratum": row["stratum"], "n": row["n"], "accuracy": row["accuracy"]}
        | twins[model["model"]]
        for stratum in strata
        for model, own in checkpoints
        for row in model["strata"]
        if row["stratum"] == stratum
    ]
    changes: list[Cells] = [
        {"model": model["model"], "since": learnt["since"], **row, **twins[model["model"]]}
        for model, own in checkpoints
        if (learnt := own["learning"])
        for row in learnt["groups"]
    ]
    by_age: list[Cells] = [
        {"model": model["model"], **row}
        for model, own in checkpoints
        if (recency := own["recency"])
        for row in recency["cells"]
        if row["n"]
    ]
    return [
        ("checkpoints", "Accuracy at equal exposure, checkpoint by checkpoint", by_exposure),
        ("learning", "Accuracy before and after, by what was stated between two checkpoints", changes),
        ("recency", "Accuracy by the reads since an item was last stated", by_age),
    ]


def training_sentences(model: ModelSummary) -> Iterator[str]:
    if (own := model["training"]) is None:
        return
    if same := _same_weights(own):
        yield f"This checkpoint has the same weights as {same}, so the learning curve says nothing about training here."
    elif own["learning"]:
        yield from _learnt(own["learning"])
    if own["recency"] and own["reads"] > 1:
        each = "with each doubling of the reads since an item was last stated"
        yield claim(
            own["recency"]["slope"],
            TREND._replace(fewest=ACCURACY.fewest),
            "accuracy depends on how long ago an item was last stated, at equal exposure",
            f"At equal exposure, accuracy rises {each}",
            f"At equal exposure, accuracy falls {each}",
            f"At equal exposure, accuracy hardly changes {each}",
        )


def twins_in_words(twins: Mapping[str, Sequence[str]]) -> list[str]:
    """`twins` has, for each model, the others with its weights."""
    groups = dict.fromkeys(tuple(sorted([model, *others])) for model, others in twins.items())
    return [f"{' and '.join(group)} have the same weights, so nothing was learned between them." for group in groups]


def _same_weights(own: TrainingSummary) -> str:
    return " and ".join(own["learning"].get("same_weights_as", ())) if own["learning"] else ""


def _learnt(learning: Learning) -> Iterator[str]:
    since, groups = learning["since"], {row["between"]: row for row in learning["groups"] if row["stratum"] == "all"}
    if (first := groups.get(FIRST_SEEN)) and first["after"]["value"] is not None:
        yield (
            f"On items first stated since {since} ({first['n']:,} answers), accuracy went "
            f"from {share(first['before'])} to {share(first['after'])}."
        )
        yield claim(
            learning["gain_over_unseen"],
            ACCURACY,
            f"the items first stated since {since} gained more than those not yet stated",
            "They gained more than the items that are not yet stated",
            "They gained less than the items that are not yet stated",
            "They gained about as much as the items that are not yet stated",
        )
    if old := groups.get(NOT_SEEN_AGAIN):
        which = f"on items that were stated before {since} and did not come again"
        changes = (f"Accuracy {verb} {which}" for verb in ("rose", "fell", "hardly changed"))
        yield claim(old["difference"], ACCURACY, f"accuracy changed {which}", *changes)


def reading_in_words(model: ModelSummary, own: TrainingSummary) -> str:
    shards = f"{model['shards'] or 0:,} different shards"
    if not own["is_ordered"]:
        return f"{shards}, each counted by its epochs"
    units = [f"step {own['step']:,}"] if own["step"] is not None else []
    units += [f"{own['tokens']:,} tokens"] if own["tokens"] is not None else []
    position = f", at {' and '.join(units)}" if units else ""
    return f"the first {own['reads']:,.6g} reads of the given order, of {shards}{position}"


def reading_note(model: ModelSummary, own: TrainingSummary) -> str:
    note = (
        f"{model['model']} is reported on {reading_in_words(model, own)}. "
        "Its support counts a document each time that it comes up."
    )
    if own["is_ordered"] and (part := own["reads"] % 1):
        note += (
            f" The count stopped inside read {ceil(own['reads']):,}, whose documents each count {part:.2g}; "
            "the intervals run from none of them to all."
        )
    return note


def cropping(summary: Summary, is_note: bool) -> list[str]:
    """That documents were taken as read whole is said only where the user has described a training run."""
    corpus: CorpusSummary | None = summary["corpus"]
    if corpus and corpus["crop"]:
        text = f"{corpus['bytes_cropped'] / max(corpus['bytes'], 1):.1%} of the text"
        return [
            f"The count takes only the first {corpus['crop']:,} characters of each document"
            f"{' (count.crop)' * is_note}. That leaves out {text}, from {corpus['documents_cropped']:,} documents."
        ]
    if not any(model["training"] for model in summary["models"]):
        return []
    advice = " If the loader cropped them, the true exposure is lower; see count.crop." * is_note
    return [f"The count takes each document whole.{advice}"]
