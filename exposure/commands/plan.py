"""plan: what a study will cost, before any of it is run.

The scans and the verifier are timed on a sample of the corpus, on one core and with no JVM. The prompts of `answer` are
counted with the model's tokenizer alone.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.commands.items import items_at_hand
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Documents, choose, split_shards
from exposure.errors import ExposureError
from exposure.models.hub import revision_of
from exposure.models.prompts import Prompt
from exposure.models.verifiers.claim import Claim
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered
from exposure.rows import ItemRow, TaskRow
from exposure.settings import AnswerSettings, LoadedModelSettings, ModelSettings, Settings
from exposure.stages.answer import tasks_of
from exposure.stages.answer.examiner import STATEMENT_TOKENS, prompt_of
from exposure.stages.answer.options import compared_for
from exposure.stages.ask import write_questions
from exposure.stages.count.search import OUTPUTS, search, sought_in
from exposure.stages.extract.miner import miner_for
from exposure.store.answers import CHAIN_OF_THOUGHT, RANKING
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study
from exposure.terminal import print_table

_SAMPLE_BYTES, _MOST_PLACES = 20_000_000, 64
_GATED_BYTES, _TAGGED_SENTENCES, _TIMED_PASSAGES, _MEASURED_QUESTIONS = 4_000_000, 200, 48, 2000
# An item that a sample never shows is unlikely to have more documents than this in text of the sample's size.
_UNSEEN = 3
_CHARACTERS_PER_TOKEN = 4

T = TypeVar("T")
_Step = dict[str, Any]
"""A row of the table of prompts and tokens."""


def plan(settings: Settings) -> None:
    study = Study(settings)
    items, has_corpus = items_at_hand(study), settings.corpus.location is not None
    if not items and not has_corpus:
        raise ExposureError("plan needs a corpus or items: give corpus.path or items.path, or run `exposure count`")
    if has_corpus:
        plan_scans(study, items)
    if items:
        plan_answers(study, items)


def plan_scans(study: Study, items: Sequence[ItemRow]) -> list[dict[str, Any]]:
    """Prints and returns the hours and storage of `extract` and `count`. With items, it also plans `verify`."""
    sample, total = _sample(study)
    if not (size := _size(sample)):
        raise ExposureError(f"the sample of corpus.path {study.settings.corpus.location} holds no text")
    costs = {"extract": _extract(study, sample)} if study.settings.items.path is None else {}
    if items:
        found, seconds = _count(study, sample, items)
        costs["count"] = seconds / size, _stored(found["hits"]) / size
    rows = [
        {"stage": stage, "core_hours": seconds * total / 3600, "storage_gb": stored * total / 1e9}
        for stage, (seconds, stored) in costs.items()
    ]
    print_table(f"About {total / 1e9:,.2f} GB of text, from a sample of {size / 1e6:,.1f} MB", rows)
    print("Core-hours are this machine's, without Spark's own work. Storage is that of the tables that grow with text.")
    if items:
        _plan_verdicts(study, items, found, max(total / size, 1))
    return rows


def _sample(study: Study) -> tuple[list[Documents], int]:
    """Documents from random places of the corpus, and the bytes of all its text. A small corpus is read whole."""
    names = set(choose([shard.name for shard in study.shards], study.settings.corpus))
    splits = split_shards([shard for shard in study.shards if shard.name in names], 1)
    if (total := sum(split.size for split in splits)) <= _SAMPLE_BYTES:
        whole = [documents for split in splits for documents in read_split(split)]
        return whole, _size(whole)
    sample: list[Documents] = []
    for split in random.Random(study.settings.seed).sample(splits, min(len(splits), _MOST_PLACES)):
        if _size(sample) < _SAMPLE_BYTES and (first := next(read_split(split), None)):
            sample.append(first)
    return sample, total


def _extract(study: Study, sample: Sequence[Documents]) -> tuple[float, float]:
    """Seconds and stored bytes for each byte of text."""
    miner = miner_for(study.settings, study.catalogue)
    gate, step = miner.gate(), ceil(_size(sample) / _GATED_BYTES)
    texts = pa.concat_arrays([each.texts for each in sample])[::step]
    size = max(pc.sum(pc.binary_length(texts)).as_py(), 1)
    sentences, gating = _timed(lambda own: list(gate.sentences(own, Counter())), texts, warm_up=20)
    some = _evenly(sentences, _TAGGED_SENTENCES)
    with miner.open() as mine:
        mined, tagging = _timed(lambda own: mine(own, None), some)
    rows = [row | {"sentence": each.text} for each, own in zip(some, mined, strict=True) for row in own.statements]
    scale = len(sentences) / max(len(some), 1)
    return (gating + scale * tagging) / size, scale * _stored(pa.Table.from_pylist(rows, SCHEMAS["mentions"])) / size


def _count(study: Study, sample: Sequence[Documents], items: Sequence[ItemRow]) -> tuple[dict[str, pa.Table], float]:
    """What the search finds in the sample, by the name of its table, and the seconds that it takes."""
    sought, _ = sought_in(study, pa.Table.from_pylist(list(items), SCHEMAS["items"]))
    found, seconds = _timed(lambda own: list(search(sought, study.settings, None, iter(own))), sample)
    parts = {name: [schema.empty_table()] for name, schema in OUTPUTS.items()}
    for name, table in found:
        parts[name].append(table)
    return {name: pa.concat_tables(tables) for name, tables in parts.items()}, seconds


def _plan_verdicts(study: Study, items: Sequence[ItemRow], found: Mapping[str, pa.Table], scale: float) -> None:
    """`found` has what `count` finds in 1 / `scale` of the text. An item gets from one round of verdicts to all."""
    count, rounds, rows = study.settings.count, study.settings.verify.rounds, []
    seen = {row["item_id"]: row["co_mentions"] for row in found["counts"].to_pylist()}
    passages = found["shard_candidates"].to_pylist()
    for kind, best in (("facts", 0), ("questions", count.best)):
        own = {item["item_id"]: item for item in items if (item["subject"] is None) == (kind == "questions")}
        if not own:
            continue
        expected = [seen.get(item_id, 0) * scale for item_id in own]
        least = round(sum(min(each, best + count.candidates) for each in expected))
        most = round(sum(min(each + _UNSEEN * (scale - 1), best + rounds * count.candidates) for each in expected))
        claims = [{**own[row["item_id"]], **row} for row in passages if row["item_id"] in own]
        seconds = _seconds_a_passage(study, claims, kind == "facts")
        hours = "not timed" if seconds is None else most * seconds / 3600
        rows.append({"verify": kind, "passages_at_least": least, "at_most": most, "core_hours_at_most": hours})
    print_table("The verdicts of verify, if it has none yet", rows)
    if any(row["core_hours_at_most"] == "not timed" for row in rows):
        print(
            "A verifier is not timed if the sample has no passage, or if it is an LLM: that reads one prompt a passage."
        )


def _seconds_a_passage(study: Study, rows: Sequence[Any], are_facts: bool) -> float | None:
    if not rows or Panel(study.settings.verify, {}, are_facts, not are_facts, study.language).members.engine:
        return None
    claims = [
        Claim.of(row, study.catalogue) if are_facts else Answered.of(row, study.language)
        for row in _evenly(rows, _TIMED_PASSAGES)
    ]
    with Panel.resolve(study.settings.verify, are_facts, not are_facts, language=study.language).open() as judge:
        return _timed(judge, claims)[1] / len(claims)


def plan_answers(study: Study, items: list[ItemRow]) -> list[_Step]:
    """Prints and returns the prompts and tokens that `answer` will need."""
    settings, steps = study.settings, list[_Step]()
    questions, dropped = write_questions(study, items, may_consult=False)
    length, sample = _token_counter(settings.model), _evenly(questions, _MEASURED_QUESTIONS)
    for protocol in dict.fromkeys(settings.answer.protocols):
        tasks = tasks_of(study, sample, [(protocol, 0)], items)
        if protocol == RANKING:
            steps.append(_ranking_step(settings, tasks, len(questions)))
        else:
            steps += _writing_steps(settings.answer, protocol, tasks, len(questions), length)
    steps.append({"step": "total"} | {name: sum(step[name] for step in steps) for name in list(steps[0])[1:]})
    print_table(f"{len(questions):,} questions for {settings.model.name}", steps)
    print("Output, and output that is read again, is counted at its limit.")
    if "verify" not in study.records.current() and dropped:
        print(
            f"Left out: {dropped.total():,} questions. Those that need the corpus count only after `exposure verify`."
        )
    return steps


def _writing_steps(
    answer: AnswerSettings, protocol: str, tasks: Sequence[TaskRow], questions: int, length: Callable[[Prompt], int]
) -> Iterator[_Step]:
    """The cost of the answers and of each confidence. `tasks` are those of a sample of the questions."""
    # A call is its prompt's name, the most tokens of earlier output in that prompt, and the most that it writes.
    of_an_answer = [("answer", 0, answer.max_tokens)]
    if protocol == CHAIN_OF_THOUGHT:
        reasoning = answer.reasoning_tokens
        of_an_answer = [("reason", 0, reasoning), ("conclude", reasoning, answer.max_tokens)]
    work = {
        "answers": (of_an_answer, 1),
        "self_consistency": (of_an_answer, answer.samples),
        "verbalised": ([("verbalised", answer.max_tokens, STATEMENT_TOKENS)], 1),
        "p_true": ([("p_true", answer.max_tokens, 1)], 1),
    }
    for step, (calls, repeats) in work.items():
        if step == "answers" or step in answer.confidences:
            times = questions * answer.runs * repeats
            read = sum(
                length(prompt_of(name, task, answer.prompts, answer="", reasoning="")) + more
                for name, more, _ in calls
                for task in tasks
            )
            yield {
                "step": f"{protocol}: {step}",
                "prompts": times * len(calls),
                "tokens_in": round(times * read / max(len(tasks), 1)),
                "tokens_out": times * sum(most for *_, most in calls),
            }


def _ranking_step(settings: Settings, tasks: Sequence[TaskRow], questions: int) -> _Step:
    """Each statement is counted whole, as a server reads it. An engine that shares their openings reads less."""
    length, scale = _token_counter(settings.model.model_copy(update={"chat": False})), questions / max(len(tasks), 1)
    statements = [each for task in tasks for each in compared_for(task, settings.answer.prompts)]
    read = sum(length(Prompt(each, each)) for each in statements)
    prompts, tokens = round(scale * len(statements)), round(scale * read)
    return {"step": f"{RANKING}: statements", "prompts": prompts, "tokens_in": tokens, "tokens_out": 0}


def _token_counter(model: ModelSettings) -> Callable[[Prompt], int]:
    if not isinstance(model, LoadedModelSettings):
        print(f"The server's tokenizer is unknown, so a token is taken to be {_CHARACTERS_PER_TOKEN} characters.")
        return lambda prompt: ceil(len(prompt.plain if model.chat is False else prompt.chat) / _CHARACTERS_PER_TOKEN)
    # This imports transformers, which takes seconds and which a server's model does not need.
    from exposure.models.engines.in_process import Tokeniser

    tokeniser = Tokeniser(model, revision_of(model.name, model.revision))
    return lambda prompt: len(tokeniser.encode(prompt)[1])


def _evenly(entries: Sequence[T], most: int) -> Sequence[T]:
    return entries[:: ceil(len(entries) / most) or 1]


def _timed(work: Callable[[Any], T], inputs: Any, warm_up: int = 1) -> tuple[T, float]:
    """The result and its CPU seconds. A first call on a few inputs loads and compiles what is needed only once."""
    work(inputs[:warm_up])
    started = time.process_time()
    return work(inputs), time.process_time() - started


def _size(sample: Sequence[Documents]) -> int:
    return sum(pc.sum(pc.binary_length(each.texts)).as_py() for each in sample)


def _stored(table: pa.Table) -> int:
    """The bytes that these rows add to a parquet file."""
    sinks = pa.MockOutputStream(), pa.MockOutputStream()
    for sink, rows in zip(sinks, (table, table[:0]), strict=True):
        pq.write_table(rows, sink, compression="zstd", write_statistics=False)
    return sinks[0].size() - sinks[1].size()
