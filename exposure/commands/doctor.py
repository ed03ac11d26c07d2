"""doctor: whether this machine, and with --deep each executor, has what a run with these settings needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from py4j.protocol import Py4JError
from pyspark import RDD
from pyspark.errors import PySparkException

from exposure.cluster.executors import Executor, Executors, installation, pinning, shortfall
from exposure.cluster.gpus import engine_count
from exposure.cluster.jars import jars_for
from exposure.cluster.logs import explain
from exposure.commands.doctor_checks import (
    DRIVERS_FILE,
    Checks,
    Examination,
    Finding,
    check_java,
    check_model,
    check_verifiers,
    described,
    findings_of,
    glimpse,
)
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.models.hardware import describe_gpus
from exposure.settings import GpuModelSettings, ModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.stages.checks import require_room
from exposure.stages.extract.miner import Miner
from exposure.stages.needs import Need, needs_of, require_findable, require_served, runs_elsewhere, runs_in_tasks
from exposure.store.study import Study

_SECONDS_TO_START, _SECONDS_TO_ANSWER = 120, 300
_SHARDS_OF_A_CORPUS = 8


def check_machine(settings: Settings, is_deep: bool = False) -> None:
    """Prints each finding, and raises if any is a fault. It fetches the jars, but no model's weights."""
    study = Study(settings)
    stages = [stage for stage in PIPELINE if stage != "extract" or settings.items.path is None]
    needs = needs_of(settings, stages, has_facts=True, has_questions=True)
    failed = _show(findings_of(_checks(study, needs)))
    if is_deep and {"Java", "jars"} & set(failed):
        print("The executors were not checked, because Spark cannot start.")
    elif is_deep:
        has_corpus = settings.corpus.location is not None and "corpus" not in failed
        failed += _show(_cluster_findings(settings, needs, study.shards if has_corpus else (), "store" not in failed))
    if failed:
        raise ExposureError(f"a run would fail on: {', '.join(dict.fromkeys(failed))}")


def _show(findings: Iterable[Finding]) -> list[str]:
    """Returns the names of the checks that failed."""
    failed = []
    for finding in findings:
        print(finding, flush=True)
        failed += [] if finding.is_ok else [finding.check]
    return failed


def _checks(study: Study, needs: Sequence[Need]) -> Checks:
    settings, gpus = study.settings, describe_gpus()

    def language_model(need: Need, model: ModelSettings) -> str:
        require_findable(study.store, need.key, model)
        require_served(study.store, need.key, model)
        if isinstance(model, GpuModelSettings) and runs_elsewhere(need, settings, study.is_submitted):
            return f"{model.name} is found, and runs on the executors"
        return check_model(need.key, model, gpus)

    def cards() -> str:
        if not gpus and any(isinstance(each.language_model, GpuModelSettings) for each in needs):
            return "none on this machine, so vLLM must run on executors that have one"
        return described(gpus)

    def store() -> str:
        with study.store.scratch() as scratch:
            scratch.write_file(DRIVERS_FILE, b"")
        require_room(study, ["report"])
        return f"{study.store.location} can be written"

    return {
        "Java": check_java,
        "jars": lambda: f"{len(jars_for(settings.spark, study.libraries))} at hand",
        "tagger": lambda: Miner.resolve(settings, study.catalogue).tagger.name,
        "verifiers": partial(check_verifiers, settings),
        **{each.key: partial(language_model, each, each.language_model) for each in needs if each.language_model},
        "GPUs": cards,
        "store": store,
        **({} if settings.corpus.location is None else {"corpus": lambda: f"{len(study.shards):,} shards"}),
    }


def _cluster_findings(
    settings: Settings, needs: Sequence[Need], shards: Sequence[Shard], has_store: bool
) -> Iterator[Finding]:
    """`shards` is empty and `has_store` is false if the driver itself could not use the corpus or the store."""
    models = {each.key: each.language_model for each in needs if each.language_model and runs_in_tasks(each, settings)}
    with TemporaryDirectory(prefix="exposure-events-") as events:
        spark = settings.spark.model_copy(update={"conf": settings.spark.conf | pinning(Path(events))})
        study = Study(settings.model_copy(update={"spark": spark}), is_temporary=True)
        try:
            with _scratch(study, has_store) as scratch:
                examination = Examination(settings, installation(), models, _glimpses(shards), scratch)
                yield from _examine(study, Executors(study.spark.sparkContext, Path(events)), examination)
        except (Py4JError, PySparkException) as error:
            yield Finding("Spark", False, explain(error, study.log))
        finally:
            study.release_spark()


