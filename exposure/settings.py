"""The types and limits of every setting. Their defaults are in conf/.

The settings of an engine or tagger are in its own file, which `exposure.registry` names.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SerializeAsAny,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from exposure import credentials, registry

# The keys that each choose an engine and a model.
MODEL_GROUPS = ("model", "extract.model", "verify.model", "ask.model", "score.model")
MOST_COPIES = 1_000_000
THINKING_TOKENS = 4096
# The advice for a user who types a key that no longer exists.
REMOVED_KEYS = {
    "extract.nli_model": "`relation` has replaced the extractor `nli`, so leave it out",
    "verify.combine": "several verifiers are always joined by the mean of their log-odds, so leave it out",
    "verify.nli_model": "`relation` has replaced the verifier `nli`, so leave it out",
    "verify.reranker_model": "`reader` has replaced the verifier `reranker` in every language, so leave it out",
}
REMOVED_METHODS = {"cues": "relation", "nli": "relation", "reranker": "reader"}


def _location(text: str) -> str:
    if credentials.is_in_url(text):
        raise ValueError("must hold no credentials, since it is printed and stored; put them in the environment")
    return text


def _options(options: dict[str, Any]) -> dict[str, Any]:
    for name, value in options.items():
        if credentials.is_secret_name(name):
            raise ValueError(f"{name} would be stored with the results; put the secret in the environment")
        if isinstance(value, dict):
            _options(value)
    return options


def _require_one_of(names: Iterable[str], name: object) -> None:
    *others, last = map(repr, known := list(names))
    if name not in known:
        raise ValueError(f"Input should be {', '.join(others)} or {last}")


def _one_of(names: Callable[[], Iterable[str]]) -> AfterValidator:
    """Validates like a `Literal`, but calls `names` each time, so that later entries of the registry count."""

    def check(name: str) -> str:
        if name in REMOVED_METHODS and name not in names():
            raise ValueError(f"{name} is gone, since `{REMOVED_METHODS[name]}` does better; leave the key out")
        _require_one_of(names(), name)
        return name

    return AfterValidator(check)


def _by_engine(group: str) -> BeforeValidator:
    """Validates a section with the settings class of the engine or tagger that it names."""

    def validate(values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        _require_one_of(registry.GROUPS[group], values.get("engine"))
        return registry.class_of(group, values["engine"]).settings_type.model_validate(values)

    return BeforeValidator(validate)


Text = Annotated[str, Field(min_length=1), AfterValidator(_location)]
Options = Annotated[dict[str, Any], AfterValidator(_options)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())


class NamedCorpus(Section):
    """One corpus of a mixture. Without a path it is the folder of that name in the corpus that was counted."""

    path: Text | None = None
    text_column: Text | None = None
    where: Annotated[str, Field(min_length=1)] | None = None
    epochs: Annotated[FiniteFloat, Field(ge=0)] | None = None
    weight: Annotated[FiniteFloat, Field(ge=0)] | None = None


class CorpusSettings(Section):
    path: Text | None
    first_shards: PositiveInt | None
    shards: list[str]
    text_column: Text
    skip_damaged: bool
    role: Literal["training", "part", "proxy", "unstated"]
    where: Annotated[str, Field(min_length=1)] | None = None
    group_by: list[str] = []
    mixture: dict[Annotated[str, Field(pattern=r"^[^\W_][\w-]*$")], NamedCorpus] = {}
    token_bytes: Annotated[FiniteFloat, Field(gt=0)] = 4.5

    @field_validator("group_by")
    @classmethod
    def _split_at_commas(cls, entries: list[str]) -> list[str]:
        """Splits at commas outside brackets and quotes, so that `dump,round(score,1)` is two entries."""
        found = []
        for entry in entries:
            found.append("")
            depth = 0
            for token in re.findall(r"'[^']*'|`[^`]*`|.", entry, re.DOTALL):
                depth += (token == "(") - (token == ")")
                found[-1:] = [found[-1], ""] if token == "," and not depth else [found[-1] + token]
        return list(dict.fromkeys(each.strip() for each in found if each.strip() not in ("", "null")))

    @model_validator(mode="after")
    def _mixture_is_of_one_kind(self) -> Self:
        named = self.mixture.values()
        if self.paths_by_name and self.path is not None:
            raise ValueError("give corpus.path or the paths of corpus.mixture, and not both")
        for name, each in self.mixture.items():
            if each.path is None and (self.paths_by_name or each.text_column or each.where):
                raise ValueError(f"corpus.mixture.{name}.path is missing")
        if any(each.weight is not None for each in named) and any(each.epochs is not None for each in named):
            raise ValueError("corpus.mixture takes weights or epochs, and not both")
        return self

    @property
    def paths_by_name(self) -> dict[str, str]:
        return {name: each.path for name, each in sorted(self.mixture.items()) if each.path}

    @property
    def location(self) -> str | None:
        """The path, or the paths of a mixture, for messages. It is None if no corpus is given."""
        return self.path or ", ".join(self.paths_by_name.values()) or None

    @property
    def is_narrowed(self) -> bool:
        return self.first_shards is not None or bool(self.shards)


class ItemSettings(Section):
    path: Text | None
    sample: PositiveInt
    settled_share: Annotated[float, Field(gt=0.5, le=1)]
    corpus: Text | None
    qrels: bool
    aliases: Text | None = None
    contexts: Text | None = None
    language: Text | None = None

    @model_validator(mode="after")
    def _additions_need_given_items(self) -> Self:
        if self.aliases is not None and self.path is None:
            raise ValueError("items.aliases is for the facts of items.path; mined facts take extract.aliases")
        if self.contexts is not None and self.path is None:
            raise ValueError("items.contexts is for the questions of items.path")
        return self


class OtherLanguage(Section):
    """A further language of a study: its corpus, and the names or the items that it has."""

    corpus: Text
    aliases: Text | None = None
    items: Text | None = None


class CountSettings(Section):
    window: NonNegativeInt | None
    candidates: PositiveInt
    best: PositiveInt
    thin: bool
    commit_mb_per_core: PositiveFloat
    crop: PositiveInt | None = None


class TaggerSettings(Section):
    engine: str
    name: Text = "capitals and word lists"
    batch_size: PositiveInt = 16
    runtime: Literal["int8", "onnx", "torch"] | None = None


class EngineSettings(Section):
    """What every engine has. An engine whose settings derive directly from these is taken to call a server."""

    engine: str
    name: Text | None
    revision: Text | None = None
    label: Text | None = None
    chat: bool | None = None
    thinking_tokens: NonNegativeInt = THINKING_TOKENS
    commit_every: PositiveInt = 512


class LoadedModelSettings(EngineSettings):
    """For an engine that loads a Hugging Face model into this process."""

    name: Text
    trust_remote_code: bool = False
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"


class GpuModelSettings(LoadedModelSettings):
    """For an engine that needs GPUs of its own."""

    tensor_parallel_size: PositiveInt = 1
    engines: PositiveInt | None = None


ModelSettings = Annotated[SerializeAsAny[EngineSettings], _by_engine("model")]
Extractor = Annotated[str, _one_of(lambda: ["patterns", *registry.EXTRACTORS])]
FactVerifier = Annotated[str, _one_of(lambda: [name for name, each in registry.VERIFIERS.items() if each.for_facts])]
QuestionVerifier = Annotated[
    str, _one_of(lambda: [name for name, each in registry.VERIFIERS.items() if each.for_questions])
]


class SectionWithMembers(Section):
    """A section that also holds the keys which the registry's verifiers or extractors add to it."""

    model_config = ConfigDict(extra="allow")
    section: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _check_added_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        added = {key: value for key, value in values.items() if key not in cls.model_fields}
        return {**values, **_type_of(*registry.added_keys(cls.section).items()).model_validate(added).model_dump()}


