"""What passages in the prompt add to closed-book accuracy: NanoKnow's tables, and the user's own retriever."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from exposure.estimates import Estimate, percent, points
from exposure.items.questions import CLOSED_BOOK, RETRIEVED
from exposure.stages.ask import POSITIONS
from exposure.stages.report.answers import VARIANT, numbers, variants_of
from exposure.stages.report.context import Model, Models
from exposure.stages.report.plots import Chart, Point, support_label, with_baselines
from exposure.stages.report.resampling import Baselines, Sample
from exposure.stages.report.sections import Section, in_method, in_terminal, model_finding, model_key, model_table, plot
from exposure.stages.report.tables import RECALL, WAYS_OF_ASKING, Cells, print_rows
from exposure.stages.report.wording import ACCURACY, claim, gap_between, is_clear, plain, undecided
from exposure.strata import UNKNOWN

BUCKETS = {"1–5": (1, 5), "6–20": (6, 20), "21–50": (21, 50), "51+": (51, np.inf)}
_SAME_ITEM = ["item_id", "run"]


class NanoknowCell(Baselines):
    count: int
    em: Estimate
    judge: Estimate


class SplitCell(NanoknowCell):
    condition: str
    split: str


class BucketCell(NanoknowCell):
    condition: str
    bucket: str


class DistractorCell(NanoknowCell):
    distractors: int
    position: str


class NanoknowTables(TypedDict):
    splits: list[SplitCell]
    buckets: list[BucketCell]
    distractors: list[DistractorCell]


class StratumRetrieval(Baselines):
    """The same questions, asked closed-book and with the passages of the user's retriever."""

    stratum: str
    n: int
    closed_book: Estimate
    retrieved: Estimate
    difference: Estimate
    answer_in_passages: Estimate
    """The share of these questions for which a retrieved passage holds an accepted answer."""


