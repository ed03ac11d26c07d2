"""The network for answers. It is the one that sees the names, and can also point at a span of its text."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from exposure.models.relation import named_network
from exposure.models.relation.answer_encoding import Encoded
from exposure.models.relation.folder import Design
from exposure.models.relation.query import AnswerExample, SpanQuery


class Network(named_network.Network):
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

    def span_loss(self, outputs: Tensor, batch: Sequence[tuple[Encoded, AnswerExample]]) -> Tensor:
        loss = outputs.new_zeros(())
        for output, (row, example) in zip(outputs, batch, strict=True):
            if isinstance(example.query, SpanQuery):
                start, end = example.span or (0, 0)
                inside = np.flatnonzero((row.starts < end) & (start < row.ends))
                edges = torch.tensor(inside[[0, -1]] if len(inside) else [0, 0], device=output.device)
                loss = loss + nn.functional.cross_entropy(output[1:].view(-1, 2)[: len(row.tokens)].T, edges) / 2
        return loss
