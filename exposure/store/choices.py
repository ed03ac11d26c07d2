"""What a store remembers of its commands: the models and verifiers that it was made with, and the last command.

Without this memory, a command that does not name them again would replace a study's costly LLM judgements with the
defaults, and the default engine depends on the machine.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from typing import Any

from exposure.credentials import secret_keys, without_secrets
from exposure.settings import MODEL_GROUPS, Settings
from exposure.store.tables import Store, one_of

_METHODS = ("extract.extractors", "verify.verifiers", "verify.questions", "verify.error_rates", "score.judge")
TAGGER_RUNTIME = "tagger.runtime"
LANGUAGE_KEYS = ("language", "other_languages")
LAST_COMMAND = "last command"


@dataclass(frozen=True)
class Command:
    stage: str
    folder: str
    """The working folder, which relative paths start from."""
    settings: dict[str, Any]
    withheld: list[str]
    """Keys that were given but not stored, since their values may be secret."""
    typed: Sequence[str] = ()


def keep_command(store: Store, stage: str, settings: Settings, keys: Iterable[str]) -> None:
    """Notes the command for `exposure resume`, and the values of these keys as the store's choices."""
    everything = settings.model_dump()
    values = without_secrets(everything)
    # Resuming must go on with the new answers, and not set them aside in their turn.
    values["answer"]["again"] = False
    earlier = _stored(store)
    command = Command(stage, os.getcwd(), values, list(secret_keys(everything)), sorted(settings.typed))
    choices = {LAST_COMMAND: asdict(command)}
    for key in keys:
        value: Any = reduce(lambda section, name: section[name], key.split("."), values)
        if key in MODEL_GROUPS:
            value = [*(each for each in earlier.get(key, []) if each["name"] != value["name"]), value]
        choices[key] = value
    if changed := {key: value for key, value in choices.items() if earlier.get(key) != value}:
        rows = [{"key": key, "value": json.dumps(value)} for key, value in changed.items()]
        store.replace("choices", rows, one_of("key", changed))


def keep_choice(store: Store, key: str, value: object) -> None:
    if json.dumps(kept_choice(store, key)) != (text := json.dumps(value)):
        store.replace("choices", [{"key": key, "value": text}], one_of("key", [key]))


def kept_choice(store: Store, key: str) -> Any:
    return _stored(store).get(key)


def keys_of(stage: str) -> str:
    """The key in `choices` under which the settings that a stage has finished with are kept."""
    return f"keys of {stage}"


def last_command(store: Store) -> Command | None:
    stored = _stored(store).get(LAST_COMMAND)
    return Command(**stored) if stored else None


def kept_choices(store: Store, given: Mapping[str, str]) -> dict[str, Any]:
    """Returns the store's choices by key, except those that the keys typed in `given` overrule."""
    stored = _stored(store)
    kept = {
        key: stored[key] for key in (*_METHODS, TAGGER_RUNTIME, *LANGUAGE_KEYS) if key in stored and key not in given
    }
    if any(key.startswith("other_languages.") for key in given):
        kept.pop("other_languages", None)
    for group in MODEL_GROUPS:
        if group in stored and group not in given and (model := _kept_model(stored[group], group, given)):
            kept[group] = model
    return kept


def last_model(store: Store, group: str) -> dict[str, Any]:
    """The settings of the last model that was used for `group`, such as "score.model". Empty if there was none."""
    return _stored(store).get(group, [{}])[-1]


def _kept_model(models: list[dict[str, Any]], group: str, given: Mapping[str, str]) -> dict[str, Any] | None:
    """Returns the kept settings of the last model, or of the one that `given` names.

    A named model gets back only its engine and address, so that one command gives the same settings anywhere.
    """
    if (name := given.get(f"{group}.name")) is not None:
        same = next((each for each in models if each["name"] == name.strip("'\"")), None)
        return same and {key: same[key] for key in ("engine", "base_url", "api_key_env") if key in same}
    return models[-1] | ({"label": None} if f"{group}.revision" in given else {})


def _stored(store: Store) -> dict[str, Any]:
    return {row["key"]: json.loads(row["value"]) for row in store.read("choices").to_pylist()}
