"""What each finished stage tells the later ones, and from which inputs it was made.

The table `stages` has one record for each stage. A record is current while its inputs still have the fingerprints that
it noted, so no stage builds on tables that are out of date.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, TypedDict, TypeVar, cast

import pyarrow as pa
from pydantic import BaseModel

from exposure.errors import ExposureError
from exposure.identity import fingerprint, fingerprint_of_rows
from exposure.settings import NamedCorpus, QuestionSettings, VerifySettings
from exposure.store.tables import Store, one_of
from exposure.versions import CODE_VERSIONS

ANSWER_KEY = ["model", "question_id", "protocol", "run"]
FINGERPRINTED_COLUMNS = [*ANSWER_KEY, "unit", "error"]

_CONDITIONS_WITHOUT_EVIDENCE = {"closed_book", "original_context", "retrieved"}
_KINDS_FROM_THE_CORPUS = {"false_premise", "wrong_object", "invented"}


class Work(NamedTuple):
    """A run of a stage, as it is known before it starts. `inputs` has the fingerprints of the stages that it reads."""

    stage: str
    fingerprint: str
    inputs: dict[str, str]


class Record(BaseModel):
    stage: ClassVar[str]
    tables: ClassVar[tuple[str, ...]] = ()
    """The stage's entries in exposure/versions.py."""

    fingerprint: str = ""
    inputs: dict[str, str] = {}
    code_versions: dict[str, int] = {}
    dropped: dict[str, int] = {}
    """How many things the stage left out, for each reason."""

    def model_post_init(self, context: object) -> None:
        self.code_versions = self.todays_versions() | self.code_versions

    @classmethod
    def todays_versions(cls) -> dict[str, int]:
        return {table: CODE_VERSIONS[table] for table in cls.tables}

    @classmethod
    def plan(cls, inputs: Sequence["Record"], *settings: object) -> Work:
        """Describes a run that reads these stages. `settings` are JSON-like values with all else that affects it."""
        sources = {record.stage: record.fingerprint for record in inputs}
        return Work(cls.stage, fingerprint(cls.stage, sources, settings, cls.todays_versions()), sources)

    @property
    def is_from_older_code(self) -> bool:
        return self.code_versions != self.todays_versions()


class ExtractRecord(Record):
    stage, tables = "extract", ("mentions", "facts")

    shards: list[str]
    facts: int
    tally: dict[str, int]
    threshold: float
    extractors: list[str]
    tagger: str
    revisions: dict[str, str]
    aliases: dict[str, list[str]]
    """The spellings that `extract.aliases` merged into each name."""
    language: str = "en"


class ItemsRecord(Record):
    """The record of the table `items`, which has no command of its own. `count` writes it, or reading `items.path`."""

    stage, tables = "items", ("items",)

    source: Literal["file", "mined"]
    items: int


class CountRecord(Record):
    stage, tables = "count", ("counts", "candidates")

    source: Literal["corpus", "qrels", "given"]
    shards: list[str] = []
    """The shards that the command chose."""
    counted: list[str] = []
    """The shards that have been searched for all the items, by this command or an earlier one."""
    corpus_shards: list[str] = []
    given: str | None = None
    """The name of the items' own count that stands for support, if that is the source."""

    # The settings of a scan. The other sources have none.
    window: int | None = None
    candidates: int | None = None
    best: int | None = None
    crop: int | None = None
    seed: int | None = None
    language: str = "en"
    text_column: str | None = None
    skip_damaged: bool = False
    where: str | None = None
    group_by: list[str] = []
    mixture: dict[str, NamedCorpus] = {}
    has_bands: bool = False
    language_warnings: list[str] = []

    @property
    def is_of_a_corpus(self) -> bool:
        return self.source == "corpus"

    @property
    def corpus_keys(self) -> dict[str, Any]:
        """The keys of `corpus` that decided which text of a shard was read."""
        return self.model_dump(include={"text_column", "skip_damaged", "where"}) if self.is_of_a_corpus else {}


class VerifyRecord(Record):
    stage, tables = "verify", ("verdicts", "support")

    shards: list[str]
    settings: dict[str, Any] = {}
    """The keys of `verify`. They stay plain data, so that a study can be read without its engine's library."""
    verifiers: list[str] = []
    revisions: dict[str, str] = {}
    identities: dict[str, str] = {}
    """The identity keys of the verifiers of facts and of questions. Empty if the support came with the items."""
    relations: dict[str, str] = {}
    """A fingerprint of the wording of each relation that was judged."""
    relation_files: list[str] = []
    error_rates: dict[str, Any] = {}
    audit_marks: str | None = None
    """A fingerprint of the audits' marks that it had."""
    groups_are_stale: bool = False
    """Whether the support has been corrected since the table `group_support` was made."""
    texts_sampled: bool = False
    absent_names: list[str] = []
    """The invented names that the corpus never has."""
    tally: dict[str, int] = {}

    @property
    def threshold(self) -> float:
        return self.settings["threshold"]

    def used_settings(self) -> VerifySettings:
        return VerifySettings(**self.settings)


