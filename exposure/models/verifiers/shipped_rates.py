"""The error rates that come with Exposure, and the verifiers that they hold for."""

from exposure.analysis.error_rates import ErrorRates, StudyRates
from exposure.facts.resources import load
from exposure.matching.ranking import ranker_revision
from exposure.models.verifiers.panel import Panel

RATES_FILE, QUESTION_RATES_FILE = "error_rates.yaml", "question_error_rates.yaml"


def shipped_rates(file: str = RATES_FILE) -> ErrorRates:
    return ErrorRates.model_validate(load(file)["rates"])


def shipped_rates_for(panel: Panel) -> StudyRates:
    """The rates for each kind of item that the panel judges just as the measured verifier did, on English text."""
    settings = panel.settings

    def hold(file: str, **now: object) -> bool:
        measured = load(file)
        is_same = all(measured[name] == value for name, value in now.items())
        return is_same and measured["threshold"] == settings.threshold and panel.language.is_english

    of_facts = hold(RATES_FILE, relation_model=panel.revisions.get("relation"), ranker=ranker_revision())
    of_questions = hold(QUESTION_RATES_FILE, reader_model=panel.revisions.get("reader"))
    return StudyRates(
        facts=shipped_rates() if of_facts and set(settings.verifiers) == {"relation"} else None,
        questions=shipped_rates(QUESTION_RATES_FILE) if of_questions else None,
    )
