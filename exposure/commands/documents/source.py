"""The corpus that a command takes its documents from."""

from collections.abc import Iterator
from typing import NamedTuple

from exposure.corpus.listing import list_shards
from exposure.corpus.shards import Documents, Shard, choose
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.progress import say
from exposure.settings import CorpusSettings, Settings
from exposure.stages.other_languages import store_of
from exposure.store.scan_identities import corpus_of_count
from exposure.store.study import Study


class Source(NamedTuple):
    corpus: CorpusSettings
    shards: list[Shard]

    @property
    def path(self) -> str:
        return self.corpus.location or ""

    def refuse_inside(self, target: Target) -> None:
        if self.corpus.path:
            target.require_outside(self.corpus.path, self.shards)
        for name, path in self.corpus.paths_by_name.items():
            target.require_outside(path, [shard for shard in self.shards if shard.corpus == name])


def source_of(study: Study) -> Source:
    """The chosen shards of `corpus.path`. If that is not given, it is the corpus that `count` read."""
    typed, corpus = study.given_settings.typed, study.settings.corpus
    if any(key.startswith("other_languages") for key in typed) and (others := study.settings.other_languages):
        raise ExposureError(
            "this command reads one corpus, and not those of other_languages; leave that key out, and for such a "
            f"corpus give store={store_of(study.settings, min(others))}"
        )
    counted = corpus_of_count(study)
    if counted and corpus.location in (None, counted.get("path")):
        if corpus.location is None:
            say(f"corpus: reading {corpus.model_copy(update=counted).location}, as count did")
        given = {name for name in ("text_column", "skip_damaged") if f"corpus.{name}" in typed}
        corpus = corpus.model_copy(update={name: counted[name] for name in counted.keys() - given})
    corpus = corpus.model_copy(update={"group_by": []})
    shards = list_shards(corpus)
    chosen = set(choose([shard.name for shard in shards], corpus))
    return Source(corpus, [shard for shard in shards if shard.name in chosen])


def up_to_the_crop(batches: Iterator[Documents], settings: Settings) -> Iterator[Documents]:
    crop = settings.count.crop
    return (each.cropped(crop) for each in batches) if crop else batches
