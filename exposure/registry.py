"""Every engine, tagger, verifier and extractor, by the name that a user gives in the settings.

To add one, write its file and give it an entry here; docs/contributing.md shows how. An entry names its code as
"module:name", and the module is imported only when it is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

ENGINES = {
    "transformers": "exposure.models.engines.transformers_engine:TransformersEngine",
    "vllm": "exposure.models.engines.vllm_engine:VllmEngine",
    "openai": "exposure.models.engines.openai_engine:OpenAIEngine",
}

TAGGERS = {
    "transformers": "exposure.models.taggers.transformer:TransformerTagger",
    "sparknlp": "exposure.models.taggers.sparknlp:SparkNlpTagger",
    "fast": "exposure.models.taggers.fast:FastTagger",
    "multilingual": "exposure.models.taggers.multilingual:MultilingualTagger",
}


@dataclass(frozen=True)
class Member:
    """A verifier or an extractor. Its settings are in the section `verify` or `extract`."""

    create: str
    """The "module:name" of its class or factory, which is called with the model and with the other `keys` by name."""
    model_key: str | None = None
    """The key of its model: "model" passes an open engine, and any other passes a hub name and a revision."""
    keys: Mapping[str, str | int | float | bool] = field(default_factory=dict)
    """The keys that it adds to conf/config.yaml, with their defaults. They are part of its identity."""
    prompts: tuple[str, ...] = ()
    """The prompts that it uses from conf/languages/en/prompts.yaml. They are part of its identity."""
    source: str | None = None
    """For a model that is not on the hub, a class whose `open(name)` gives its `revision` and its `downloads`."""
    for_facts: bool = True
    for_questions: bool = False


VERIFIERS = {
    "reader": Member(
        "exposure.models.verifiers.reader:ReaderVerifier",
        "reader_model",
        keys={"relation_device": "auto"},
        source="exposure.models.relation.folder:ModelFolder",
        for_facts=False,
        for_questions=True,
    ),
    "llm": Member(
        "exposure.models.verifiers.llm:LlmVerifier", "model", prompts=("verify", "verify_question"), for_questions=True
    ),
    "match": Member("exposure.models.verifiers.reader:MatchVerifier", for_facts=False, for_questions=True),
    "relation": Member(
        "exposure.models.verifiers.relation:RelationVerifier",
        "relation_model",
        keys={"relation_device": "auto"},
        source="exposure.models.relation.folder:ModelFolder",
    ),
}

# "patterns" needs no entry: it is part of the miner, because it also proposes what the others vote on.
EXTRACTORS = {
    "llm": Member("exposure.stages.extract.extractors:by_llm", "model", prompts=("verify",)),
    "relation": Member(
        "exposure.stages.extract.extractors:RelationExtractor",
        "relation_model",
        keys={"relation_device": "auto"},
        source="exposure.models.relation.folder:ModelFolder",
    ),
}

GROUPS = {"model": ENGINES, "tagger": TAGGERS}


def class_of(group: str, name: str) -> Any:
    return resolve_name(GROUPS[group][name])


def group_defaults(group: str, name: str) -> dict[str, object]:
    """The keys of an engine or tagger that has no file in conf/, with the defaults of its settings class."""
    fields = class_of(group, name).settings_type.model_fields
    defaults = {
        key: None if each.is_required() else each.get_default(call_default_factory=True) for key, each in fields.items()
    }
    return defaults | {"engine": name}


def added_keys(section: str) -> dict[str, object]:
    """The keys that members add to `verify` or `extract`, with their defaults."""
    members = {"verify": VERIFIERS, "extract": EXTRACTORS}[section]
    return {key: default for member in members.values() for key, default in member.keys.items()}
