"""plan: what scanning the corpus will cost, and the prompts and tokens of `answer`."""

import random
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.corpus.reader import read_split
from exposure.corpus.shards import Documents, choose, split_shards
from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.models.prompts import Prompt
from exposure.models.verifiers.claim import Claim, FactRow
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered, QuestionRow
from exposure.rows import ItemRow, TaskRow
from exposure.settings import LoadedModelSettings, ModelSettings, Settings
from exposure.stages.answer import tasks_of
from exposure.stages.answer.examiner import STATEMENT_TOKENS, prompt_of
from exposure.stages.answer.options import compared_for
from exposure.stages.ask import write_questions
from exposure.stages.count.search import OUTPUTS, search, sought_in
from exposure.stages.extract.local_miner import miner_for
from exposure.store.answers import CHAIN_OF_THOUGHT, RANKING
from exposure.store.items import read_sorted
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study
from exposure.terminal import print_table

_MOST_MEASURED = 2000
_CHARACTERS_PER_TOKEN = 4

_SAMPLE_BYTES, _MOST_PLACES = 20_000_000, 64
_GATED_BYTES, _TAGGED_SENTENCES = 4_000_000, 200

Result = TypeVar("Result")

_TIMED_PASSAGES = 48
# An item that a sample never shows is unlikely to have more documents than this in text of the sample's size.
_UNSEEN = 3


def plan(settings: Settings) -> None:
    study = Study(settings)
    items = _items(study)
    if settings.corpus.location is not None:
        estimate_passes(study, items)
    if items or settings.corpus.location is None:
        plan_answers(settings, items)


def _items(study: Study) -> list[ItemRow]:
    if (given := study.settings.items).path is not None:
        items = read_items(given.path, study.catalogue, given.corpus, given.aliases, given.contexts)
        return [cast(ItemRow, vars(item)) for item in items]
    return read_sorted(study).to_pylist() if "items" in study.records.current() else []


