"""Hugging Face transformers on the CPU."""

from collections.abc import Iterator

import torch
from transformers import GenerationConfig

from exposure.models.engines.in_process import Continuation, InProcessEngine
from exposure.models.hub import load_model
from exposure.settings import TransformersSettings

# A batch of long prompts has fewer rows, so that one of them cannot exhaust the memory.
_TOKENS_PER_ROW = 128


class TransformersEngine(InProcessEngine):
    def __init__(self, settings: TransformersSettings, revision: str) -> None:
        super().__init__(settings, revision)
        self._batch_size = settings.batch_size
        self._model = load_model(
            "AutoModelForCausalLM", settings.name, revision, settings.trust_remote_code, dtype=settings.dtype
        )
        # A model's own defaults, such as a repetition penalty, would change what is measured.
        self._model.generation_config = GenerationConfig()
        config = self._model.config.get_text_config()
        self._context_length = getattr(config, "max_position_embeddings", self._tokenizer.model_max_length)

    def close(self) -> None:
        del self._model

    def _continue(self, prompts: list[list[int]], max_tokens: int) -> list[Continuation]:
        done: dict[int, Continuation] = {}
        for batch in self._batches(prompts):
            done.update(zip(batch, self._decode([prompts[index] for index in batch], max_tokens), strict=True))
        return [done[index] for index in range(len(prompts))]

    def _batches(self, prompts: list[list[int]]) -> Iterator[list[int]]:
        waiting = sorted(range(len(prompts)), key=lambda index: -len(prompts[index]))
        while waiting:
            rows = max(1, self._batch_size * _TOKENS_PER_ROW // max(len(prompts[waiting[0]]), _TOKENS_PER_ROW))
            yield waiting[:rows]
            waiting = waiting[rows:]

    def _decode(self, prompts: list[list[int]], max_tokens: int) -> list[Continuation]:
        width = max(map(len, prompts))
        with torch.inference_mode():
            output = self._model.generate(
                input_ids=torch.tensor([[0] * (width - len(ids)) + ids for ids in prompts]),
                attention_mask=torch.tensor([[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts]),
                generation_config=GenerationConfig(
                    max_new_tokens=max_tokens,
                    do_sample=False,
                    eos_token_id=self._stop_tokens or None,
                    pad_token_id=0,
                    output_logits=True,
                    return_dict_in_generate=True,
                ),
            )
            # Greedy decoding takes the likeliest token, so its log-probability is the maximum.
            logprobs = torch.stack([step.float().log_softmax(-1).amax(-1) for step in output.logits], dim=1)
        stops = set(self._stop_tokens)
        continuations = []
        for tokens, scores in zip(output.sequences[:, width:].tolist(), logprobs.tolist(), strict=True):
            length = next((count for count, token in enumerate(tokens, 1) if token in stops), len(tokens))
            continuations.append((tokens[:length], scores[:length]))
        return continuations
