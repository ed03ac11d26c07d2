"""The types and limits of every setting. Their defaults are in conf/."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from exposure import credentials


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


Text = Annotated[str, Field(min_length=1), AfterValidator(_location)]
Options = Annotated[dict[str, Any], AfterValidator(_options)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())


class CorpusSettings(Section):
    path: Text | None
    first_shards: PositiveInt | None
    shards: list[str]
    text_column: Text
    skip_damaged: bool
    role: Literal["training", "part", "proxy", "unstated"]

    @property
    def is_narrowed(self) -> bool:
        return self.first_shards is not None or bool(self.shards)


class ItemSettings(Section):
    path: Text | None
    sample: PositiveInt
    settled_share: Annotated[float, Field(gt=0.5, le=1)]
    corpus: Text | None
    qrels: bool


class CountSettings(Section):
    window: NonNegativeInt | None
    candidates: PositiveInt
    best: PositiveInt
    thin: bool
    commit_mb_per_core: PositiveFloat


class TaggerSettings(Section):
    engine: Literal["transformers", "sparknlp", "fast"]
    name: Text = "capitals and word lists"
    batch_size: PositiveInt = 16
    runtime: Literal["int8", "onnx", "torch"] | None = None


class EngineSettings(Section):
    label: Text | None = None
    revision: Text | None
    chat: bool | None
    commit_every: PositiveInt


class LoadedModelSettings(EngineSettings):
    name: Text
    trust_remote_code: bool
    dtype: Literal["auto", "float32", "bfloat16", "float16"]


class TransformersSettings(LoadedModelSettings):
    engine: Literal["transformers"]
    batch_size: PositiveInt


class VllmSettings(LoadedModelSettings):
    engine: Literal["vllm"]
    max_model_len: PositiveInt | None
    tensor_parallel_size: PositiveInt
    engines: PositiveInt | None
    options: Options


class OpenAISettings(EngineSettings):
    engine: Literal["openai"]
    name: Text | None
    base_url: str
    api_key_env: Text
    concurrency: PositiveInt
    retries: NonNegativeInt
    timeout: PositiveFloat
    options: Options

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must start with http:// or https://")
        if parts.username or parts.password or parts.query:
            raise ValueError("must hold no credentials or query; put the key in OPENAI_API_KEY")
        return url


ModelSettings = Annotated[TransformersSettings | VllmSettings | OpenAISettings, Field(discriminator="engine")]


class ExtractSettings(Section):
    extractors: Annotated[list[Literal["patterns", "nli", "llm"]], Field(min_length=1)]
    threshold: Annotated[float, Field(ge=0, le=1)]
    gate: bool
    aliases: Text | None
    nli_model: Text
    model: ModelSettings
    commit_mb_per_core: PositiveFloat


class VerifySettings(Section):
    verifiers: Annotated[list[Literal["cues", "nli", "llm"]], Field(min_length=1)]
    combine: Literal["calibrated", "vote"]
    questions: Literal["reader", "llm", "match"]
    threshold: Annotated[float, Field(gt=0, le=1)]
    nli_model: Text
    reader_model: Text
    model: ModelSettings


Kind = Literal["template", "simple", "complex", "two_hop", "reverse", "false_premise", "wrong_object", "invented"]
Condition = Literal["closed_book", "corpus_passage", "original_context", "irrelevant", "co_mention", "distractors"]
Protocol = Literal["zero_shot", "few_shot", "chain_of_thought"]
Confidence = Literal["logprob", "self_consistency", "verbalised", "p_true"]


class AskSettings(Section):
    kinds: Annotated[list[Kind], Field(min_length=1)]
    conditions: Annotated[list[Condition], Field(min_length=1)]
    distractors: Annotated[list[Annotated[int, Field(ge=1, le=4)]], Field(min_length=1)]
    context_words: PositiveInt
    paraphraser: Literal["catalogue", "llm"]
    model: ModelSettings


class ScoreSettings(Section):
    judge: Literal["rules", "llm"]
    model: ModelSettings


class TraceSettings(Section):
    limit: PositiveInt


class ExportSettings(Section):
    benchmark: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    corpus: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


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


class AuditSettings(Section):
    per_stratum: PositiveInt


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
    corpus: CorpusSettings
    extract: ExtractSettings
    tagger: TaggerSettings
    items: ItemSettings
    count: CountSettings
    verify: VerifySettings
    model: ModelSettings
    ask: AskSettings
    answer: AnswerSettings
    score: ScoreSettings
    trace: TraceSettings
    export: ExportSettings
    answers: AnswersSettings
    report: ReportSettings
    audit: AuditSettings
    spark: SparkSettings

    @field_validator("strata")
    @classmethod
    def _zero_stands_alone(cls, edges: list[int]) -> list[int]:
        if edges[:2] != [0, 1] or any(low >= high for low, high in pairwise(edges)):
            raise ValueError("must be rising lower bounds that start with 0, 1")
        return edges
