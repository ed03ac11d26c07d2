"""The ranking probe: how high the right option stands, and how sure the model is of its choice."""

from collections.abc import Iterator

from exposure.estimates import Estimate, percent
from exposure.stages.report.answers import RANKING, VARIANT, variants_of
from exposure.stages.report.context import Model, Models
from exposure.stages.report.plots import Chart, Point, support_label
from exposure.stages.report.resampling import StratumAccuracy
from exposure.stages.report.sections import Section, model_finding, model_key, model_table, plot
from exposure.stages.report.sections.confidence import calibration
from exposure.stages.report.tables import RECALL, Cells, pick
from exposure.stages.report.wording import BASELINE_NAMES, share, tenths


class StratumRanking(StratumAccuracy):
    rank: Estimate
    rank_by_chance: Estimate
    reciprocal_rank: Estimate
    right_probability: Estimate
    confidence: dict[str, Estimate]
    """The calibration of the chosen option's probability."""


class Ranking(Section):
    @model_key("ranking", order=150)
    def figures(self, model: Model) -> list[StratumRanking]:
        """The figures of the plainest questions that were ranked, by stratum and then for all."""
        ranked = [each for each in variants_of(model.scored.frame(VARIANT)) if each.protocol == RANKING]
        if not ranked:
            return []
        return [
            {
                "stratum": name,
                **sample.accuracy(),
                "rank": sample.mean("right_rank"),
                "rank_by_chance": sample.boot.mean((sample["options"] + 1) / 2),
                "reciprocal_rank": sample.boot.mean(1 / sample["right_rank"]),
                "right_probability": sample.mean("right_probability"),
                "confidence": calibration(sample.boot, sample["option_probability"], sample["right"]),
            }
            for name, sample in model.scored.asked(ranked[0]).by_stratum(self.context.strata).items()
        ]

    @model_finding(order=20)
    def mean_rank(self, model: Model) -> Iterator[str]:
        if not self.figures(model) or (overall := self.figures(model)[-1])["rank"]["value"] is None:
            return
        if not model.is_ranked:
            yield (
                f"In ranking it is right in {percent(overall['accuracy'])}, against {share(overall['chance'])} for "
                f"chance and {share(overall['commonest_answer'])} for {BASELINE_NAMES['commonest_answer']}."
            )
        by_chance = overall["rank_by_chance"]["value"]
        yield f"The right option's mean rank is {tenths(overall['rank'])}, against {by_chance:,.1f} for chance."

    @model_table(
        "ranking",
        "Ranking: the place of the right option",
        RECALL,
        order=140,
        styles={"rank": tenths, "rank_by_chance": tenths},
    )
    def rows(self, model: Model) -> Iterator[Cells]:
        for row in self.figures(model):
            cells, sure = {column: cell for column, cell in row.items() if column != "confidence"}, row["confidence"]
            yield cells | {"option_probability": sure["mean"], **pick(sure, "ece_equal_width", "auroc")}

    @plot("ranking", order=50)
    def chart(self, models: Models) -> Chart:
        dots = [
            Point("", model.name, "reciprocal_rank", row["stratum"], row["reciprocal_rank"])
            for model in models
            for row in self.figures(model)[:-1]
        ]
        caption = "The mean of 1 / rank of the right option, by support."
        return Chart(
            "The place of the right option", caption, support_label(models), "Reciprocal rank", dots, is_share=False
        )