@cache
def _type_of(*defaults: tuple[str, object]) -> type[Section]:
    """A section with these keys, each of the type of its default."""
    fields: dict[str, Any] = {key: (Text if isinstance(value, str) else type(value), value) for key, value in defaults}
    return create_model("AddedKeys", __base__=Section, **fields)


class ExtractSettings(SectionWithMembers):
    section = "extract"

    extractors: Annotated[list[Extractor], Field(min_length=1)]
    threshold: Annotated[float, Field(ge=0, le=1)]
    gate: bool
    aliases: Text | None
    relation_model: Text = "masked"
    model: ModelSettings
    commit_mb_per_core: PositiveFloat


class VerifySettings(SectionWithMembers):
    section = "verify"

    verifiers: Annotated[list[FactVerifier], Field(min_length=1)]
    questions: QuestionVerifier
    threshold: Annotated[float, Field(gt=0, le=1)]
    reader_model: Text
    relation_model: Text = "shipped"
    rounds: PositiveInt = 3
    margin: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.25
    error_rates: Literal["auto", "shipped", "audit", "llm", "none"] = "auto"
    llm_labels: PositiveInt = 25
    without_pack: bool = False
    exact: bool = False
    model: ModelSettings

    @field_validator("reader_model")
    @classmethod
    def _is_no_extractive_reader(cls, name: str) -> str:
        if "squad" in name.lower():
            raise ValueError("extractive readers are gone, since the answer model does better; leave the key out")
        return name


