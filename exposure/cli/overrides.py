"""Turns `key=value` into settings, with the defaults in conf/. This is the only module that knows Hydra."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache, reduce
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError

from exposure import registry
from exposure.errors import ExposureError, first_line
from exposure.language.packs import language_of
from exposure.resources import CONF
from exposure.settings import MODEL_GROUPS, REMOVED_KEYS, Settings

_GROUPS = {"model": "model", "tagger": "tagger"} | {key: f"model@{key}" for key in MODEL_GROUPS[1:]}
_FREE_FORM = ("spark.conf.", "corpus.mixture.", "other_languages.", *(f"{key}.options." for key in MODEL_GROUPS))
_BARE_LISTS = re.compile(r"strata|.*\.(verifiers|extractors|kinds|conditions|distractors|protocols|confidences)")
# Commas part the entries of these too, but each entry is any text, such as org/model@step1000 or shard_0*.
_LISTS_OF_NAMES = ("report.models", "corpus.shards", "export.ids")
_LISTS_OF_FILES = ("relations", "spark.jars")
OVERRIDE = re.compile(r"\+{0,2}([A-Za-z_][\w.-]*)=(.*)", re.DOTALL)
# These keys take text, which their default of null does not show.
_OPTIONAL_TEXT = re.compile(
    r".*\.(path|name|contexts|label|revision|master|corpus|aliases|edits|where|order|run|items|to|file|passages"
    r"|collection|language)"
)


def settings_for(given: Mapping[str, str], kept: Mapping[str, Any], has_gpu: bool) -> Settings:
    """The keys that were typed overrule those that the store kept, and those overrule the machine's defaults."""
    # A GPU chooses only how language models run. Whatever decides a count or a mark is the same on every machine.
    defaults = {key: "vllm" for key in MODEL_GROUPS if has_gpu and "engine" not in kept.get(key, ())}
    settings = composed(defaults | dict(given), kept)
    for code in (settings.language, *settings.other_languages, settings.items.language or "en"):
        language_of(code)
    return settings.model_copy(update={"typed": frozenset(given)})


def store_named(given: Mapping[str, str]) -> str:
    """Other keys may need the store's choices to be understood, so they are read only if `store` refers to them."""
    refers_to_keys = re.search(r"\$\{(?!oc\.)", given.get("store", ""))
    return composed({key: text for key, text in given.items() if key == "store" or refers_to_keys}, {}).store


def choices_of_store(given: Mapping[str, str]) -> dict[str, Any]:
    location = store_named(given)
    # Importing Delta takes a moment, and a store that does not exist yet has no choices.
    if "://" not in location and not os.path.isdir(os.path.expanduser(location)):
        return {}
    from exposure.store.choices import kept_choices
    from exposure.store.migration import MigratingStore

    try:
        store = MigratingStore(location)
    except ExposureError:
        return {}  # a command that uses the store gives this error itself
    try:
        return kept_choices(store, given)
    except OSError as error:
        advice = ". Check your key, and its access to the store" if "403 Forbidden" in str(error) else ""
        raise ExposureError(f"the store {store.location} cannot be read: {first_line(error)}{advice}") from error


def composed(given: Mapping[str, str], kept: Mapping[str, Any]) -> Settings:
    """`given` holds text as it was typed. `kept` holds stored values, by the key of a setting or of a whole group."""
    typed = {key: kept[key]["engine"] for key in _GROUPS if "engine" in kept.get(key, ())} | dict(given)
    groups = [_choose_group(key, typed.pop(key)) for key in _GROUPS if key in typed]
    try:
        values = deepcopy(_defaults(tuple(groups)))
        for section in ("extract", "verify"):
            values[section] |= registry.added_keys(section)
        known = dict(_leaves(values))
        # The file of a tagger that is named may set or remove keys, and it then overrules the store.
        usual = dict(_leaves(_defaults(()))) if "tagger" in given else known
        for key, value in kept.items():
            if known.get(key) == usual.get(key):
                _merge(values, key.split("."), value)
        for key, text in typed.items():
            _merge(values, key.split("."), _parsed(_override(key, text, known)))
        # A value may refer to another key or to the environment, as in ${oc.env:HOME}.
        if any("${" in text for text in typed.values()):
            values = _plain(OmegaConf.create(values))
        return Settings.model_validate(values)
    except (HydraException, OmegaConfBaseException) as error:
        raise ExposureError(f"a setting cannot be understood: {first_line(error)}") from error
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise ExposureError(f"{key}: {problem['msg'].removeprefix('Value error, ')}") from None


