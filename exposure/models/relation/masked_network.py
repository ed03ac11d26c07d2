"""The network in torch: the lower layers of a frozen encoder, low-rank updates to them, and a scoring head."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from exposure.errors import ExposureError, first_line
from exposure.models.hub import load_model
from exposure.models.relation.adapted_network import AdaptedNetwork
from exposure.models.relation.folder import Design
from exposure.models.relation.masked_encoding import Encoded, network_inputs

_UPDATE_SCALE = 2.0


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


class Network(AdaptedNetwork):
    def __init__(self, design: Design, for_export: bool = False) -> None:
        super().__init__()
        base = lower_layers(design, "eager" if for_export else "sdpa")
        # The vocabulary is most of the base's size. It is looked up outside the network, which keeps the export small.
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

    def log_odds(self, rows: Sequence[Encoded]) -> Tensor:
        return self._run(network_inputs(rows, self.word_vectors))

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
