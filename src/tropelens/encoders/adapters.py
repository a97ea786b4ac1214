"""Low-rank adapters (LoRA; Hu et al. 2022), with which a fine-tuned encoder is a small difference."""

import re

import torch
from torch import Tensor, nn


class Adapted(nn.Module):
    """A frozen linear layer plus a trainable correction that starts at zero."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + self.up(self.down(inputs))
        return outputs


def add_adapters(encoder: nn.Module, rank: int, frozen_layers: int = 0) -> None:
    """Freeze `encoder` and adapt the linear parts of all but its lowest `frozen_layers`."""
    encoder.requires_grad_(False)
    for name, module in list(encoder.named_modules()):
        depth = re.search(r"\.(\d+)\.", name)  # as in encoder.layer.3.output; the pooler has none
        if isinstance(module, nn.Linear) and depth and int(depth[1]) >= frozen_layers:
            encoder.set_submodule(name, Adapted(module, rank))


@torch.no_grad()
def merge_adapters(encoder: nn.Module) -> None:
    """Fold each adapter into its layer, so that it costs nothing to run."""
    for name, module in list(encoder.named_modules()):
        if isinstance(module, Adapted):
            module.frozen.weight.addmm_(module.up.weight, module.down.weight)
            encoder.set_submodule(name, module.frozen)