class AskRecord(Record):
    stage, tables = "ask", ("questions",)

    questions: int
    settings: QuestionSettings

    @property
    def rests_on_evidence(self) -> bool:
        """Whether the questions hold passages or false answers that another `verify` may change."""
        has_passages = set(self.settings.conditions) - _CONDITIONS_WITHOUT_EVIDENCE
        return bool(has_passages or _KINDS_FROM_THE_CORPUS.intersection(self.settings.kinds))


class AnswerRecord(Record):
    stage, tables = "answer", ("answers",)


class ScoreRecord(Record):
    stage, tables = "score", ("scores",)

    judge: str
    """Who marked the answers: `trained`, `rules`, or the name of an LLM."""
    answers: str
    """The `fingerprint_of_answers` that were scored."""
    has_spans: bool = True


class TraceRecord(Record):
    stage = "trace"

    answers: str


class Finished(TypedDict, total=False):
    extract: ExtractRecord
    items: ItemsRecord
    count: CountRecord
    verify: VerifyRecord
    ask: AskRecord
    answer: AnswerRecord
    score: ScoreRecord
    trace: TraceRecord


R = TypeVar("R", bound=Record)


def by_stage(finished: Finished) -> dict[str, Record]:
    """The same records, for code that treats all stages alike."""
    return cast(dict[str, Record], finished)


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def stored(self) -> Finished:
        """Every record, whether it is current or not."""
        found = {
            row["stage"]: Finished.__annotations__[row["stage"]](
                fingerprint=row["fingerprint"], inputs=json.loads(row["inputs"]), **json.loads(row["details"])
            )
            for row in self._store.read("stages").to_pylist()
        }
        return cast(Finished, found)

    def current(self) -> Finished:
        """The records whose inputs have not changed since, nor the inputs of those inputs."""
        return _current_among(by_stage(self.stored()))

    def usable(self) -> Finished:
        """The current records, and also those of `ask` and `answer` if a new `verify` cannot have changed a question.

        `verify` keeps the strata of stored questions up to date by itself, but not their passages or false answers.
        """
        stored = self.stored()
        if (asked := stored.get("ask")) and not asked.rests_on_evidence:
            asked.inputs.pop("verify", None)
        return _current_among(by_stage(stored))

    def require(self, kind: type[R]) -> R:
        """The stage's record. If that is not current, the error says which command to run."""
        if record := by_stage(self.usable() if kind is AskRecord else self.current()).get(kind.stage):
            return cast(R, record)
        state = "is out of date" if kind.stage in self.stored() else "has not finished"
        command = "count" if kind is ItemsRecord else kind.stage
        raise ExposureError(f"{command} {state} in {self._store.location}; run `exposure {command}` first")

    def is_done(self, work: Work) -> bool:
        record = by_stage(self.current()).get(work.stage)
        return record is not None and record.fingerprint == work.fingerprint

    def start(self, work: Work) -> None:
        """Removes the stage's record before its tables change, so that a run which dies leaves it unfinished."""
        self._store.delete("stages", one_of("stage", [work.stage]))

    def finish(self, work: Work, record: R) -> R:
        record.fingerprint, record.inputs = work.fingerprint, work.inputs
        self.write(record)
        return record

    def write(self, record: Record) -> None:
        row = {"stage": record.stage, "fingerprint": record.fingerprint, "inputs": json.dumps(record.inputs)}
        row["details"] = record.model_dump_json(exclude={"fingerprint", "inputs"})
        self._store.replace("stages", [row], one_of("stage", [record.stage]))

    def fingerprint_of_answers(self, answers: pa.Table | None = None) -> str:
        """A fingerprint of `answers`, by default all stored ones, and of their questions. It shows stale scores."""
        answers = self._store.read("answers", FINGERPRINTED_COLUMNS) if answers is None else answers
        in_order = answers.select(FINGERPRINTED_COLUMNS).sort_by([(name, "ascending") for name in ANSWER_KEY])
        asked = self.usable().get("ask")
        return fingerprint(asked and asked.fingerprint, fingerprint_of_rows(in_order))


def key_of(question_id: str, protocol: str, run: int) -> str:
    """Names one of a model's answers. Keys sort as these three values do."""
    return f"{question_id}\t{protocol}\t{run:09}"


def _current_among(stored: Mapping[str, Record]) -> Finished:
    def is_current(record: Record) -> bool:
        return all(
            stage in stored and stored[stage].fingerprint == expected and is_current(stored[stage])
            for stage, expected in record.inputs.items()
        )

    return cast(Finished, {stage: record for stage, record in stored.items() if is_current(record)})