class Passages(Section):
    @model_key("nanoknow", order=90)
    def nanoknow(self, model: Model) -> NanoknowTables:
        """Has each condition of the plainest kind and protocol. An item of unknown support is in neither split."""
        tables: NanoknowTables = {"splits": [], "buckets": [], "distractors": []}
        for variant in model.variants:
            if variant != model.asked._replace(condition=variant.condition):
                continue
            sample, condition = model.scored.asked(variant), variant.condition
            if condition.startswith("distractors_"):
                _, number, position = condition.split("_")
                tables["distractors"].append({"distractors": int(number), "position": position, **_cell(sample)})
                continue
            documents = np.floor(sample["support"] + 0.5)
            for split, rows in (("supported", documents > 0), ("unsupported", documents == 0)):
                tables["splits"].append({"condition": condition, "split": split, **_cell(sample.where(rows))})
            for bucket, (low, high) in BUCKETS.items():
                rows = (documents >= low) & (documents <= high)
                tables["buckets"].append({"condition": condition, "bucket": bucket, **_cell(sample.where(rows))})
        return tables

    @model_key("retrieval", order=160)
    def retrieval(self, model: Model) -> list[StratumRetrieval]:
        """Pairs the scored answers of the plainest kind and protocol that were asked both ways.

        An item that was answered only one way is left out, since a retriever tends to have nothing for the rare ones.
        """
        variants = variants_of(model.scored.frame(VARIANT))
        retrieved = (each for each in variants if each.condition == RETRIEVED)
        variant = next((each for each in retrieved if each._replace(condition=CLOSED_BOOK) in variants), None)
        if variant is None:
            return []
        opened = model.scored.asked(variant)
        closed_book = model.scored.asked(variant._replace(condition=CLOSED_BOOK)).frame([*_SAME_ITEM, "right"])
        closed = numbers(opened.frame(_SAME_ITEM).merge(closed_book.drop_duplicates(_SAME_ITEM), "left"), "right")
        opened, closed = opened.where(~np.isnan(closed)), closed[~np.isnan(closed)]
        found: list[StratumRetrieval] = []
        for name, rows in self.context.strata.members(opened.column("stratum").to_numpy()).items():
            sample = opened.where(rows)
            found.append(
                {
                    "stratum": name,
                    "n": len(sample),
                    "closed_book": sample.boot.rate(closed[rows]),
                    "retrieved": sample.rate("right"),
                    "difference": sample.boot.difference(sample["right"] - closed[rows]),
                    "answer_in_passages": sample.rate("answer_in_passages"),
                    **sample.baselines(),
                }
            )
        return found

    @model_finding(order=90)
    def what_passages_add(self, model: Model) -> Iterator[str]:
        supported = {row["condition"]: row["em"] for row in self._supported(model)}
        closed, opened = supported.get(CLOSED_BOOK), supported.get("corpus_passage")
        if closed and opened and closed["value"] is not None and opened["value"] is not None:
            both = f"in {percent(closed)} closed-book, and in {percent(opened)} with a corpus passage"
            gap = gap_between(opened, closed)
            question = f"whether a passage helps on supported items: it is right {both}"
            yield f"On supported items it is right {both}." if is_clear(gap) else undecided(question)
        if not self.retrieval(model):
            return
        *strata, overall = self.retrieval(model)
        wordings = (f"Retrieval {verb} its accuracy" for verb in ("raises", "lowers", "hardly changes"))
        yield claim(overall["difference"], ACCURACY, "retrieval changes its accuracy", *wordings)
        known = [row for row in strata if row["difference"]["value"] is not None and row["stratum"] != UNKNOWN]
        if len(known) > 1 and is_clear(gap_between(known[0]["difference"], known[-1]["difference"])):
            least, most = (f"{points(row['difference'])} at support {row['stratum']}" for row in (known[0], known[-1]))
            yield f"What retrieval adds depends on exposure: {least}, and {most}."

    @in_method(order=90)
    def retrieved_passages(self) -> Iterator[str]:
        if (asked := self.context.records.get("ask")) and asked.settings.passages:
            yield (
                f"With retrieval, a prompt showed up to {asked.settings.top:,} of the retriever's best passages, each "
                f"cut to its first {asked.settings.context_words:,} words."
            )

    @model_table("buckets", "Accuracy by frequency bucket", RECALL, order=160)
    def bucket_rows(self, model: Model) -> Sequence[Cells]:
        return self.nanoknow(model)["buckets"]

    @model_table(
        "retrieval",
        "What retrieval adds",
        WAYS_OF_ASKING,
        order=320,
        styles=dict.fromkeys(("closed_book", "retrieved", "answer_in_passages"), percent),
    )
    def retrieval_rows(self, model: Model) -> Sequence[Cells]:
        return self.retrieval(model)

    @model_table("nanoknow", "Supported and unsupported items, by condition", WAYS_OF_ASKING, order=330)
    def split_rows(self, model: Model) -> Sequence[Cells]:
        return self.nanoknow(model)["splits"]

    @model_table(
        "distractors", "Accuracy by number of distractors and position of the true passage", WAYS_OF_ASKING, order=340
    )
    def distractor_rows(self, model: Model) -> Sequence[Cells]:
        return self.nanoknow(model)["distractors"]

    @plot("retrieval", order=60)
    def retrieval_chart(self, models: Models) -> Chart:
        dots = [
            Point("", model.name, "difference", row["stratum"], row["difference"])
            for model in models
            for row in self.retrieval(model)[:-1]
        ]
        caption = "The accuracy with retrieved passages, less that closed-book on the same questions."
        return Chart("What retrieval adds", caption, support_label(models), "Gain in accuracy", dots, level=0)

    @plot("conditions", order=100)
    def condition_chart(self, models: Models) -> Chart | None:
        if all(len(self._supported(model)) < 2 for model in models):
            return None
        dots = [
            dot
            for model in models
            for row in self._supported(model)
            for dot in with_baselines("", model, plain(row["condition"]), row["em"], row)
        ]
        return Chart(
            "With and without a passage",
            "Accuracy on supported items, by what the model is shown.",
            "",
            "Accuracy",
            dots,
        )

    @plot("distractors", order=110)
    def distractor_chart(self, models: Models) -> Chart:
        dots = [
            dot
            for position in POSITIONS
            for model in models
            for row in self.nanoknow(model)["distractors"]
            if row["position"] == position
            for dot in with_baselines(position, model, str(row["distractors"]), row["em"], row)
        ]
        caption = "Accuracy by the number of distractors, for each position of the true passage."
        return Chart("True passage: {}", caption, "Distractors", "Accuracy", dots)

    @in_terminal(order=20)
    def print_splits(self, model: Model) -> None:
        has_qrels = self.context.has_support and self.context.records["count"].source == "qrels"
        if has_qrels and (splits := self.nanoknow(model)["splits"]):
            print_rows(splits)

    def _supported(self, model: Model) -> list[SplitCell]:
        return [row for row in self.nanoknow(model)["splits"] if row["split"] == "supported"]


def _cell(sample: Sample) -> NanoknowCell:
    return {"count": len(sample), "em": sample.rate("em"), "judge": sample.rate("judge"), **sample.baselines()}
