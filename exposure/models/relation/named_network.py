"""The network that sees the names: a DeBERTa-v3 model of entailment, whose upper layers are trained further.

Its attention is written out here. That of transformers projects all 512 relative positions in every call, which on
passages of 80 tokens takes most of the time.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from exposure.errors import ExposureError
from exposure.models.hub import load_model
from exposure.models.relation.adapted_network import AdaptedNetwork
from exposure.models.relation.folder import Design
from exposure.models.relation.named_encoding import LONGEST_ROW, PADDING, ROLES, Encoded, network_inputs

_STEP = ".step"


class _Layer(nn.Module):
    by_key: Tensor
    by_query: Tensor

    def __init__(self, layer: Any, distances: Tensor) -> None:
        """`distances` has the base's vector for each distance between two tokens, from the most negative one."""
        super().__init__()
        own = layer.attention.self
        self.heads, self.scale = own.num_attention_heads, (3 * own.attention_head_size) ** -0.5
        self.query, self.key, self.value = own.query_proj, own.key_proj, own.value_proj
        self.mixed, self.intermediate, self.output = layer.attention.output, layer.intermediate, layer.output
        for name, vectors in (("by_key", self.key(distances).flip(0)), ("by_query", self.query(distances))):
            self.register_buffer(
                name, self._by_head(vectors[None])[0].transpose(-1, -2).detach().contiguous(), persistent=False
            )

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], states.shape[1], self.heads, -1).transpose(1, 2)

    def forward(self, states: Tensor, mask: Tensor, first_only: bool) -> Tensor:
        query, key, value = (self._by_head(each(states)) for each in (self.query, self.key, self.value))
        scores = (
            query @ key.transpose(-1, -2)
            + _by_distance(query, self.by_key)
            + _by_distance(key, self.by_query).transpose(-1, -2)
        )
        scores = scores * self.scale + mask.to(scores.dtype)
        if first_only:
            # The verdict is read from the first token alone.
            scores, states = scores[:, :, :1], states[:, :1]
        states = self.mixed((scores.softmax(-1) @ value).transpose(1, 2).flatten(2), states)
        return self.output(self.intermediate(states), states)


def _by_distance(states: Tensor, distances: Tensor) -> Tensor:
    """Multiplies each token with the vector of its distance to each other token.

    The product with all distances is read in rows that are one shorter, which shifts each row by one place.
    """
    length = states.shape[2]
    products = states @ distances[..., LONGEST_ROW - length : LONGEST_ROW + length - 1]
    shifted = products.flatten(2)[..., length - 1 : -1]
    return shifted.reshape(states.shape[0], states.shape[1], length, -1)[..., :length]


class _ScaledByToken(nn.Module):
    """A linear layer that brings every token to one size first.

    An int8 product rounds all tokens to one scale. A few have values of 200, and would wipe out the usual ones of 5.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, states: Tensor) -> Tensor:
        size = states.abs().amax(-1, keepdim=True).clamp(min=1e-6)
        return nn.functional.linear(states * size.reciprocal(), self.linear.weight) * size + self.linear.bias


class Network(AdaptedNetwork):
    def __init__(self, design: Design, for_export: bool = False) -> None:
        from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

        super().__init__()
        base = load_model("AutoModelForSequenceClassification", design.base, design.revision, dtype=torch.float32)
        embeddings, encoder, config = base.deberta.embeddings, base.deberta.encoder, base.config
        # The vocabulary is most of the base's size. It is looked up outside the network, which keeps the export small.
        self.word_vectors = embeddings.word_embeddings.weight.detach().numpy()
        buckets = make_log_bucket_position(
            torch.arange(1 - LONGEST_ROW, LONGEST_ROW), config.position_buckets, config.max_position_embeddings
        )
        distances = encoder.get_rel_embedding()[buckets.long() + config.position_buckets]
        self.norm, self.roles = embeddings.LayerNorm, nn.Embedding(len(ROLES), config.hidden_size, padding_idx=0)
        self.roles.weight.data.zero_()
        self.layers = nn.ModuleList(_Layer(each, distances) for each in encoder.layer[: design.layers])
        self.pooler, self.verdict = base.pooler, nn.Linear(config.hidden_size, 1)
        # Training starts from the base's odds of entailment against neutrality.
        yes, no = config.label2id["entailment"], config.label2id["neutral"]
        for name, weight in self.verdict.named_parameters():
            weight.data[0] = (getattr(base.classifier, name)[yes] - getattr(base.classifier, name)[no]).data / 2
        # The lower half stays as it is, which saves a third of the time of training. The roles are added above it.
        self._frozen_layers = design.layers // 2
        for frozen in (self.norm, self.layers[: self._frozen_layers]):
            frozen.requires_grad_(False)
        self._start = {name: weight.detach().clone() for name, weight in self.adapter().items()}
        # Dropout stays off in training too: on a CPU it costs a fifth of the time.
        self.eval()

    def forward(self, words: Tensor, roles: Tensor) -> Tensor:
        """The log-odds of each row, before calibration."""
        return self.verdict(self.pooler(self._states(words, roles, first_only=True)))

    def _states(self, words: Tensor, roles: Tensor, first_only: bool) -> Tensor:
        states, mask = self.norm(words), (roles == PADDING)[:, None, None].float() * -1e4
        for number, layer in enumerate(self.layers):
            states = states + self.roles(roles) if number == self._frozen_layers else states
            states = layer(states, mask, first_only and layer is self.layers[-1])
        return states

    def log_odds(self, rows: Sequence[Encoded]) -> Tensor:
        return self._run(network_inputs(rows, self.word_vectors))

    def save_adapter(self, file: Path) -> None:
        """Stores how each weight differs from the base's, in whole steps of a size that each row has for itself."""
        stored: dict[str, Tensor] = {}
        for name, weight in self.adapter().items():
            change = weight.detach().cpu() - self._start[name]
            step = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
            stored |= {name: (change / step).round().to(torch.int8), name + _STEP: step}
        # `save_file` would make the file private, and a cluster's workers often run as another user.
        file.write_bytes(save(stored))

    def load_adapter(self, file: Path) -> None:
        stored = load_file(file)
        for name, weight in self.adapter().items():
            if name not in stored or name + _STEP not in stored or stored[name].shape != weight.shape:
                raise ExposureError(f"{file} does not fit the model that its folder describes: see the weight {name}")
            weight.data = self._start[name] + stored[name] * stored[name + _STEP]

    def merge_updates(self) -> None:
        """The weights are trained in place, so this only prepares the feed-forward products for rounding."""
        for layer in self.layers:
            for part in (layer.intermediate, layer.output):
                part.dense = _ScaledByToken(part.dense)
