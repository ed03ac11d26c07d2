"""Turns the keys under `training` and `corpus.mixture` into what a model has read, and checks them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

from exposure.corpus.listing import without_data_extension
from exposure.corpus.shards import choose
from exposure.errors import ExposureError
from exposure.items.nanoknow import shard_names
from exposure.items.other_tables import read_order, steps_of, tokens_of
from exposure.items.rows import Row
from exposure.progress import say
from exposure.settings import CorpusSettings, TrainingSettings
from exposure.stages.given_counts import qrels_of
from exposure.store.choices import keep_choice, kept_choice
from exposure.store.readings import Read, Reading, all_counted, chosen_shards
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.scans import total_tally
from exposure.store.study import Study

# The tokens of this many shards rise from each to the next by chance only once in 120 times.
_ROWS_OF_A_RUNNING_TOTAL = 5

_CHOICE = "corpus.mixture"
_NO_FOLDER = "(no folder)"


def given_reading(study: Study) -> Reading | None:
    """Returns the training order that this command gives, if any. All of its shards must have been counted."""
    if study.settings.training.order is None:
        return None
    counted = study.records.require(CountRecord)
    reading = reading_of(study.settings.training, counted.corpus_shards)
    all_counted(reading.distinct_shards, counted)
    return reading


def check_training(study: Study, will_count: bool) -> None:
    """Finds a wrong order before anything is written, and so before hours are spent on a scan."""
    settings = study.settings
    if settings.training.order is None:
        return
    counted = study.records.current().get("count")
    earlier = counted.counted if counted else []
    if (will_count or not counted) and (folder := qrels_of(settings.items)):
        names = available = shard_names(folder.judgments())
    elif will_count:
        names = [shard.name for shard in study.shards]
        available = [*choose(names, settings.corpus), *earlier]
    else:
        names, available = study.records.require(CountRecord).corpus_shards, earlier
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
    """Returns the shard that a row names. A trainer's log names files, so the name may have its extension."""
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


class Mixture(NamedTuple):
    """The epochs or the weights of each corpus, by its name. Only one of the two has entries."""

    epochs: dict[str, float]
    weights: dict[str, float]
    token_bytes: float

    @classmethod
    def given_in(cls, corpus: CorpusSettings) -> "Mixture | None":
        epochs = {name: each.epochs for name, each in corpus.mixture.items() if each.epochs is not None}
        weights = {name: each.weight for name, each in corpus.mixture.items() if each.weight is not None}
        return cls(epochs, weights, corpus.token_bytes) if epochs or weights else None

    def check(self, shards: Iterable[str]) -> None:
        corpora = by_corpus(shards)
        if unknown := sorted({*self.epochs, *self.weights} - corpora.keys()):
            raise ExposureError(
                f"corpus.mixture.{unknown[0]}: there is no such corpus or folder, only {', '.join(corpora)[:200]}"
            )
        if self.weights and (missing := sorted(corpora.keys() - self.weights.keys())):
            raise ExposureError(f"corpus.mixture: {missing[0]} has no weight; give every corpus one, or 0 if not read")
        if not any((self.weights or dict.fromkeys(corpora, 1.0) | self.epochs).values()):
            raise ExposureError("corpus.mixture: every corpus has 0, so the model would have read nothing")

    def epochs_of(self, sizes: Mapping[str, int], tokens: int | None) -> dict[str, float]:
        """Turns weights, which are shares of the text read, into epochs. `tokens` defaults to the corpora's size."""
        if empty := [name for name, weight in self.weights.items() if weight and not sizes[name]]:
            raise ExposureError(f"corpus.mixture.{empty[0]} has a weight, but no text of it was counted")
        read = sum(sizes[name] for name, weight in self.weights.items() if weight)
        read_for_a_weight = (read if tokens is None else tokens * self.token_bytes) / sum(self.weights.values())
        return {name: weight and weight * read_for_a_weight / sizes[name] for name, weight in self.weights.items()}


