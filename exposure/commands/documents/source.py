"""The corpus that a command takes its documents from."""

from typing import NamedTuple

from exposure.corpus.inspection import Shard
from exposure.corpus.shards import choose, list_shards
from exposure.corpus.target import Target
from exposure.progress import say
from exposure.settings import CorpusSettings, Settings
from exposure.study.scan_changes import corpus_of_count
from exposure.study.study import Study, existing_study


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


def study_with_items(settings: Settings) -> Study:
    """With `items.path` the store may be new. Otherwise a mistyped store must not be made."""
    return Study(settings) if settings.items.path else existing_study(settings)


def source_of(study: Study) -> Source:
    """The chosen shards of `corpus.path`. If that is not given, it is the corpus that `count` read."""
    corpus = study.settings.corpus.model_copy(update={"group_by": []})
    if corpus.location is None and (counted := corpus_of_count(study)):
        corpus = corpus.model_copy(update=counted)
        say(f"corpus: reading {corpus.location}, as count did")
    shards = list_shards(corpus)
    chosen = set(choose([shard.name for shard in shards], corpus))
    return Source(corpus, [shard for shard in shards if shard.name in chosen])
