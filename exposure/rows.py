"""Types for the rows that pass between modules.

A row is a plain dict, which is what Arrow reads and writes. Each type has the columns of one table in
`exposure/store/schemas.py`, and a test holds the two together. A key that is `NotRequired` is filled in by a later
step or only for some rows; the table stores a null for it.
"""

from typing import NotRequired, TypeAlias, TypedDict


class _ItemColumns(TypedDict):
    item_id: str
    answers: list[str]
    subject_aliases: list[str]
    object_aliases: list[str]
    property: str | None
    context: str | None
    templates: list[str]
    wording_kinds: list[str]
    wordings: list[str]
    subject_popularity: float | None
    object_popularity: float | None
    options: NotRequired[list[str] | None]
    given_counts: NotRequired[str | None]
    valid_from: NotRequired[str | None]
    lacks_a_name: NotRequired[bool | None]


class FactItemRow(_ItemColumns):
    """An item that is a fact. It has a question only if the user's file gave one."""

    subject: str
    relation: str
    object: str
    question: str | None


class QuestionItemRow(_ItemColumns):
    """An item that is a benchmark's question, with no fact behind it."""

    subject: None
    relation: None
    object: None
    question: str


ItemRow: TypeAlias = FactItemRow | QuestionItemRow
"""A row of `items`. Test `item["subject"] is None` to tell the two sorts apart."""


class QuestionRow(TypedDict):
    """A row of `questions`."""

    question_id: str
    item_id: str
    kind: str
    condition: str
    question: str | None
    """None only for an imported answer about a fact that we have no fair wording for."""
    answers: list[str]
    """The accepted answers. A question about an invented subject has none."""
    passages: list[str]
    second_item_id: str | None
    false_answer: str | None
    wording: str
    doc_ids: NotRequired[list[str | None] | None]
    rivals: NotRequired[list[str] | None]
    stratum: NotRequired[str]


class Choice(TypedDict):
    """What the ranking protocol compares for one question."""

    frame: list[str]
    """The statement, cut at each place where an option goes."""
    options: list[str]
    right: str


class TaskRow(QuestionRow):
    """A question as it is put to a model once: under one protocol, in one run. Tasks are not stored."""

    protocol: str
    run: int
    examples: list[tuple[str, str]]
    """The questions and answers that a few-shot prompt shows first."""
    choice: NotRequired[Choice | str]
    """For the ranking protocol, what is compared, or the reason why nothing can be."""
    support: NotRequired[float | None]
    sample: NotRequired[int]
    """The number of this sample, when the task is repeated to measure self-consistency."""


class AnswerKey(TypedDict):
    """The columns that name one answer, in `answers` and in `scores`."""

    model: str
    question_id: str
    protocol: str
    run: int


class AnswerRow(AnswerKey):
    """A row of `answers`. A prompt that failed has an `error` and no `answer`."""

    item_id: str
    answer: str | None
    error: str | None
    engine: str
    unit: str
    """The answer's identity, a fingerprint of all that affects it. See exposure/store/answers.py."""
    prompt: NotRequired[str | None]
    token_logprobs: NotRequired[list[float] | None]
    support: NotRequired[float | None]
    stratum: NotRequired[str | None]
    revision: NotRequired[str | None]
    reasoning: NotRequired[str | None]
    stated_confidence: NotRequired[str | None]
    samples: NotRequired[list[str | None] | None]
    p_true: NotRequired[float | None]
    shortened: NotRequired[bool | None]
    token_ends: NotRequired[list[int] | None]
    options: NotRequired[int | None]
    right_rank: NotRequired[int | None]
    right_probability: NotRequired[float | None]
    option_probability: NotRequired[float | None]


class Marks(TypedDict, total=False):
    """The columns of `scores` that are computed from an answer's text. Not every kind of question has them all."""

    em: float
    em_verbatim: float
    em_strict: float
    f1: float
    judge: float | None
    abstained: bool
    error_kind: str
    answer_probability: float
    sequence_probability: float
    self_consistency: float | None
    verbalised: float | None
    verbalised_reason: str | None
    span: str
    span_start: int
    span_end: int
    span_probability: float | None
    option_probability: float | None


class ScoreRow(AnswerKey, Marks):
    """A row of `scores`. The row of a failed prompt has a `reason` and no marks."""

    item_id: str
    kind: str
    condition: str
    p_true: NotRequired[float | None]
    reason: NotRequired[str | None]


class PassageRow(TypedDict):
    """A row of `candidates`: a passage that may state an item. The names' offsets are within `passage`."""

    item_id: str
    doc_id: str
    shard: str
    row: int
    doc_hash: int
    passage: str | None
    """None for a document that qrels list and whose text was not fetched."""
    context: str | None
    """A longer stretch of the document, for prompts that show a passage."""
    start: int | None
    end: int | None
    subject_start: int | None
    subject_end: int | None
    object_start: int | None
    object_end: int | None
    gap: int | None
    subject_in_full: bool | None
    object_in_full: bool | None
    has_cue: bool | None
    is_best: bool | None
    draw: float | None
    relevance: float | None
    precedence: float | None
    band: int | None
    """See exposure/store/bands.py. It is None if it is not known, as for a passage of qrels."""
    looseness: int | None
    """None if both names are written as they were given, 1 if one is spelled otherwise, and 2 if one is shortened."""
    rank: int


class EvidenceRow(PassageRow):
    """A row of `evidence`: a passage with its verdict. `score` and `supported` are None if there is no verdict."""

    copies: int
    score: float | None
    supported: bool | None
    reason: str | None
    marked: bool | None
    """Whether a person set `supported`, in an audit or a correction."""


class AliasRow(TypedDict):
    """What an alias adds to a fact's counts in some shards. With no `role` and `alias`, it is what all of them add."""

    item_id: str
    role: str | None
    alias: str | None
    documents: int
    added_so: int
    added_sro: int
    lexical_so: int
    dominates: bool


class SupportRow(TypedDict):
    """A row of `support`. Counts are of documents, and None means unknown, never zero."""

    item_id: str
    lexical_so: int | None
    lexical_sro: int | None
    support: float | None
    support_low: float | None
    support_high: float | None
    support_strength: float | None
    verified: int
    supported: int
    subject_frequency: int | None
    object_frequency: int | None
    sites: int | None
    co_mentions: int | None
    distinct_co_mentions: int | None
    distinct_lexical_so: int | None
    distinct_lexical_sro: int | None
    distinct_subject_frequency: int | None
    distinct_object_frequency: int | None
    distinct_support: float | None
    distinct_support_low: float | None
    distinct_support_high: float | None
    distinct_support_strength: float | None
    common_names: list[str] | None
    ignored_names: list[str] | None
    support_uncorrected: float | None
    finding: str | None
    """`never_together`, `all_read`, `none_in_sample` or `found_in_sample`. None where no passage has a verdict."""
    error_rates: str | None
    """The source of the error rates: `shipped`, `audit` or `llm`. Otherwise the interval covers sampling only."""
