"""Which language models run on a cluster's executors, so that the driver needs neither their engine nor a GPU."""

from exposure.models.needs import Need
from exposure.settings import GpuModelSettings, Settings


def runs_in_tasks(need: Need, settings: Settings) -> bool:
    """Whether the stage opens its language model inside Spark's tasks, given that there is a cluster."""
    if need.stage == "answer":
        runner = settings.answer.runner
        return runner == "spark" or (runner == "auto" and isinstance(need.language_model, GpuModelSettings))
    return need.stage in ("extract", "verify")


def runs_elsewhere(need: Need, settings: Settings, submitted: bool) -> bool:
    if not runs_in_tasks(need, settings) or not (submitted or settings.spark.master or settings.spark.conf):
        return False
    # Imported here, because a stage that needs no Spark should not wait for PySpark to load.
    from exposure.cluster.session import master_of

    return not master_of(settings.spark, submitted).startswith("local")
