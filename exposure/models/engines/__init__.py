"""Language model engines. Each is imported only when it is used."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

from exposure.errors import ExposureError
from exposure.models.engines.base import Engine
from exposure.models.hub import revision_of
from exposure.settings import ModelSettings

# These settings name a model or change how fast it works. They do not change what it answers.
_OPERATIONAL = {"label", "commit_every", "batch_size", "engines", "api_key_env", "concurrency", "retries", "timeout"}
_OPERATIONAL_VLLM_OPTIONS = {
    "async_scheduling",
    "block_size",
    "cpu_offload_gb",
    "data_parallel_size",
    "disable_custom_all_reduce",
    "disable_log_stats",
    "distributed_executor_backend",
    "download_dir",
    "enable_chunked_prefill",
    "enable_expert_parallel",
    "enable_prefix_caching",
    "enforce_eager",
    "gpu_memory_utilization",
    "kv_cache_memory_bytes",
    "max_num_batched_tokens",
    "max_num_seqs",
    "max_parallel_loading_workers",
    "num_gpu_blocks_override",
    "pipeline_parallel_size",
    "swap_space",
    "tensor_parallel_size",
    "use_tqdm_on_load",
}


def resolve_revision(settings: ModelSettings) -> str:
    """Finds the model's exact revision. Neither the weights nor the engine's library is needed for that."""
    if settings.engine == "openai":
        if settings.name is None:
            raise ExposureError("model=openai needs model.name: the name that the server knows the model by")
        return settings.revision or ""
    return revision_of(settings.name, settings.revision)


def require_installed(settings: ModelSettings) -> None:
    if settings.engine == "vllm" and find_spec("vllm") is None:
        raise ExposureError(
            "vLLM is not installed; install the vllm extra, or stay on the CPU with model=transformers "
            "verify.verifiers=[cues,nli] verify.questions=reader score.judge=rules"
        )


def engine_identity(settings: ModelSettings, revision: str) -> dict[str, object]:
    """The settings that affect what the model answers, and no others."""
    identity = released_engine_identity(settings, revision)
    if settings.engine == "openai":
        address = urlsplit(settings.base_url)
        identity["base_url"] = f"{address.hostname}{address.path.rstrip('/')}"
        identity["options"] = {name: value for name, value in settings.options.items() if name != "extra_headers"}
    if settings.engine == "vllm":
        del identity["tensor_parallel_size"]
        identity["options"] = {
            name: value for name, value in settings.options.items() if name not in _OPERATIONAL_VLLM_OPTIONS
        }
    return identity


def released_engine_identity(settings: ModelSettings, revision: str) -> dict[str, object]:
    """The wider identity that version 0.1.0 stored its work under."""
    return settings.model_dump(exclude=_OPERATIONAL) | {"revision": revision}


def describe_engine(key_prefix: str, settings: ModelSettings, revision: str) -> dict[str, object]:
    """The engine's identity by config key. `key_prefix` is the key of its group, such as "verify.model"."""
    described: dict[str, object] = {}
    for name, value in engine_identity(settings, revision).items():
        if isinstance(value, dict):
            described |= {f"{key_prefix}.{name}.{option}": each for option, each in value.items()}
        else:
            described[key_prefix if name == "engine" else f"{key_prefix}.{name}"] = value
    return described


@contextmanager
def open_engine(settings: ModelSettings, revision: str) -> Iterator[Engine]:
    require_installed(settings)
    with closing(_create(settings, revision)) as engine:
        yield engine


def _create(settings: ModelSettings, revision: str) -> Engine:
    if settings.engine == "openai":
        from exposure.models.engines.openai_engine import OpenAIEngine

        return OpenAIEngine(settings)
    if settings.engine == "vllm":
        from exposure.models.engines.vllm_engine import VllmEngine

        return VllmEngine(settings, revision)
    from exposure.models.engines.transformers_engine import TransformersEngine

    return TransformersEngine(settings, revision)
