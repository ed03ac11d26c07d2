"""The checks that `doctor` makes both on the driver and on executors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from exposure.cluster.java import require_java
from exposure.credentials import redacted
from exposure.errors import first_line, is_the_users_to_mend
from exposure.models.engines import check_engine, resolve_revision
from exposure.models.hardware import Gpu
from exposure.models.memory import check_fit, gigabytes, weight_bytes
from exposure.models.verifiers.panel import Panel
from exposure.settings import LoadedModelSettings, ModelSettings, Settings

Checks = Mapping[str, Callable[[], str]]
"""Each check returns what it found, or raises."""


class Finding(NamedTuple):
    check: str
    is_ok: bool
    text: str

    def __str__(self) -> str:
        return f"{'ok' if self.is_ok else 'FAILED':<8}{self.check}: {self.text}"


def findings_of(checks: Checks) -> Iterator[Finding]:
    for name, check in checks.items():
        try:
            yield Finding(name, True, check())
        except Exception as error:
            if not (is_the_users_to_mend(error) or isinstance(error, ImportError)):
                raise
            yield Finding(name, False, redacted(first_line(error)))


def check_java() -> str:
    require_java()
    return "found"


def check_verifiers(settings: Settings) -> str:
    return ", ".join(Panel.resolve(settings.verify, has_questions=True).revisions) or "need no model"


def check_model(key: str, model: ModelSettings, gpus: Sequence[Gpu]) -> str:
    """Whether this host could start the engine, and has room for the model."""
    found = check_engine(model)
    if gpus and isinstance(model, LoadedModelSettings) and getattr(model, "device", None) != "cpu":
        found += f"; {check_fit(key, model, weight_bytes(model, resolve_revision(model)), gpus)}"
    return found


def described(gpus: Sequence[Gpu]) -> str:
    return ", ".join(map(_described, gpus)) or "0 found"


def _described(gpu: Gpu) -> str:
    if gpu.total_bytes is None or gpu.free_bytes is None:
        return gpu.name
    return f"{gpu.name} ({gigabytes(gpu.free_bytes)} of {gigabytes(gpu.total_bytes)} free)"
