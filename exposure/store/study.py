"""The object that every stage works with: the settings, the store and, on demand, Spark."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from exposure.corpus.listing import list_shards
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.language.packs import language_of
from exposure.models.prompts import is_a_preset
from exposure.own_files import own_log
from exposure.progress import say
from exposure.resources import load
from exposure.settings import Settings
from exposure.store.identities import Identities
from exposure.store.migration import MigratingStore
from exposure.store.records import ItemsRecord, Records, Work
from exposure.strata import Strata

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from exposure.cluster.jars import Library
    from exposure.cluster.session import JobSize
    from exposure.store.frames import Frames

_LOST_JVM = ("ConnectionRefusedError", "ConnectionResetError", "Py4JError", "Py4JNetworkError")
_NO_SPACE = re.compile("No space left on device|Disk quota exceeded")
_SMALL_CORPUS_BYTES, _SMALL_TABLES_BYTES = 10_000_000, 2_000_000
_MEDIUM_CORPUS_BYTES, _MEDIUM_TABLES_BYTES = 4_000_000_000, 100_000_000


class Study:
    """Settings and a store. Spark starts only when a stage first asks for it."""

    def __init__(self, settings: Settings, is_temporary: bool = False) -> None:
        self._is_temporary = is_temporary
        self.given_settings = settings
        self.settings = for_its_language(settings)
        """The given settings, with the defaults of their language."""
        self.language = language_of(settings.language)
        self.store = MigratingStore(settings.store)
        self.records = Records(self.store)
        self.identities = Identities(self.store)
        self.strata = Strata(settings.strata)
        self.is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
        self.is_whole_run = False
        self.ends_with_the_process = False
        """Set by the command line. In a notebook, the same JVM may go on to serve a larger study."""
        self.given_items: ItemsRecord | None = None
        """Set once `items.path` has been read, so that a run reads it once."""

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.load(self.settings.relations, language=self.language)

    @cached_property
    def shards(self) -> list[Shard]:
        shards = list_shards(self.settings.corpus)
        if damaged := [shard.name for shard in shards if shard.skipped_bytes is not None]:
            say(f"corpus: leaving out {len(damaged):,} damaged files: {', '.join(damaged[:10])}")
        return shards

    @property
    def libraries(self) -> list["Library"]:
        from exposure.cluster import jars

        wanted = {
            jars.DELTA: True,
            jars.SPARK_NLP: self.settings.tagger.engine == "sparknlp",
            jars.S3: self.store.is_on_s3,
        }
        return [library for library, is_needed in wanted.items() if is_needed]

    @cached_property
    def log(self) -> Path:
        if self.store.folder is None or self._is_temporary:
            return Path(tempfile.mkdtemp(prefix="exposure-")) / "spark.log"
        return own_log(self.store.folder / "logs")

    @cached_property
    def spark(self) -> "SparkSession":
        from exposure.cluster import session

        self._owns_spark = not self.is_submitted and not session.is_running()
        spark = session.start(self.settings.spark, self.libraries, self.is_submitted, self.log, self._job_size())
        say(f"Spark runs on {spark.sparkContext.master} and logs to {self.log}")
        return spark

    def _job_size(self) -> "JobSize":
        if not self.ends_with_the_process or self.store.folder is None:
            return "large"
        text = sum(sum(shard.group_bytes) for shard in vars(self).get("shards", ()))
        tables = sum(map(self.store.size, ("mentions", "items", "hits", "shard_candidates")))
        if text < _SMALL_CORPUS_BYTES and tables < _SMALL_TABLES_BYTES:
            return "small"
        # Spark NLP reads the text inside the JVM, which is then worth optimising.
        is_medium = text < _MEDIUM_CORPUS_BYTES and tables < _MEDIUM_TABLES_BYTES
        return "medium" if is_medium and self.settings.tagger.engine != "sparknlp" else "large"

    @cached_property
    def frames(self) -> "Frames":
        from exposure.store.frames import Frames

        return Frames(self.spark, self.store)

    def release_spark(self) -> None:
        """Stops Spark if we started it, since its idle workers still hold their models in memory."""
        if "spark" in vars(self) and self._owns_spark:
            self.spark.stop()
            del self.spark
            vars(self).pop("frames", None)

    def is_done(self, work: Work) -> bool:
        if done := self.records.is_done(work):
            say(f"{work.stage}: up to date")
        return done

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps a second run out of the store, and turns a failure of Spark or of a disk into a one-line error."""
        with self.store.locked():
            try:
                yield
            except ExposureError:
                raise
            except Exception as error:
                if _NO_SPACE.search(str(error)):
                    raise ExposureError(
                        f"the disk of the store {self.store.location} or of Spark's spark.local.dir is full; "
                        "make room, and run the same command to resume"
                    ) from error
                if type(error).__name__ in _LOST_JVM and "spark" in vars(self):
                    raise ExposureError(
                        f"Spark's JVM has stopped, perhaps for lack of memory (see {self.log}); "
                        "run the same command to resume"
                    ) from error
                if type(error).__module__.partition(".")[0] not in ("pyspark", "py4j"):
                    raise
                from exposure.cluster.logs import explain

                raise ExposureError(explain(error, self.log)) from error


def existing_study(settings: Settings) -> Study:
    study = Study(settings)
    if not study.store.exists("stages") and not study.store.exists("choices"):
        raise ExposureError(f"{study.store.location} holds no study; name one with store=")
    return study


def for_its_language(settings: Settings) -> Settings:
    """Puts the language's own prompts and tagger in place of the default ones. What the user chose stays."""
    language = language_of(settings.language)
    for code in settings.other_languages:
        language_of(code)
    if settings.answer.prompts not in ("default", "nanoknow"):
        language_of(settings.answer.prompts).require_pack("answer.prompts")
    values = settings.model_dump()
    if settings.answer.prompts == "default" and is_a_preset(language.code):
        values["answer"]["prompts"] = language.code
    if settings.tagger.engine == "transformers" and settings.tagger.name == load("tagger/transformers.yaml")["name"]:
        values["tagger"] |= {name: load(f"tagger/{language.traits.tagger}.yaml")[name] for name in ("engine", "name")}
    return Settings.model_validate(values | {"typed": settings.typed})