@cache
def _defaults(groups: tuple[str, ...]) -> dict[str, Any]:
    with initialize_config_module("exposure.conf", version_base=None):
        return _plain(compose("config", list(groups)))


def _parsed(override: str) -> Any:
    parsed = OverridesParser.create().parse_override(override)
    if parsed.is_sweep_override():
        raise ExposureError(f"{parsed.key_or_group} takes one value, or a list written as [a,b]")
    return parsed.value()


def split(override: str) -> tuple[str, str]:
    if not (match := OVERRIDE.fullmatch(override)):
        raise ExposureError(f"expected key=value, and got {override!r}; see `exposure --help`")
    return match[1], match[2]


def _options(group: str) -> list[str]:
    return sorted(registry.GROUPS[group])


def _choose_group(key: str, value: str) -> str:
    if value not in (options := _options(group := key.rpartition(".")[2])):
        raise ExposureError(f"{key} must be one of {', '.join(options)}; a model is named with {key}.name={value}")
    if not (CONF / group / f"{value}.yaml").is_file():
        ConfigStore.instance().store(value, registry.group_defaults(group, value), group)
    return f"{_GROUPS[key]}={value}"


def _override(key: str, value: str, known: Mapping[str, object]) -> str:
    """Quotes text, since Hydra's grammar trips on the brackets, commas and spaces of paths and masters."""
    is_free = key.startswith(_FREE_FORM)
    if key in REMOVED_KEYS:
        raise ExposureError(f"the key {key} is gone: {REMOVED_KEYS[key]}")
    if key not in known and not is_free:
        raise ExposureError(f"there is no key {key!r}{suggestion(key, list(known))}; `exposure config` lists them")
    if key.endswith(".engine") and not is_free:
        raise ExposureError(f"choose the engine with {key.removesuffix('.engine')}={value}")
    if isinstance(known.get(key), list) and not value.startswith("["):
        is_split = key in _LISTS_OF_NAMES or (key in _LISTS_OF_FILES and _are_files(value.split(",")))
        entries = map(str.strip, value.split(",")) if is_split else [value]
        value = f"[{value}]" if _BARE_LISTS.fullmatch(key) else f"[{','.join(map(_quoted, entries))}]"
    elif isinstance(known.get(key), str) or key.startswith("spark.conf.") or _OPTIONAL_TEXT.fullmatch(key):
        value = value if value == "null" or re.fullmatch(r"'.*'|\".*\"", value) else _quoted(value)
    return f"++{key}={value}"


def _are_files(names: Sequence[str]) -> bool:
    """A path may hold a comma itself, so it parts only what looks like a list of files and built-in packs."""
    return all(re.fullmatch(r"\w+|.*\.(ya?ml|jar)", name.strip()) for name in names)


def _quoted(text: str) -> str:
    """Hydra reads backslashes as escapes only where they come before a quotation mark."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda end: end[1] * 2 + ("\\'" if end[2] else ""), text) + "'"


def _plain(config: Any) -> Any:
    return OmegaConf.to_container(config, resolve=True)


def _leaves(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in config.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def by_key(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Like `_leaves`, but groups and Spark's settings stay whole."""
    for name, value in config.items():
        if isinstance(value, dict) and prefix + name not in (*_GROUPS, "spark.conf"):
            yield from by_key(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _merge(config: dict[str, Any], path: Sequence[str], value: Any) -> None:
    section = reduce(lambda section, name: section.setdefault(name, {}), path[:-1], config)
    if isinstance(value, dict) and isinstance(section.get(path[-1]), dict):
        for name, each in value.items():
            _merge(section[path[-1]], [name], each)
    else:
        section[path[-1]] = value


def suggestion(word: str, options: Sequence[str]) -> str:
    close = difflib.get_close_matches(word, options, n=1)
    return f" (did you mean {close[0]}?)" if close else ""
