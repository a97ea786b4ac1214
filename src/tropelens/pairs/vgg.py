"""VGG16 up to its 4096-wide FC7 layer, in plain torch."""

from pathlib import Path

from tropelens.errors import needs_extra
from tropelens.pairs.pictures import imagenet_input
from tropelens.pairs.vectors import Floats

with needs_extra("train"):
    import torch
    from safetensors.torch import load_file
    from torch.nn import functional

    from tropelens.encoders.devices import best_device

_BLOCKS = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))
"""The numbers of the convolutions between one pooling and the next, as timm's file has them."""


class Vgg16:
    prepare = staticmethod(imagenet_input)

    def __init__(self, weights: Path) -> None:
        self._device = best_device().type
        self._weights = load_file(weights, device=self._device)
        if "pre_logits.fc2.weight" not in self._weights or "features.30.weight" in self._weights:
            raise ValueError("these are not the weights of timm's VGG16")

    @torch.inference_mode()
    def __call__(self, batch: Floats) -> Floats:
        values = torch.from_numpy(batch).to(self._device, memory_format=torch.channels_last)
        for block in _BLOCKS:
            for number in block:
                values = functional.conv2d(values, *self._layer(f"features.{number}"), padding=1).relu_()
            values = functional.max_pool2d(values, 2)
        for name in ("pre_logits.fc1", "pre_logits.fc2"):
            weight, bias = self._layer(name)
            values = functional.linear(values.flatten(1), weight.flatten(1), bias).relu_()
        return values.cpu().numpy()

    def _layer(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
