"""What a run tells the user of a language model before any work: how it is prompted, or that its name is mistyped."""

import difflib
import shlex
from contextlib import closing
from typing import TYPE_CHECKING

from exposure.errors import ExposureError
from exposure.models.engines import check_engine, engine_class, resolve_revision
from exposure.progress import say
from exposure.settings import LoadedModelSettings, ModelSettings
from exposure.store.tables import Store
from exposure.study.choices import last_model

if TYPE_CHECKING:
    from exposure.models.engines.server import OpenAISettings

_MOST_NAMES_SHOWN = 5


def say_how_prompted(stage: str, model: ModelSettings, is_only_ranked: bool = False) -> None:
    how = (
        "with bare statements to rank"
        if is_only_ranked
        else engine_class(model).prompting(model, resolve_revision(model))
    )
    say(f"prompts: in {stage}, {model.name} is prompted {how}")


def require_findable(store: Store, key: str, model: ModelSettings) -> None:
    """Looks the model up. A new `model.name` starts from the default engine, which surprises a server's user."""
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
