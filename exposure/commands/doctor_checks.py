"""The checks that `doctor` makes on any host, and the task that `doctor --deep` runs on each executor."""

import shutil
import socket
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import xxhash

from exposure.caches import cache_folder, hub_cache
from exposure.cluster.executors import require_the_same
from exposure.cluster.session import require_java
from exposure.corpus.files import SMALL_BLOCK_BYTES, failures_named, open_file
from exposure.credentials import redacted
from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.language.packs import language_of
from exposure.models.engines import check_engine, resolve_revision
from exposure.models.hardware import Gpu, check_fit, describe_gpus, gigabytes, weight_bytes
from exposure.models.taggers import tagger_revision
from exposure.models.verifiers.panel import Panel
from exposure.settings import GpuModelSettings, LoadedModelSettings, ModelSettings, Settings
from exposure.stages.extract.miner import extractors_of
from exposure.store.tables import Store

Checks = Mapping[str, Callable[[], str]]
"""Each check returns what it found, or raises."""

DRIVERS_FILE = "driver"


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
    return (
        ", ".join(Panel.resolve(settings.verify, has_questions=True, language=language_of(settings.language)).revisions)
        or "need no model"
    )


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


@dataclass(frozen=True)
class Examination:
    """What the driver has, for an executor to compare with its own."""

    settings: Settings
    installation: Mapping[str, str]
    models: Mapping[str, ModelSettings]
    """The language models that tasks will open, by their keys."""
    glimpses: Mapping[str, str]
    """What `glimpse` gave on the driver for some of the shards' URIs."""
    scratch: str | None
    """A folder of the store in which the driver has left a file."""

    def run(self) -> tuple[str, Sequence[Finding]]:
        """Makes the checks on this host. Returns its name too, since Spark may know only its address."""
        gpus = describe_gpus()

        def cards() -> str:
            if not gpus and (keys := [key for key, each in self.models.items() if isinstance(each, GpuModelSettings)]):
                raise ExposureError(f"nvidia-smi shows none, and {keys[0]} needs one")
            return described(gpus)

        checks: Checks = {
            "versions": partial(require_the_same, self.installation),
            "Java": check_java,
            **({"corpus": self._corpus} if self.glimpses else {}),
            **({"store": partial(_store, self.scratch)} if self.scratch else {}),
            "cache": _caches,
            **({"tagger": self._tagger} if self.settings.items.path is None else {}),
            "verifiers": partial(check_verifiers, self.settings),
            **{key: partial(check_model, key, model, gpus) for key, model in self.models.items()},
            "GPUs": cards,
        }
        return socket.gethostname(), list(findings_of(checks))

    def _corpus(self) -> str:
        for uri, drivers in self.glimpses.items():
            if glimpse(uri) != drivers:
                raise ExposureError(f"{uri} is another file here than on the driver")
        return f"read from {len(self.glimpses):,} shards"

    def _tagger(self) -> str:
        tagger_revision(self.settings.tagger)
        extractors_of(self.settings.extract).revisions()
        return self.settings.tagger.name


def glimpse(uri: str) -> str:
    """A hash of the file's start."""
    with failures_named(f"{uri} cannot be read"), open_file(uri, block_size=SMALL_BLOCK_BYTES) as file:
        return xxhash.xxh3_64_hexdigest(file.read(SMALL_BLOCK_BYTES))


def _store(scratch: str) -> str:
    store = Store(scratch)
    try:
        open_file(store.path(DRIVERS_FILE)).close()
        store.write_file(uuid4().hex, b"")
    except FileNotFoundError:
        raise ExposureError("the driver's files are not there; use S3, or a disk that all hosts share") from None
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"it cannot be read and written: {first_line(error)}") from error
    return "is the driver's, and can be written"


def _caches() -> str:
    folders = {"EXPOSURE_CACHE": cache_folder("."), "HF_HOME": Path(hub_cache())}
    from huggingface_hub.constants import HF_HUB_OFFLINE

    if HF_HUB_OFFLINE:
        del folders["HF_HOME"]  # the hub's client then only reads its cache
    for variable, folder in folders.items():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.NamedTemporaryFile(dir=folder).close()
        except OSError as error:
            raise ExposureError(f"{folder} cannot be written ({error.strerror}); set {variable}") from error
    return ", ".join(f"{each} ({gigabytes(shutil.disk_usage(each).free)} free)" for each in folders.values())