def corpus_of(shard: str) -> str:
    return shard.partition("/")[0] if "/" in shard else _NO_FOLDER


def by_corpus(shards: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for shard in sorted(shards):
        found[corpus_of(shard)].append(shard)
    return dict(found)


def corpora_read(counted: CountRecord, read: Reading | list[str]) -> dict[str, Reading]:
    """Splits what a model has read by corpus. The result is empty unless it read several.

    The folders of one corpus count as corpora only if they were given weights or epochs.
    """
    has_weights = isinstance(read, Reading) and not read.is_ordered
    if not has_weights and not counted.mixture:
        return {}
    times: dict[str, float] = defaultdict(float)
    for shard, each in zip(read.shards, read.times, strict=True) if isinstance(read, Reading) else zip(read, repeat(1)):
        times[shard] += each
    corpora = by_corpus(times)
    parts = {name: Reading.of_weights({shard: times[shard] for shard in own}) for name, own in corpora.items()}
    return parts if len(parts) > 1 else {}


def has_a_later_checkpoint(read: Read, others: Iterable[Read]) -> bool:
    """Of a training run, only the last checkpoint is split by corpus."""
    return isinstance(read, Reading) and any(isinstance(each, Reading) and read.leads_to(each) for each in others)


def _bytes_in(study: Study, shards: Sequence[str]) -> int:
    """The bytes of text in one pass over these shards, after `corpus.where` and `count.crop`."""
    tally = total_tally(study.store, "count", shards)
    return tally.get("bytes", 0) - tally.get("bytes_cropped", 0)


def check_mixture(study: Study, will_count: bool) -> None:
    """Finds a wrong mixture before anything is written, and so before hours are spent on a scan."""
    corpus = study.settings.corpus
    if mixture := Mixture.given_in(corpus):
        is_listed = will_count and corpus.location is not None
        counted = None if is_listed else study.records.require(CountRecord)
        mixture.check(counted.corpus_shards if counted else [shard.name for shard in study.shards])
        if mixture.weights and corpus.is_narrowed:
            raise _needs_whole_corpora()


def keep_mixture(study: Study) -> None:
    """Stores this command's mixture as the default for every model, so that later commands need not repeat it."""
    keep_choice(study.store, _CHOICE, Mixture.given_in(study.settings.corpus))


def mixed(study: Study, own: Read) -> Read:
    """Returns what a model has read under the study's mixture, or `own`, what it was given so far, if there is none.

    This command's weights or epochs replace a model's earlier ones, but never its training order.
    """
    given, tokens = Mixture.given_in(study.settings.corpus), study.settings.training.tokens
    if isinstance(own, Reading):
        if own.is_ordered or given is None:
            return own
        tokens = own.tokens if tokens is None else tokens
        own = None
    kept = kept_choice(study.store, _CHOICE)
    if (mixture := given or (kept and Mixture(*kept))) is None:
        return own
    counted = study.records.require(CountRecord)
    mixture.check(all_shards := counted.corpus_shards)
    is_narrowed = study.settings.corpus.is_narrowed
    shards = own or (chosen_shards(study, counted) if is_narrowed else study.records.require(VerifyRecord).shards)
    if not mixture.weights:
        return Reading.of_weights({shard: mixture.epochs.get(corpus_of(shard), 1) for shard in shards})
    if set(shards) != set(all_shards):
        raise _needs_whole_corpora()
    epochs = mixture.epochs_of({name: _bytes_in(study, its) for name, its in by_corpus(shards).items()}, tokens)
    return Reading.of_weights({shard: epochs[corpus_of(shard)] for shard in shards}, tokens)


def _needs_whole_corpora() -> ExposureError:
    return ExposureError(
        "corpus.mixture: weights need the size of each corpus, so all shards must be counted and chosen; "
        "leave corpus.shards and corpus.first_shards out, or give epochs"
    )
