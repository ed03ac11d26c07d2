"""Which models each stage needs, where they run, and whether they can be found before any work starts."""

import difflib
import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from exposure.errors import ExposureError
from exposure.models.engines import check_engine, engine_class, resolve_revision
from exposure.models.taggers import tagger_class
from exposure.models.verifiers.panel import verifiers_of
from exposure.progress import say
from exposure.settings import GpuModelSettings, LoadedModelSettings, ModelSettings, Settings
from exposure.stages.extract import extractors_of
from exposure.stages.score import reads_replies
from exposure.store.choices import last_model
from exposure.store.tables import Store

if TYPE_CHECKING:
    from exposure.models.engines.server import OpenAISettings

_MOST_NAMES_SHOWN = 5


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


def runs_in_tasks(need: Need, settings: Settings) -> bool:
    """Whether the stage opens its language model inside Spark's tasks, given that there is a cluster."""
    if need.stage == "answer":
        runner = settings.answer.runner
        return runner == "spark" or (runner == "auto" and isinstance(need.language_model, GpuModelSettings))
    return need.stage in ("extract", "verify")


def runs_elsewhere(need: Need, settings: Settings, submitted: bool) -> bool:
    if not runs_in_tasks(need, settings) or not (submitted or settings.spark.master or settings.spark.conf):
        return False
    # Imported here, because a stage that needs no Spark should not wait for PySpark to load.
    from exposure.cluster.session import master_of

    return not master_of(settings.spark, submitted).startswith("local")


def say_what_is_loaded(needs: Sequence[Need], settings: Settings) -> None:
    for need in needs:
        say(f"models: {need}")
        if model := need.language_model:
            is_only_ranked = need.stage == "answer" and set(settings.answer.protocols) == {"ranking"}
            say(f"prompts: in {need.stage}, {model.name} is prompted {how_prompted(model, is_only_ranked)}")


def how_prompted(model: ModelSettings, is_only_ranked: bool = False) -> str:
    if is_only_ranked:
        return "with bare statements to rank"
    return engine_class(model).prompting(model, resolve_revision(model))


def require_findable(store: Store, key: str, model: ModelSettings) -> None:
    """Raises if the model is not found. A new name resets the engine, so the error suggests the store's last server."""
    try:
        resolve_revision(model)
    except ExposureError as error:
        if isinstance(model, LoadedModelSettings) and (address := last_model(store, key).get("base_url")):
            advice = f"If it is on the store's last server, add {_server_keys(key, address)}"
            raise ExposureError(f"{str(error).rstrip('.')}. {advice}") from error
        raise


def require_served(store: Store, key: str, model: ModelSettings) -> None:
    """Raises if the server lists other models and refuses this one. A server that is not up yet passes."""
    if model.engine != "openai":
        return
    from exposure.models.engines.server import Server

    server: OpenAISettings = model  # type: ignore[assignment]
    with closing(Server(server)) as client:
        names = list(client.models())
    if not names or model.name in names:
        return
    # Some servers answer to names that they do not list, so only a refusal counts.
    try:
        check_engine(model)
    except ExposureError as error:
        if "refused model" not in str(error):
            return
        nearest = difflib.get_close_matches(str(model.name), names, _MOST_NAMES_SHOWN, cutoff=0)
        others = f" and {len(names) - len(nearest):,} more" if len(names) > len(nearest) else ""
        is_kept = last_model(store, key).get("name") == model.name
        raise ExposureError(
            f"the server at {server.base_url} has no model {model.name}; it has {', '.join(nearest)}{others}. "
            + ("The store keeps that name until you give another, as in " if is_kept else "Name one, as in ")
            + f"{_server_keys(key, server.base_url)} {shlex.quote(f'{key}.name={nearest[0]}')}"
        ) from error


def _server_keys(key: str, address: str) -> str:
    return f"{key}=openai {shlex.quote(f'{key}.base_url={address}')}"