Kind = Literal["template", "simple", "complex", "two_hop", "reverse", "false_premise", "wrong_object", "invented"]
Condition = Literal[
    "closed_book", "corpus_passage", "original_context", "irrelevant", "co_mention", "distractors", "retrieved"
]
Protocol = Literal["zero_shot", "few_shot", "chain_of_thought", "ranking"]
Confidence = Literal["logprob", "self_consistency", "verbalised", "p_true"]


class QuestionSettings(Section):
    """The keys of `ask` other than its model. The stage's record keeps these."""

    kinds: Annotated[list[Kind], Field(min_length=1)]
    conditions: Annotated[list[Condition], Field(min_length=1)]
    distractors: Annotated[list[Annotated[int, Field(ge=1, le=4)]], Field(min_length=1)]
    context_words: PositiveInt
    paraphraser: Literal["catalogue", "llm"]
    passages: Text | None = None
    collection: Text | None = None
    top: PositiveInt = 5

    @model_validator(mode="after")
    def _retrieval_has_passages(self) -> Self:
        if self.passages is None and ("retrieved" in self.conditions or self.collection):
            raise ValueError("the condition retrieved and ask.collection need ask.passages, a table or a TREC run")
        return self


class AskSettings(QuestionSettings):
    model: ModelSettings


class ScoreSettings(Section):
    judge: Literal["trained", "rules", "llm"]
    model: ModelSettings


class TraceSettings(Section):
    limit: PositiveInt


WhichDocuments = Literal["statements", "co_mentions"]


class ExportSettings(Section):
    benchmark: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    corpus: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    items: Text | None = None
    ids: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = []
    documents: WhichDocuments = "statements"
    all: bool = False
    format: Literal["parquet", "jsonl"] = "parquet"
    to: Text | None = None


class RewriteSettings(Section):
    items: Text | None = None
    to: Text | None = None
    copies: Annotated[int, Field(ge=0, le=MOST_COPIES)] | None = None
    documents: WhichDocuments = "co_mentions"


class GrepSettings(Section):
    strings: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = []
    file: Text | None = None
    match: Literal["text", "name", "regex"] = "text"
    ignore_case: bool = False
    examples: Annotated[int, Field(ge=0, le=100)] = 3
    to: Text | None = None


class AnswerSettings(Section):
    protocols: Annotated[list[Protocol], Field(min_length=1)]
    confidences: list[Confidence]
    max_tokens: PositiveInt
    reasoning_tokens: PositiveInt
    shots: PositiveInt
    runs: PositiveInt
    temperature: Annotated[float, Field(ge=0)]
    top_p: Annotated[float, Field(gt=0, le=1)]
    samples: PositiveInt
    sample_temperature: PositiveFloat
    runner: Literal["auto", "local", "spark"]
    again: bool = False
    prompts: Annotated[str, Field(pattern=r"^(default|nanoknow|[a-z]{2})$")] = "default"
    template: PositiveInt = 1
    most_options: Annotated[int, Field(ge=2)] = 100

    @model_validator(mode="after")
    def _runs_can_differ(self) -> Self:
        if self.runs > 1 and self.temperature == 0:
            raise ValueError("several runs need answer.temperature above 0, or all would be the same")
        return self


