"""Hugging Face transformers on the CPU or one GPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Literal

from pydantic import PositiveInt

from exposure.errors import ExposureError
from exposure.models.engines.base import Sampling
from exposure.models.engines.in_process import Continuation, InProcessEngine
from exposure.models.hub import load_model
from exposure.progress import say
from exposure.settings import LoadedModelSettings

_CHECK_TEXT = "The old stone bridge over the river was built by the people of the town long ago"
_MOST_CHECK_TOKENS = 16
# The weights may take this share of the GPU's free memory. The rest is for the batches.
_MOST_OF_MEMORY = 0.85


class TransformersSettings(LoadedModelSettings):
    batch_size: PositiveInt
    device: Literal["auto", "cpu", "cuda"] = "auto"


class TransformersEngine(InProcessEngine):
    settings_type = TransformersSettings
    operational = ("batch_size", "device")

    def __init__(self, settings: TransformersSettings, revision: str) -> None:
        super().__init__(settings, revision)
        # This imports torch, which is too slow for the commands that only read the settings.
        from exposure.models.engines.decoding import Decoder
        from exposure.models.engines.likelihood import Likelihood

        self._model = load_model(
            "AutoModelForCausalLM", settings.name, revision, settings.trust_remote_code, dtype=settings.dtype
        )
        self._move_model(settings)
        config = self._model.config.get_text_config()
        self._context_length = getattr(config, "max_position_embeddings", self._tokenizer.model_max_length)
        self._decoder = Decoder(self._model, settings.batch_size)
        with _enough_memory():
            check_tokens = self._tokenizer(_CHECK_TEXT)["input_ids"]
            self._decoder.check(check_tokens[: min(_MOST_CHECK_TOKENS, self._context_length)])
        self._likelihood = Likelihood(self._model, settings.batch_size, self._decoder.can_share_openings)

    def close(self) -> None:
        import torch

        del self._model, self._decoder, self._likelihood
        # The next stage may start vLLM, which counts memory that torch has only cached as taken.
        torch.cuda.empty_cache()

    def _move_model(self, settings: TransformersSettings) -> None:
        import torch

        if settings.device == "cpu":
            return
        if not torch.cuda.is_available():
            if settings.device == "cuda":
                raise ExposureError(f"device is cuda for {settings.name}, but torch {torch.__version__} sees no GPU")
            return
        needed, free = self._model.get_memory_footprint(), torch.cuda.mem_get_info()[0]
        if settings.device == "auto" and needed > _MOST_OF_MEMORY * free:
            say(
                f"warning: {settings.name} takes {needed / 1e9:.1f} GB and the GPU has {free / 1e9:.1f} GB free, so it "
                "runs on the CPU; dtype=bfloat16 takes half the memory of float32"
            )
            return
        with _enough_memory():
            self._model.to("cuda")
        say(f"{settings.name} runs on {torch.cuda.get_device_name()}")

    def _continue(self, prompts: list[list[int]], limits: list[int], sampling: Sampling | None) -> list[Continuation]:
        with _enough_memory():
            return self._decoder.continuations(prompts, limits, set(self._stop_tokens), sampling)

    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        with _enough_memory():
            return self._decoder.next_logprobs(prompts, tokens)

    def _total_logprobs(self, groups: list[list[list[int]]]) -> list[list[float]]:
        with _enough_memory():
            totals = iter(self._likelihood.totals([ids for group in groups for ids in group]))
        return [list(islice(totals, len(group))) for group in groups]


@contextmanager
def _enough_memory() -> Iterator[None]:
    import torch

    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        raise ExposureError(
            "the GPU ran out of memory; lower the model's batch_size, or set its dtype=bfloat16 or device=cpu"
        ) from error
