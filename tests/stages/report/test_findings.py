from exposure.stages.answer.breakage import Symptom, warning_about
from exposure.stages.report.display.broken_models import without_broken_models


def test_comparisons_with_a_broken_model_are_left_out():
    summary = {
        "warnings": [warning_about("b", Symptom("empty", "All are empty."))],
        "models": [{"model": name} for name in "abcd"],
        "traces": [{"model": name} for name in "ab"],
        "comparisons": [{"before": before, "after": after} for before, after in ("ab", "bc", "cd")],
    }
    sound = without_broken_models(summary)
    assert [each["model"] for each in sound["models"]] == ["a", "c", "d"]
    assert (sound["comparisons"], sound["traces"]) == ([{"before": "c", "after": "d"}], [{"model": "a"}])
    assert len(summary["models"]) == 4
