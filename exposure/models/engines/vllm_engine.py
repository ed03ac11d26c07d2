"""vLLM in this process, on the GPUs that it can see."""

import gc
import inspect
import linecache
import os
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from pydantic import PositiveInt, field_validator

from exposure.caches import avoid_an_unwritable_home
from exposure.errors import ExposureError, first_line
from exposure.models.engines.base import Sampling
from exposure.models.engines.in_process import Continuation, InProcessEngine
from exposure.settings import GpuModelSettings, Options

# These arguments of `vllm.LLM` change only speed or memory. Any other is taken to change the answers.
_OPERATIONAL_OPTIONS = {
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
# vLLM gives the log-probabilities of at most this many chosen tokens for one request.
_MOST_TOKEN_IDS = 128

Tokens = tuple[int, ...]
# A request costs about as much as reading this many tokens.
_REQUEST_COST = 8

_GUARD = re.compile(r"^[^#]*(__name__.*__main__|__main__.*__name__)")


class VllmSettings(GpuModelSettings):
    max_model_len: PositiveInt | None
    options: Options

    @field_validator("max_model_len", mode="before")
    @classmethod
    def _fitted_by_default(cls, length: object) -> object:
        """-1 is vLLM's own way to ask for the longest context that fits the memory, which null gives too."""
        return None if length in (-1, "-1") else length


class Steps:
    """A group of statements as their shared opening, and the places after it at which a next token is needed.

    vLLM reads a whole prompt again when it is asked for the prompt's log-probabilities. It uses its cache of an opening
    only when it is asked for a next token, so statements with a long opening are scored one token at a time.
    """

    def __init__(self, statements: Sequence[Sequence[int]]) -> None:
        self._statements = list(map(tuple, statements))
        pairs = zip(min(self._statements), max(self._statements), strict=False)
        self.opening = [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        self.following: dict[Tokens, set[int]] = defaultdict(set)
        """By the tokens between the opening and a place, the tokens that some statement has at that place."""
        for statement in self._statements:
            for place in range(len(self.opening), len(statement)):
                self.following[statement[len(self.opening) : place]].add(statement[place])

    def is_cheaper(self, block_size: int) -> bool:
        """The cache holds whole blocks of tokens, so each request reads the tokens after the last block again."""
        uncached = len(self.opening) % block_size
        cost = sum(_REQUEST_COST + uncached + len(between) for between in self.following)
        return len(self.opening) + cost < sum(map(len, self._statements))

    def totals(self, of_opening: float, logprobs: Mapping[tuple[Tokens, int], float]) -> list[float]:
        """`logprobs` has an entry for each key of `following` with each of its tokens."""
        start = len(self.opening)
        return [
            of_opening + sum(logprobs[each[start:place], each[place]] for place in range(start, len(each)))
            for each in self._statements
        ]


class VllmEngine(InProcessEngine):
    settings_type = VllmSettings
    step = 4096

    @classmethod
    def require_installed(cls) -> None:
        if find_spec("vllm") is None:
            raise ExposureError(
                "vLLM is not installed; install the vllm extra, or stay on the CPU with model=transformers "
                "verify.verifiers=[relation] verify.questions=reader score.judge=trained"
            )

    @classmethod
    def identity(cls, settings: VllmSettings) -> dict[str, object]:
        options = {name: value for name, value in settings.options.items() if name not in _OPERATIONAL_OPTIONS}
        return super().identity(settings) | {"options": options}

    def __init__(self, settings: VllmSettings, revision: str) -> None:
        avoid_an_unwritable_home()
        os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
        os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
        os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
        # A forked child of a process that has threads or has touched CUDA may hang.
        os.environ.setdefault("VLLM_WORKER_MULTIPROC_METHOD", "spawn")
        # FlashInfer's sampler needs a CUDA compiler, and serves neither greedy nor seeded requests, which ours all are.
        os.environ.setdefault("VLLM_USE_FLASHINFER_SAMPLER", "0")
        guard_advice = _guard_advice()
        if guard_advice and os.environ.get("VLLM_ENABLE_V1_MULTIPROCESSING") != "0":
            raise ExposureError(guard_advice)
        super().__init__(settings, revision)
        from vllm import LLM

        pinned = None if Path(settings.name).is_dir() else revision
        arguments = {
            "model": settings.name,
            "revision": pinned,
            "tokenizer_revision": pinned,
            "dtype": settings.dtype,
            "max_model_len": settings.max_model_len or -1,
            "tensor_parallel_size": settings.tensor_parallel_size,
            "trust_remote_code": settings.trust_remote_code,
            "load_format": "safetensors",
            "generation_config": "vllm",
            "use_tqdm_on_load": False,
        }
        try:
            self._llm = LLM(**arguments | settings.options)
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            advice = f". The likely cause: {guard_advice}" if guard_advice else ""
            raise ExposureError(f"vLLM could not start {settings.name}: {first_line(error)}{advice}") from error
        self._context_length = self._llm.llm_engine.model_config.max_model_len

    def close(self) -> None:
        self._llm.llm_engine.engine_core.shutdown()
        del self._llm
        gc.collect()

    def _continue(self, prompts: list[list[int]], limits: list[int], sampling: Sampling | None) -> list[Continuation]:
        shared = {"logprobs": 0, "stop_token_ids": self._stop_tokens}
        own: list[dict[str, Any]] = [{"temperature": 0}] * len(prompts)
        if sampling:
            own = [
                {"temperature": sampling.temperature, "top_p": sampling.top_p, "seed": seed} for seed in sampling.seeds
            ]
        options = [shared | each | {"max_tokens": limit} for each, limit in zip(own, limits, strict=True)]
        outputs = [result.outputs[0] for result in self._run(prompts, options)]
        return [
            (
                list(out.token_ids),
                [step[token].logprob for token, step in zip(out.token_ids, out.logprobs, strict=True)],
            )
            for out in outputs
        ]

    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        return self._logprobs_after(prompts, [tokens] * len(prompts))

    def _total_logprobs(self, groups: list[list[list[int]]]) -> list[list[float]]:
        """A long opening, such as a passage, is read once. One shorter than a block of the cache cannot be shared."""
        cache = self._llm.llm_engine.vllm_config.cache_config
        plans = [
            steps if cache.enable_prefix_caching and (steps := Steps(group)).is_cheaper(cache.block_size) else None
            for group in groups
        ]
        wholes = [[steps.opening] if steps else group for steps, group in zip(plans, groups, strict=True)]
        totals = iter(self._prompt_logprobs([ids for whole in wholes for ids in whole]))
        return [
            steps.totals(next(totals), self._step_logprobs(steps)) if steps else list(islice(totals, len(group)))
            for steps, group in zip(plans, groups, strict=True)
        ]

    def _step_logprobs(self, steps: Steps) -> dict[tuple[Tokens, int], float]:
        requests = [
            (between, sorted(tokens)[first : first + _MOST_TOKEN_IDS])
            for between, tokens in steps.following.items()
            for first in range(0, len(tokens), _MOST_TOKEN_IDS)
        ]
        prompts = [[*steps.opening, *between] for between, _ in requests]
        found = self._logprobs_after(prompts, [tokens for _, tokens in requests])
        return {
            (between, token): logprob
            for (between, tokens), logprobs in zip(requests, found, strict=True)
            for token, logprob in zip(tokens, logprobs, strict=True)
        }

    def _logprobs_after(self, prompts: list[list[int]], tokens: list[list[int]]) -> list[list[float]]:
        results = self._run(prompts, [{"temperature": 0, "max_tokens": 1, "logprob_token_ids": own} for own in tokens])
        return [
            [result.outputs[0].logprobs[0][token].logprob for token in own]
            for result, own in zip(results, tokens, strict=True)
        ]

    def _prompt_logprobs(self, sequences: list[list[int]]) -> list[float]:
        results = self._run(sequences, [{"temperature": 0, "max_tokens": 1, "prompt_logprobs": 0}] * len(sequences))
        return [
            sum(result.prompt_logprobs[place][ids[place]].logprob for place in range(1, len(ids)))
            for ids, result in zip(sequences, results, strict=True)
        ]

    def _run(self, prompts: list[list[int]], options: list[dict[str, Any]]) -> list[Any]:
        from vllm import SamplingParams

        parameters = [SamplingParams(detokenize=False, **each) for each in options]
        results = self._llm.generate([{"prompt_token_ids": ids} for ids in prompts], parameters, use_tqdm=False)
        if endings := {each.outputs[0].finish_reason for each in results} & {"abort", "error"}:
            raise ExposureError(f"vLLM ended a reply with `{min(endings)}`; run the same command to resume")
        return results


def _guard_advice() -> str | None:
    if os.environ["VLLM_WORKER_MULTIPROC_METHOD"] != "spawn" or (script := unguarded_script()) is None:
        return None
    return (
        f"vLLM's workers import {script} again, and would run all of it; "
        'put its work under `if __name__ == "__main__":`'
    )


def unguarded_script() -> str | None:
    """The path of the user's script, if a spawned process that imports it would run its work again.

    That is taken to be so if no test of `__name__` comes before the script's line that led to this call.
    """
    main = sys.modules["__main__"]
    # A spawned process imports neither a package's __main__.py nor a notebook, which has no file.
    if not (path := getattr(main, "__file__", None)) or getattr(main.__spec__, "name", "").endswith("__main__"):
        return None
    frames = traceback.walk_stack(inspect.currentframe())
    lines = [line for frame, line in frames if frame.f_globals is vars(main)]
    if not lines or not (before := linecache.getlines(path)[: max(lines)]):
        return None
    return None if any(map(_GUARD.match, before)) else path
