"""The error rates that come with Exposure, and the one verifier of facts that they hold for."""

from exposure.analysis.error_rates import ErrorRates
from exposure.facts.resources import load
from exposure.matching.ranking import ranker_revision
from exposure.models.verifiers.panel import Panel

RATES_FILE = "error_rates.yaml"


def shipped_rates() -> ErrorRates:
    return ErrorRates.model_validate(load(RATES_FILE)["rates"])


def has_shipped_rates(panel: Panel) -> bool:
    """Whether the panel judges facts just as the verifier did whose errors were measured, on English text."""
    measured, settings = load(RATES_FILE), panel.settings
    is_alone = set(settings.verifiers) == {"relation"} and panel.language.is_english
    now = panel.revisions.get("relation"), ranker_revision(), settings.threshold
    return is_alone and now == (measured["relation_model"], measured["ranker"], measured["threshold"])
