"""What the masked network and the one that sees the names have in common."""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class AdaptedNetwork(nn.Module):
    """A pretrained network of which training changes only some weights."""

    def adapter(self) -> dict[str, nn.Parameter]:
        """The weights that training changes."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def _run(self, inputs: Mapping[str, NDArray[np.generic]]) -> Tensor:
        device = next(self.parameters()).device
        return self(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
