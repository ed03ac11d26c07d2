"""doctor: whether this machine, and with --deep each executor, has what a run with these settings needs."""

from collections.abc import Iterable, Sequence
from functools import partial

from exposure.cluster.session import jars_for
from exposure.commands.doctor_checks import (
    Checks,
    Finding,
    check_java,
    check_model,
    check_verifiers,
    described,
    findings_of,
)
from exposure.commands.doctor_cluster import cluster_findings
from exposure.commands.doctor_task import DRIVERS_FILE
from exposure.errors import ExposureError
from exposure.models.hardware import describe_gpus
from exposure.settings import GpuModelSettings, ModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.stages.extract.miner import Miner
from exposure.stages.needs import Need, needs_of, require_findable, require_served, runs_elsewhere
from exposure.stages.pipeline import require_room
from exposure.store.study import Study


def check_machine(settings: Settings, is_deep: bool = False) -> None:
    """Fetches the jars, and each model's description but not its weights."""
    study = Study(settings)
    stages = [stage for stage in PIPELINE if stage != "extract" or settings.items.path is None]
    needs = needs_of(settings, stages, has_facts=True, has_questions=True)
    failed = _show(findings_of(_checks(study, needs)))
    if is_deep and {"Java", "jars"} & set(failed):
        print("The executors were not checked, because Spark cannot start.")
    elif is_deep:
        has_corpus = settings.corpus.location is not None and "corpus" not in failed
        failed += _show(cluster_findings(settings, needs, study.shards if has_corpus else (), "store" not in failed))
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