class AnswersSettings(Section):
    path: Text | None


class ReportSettings(Section):
    min_n: PositiveInt
    under_exposed: PositiveInt
    models: list[Text]
    edits: Text | None
    equal_strata: PositiveInt | None = None
    correct: Literal["em", "judge"] = "judge"


class AuditSettings(Section):
    per_stratum: PositiveInt


class ViewSettings(Section):
    port: Annotated[int, Field(ge=0, le=65535)] = 0


class TrainSettings(Section):
    output: Text = "relation-model"
    epochs: PositiveInt = 3


class TrainingSettings(Section):
    """Describes the run that trained the model under study. `train` is for our own relation model."""

    order: Text | None = None
    reads: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    step: NonNegativeInt | None = None
    tokens: NonNegativeInt | None = None
    tokens_per_step: PositiveInt | None = None
    run: Text | None = None

    @property
    def positions(self) -> list[str]:
        """The keys that were given to say how far the model had come."""
        return [f"training.{name}" for name in ("reads", "step", "tokens") if getattr(self, name) is not None]

    @model_validator(mode="after")
    def _one_position_in_an_order(self) -> Self:
        if len(self.positions) > 1:
            raise ValueError(f"{' and '.join(self.positions)} each say how far the model had read; give only one")
        if self.order is None and (given := self.model_dump(exclude_none=True, exclude={"tokens"})):
            raise ValueError(f"training.{next(iter(given))} needs training.order, a table with the column shard")
        return self


class SparkSettings(Section):
    master: Text | None
    driver_memory: Annotated[str, Field(pattern=r"^\d+[mMgG]$")]
    jars: list[str]
    repositories: list[str]
    conf: dict[str, Any]


class Settings(Section):
    store: Text
    seed: NonNegativeInt
    strata: list[NonNegativeInt]
    relations: list[str]
    language: Text = "en"
    other_languages: dict[str, OtherLanguage] = {}
    corpus: CorpusSettings
    extract: ExtractSettings
    tagger: Annotated[SerializeAsAny[TaggerSettings], _by_engine("tagger")]
    items: ItemSettings
    count: CountSettings
    verify: VerifySettings
    model: ModelSettings
    ask: AskSettings
    answer: AnswerSettings
    score: ScoreSettings
    trace: TraceSettings
    export: ExportSettings
    rewrite: RewriteSettings = RewriteSettings()
    grep: GrepSettings = GrepSettings()
    answers: AnswersSettings
    report: ReportSettings
    audit: AuditSettings
    view: ViewSettings = ViewSettings()
    train: TrainSettings = TrainSettings()
    training: TrainingSettings = TrainingSettings()
    spark: SparkSettings
    typed: frozenset[str] = Field(frozenset(), exclude=True)
    """The keys that the user gave. Only these can contradict what an earlier stage ran with."""

    @field_validator("strata")
    @classmethod
    def _zero_stands_alone(cls, edges: list[int]) -> list[int]:
        if edges[:2] != [0, 1] or any(low >= high for low, high in pairwise(edges)):
            raise ValueError("must be rising lower bounds that start with 0, 1")
        return edges

    @field_validator("other_languages")
    @classmethod
    def _are_other(cls, others: dict[str, OtherLanguage], info: ValidationInfo) -> dict[str, OtherLanguage]:
        if (main := info.data.get("language")) in others:
            raise ValueError(f"{main} is the study's own language already")
        return others

    @field_validator("training")
    @classmethod
    def _order_or_mixture(cls, training: TrainingSettings, info: ValidationInfo) -> TrainingSettings:
        named = info.data["corpus"].mixture.values() if "corpus" in info.data else ()
        has_weights = any(each.weight is not None for each in named)
        if training.order and (has_weights or any(each.epochs is not None for each in named)):
            raise ValueError("training.order says how often each shard was read; give no weights or epochs with it")
        if training.tokens is not None and not (training.order or has_weights):
            raise ValueError("training.tokens needs training.order, or the weights of corpus.mixture")
        return training
