"""Frozen linear layers that multiply in int8, forwards and backwards (SwitchBack; Wortsman et al. 2023).

They are most of the cost of training adapters on a CPU, and of a large teacher's labelling.
Their rounding is small beside the noise of either.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from tropelens.encoders.devices import HAS_ONEDNN

# With 7-bit weights the 16-bit sums of CPUs without VNNI cannot saturate.
_WEIGHT_STEPS = 63
_INPUT_STEPS = 127
_INPUT_ZERO = 128
_ROUNDING = torch.tensor([_INPUT_ZERO + 0.5])


def round_frozen_layers(model: nn.Module) -> dict[str, nn.Linear]:
    """Returns the layers that it replaced. Only x86 CPUs have the kernel."""
    layers = {
        name: layer
        for name, layer in model.named_modules()
        if HAS_ONEDNN and isinstance(layer, nn.Linear) and layer.weight.is_cpu
        if not layer.weight.requires_grad
    }
    for name, layer in layers.items():
        model.set_submodule(name, _Int8Linear(layer))
    return layers


@contextmanager
def frozen_layers_in_int8(model: nn.Module) -> Iterator[None]:
    """The layers have their own weights back afterwards."""
    layers = round_frozen_layers(model)
    try:
        yield
    finally:
        for name, layer in layers.items():
            model.set_submodule(name, layer)


class _Matrix:
    def __init__(self, weight: Tensor) -> None:
        self._steps = _step_sizes(weight, _WEIGHT_STEPS).flatten()
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)
        rounded = (weight / self._steps[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def apply_to(self, rows: Tensor, dtype: torch.dtype) -> Tensor:
        steps = _step_sizes(rows, _INPUT_STEPS)
        rounded = torch.addcmul(_ROUNDING, rows, 1 / steps).to(torch.uint8)
        inputs, weights = (rounded, 1.0, _INPUT_ZERO), (self._packed, self._steps, self._zeros)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *inputs, *weights, None, 1.0, 0, dtype, "none", [], ""
        )
        return product.mul_(steps.to(dtype))


def _step_sizes(rows: Tensor, steps: int) -> Tensor:
    """One for each row, since a few pieces have far larger values than the rest."""
    return torch.maximum(rows.amax(-1, True), -rows.amin(-1, True)).float().clamp(min=1e-30) / steps


class _Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._weight = layer.weight.detach()
        self.matrix = _Matrix(self._weight)
        self.exact = torch.autocast("cpu", enabled=False)(layer.forward)

    @cached_property
    def transpose(self) -> _Matrix:
        """Only a gradient needs it, and neither a teacher nor the lowest layers have one."""
        return _Matrix(self._weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _Product.apply(inputs, self)  # type: ignore[no-untyped-call]
        return outputs


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: _Int8Linear) -> Tensor:
        context.layer = layer
        # A few dimensions are huge in every piece, and would leave few steps for the others.
        mean = inputs.flatten(0, -2).mean(0, keepdim=True)
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else inputs.dtype
        return layer.matrix.apply_to(inputs - mean, dtype).add_(layer.exact(mean.float()).to(dtype))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transpose.apply_to(gradient, gradient.dtype), None
