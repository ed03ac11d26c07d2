"""Refuses a key that belongs to an earlier stage and contradicts what that stage ran with.

A later command builds on the stored results, and cannot honour such a key. The same keys may still be given to every
command of a study, since a key with the value that was used contradicts nothing.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exposure.credentials import without_secrets
from exposure.errors import ExposureError
from exposure.identity import as_typed
from exposure.progress import say
from exposure.settings import Settings
from exposure.store.choices import keep_choice, kept_choice, keys_of
from exposure.store.scan_identities import alike_since_count, corpus_of_count
from exposure.store.study import Study

# Of a model's keys only those that name it are compared. Its address and its options may differ between machines.
_KEYS_OF_STAGES = {
    "extract": r"extract\.\w+|tagger|tagger\.(name|runtime)|extract\.model\.(name|revision)",
    "count": r"count\.\w+|items\.(sample|settled_share)|corpus\.(text_column|where|group_by|skip_damaged)"
    r"|corpus\.mixture\.[^.]+\.(text_column|where)",
    "verify": r"verify\.\w+|verify\.model\.(name|revision)",
    "ask": r"ask\.\w+|ask\.model\.(name|revision)",
    "answer": r"answer\.\w+|model\.(name|revision|label|chat|dtype)",
    "score": r"score\.\w+|score\.model\.(name|revision)",
}
_CHANGE_NO_RESULT = re.compile(r".*\.(commit_mb_per_core|runner|again)")
# These stages draw nothing themselves, so a seed could only be meant for `count`.
_WITHOUT_DRAWS = {"verify", "correct", "evidence", "trace"}


def note_keys(study: Study, stage: str) -> None:
    """Stores the settings that a stage has just finished with. `answer` also keeps those of its earlier models."""
    if stage in _KEYS_OF_STAGES:
        earlier = kept_choice(study.store, keys_of(stage)) or {} if stage == "answer" else {}
        values = {key: value for key, value in _values(study.settings).items() if _stage_of(key) == stage}
        values |= {"seed": study.settings.seed} if stage == "count" else {}
        kept = {
            key: [each for each in earlier.get(key, []) if each != value] + [value] for key, value in values.items()
        }
        keep_choice(study.store, keys_of(stage), earlier | kept)


def require_honoured(study: Study, commands: Sequence[str]) -> None:
    """Raises if a typed key contradicts a finished stage. `commands` has the stages to run, or one other command."""
    order, values, records = list(_KEYS_OF_STAGES), _values(study.settings), study.records.stored()
    last = max(order.index(each) if each in order else len(order) for each in commands)
    owners = {key: _stage_of(key) for key in _typed(study.given_settings, values)}
    owners |= {"seed": "count"} if "seed" in owners and set(commands) <= _WITHOUT_DRAWS else {}
    for key, stage in owners.items():
        if stage is None or stage in commands:
            continue
        if order.index(stage) > last:
            say(f"{commands[-1]}: {key} is for {stage} and is not kept, so give it again to `exposure {stage}`")
        elif stage in records and (used := _used(study, stage, key)) and not _is_among(key, values[key], used):
            raise ExposureError(
                f"{stage} did not have {key}={as_typed(values[key])}, but {' or '.join(map(as_typed, used))}; "
                f"run `exposure {stage}` with it first, or leave it out"
            )
    if not {"extract", "count"}.intersection(commands):
        _require_the_corpus_of_count(study)


def _require_the_corpus_of_count(study: Study) -> None:
    """Raises if the given corpus is not the one that was counted. A moved corpus is recognised by its contents."""
    corpus, counted = study.settings.corpus, study.records.stored().get("count")
    if corpus.location is None or counted is None or not (keys := corpus_of_count(study)):
        return
    before = corpus.model_copy(update={"path": None, "mixture": {}} | keys)
    if (before.path, before.paths_by_name) == (corpus.path, corpus.paths_by_name):
        return
    now = corpus.model_copy(update=counted.corpus_keys)
    moved = Study(study.given_settings.model_copy(update={"corpus": now}))
    if not alike_since_count(moved, moved.shards).issuperset(counted.counted):
        raise ExposureError(
            f"count read {before.location}, and {corpus.location} has other shards; "
            "run `exposure count` with it first, or leave it out"
        )


def _used(study: Study, stage: str, key: str) -> list[Any]:
    """The values that a stage has had for a key. The list is empty if the store does not tell."""
    return (kept_choice(study.store, keys_of(stage)) or {}).get(key, [])


def _is_among(key: str, value: Any, used: list[Any]) -> bool:
    """Whether a stage ran with this value. Lists match in any order, and `corpus.group_by` may be a subset."""
    if isinstance(value, list):
        fits = set(value).issubset if key == "corpus.group_by" else set(value).__eq__
        return any(isinstance(each, list) and fits(set(each)) for each in used)
    return value in used


def _typed(settings: Settings, values: Mapping[str, Any]) -> list[str]:
    """Lists the typed keys. A group, as in `corpus.mixture.web={where: ...}`, stands for the keys that it sets."""
    groups = tuple(f"{key}." for key in settings.typed if key.startswith("corpus.mixture"))
    return [key for key, value in values.items() if key in settings.typed or (key.startswith(groups) and value)]


def _stage_of(key: str) -> str | None:
    stages = (stage for stage, pattern in _KEYS_OF_STAGES.items() if re.fullmatch(pattern, key))
    return None if _CHANGE_NO_RESULT.fullmatch(key) else next(stages, None)


def _values(settings: Settings) -> dict[str, Any]:
    return dict(_flat(without_secrets(settings.model_dump())))


def _flat(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Gives each value under the key by which it is typed. An engine is typed as its group, as in `tagger=fast`."""
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield (prefix + name).removesuffix(".engine"), value
