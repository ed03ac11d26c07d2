"""doctor: whether this machine has what a run with these settings needs."""

from collections.abc import Callable

from exposure.cluster.java import require_java
from exposure.cluster.session import jars_for
from exposure.errors import ExposureError, first_line
from exposure.models.engines import check_engine
from exposure.models.extractors.miner import Miner
from exposure.models.hardware import visible_gpus
from exposure.models.verifiers.panel import Panel
from exposure.settings import GpuModelSettings, Settings
from exposure.study.study import Study


def check_machine(settings: Settings) -> None:
    """Fetches the jars, and each model's description but not its weights."""
    study = Study(settings)

    def java() -> str:
        require_java()
        return "found"

    def verifiers() -> str:
        panel = Panel.resolve(settings.verify, has_questions=True)
        if engine := panel.members.engine:
            check_engine(engine)
        return ", ".join(panel.revisions) or "need no model"

    def tagger() -> str:
        miner = Miner.resolve(settings, study.catalogue)
        if engine := miner.members.engine:
            check_engine(engine)
        return miner.tagger.name

    def gpus() -> str:
        if not (found := visible_gpus()) and isinstance(settings.model, GpuModelSettings):
            return "none on this machine, so vLLM must run on executors that have one"
        return f"{len(found)} found"

    def store() -> str:
        study.store.write_file(".doctor", b"")
        study.store.remove_files(".doctor")
        return f"{study.store.location} can be written"

    checks: dict[str, Callable[[], str]] = {
        "Java": java,
        "jars": lambda: f"{len(jars_for(settings.spark, study.libraries))} at hand",
        "tagger": tagger,
        "verifiers": verifiers,
        "model": lambda: check_engine(settings.model),
        "GPUs": gpus,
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
