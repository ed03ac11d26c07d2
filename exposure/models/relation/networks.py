"""The three networks in torch: the masked one, the one that sees the names, and the one for answers."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save
from torch import Tensor, nn

from exposure.errors import ExposureError, first_line
from exposure.models.hub import load_model
from exposure.models.relation.encoding import LONGEST_ROW, PADDING, ROLES, AnswerRow, NamedEncoder
from exposure.models.relation.folder import Design
from exposure.models.relation.masking import MaskedEncoder
from exposure.models.relation.query import AnswerExample, SpanQuery

_UPDATE_SCALE = 2.0

_STEP = ".step"


class AdaptedNetwork(nn.Module):
    """A pretrained network of which training changes only some weights."""

    encoder_type: ClassVar[Any]
    word_vectors: NDArray[np.floating]
    """The vocabulary is most of the base's size. It is looked up outside the network, which keeps the export small."""

    def adapter(self) -> dict[str, nn.Parameter]:
        """The weights that training changes."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def log_odds(self, rows: Sequence[Any]) -> Tensor:
        """Takes rows from the network's encoder."""
        inputs, device = self.encoder_type.network_inputs(rows, self.word_vectors), next(self.parameters()).device
        return self(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})


def _is_no_load_report(record: logging.LogRecord) -> bool:
    return "LOAD REPORT" not in record.getMessage()


class LowRankUpdate(nn.Module):
    """A frozen linear layer plus a trained product of two thin matrices, as in LoRA."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, rank) / (3 * frozen.in_features) ** 0.5)
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, states: Tensor) -> Tensor:
        flat = states.flatten(0, -2)
        return self.frozen(flat).addmm_(flat @ self.down, self.up, alpha=_UPDATE_SCALE).unflatten(0, states.shape[:-1])

    def merged(self) -> nn.Linear:
        self.frozen.weight.data = self.frozen.weight.data + _UPDATE_SCALE * (self.down @ self.up).T.detach()
        return self.frozen


def lower_layers(design: Design, attention: str) -> Any:
    """The frozen base, without its upper layers."""
    # Leaving those out is intended, and transformers would list them all in a warning.
    library = logging.getLogger("transformers.modeling_utils")
    library.addFilter(_is_no_load_report)
    base = load_model(
        "AutoModel",
        design.base,
        design.revision,
        num_hidden_layers=design.layers,
        add_pooling_layer=False,
        attn_implementation=attention,
    )
    library.removeFilter(_is_no_load_report)
    return base.requires_grad_(False)


def add_updates(encoder: nn.Module, rank: int) -> None:
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, nn.Linear):
            encoder.set_submodule(name, LowRankUpdate(layer, rank))


def merge_updates(encoder: nn.Module) -> None:
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, LowRankUpdate):
            encoder.set_submodule(name, layer.merged())


class MaskedNetwork(AdaptedNetwork):
    """The lower layers of a frozen encoder, low-rank updates to them, and a scoring head."""

    encoder_type = MaskedEncoder

    def __init__(self, design: Design, for_export: bool = False) -> None:
        super().__init__()
        base = lower_layers(design, "eager" if for_export else "sdpa")
        self.word_vectors = base.embeddings.word_embeddings.weight.numpy()
        del base.embeddings.word_embeddings
        self.embeddings, self.encoder = base.embeddings, base.encoder
        add_updates(self.encoder, design.rank or 0)

        width = base.config.hidden_size
        self.roles, self.sides = nn.Embedding(3, width, padding_idx=0), nn.Embedding(2, width, padding_idx=0)
        spread = float(self.word_vectors[:10_000].std())
        self.roles.weight.data *= spread / 2
        self.sides.weight.data *= spread / 10
        self.pair = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.LayerNorm(width))
        self.wording = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.verdict = nn.Linear(3 * width, 1)
        # Dropout stays off in training too: on a CPU it costs a fifth of the time, and most rows are seen once.
        self.eval()

    def forward(
        self,
        words: Tensor,
        roles: Tensor,
        sides: Tensor,
        positions: Tensor,
        attention: Tensor,
        names: Tensor,
        wordings: Tensor,
    ) -> Tensor:
        """The log-odds of each wording of each row, before calibration."""
        states = self.embeddings(
            inputs_embeds=words + self.roles(roles) + self.sides(sides),
            position_ids=positions,
            token_type_ids=torch.zeros_like(positions),
        )
        states = self.encoder(states, attention_mask=attention).last_hidden_state
        wording = self.wording(wordings @ states)
        pair = self.pair((names @ states).flatten(1)).unsqueeze(1).expand_as(wording)
        return self.verdict(torch.cat([pair * wording, pair, wording], -1)).squeeze(-1)

    def save_adapter(self, file: Path) -> None:
        # `save_file` would make the file private, and a cluster's workers often run as another user.
        file.write_bytes(save({name: weight.detach().half().cpu() for name, weight in self.adapter().items()}))

    def load_adapter(self, file: Path) -> None:
        weights = load_file(file)
        if odd := sorted(weights.keys() ^ self.adapter().keys()):
            raise ExposureError(f"{file} does not fit the model that its folder describes: see the weight {odd[0]}")
        try:
            self.load_state_dict(weights, strict=False)
        except RuntimeError as error:
            raise ExposureError(
                f"{file} does not fit the model that its folder describes: {first_line(error)}"
            ) from error

    def merge_updates(self) -> None:
        """Adds the updates into the encoder's own weights. The network is then faster, and cannot be trained."""
        merge_updates(self.encoder)


class _Layer(nn.Module):
    """A layer of DeBERTa, with its attention written out.

    That of transformers projects all 512 relative positions in every call, which on passages of 80 tokens takes most
    of the time.
    """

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


class NamedNetwork(AdaptedNetwork):
    """The network that sees the names: a DeBERTa-v3 model of entailment, whose upper layers are trained further."""

    encoder_type = NamedEncoder

    def __init__(self, design: Design, for_export: bool = False) -> None:
        super().__init__()
        base = load_model("AutoModelForSequenceClassification", design.base, design.revision, dtype=torch.float32)
        from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

        embeddings, encoder, config = base.deberta.embeddings, base.deberta.encoder, base.config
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


class AnswerNetwork(NamedNetwork):
    """The network that sees the names, which can also point at a span of its text."""

    def __init__(self, design: Design, for_export: bool = False) -> None:
        super().__init__(design, for_export)
        self.edges = nn.Linear(self.verdict.in_features, 2)
        for name, weight in self.edges.named_parameters(prefix="edges"):
            self._start[name] = weight.data.zero_().clone()

    def forward(self, words: Tensor, roles: Tensor) -> Tensor:
        """Each row has the verdict's log-odds, and then each token's logits of starting and of ending the span.

        The first token stands for no span.
        """
        states = self._states(words, roles, first_only=False)
        return torch.cat([self.verdict(self.pooler(states)), self.edges(states).flatten(1)], 1)

    def span_loss(self, outputs: Tensor, batch: Sequence[tuple[AnswerRow, AnswerExample]]) -> Tensor:
        loss = outputs.new_zeros(())
        for output, (row, example) in zip(outputs, batch, strict=True):
            if isinstance(example.query, SpanQuery):
                start, end = example.span or (0, 0)
                inside = np.flatnonzero((row.starts < end) & (start < row.ends))
                edges = torch.tensor(inside[[0, -1]] if len(inside) else [0, 0], device=output.device)
                loss = loss + nn.functional.cross_entropy(output[1:].view(-1, 2)[: len(row.tokens)].T, edges) / 2
        return loss