def plan_answers(settings: Settings, items: list[ItemRow] | None = None) -> list[dict[str, Any]]:
    """Prints the prompts and tokens that `answer` will need. It loads only the tokenizer, not the model."""
    study, answer = Study(settings), settings.answer
    if not (items := items or _items(study)):
        raise ExposureError("plan needs a corpus or items: give corpus.path or items.path, or run `exposure count`")
    questions, dropped = write_questions(study, items, may_consult=False)
    length = _token_counter(settings.model)
    steps: list[dict[str, Any]] = []
    for protocol in dict.fromkeys(answer.protocols):
        sample = questions[:: -(-len(questions) // _MOST_MEASURED) or 1]
        tasks = tasks_of(study, sample, [(protocol, 0)], items)
        if protocol == RANKING:
            steps.append(_ranking_step(settings, tasks, len(questions) / max(len(tasks), 1)))
            continue
        # A call is its prompt's name, the most tokens of earlier output in that prompt, and the most that it writes.
        calls = [("answer", 0, answer.max_tokens)]
        if protocol == CHAIN_OF_THOUGHT:
            calls = [("reason", 0, answer.reasoning_tokens), ("conclude", answer.reasoning_tokens, answer.max_tokens)]
        work = {
            "answers": (calls, 1),
            "self_consistency": (calls, answer.samples),
            "verbalised": ([("verbalised", answer.max_tokens, STATEMENT_TOKENS)], 1),
            "p_true": ([("p_true", answer.max_tokens, 1)], 1),
        }
        for step, (own, repeats) in work.items():
            if step == "answers" or step in answer.confidences:
                times = len(questions) * answer.runs * repeats
                read = sum(
                    length(prompt_of(name, task, answer.prompts, answer="", reasoning="")) + more
                    for name, more, _ in own
                    for task in tasks
                )
                steps.append(
                    {
                        "step": f"{protocol}: {step}",
                        "prompts": times * len(own),
                        "tokens_in": round(times * read / max(len(tasks), 1)),
                        "tokens_out": times * sum(most for *_, most in own),
                    }
                )
    steps.append({"step": "total"} | {name: sum(step[name] for step in steps) for name in list(steps[0])[1:]})
    print_table(f"{len(questions):,} questions for {settings.model.name}", steps)
    print("Output, and output that is read again, is counted at its limit.")
    if "verify" not in study.records.current() and dropped:
        print(
            f"Left out: {dropped.total():,} questions. Those that need the corpus count only after `exposure verify`."
        )
    return steps


def _ranking_step(settings: Settings, tasks: list[TaskRow], scale: float) -> dict[str, Any]:
    """Each statement is counted whole, as a server reads it. An engine that shares their openings reads less."""
    length = _token_counter(settings.model.model_copy(update={"chat": False}))
    statements = [each for task in tasks for each in compared_for(task, settings.answer.prompts)]
    read = sum(length(Prompt(each, each)) for each in statements)
    prompts, tokens = round(scale * len(statements)), round(scale * read)
    return {"step": f"{RANKING}: statements", "prompts": prompts, "tokens_in": tokens, "tokens_out": 0}


def _token_counter(model: ModelSettings) -> Callable[[Prompt], int]:
    if not isinstance(model, LoadedModelSettings):
        print(f"The server's tokenizer is unknown, so a token is taken to be {_CHARACTERS_PER_TOKEN} characters.")
        return lambda prompt: -(-len(prompt.plain if model.chat is False else prompt.chat) // _CHARACTERS_PER_TOKEN)
    from exposure.models.engines.in_process import Tokeniser
    from exposure.models.hub import revision_of

    tokeniser = Tokeniser(model, revision_of(model.name, model.revision))
    return lambda prompt: len(tokeniser.encode(prompt)[1])


def estimate_passes(study: Study, items: Sequence[ItemRow]) -> list[dict[str, Any]]:
    sample, total = _sample(study)
    if not _size(sample):
        raise ExposureError(f"the sample of corpus.path {study.settings.corpus.location} holds no text")
    costs = {"extract": _extract(study, sample)} if study.settings.items.path is None else {}
    found: list[tuple[str, pa.Table]] = []
    if items:
        found, seconds = _count(study, sample, items)
        costs["count"] = seconds / _size(sample), _stored(_rows_of("hits", found)) / _size(sample)
    rows = [
        {"stage": stage, "core_hours": seconds * total / 3600, "storage_gb": stored * total / 1e9}
        for stage, (seconds, stored) in costs.items()
    ]
    print_table(f"About {total / 1e9:,.2f} GB of text, from a sample of {_size(sample) / 1e6:,.1f} MB", rows)
    print("Core-hours are this machine's, without Spark's own work. Storage is that of the tables that grow with text.")
    if items:
        seen = {row["item_id"]: row["co_mentions"] for row in _rows_of("counts", found).to_pylist()}
        passages = _rows_of("shard_candidates", found).to_pylist()
        estimate_verify(study, items, seen, max(total / _size(sample), 1), passages)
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
    gate, step = miner.gate(), -(-_size(sample) // _GATED_BYTES)
    texts = pa.concat_arrays([each.texts for each in sample])[::step]
    size = max(pc.sum(pc.binary_length(texts)).as_py(), 1)
    list(gate.sentences(texts[:20], Counter()))
    sentences, gating = _timed(lambda: list(gate.sentences(texts, Counter())))
    some = sentences[:: -(-len(sentences) // _TAGGED_SENTENCES) or 1]
    with miner.open() as mine:
        mine(some[:1], None)
        mined, tagging = _timed(lambda: mine(some, None))
    rows = [row | {"sentence": each.text} for each, own in zip(some, mined, strict=True) for row in own.statements]
    scale = len(sentences) / max(len(some), 1)
    return (gating + scale * tagging) / size, scale * _stored(pa.Table.from_pylist(rows, SCHEMAS["mentions"])) / size


def _count(
    study: Study, sample: Sequence[Documents], items: Sequence[ItemRow]
) -> tuple[list[tuple[str, pa.Table]], float]:
    sought, _ = sought_in(study, pa.Table.from_pylist(list(items), SCHEMAS["items"]))
    list(search(sought, study.settings, None, iter(sample[:1])))
    return _timed(lambda: list(search(sought, study.settings, None, iter(sample))))


def _rows_of(name: str, found: Sequence[tuple[str, pa.Table]]) -> pa.Table:
    return pa.concat_tables([OUTPUTS[name].empty_table(), *(table for each, table in found if each == name)])


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def _size(sample: Sequence[Documents]) -> int:
    return sum(pc.sum(pc.binary_length(each.texts)).as_py() for each in sample)


def _stored(table: pa.Table) -> int:
    """The bytes that these rows add to a parquet file."""
    sinks = pa.MockOutputStream(), pa.MockOutputStream()
    for sink, rows in zip(sinks, (table, table[:0]), strict=True):
        pq.write_table(rows, sink, compression="zstd", write_statistics=False)
    return sinks[0].size() - sinks[1].size()


def estimate_verify(
    study: Study, items: Sequence[ItemRow], seen: Mapping[str, int], scale: float, passages: Sequence[dict[str, Any]]
) -> list[dict[str, Any]]:
    """`seen` counts each item's co-mentions in a sample of 1 / `scale` of the text, and `passages` are some of them.

    An item gets at least one round of verdicts, and at most all of them.
    """
    count, rounds, rows = study.settings.count, study.settings.verify.rounds, []
    for kind, best in (("facts", 0), ("questions", count.best)):
        own = {item["item_id"]: item for item in items if (item["subject"] is None) == (kind == "questions")}
        if not own:
            continue
        found = [seen.get(item_id, 0) for item_id in own]
        least = round(sum(min(each * scale, best + count.candidates) for each in found))
        most = round(sum(min(each * scale + _UNSEEN * (scale - 1), best + rounds * count.candidates) for each in found))
        claims = [{**own[row["item_id"]], **row} for row in passages if row["item_id"] in own]
        panel = Panel(study.settings.verify, {}, kind == "facts", kind == "questions")
        seconds = None if panel.members.engine or not claims else _seconds_a_passage(study, claims, kind == "facts")
        hours = "not timed" if seconds is None else most * seconds / 3600
        rows.append({"verify": kind, "passages_at_least": least, "at_most": most, "core_hours_at_most": hours})
    print_table("The verdicts of verify, if it has none yet", rows)
    if any(row["core_hours_at_most"] == "not timed" for row in rows):
        print(
            "A verifier is not timed if the sample has no passage, or if it is an LLM: that reads one prompt a passage."
        )
    return rows


def _seconds_a_passage(study: Study, rows: Sequence[dict[str, Any]], are_facts: bool) -> float:
    claims = [
        Claim.of(cast(FactRow, row), study.catalogue) if are_facts else Answered.of(cast(QuestionRow, row))
        for row in rows[:: -(-len(rows) // _TIMED_PASSAGES)]
    ]
    with Panel.resolve(study.settings.verify, are_facts, not are_facts, study.language).open() as judge:
        judge(claims[:1])
        started = time.process_time()
        judge(claims)
        return (time.process_time() - started) / len(claims)
