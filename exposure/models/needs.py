"""Which models each stage needs with these settings, for the check at a run's start and for `doctor`."""

from collections.abc import Sequence
from dataclasses import dataclass

from exposure.facts.language import language_of
from exposure.models.extractors.miner import extractors_of
from exposure.models.taggers import tagger_class
from exposure.models.verifiers.panel import verifiers_of
from exposure.settings import LoadedModelSettings, ModelSettings, Settings


@dataclass(frozen=True)
class Need:
    stage: str
    small_models: Sequence[str] = ()
    language_model: ModelSettings | None = None

    @property
    def key(self) -> str:
        """The key that chooses the language model."""
        return "model" if self.stage == "answer" else f"{self.stage}.model"

    def __str__(self) -> str:
        loaded, asked = list(self.small_models), []
        if isinstance(model := self.language_model, LoadedModelSettings):
            loaded.append(f"{model.name} ({self.key}={model.engine})")
        elif model:
            asked.append(f"asks {model.name} at {getattr(model, 'base_url', model.engine)}")
        return f"{self.stage} " + ", and ".join([f"loads {' and '.join(loaded)}"] * bool(loaded) + asked)


def reads_replies(settings: Settings) -> bool:
    """Whether `score` uses the answer model, which was trained only on the languages that have a pack."""
    return settings.score.judge != "rules" and language_of(settings.language).has_pack


def needs_of(settings: Settings, stages: Sequence[str], has_facts: bool, has_questions: bool) -> list[Need]:
    """`has_facts` and `has_questions` say which kinds of item have passages to verify."""
    extractors, verifiers = extractors_of(settings.extract), verifiers_of(settings.verify, has_facts, has_questions)
    tagger = [f"the tagger ({settings.tagger.name})"] if tagger_class(settings.tagger).has_model else []
    has_a_labeller = settings.verify.error_rates == "llm" and (has_facts or has_questions)
    judge = ["the answer model"] * reads_replies(settings)
    needs = [
        Need("extract", tagger + extractors.small_models, extractors.engine),
        Need("verify", verifiers.small_models, settings.verify.model if has_a_labeller else verifiers.engine),
        Need("ask", language_model=settings.ask.model if settings.ask.paraphraser == "llm" else None),
        Need("answer", language_model=settings.model),
        Need("score", judge, settings.score.model if settings.score.judge == "llm" else None),
    ]
    return [each for each in needs if each.stage in stages and (each.small_models or each.language_model)]
