"""Turns the keys under `training` into the reading of a checkpoint, and checks it against the corpus."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import accumulate, pairwise

from exposure.corpus.listing import without_data_extension
from exposure.corpus.shards import choose
from exposure.errors import ExposureError
from exposure.items.nanoknow import shard_names
from exposure.items.order import read_order, steps_of, tokens_of
from exposure.items.rows import Row
from exposure.progress import say
from exposure.settings import TrainingSettings
from exposure.stages.count.qrels import qrels_of
from exposure.store.exposures import Reading, all_counted
from exposure.store.study import Study

# The tokens of this many shards rise from each to the next by chance only once in 120 times.
_ROWS_OF_A_RUNNING_TOTAL = 5


def given_reading(study: Study) -> Reading | None:
    """The reading that this command describes, if any. All of its shards must have been counted."""
    if study.settings.training.order is None:
        return None
    counted = study.records.require("count")
    reading = reading_of(study.settings.training, counted.details["corpus_shards"])
    all_counted(reading.distinct_shards, counted)
    return reading


def check_training(study: Study, will_count: bool) -> None:
    """Finds a wrong order before anything is written, and so before hours are spent on a scan."""
    settings = study.settings
    if settings.training.order is None:
        return
    counted = study.records.current().get("count")
    earlier = counted.details["counted"] if counted else []
    if (will_count or not counted) and (folder := qrels_of(settings.items)):
        names = available = shard_names(folder.judgments())
    elif will_count:
        names = [shard.name for shard in study.shards]
        available = [*choose(names, settings.corpus), *earlier]
    else:
        names, available = study.records.require("count").details["corpus_shards"], earlier
    reading = reading_of(settings.training, names)
    if missing := sorted(set(reading.shards) - set(available)):
        raise ExposureError(
            f"training.order: {len(missing):,} of the shards that the model read are not counted, such as "
            f"{missing[0]}; count them, or leave corpus.shards and corpus.first_shards out"
        )
    say(f"training: the model made {reading.reads:,.6g} reads of {len(reading.distinct_shards):,} different shards")


def reading_of(settings: TrainingSettings, corpus_shards: Collection[str]) -> Reading:
    if not corpus_shards:
        raise ExposureError("training.order needs counts for each shard, and those of this study name no shards")
    rows, known = read_order(str(settings.order)), set(corpus_shards)
    order = [_shard_of(row, known) for row in rows]
    step, tokens = settings.step, settings.tokens
    if step is not None and settings.tokens_per_step:
        tokens = step * settings.tokens_per_step
    if tokens is not None:
        reads = _reads_after(tokens, _tokens_of_rows(rows), "tokens", settings)
    elif step is not None:
        reads = _reads_after(step, steps_of(rows), "steps", settings)
    elif (reads := len(order) if settings.reads is None else settings.reads) > len(order):
        raise ExposureError(
            f"training.reads is {reads:g}, but {settings.order} has only {len(order):,} rows; "
            "list a shard again for each time that it was read"
        )
    return Reading.of_order(order, round(reads, 6), settings.run, step, tokens)


def _shard_of(row: Row, known: Collection[str]) -> str:
    """A trainer's log names files, so a shard may also be given with its extension."""
    text = row.required("shard")
    if text in known:
        return text
    if (name := without_data_extension(text)) in known:
        return name
    like = next(iter(get_close_matches(text, known, n=1)), min(known))
    raise row.error(f"unknown shard {text!r}; the corpus has no such shard, and its names look like {like!r}")


def _tokens_of_rows(rows: list[Row]) -> list[int]:
    tokens = tokens_of(rows)
    if len(rows) >= _ROWS_OF_A_RUNNING_TOTAL and all(before < after for before, after in pairwise(tokens)):
        say("warning: in training.order, tokens rises with every row. It must be the row's own, not a running total")
    return tokens


def _reads_after(position: int, lengths: Sequence[int], unit: str, settings: TrainingSettings) -> float:
    """The rows that were finished by this position, and the share of the next one."""
    if position > sum(lengths):
        raise ExposureError(
            f"the model is at {position:,} {unit}, but all {len(lengths):,} rows of {settings.order} "
            f"end at {sum(lengths):,}; list a shard again for each time that it was read"
        )
    for row, (end, length) in enumerate(zip(accumulate(lengths), lengths, strict=True)):
        if position < end:
            return row + 1 - (end - position) / length
    return len(lengths)