def _examine(study: Study, cluster: Executors, examination: Examination) -> Iterator[Finding]:
    executors = cluster.started(_SECONDS_TO_START)
    if problem := shortfall(study.spark.sparkContext, executors):
        yield Finding("executors", False, f"{problem} within {_SECONDS_TO_START} s (see {study.log})")
    else:
        hosts = len({each.host for each in executors})
        yield Finding("executors", True, f"{len(executors):,}, on {hosts:,} {'host' if hosts == 1 else 'hosts'}")
    on_gpus = {key: each for key, each in examination.models.items() if isinstance(each, GpuModelSettings)}
    yield from findings_of({f"engines of {key}": partial(_engines, study, each) for key, each in on_gpus.items()})

    def examine(pinned: RDD[int]) -> tuple[str, Sequence[Finding]]:
        return pinned.map(lambda _: examination.run()).collect()[0]

    names, found = {each: each.host for each in executors}, {}
    for executor, result in cluster.on_each(executors, examine, _SECONDS_TO_ANSWER):
        if isinstance(result, BaseException):
            found[executor] = [Finding("tasks", False, _cause(study, result))]
        else:
            name, found[executor] = result[0], list(result[1])
            names[executor] = name if name == executor.host else f"{name} ({executor.host})"
    if study.store.is_on_s3 and examination.scratch:
        for executor, finding in _writes_from_java(study, cluster, examination.scratch, found):
            found[executor].append(finding)
    for executor, findings in found.items():
        host = f"{names[executor]}, executor {executor.id}"
        if failed := [each for each in findings if not each.is_ok]:
            yield from (each._replace(check=f"{each.check} of {names[executor]}") for each in failed)
        else:
            shown = "; ".join(f"{each.check}: {each.text}" for each in findings if each.check in ("cache", "GPUs"))
            yield Finding(host, True, f"passed {len(findings)} checks; {shown}")


def _writes_from_java(
    study: Study, cluster: Executors, scratch: str, found: Mapping[Executor, Sequence[Finding]]
) -> list[tuple[Executor, Finding]]:
    """Spark writes the large tables with an S3 client of its own, which finds its keys in other ways than Python's."""
    able = [executor for executor, own in found.items() if any(each.check == "store" and each.is_ok for each in own)]

    def write(pinned: RDD[int]) -> None:
        pinned.saveAsTextFile(f"s3a://{scratch.removeprefix('s3://')}/{uuid4().hex}")

    return [
        (executor, Finding("S3 in Java", not error, _cause(study, error) if error else "can be written"))
        for executor, error in cluster.on_each(able, write, _SECONDS_TO_ANSWER)
    ]


def _engines(study: Study, model: ModelSettings) -> str:
    return f"{engine_count(study.spark, model):,} at once"


def _cause(study: Study, error: BaseException) -> str:
    return str(error) if isinstance(error, ExposureError) else explain(error, study.log)


def _glimpses(shards: Sequence[Shard]) -> dict[str, str]:
    """A few shards from all over each corpus, since thousands of executors must not each open thousands of files."""
    chosen = []
    for corpus in {shard.corpus for shard in shards}:
        own = [shard.uri for shard in shards if shard.corpus == corpus]
        chosen += [own[step * (len(own) - 1) // (_SHARDS_OF_A_CORPUS - 1)] for step in range(_SHARDS_OF_A_CORPUS)]
    return {uri: glimpse(uri) for uri in sorted(set(chosen))}


@contextmanager
def _scratch(study: Study, has_store: bool) -> Iterator[str | None]:
    """A new folder of the store with a file in it. An executor that finds that file really shares the store."""
    if not has_store:
        yield None
        return
    with study.store.scratch() as scratch:
        scratch.write_file(DRIVERS_FILE, b"")
        yield scratch.location
