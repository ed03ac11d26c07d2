"""Turns the weights or epochs of `corpus.mixture` into how often a model read each shard."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.settings import CorpusSettings
from exposure.store.choices import keep_choice, kept_choice
from exposure.store.exposures import Read, Reading, chosen_shards
from exposure.store.scans import total_tally
from exposure.store.study import Study

_CHOICE = "corpus.mixture"
_NO_FOLDER = "(no folder)"


class Mixture(NamedTuple):
    """Only one of `epochs` and `weights` has entries. They go by the names of the corpora."""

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
        """A weight is a share of the text that was read. Without `tokens`, that is as much as the corpora hold."""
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


def _bytes_in(study: Study, shards: Sequence[str]) -> int:
    """The text of one pass over these shards, after `corpus.where` and `count.crop`."""
    tally = total_tally(study.store, "count", shards)
    return tally.get("bytes", 0) - tally.get("bytes_cropped", 0)


def check_mixture(study: Study, will_count: bool) -> None:
    """Finds a wrong mixture before anything is written, and so before hours are spent on a scan."""
    corpus = study.settings.corpus
    if mixture := Mixture.given_in(corpus):
        is_listed = will_count and corpus.location is not None
        counted = None if is_listed else study.records.require("count")
        mixture.check(counted.details["corpus_shards"] if counted else [shard.name for shard in study.shards])
        if mixture.weights and corpus.is_narrowed:
            raise _needs_whole_corpora()


def keep_mixture(study: Study) -> None:
    """What `count` was given holds for every model that is given nothing else, so that it need not be repeated."""
    keep_choice(study.store, _CHOICE, Mixture.given_in(study.settings.corpus))


def mixed(study: Study, own: Read) -> Read:
    """What a model has read under the study's mixture. `own` is what it was given so far, and stays if there is none.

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
    counted = study.records.require("count")
    mixture.check(all_shards := counted.details["corpus_shards"])
    is_narrowed = study.settings.corpus.is_narrowed
    shards = own or (
        chosen_shards(study, counted) if is_narrowed else study.records.require("verify").details["shards"]
    )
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
