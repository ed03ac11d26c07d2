"""doctor: whether this machine has what a run with these settings needs."""

from collections.abc import Callable, Sequence
from functools import partial

from exposure.cluster.java import require_java
from exposure.cluster.session import jars_for
from exposure.errors import ExposureError, first_line
from exposure.models.engines import check_engine, resolve_revision
from exposure.models.extractors.miner import Miner
from exposure.models.hardware import Gpu, describe_gpus
from exposure.models.memory import check_fit, gigabytes, weight_bytes
from exposure.models.needs import needs_of
from exposure.models.verifiers.panel import Panel
from exposure.settings import GpuModelSettings, LoadedModelSettings, ModelSettings, Settings
from exposure.stages import PIPELINE
from exposure.study.model_names import require_findable, require_served
from exposure.study.study import Study


def check_machine(settings: Settings) -> None:
    """Fetches the jars, and each model's description but not its weights."""
    study, gpus = Study(settings), describe_gpus()
    stages = [stage for stage in PIPELINE if stage != "extract" or settings.items.path is None]
    needs = needs_of(settings, stages, has_facts=True, has_questions=True)
    models = {each.key: each.language_model for each in needs if each.language_model}

    def java() -> str:
        require_java()
        return "found"

    def verifiers() -> str:
        return ", ".join(Panel.resolve(settings.verify, has_questions=True).revisions) or "need no model"

    def cards() -> str:
        if not gpus and any(isinstance(each, GpuModelSettings) for each in models.values()):
            return "none on this machine, so vLLM must run on executors that have one"
        return ", ".join(map(_described, gpus)) or "0 found"

    def store() -> str:
        study.store.write_file(".doctor", b"")
        study.store.remove_files(".doctor")
        return f"{study.store.location} can be written"

    checks: dict[str, Callable[[], str]] = {
        "Java": java,
        "jars": lambda: f"{len(jars_for(settings.spark, study.libraries))} at hand",
        "tagger": lambda: Miner.resolve(settings, study.catalogue).tagger.name,
        "verifiers": verifiers,
        **{key: partial(_check_model, study, key, model, gpus) for key, model in models.items()},
        "GPUs": cards,
        "store": store,
    }
    if settings.corpus.location is not None:
        checks["corpus"] = lambda: f"{len(study.shards):,} shards"
    failed = []
    for name, check in checks.items():
        try:
            print(f"ok      {name}: {check()}")
        except (ExposureError, ImportError, OSError) as error:
            print(f"FAILED  {name}: {first_line(error)}")
            failed.append(name)
    if failed:
        raise ExposureError(f"a run would fail on: {', '.join(failed)}")


def _check_model(study: Study, key: str, model: ModelSettings, gpus: Sequence[Gpu]) -> str:
    require_findable(study.store, key, model)
    require_served(study.store, key, model)
    found = check_engine(model)
    if gpus and isinstance(model, LoadedModelSettings) and getattr(model, "device", None) != "cpu":
        found += f"; {check_fit(key, model, weight_bytes(model, resolve_revision(model)), gpus)}"
    return found


def _described(gpu: Gpu) -> str:
    if gpu.total_bytes is None or gpu.free_bytes is None:
        return gpu.name
    return f"{gpu.name} ({gigabytes(gpu.free_bytes)} of {gigabytes(gpu.total_bytes)} free)"
