"""Warns about a model whose answers look broken, and keeps its figures from being shown as results."""

from exposure.stages.report.display.summary import Summary


def without_broken_models(summary: Summary) -> Summary:
    """Returns a copy without the figures of those models, and without the comparisons that involve them."""
    broken = {warning["model"] for warning in summary["warnings"]}
    return summary | {
        "models": [model for model in summary["models"] if model["model"] not in broken],
        "comparisons": [each for each in summary["comparisons"] if not {each["before"], each["after"]} & broken],
        "traces": [each for each in summary["traces"] if each["model"] not in broken],
    }
