"""Warns about a model whose answers look broken, and keeps its figures from being shown as results."""

from exposure.quiz.breakage import Symptom
from exposure.report.summary import ModelWarning, Summary

_ANSWER_AGAIN = (
    "Look at its answers, and check the model's name, its chat template, the server and the installed libraries. "
    "When the cause is mended, run `exposure answer answer.again=true` with this model's keys, which keeps all scans "
    "and verdicts, and then `exposure score` and `exposure report`."
)
_IMPORT_AGAIN = (
    "These answers came from a file. When it is mended, run `exposure score` with its answers.path, "
    "and then `exposure report`."
)


def warning_about(model: str, symptom: Symptom, is_imported: bool = False) -> ModelWarning:
    return ModelWarning(
        model=model,
        symptom=symptom.kind,
        message=f"The answers of {model} look broken, so no findings are given for it. {symptom.sentence}",
        advice=_IMPORT_AGAIN if is_imported else _ANSWER_AGAIN,
    )


def without_broken_models(summary: Summary) -> Summary:
    """Returns a copy without the figures of those models, and without the comparisons that involve them."""
    broken = {warning["model"] for warning in summary["warnings"]}
    return summary | {
        "models": [model for model in summary["models"] if model["model"] not in broken],
        "comparisons": [each for each in summary["comparisons"] if not {each["before"], each["after"]} & broken],
        "traces": [each for each in summary["traces"] if each["model"] not in broken],
    }
