"""Marks the models whose main figures come from ranking, since choosing an option is easier than writing an answer."""

from collections.abc import Iterator, Sequence

from exposure.stages.report.display.summary import ModelSummary
from exposure.stages.report.statistics.variants import RANKING


def is_ranked(model: ModelSummary) -> bool:
    return model["asked"]["protocol"] == RANKING


def title_of(model: ModelSummary) -> str:
    """The model's name where its figures stand with no sentence, as in a legend."""
    return f"{model['model']} (ranking)" if is_ranked(model) else model["model"]


def protocol_notes(models: Sequence[ModelSummary]) -> Iterator[str]:
    ranked = [model["model"] for model in models if is_ranked(model)]
    if 0 < len(ranked) < len(models):
        yield (
            f"The figures of {', '.join(ranked)} come from ranking options, and the others' from written answers, "
            "so their accuracies cannot be compared. To compare the models, give them the same answer.protocols."
        )
