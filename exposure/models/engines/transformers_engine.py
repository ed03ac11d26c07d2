"""Hugging Face transformers on the CPU."""

from pydantic import PositiveInt

from exposure.models.engines.base import Sampling
from exposure.models.engines.in_process import Continuation, InProcessEngine
from exposure.models.hub import load_model
from exposure.settings import LoadedModelSettings

_CHECK_TEXT = "The old stone bridge over the river was built by the people of the town long ago"
_MOST_CHECK_TOKENS = 16


class TransformersSettings(LoadedModelSettings):
    batch_size: PositiveInt


class TransformersEngine(InProcessEngine):
    settings_type = TransformersSettings
    operational = ("batch_size",)

    def __init__(self, settings: TransformersSettings, revision: str) -> None:
        # This imports torch, which is too slow for the commands that only read the settings.
        from exposure.models.engines.decoding import Decoder

        super().__init__(settings, revision)
        self._model = load_model(
            "AutoModelForCausalLM", settings.name, revision, settings.trust_remote_code, dtype=settings.dtype
        )
        config = self._model.config.get_text_config()
        self._context_length = getattr(config, "max_position_embeddings", self._tokenizer.model_max_length)
        self._decoder = Decoder(self._model, settings.batch_size)
        self._decoder.check(self._tokenizer(_CHECK_TEXT)["input_ids"][: min(_MOST_CHECK_TOKENS, self._context_length)])

    def close(self) -> None:
        del self._model, self._decoder

    def _continue(self, prompts: list[list[int]], max_tokens: int, sampling: Sampling | None) -> list[Continuation]:
        return self._decoder.continuations(prompts, max_tokens, set(self._stop_tokens), sampling)

    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        return self._decoder.next_logprobs(prompts, tokens)
