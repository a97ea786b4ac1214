"""The best device there is, and the fastest arithmetic that each allows."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in {
    "AVX2",
    "AVX512",
}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def half_precision_on_gpu(device: torch.device, dtype: torch.dtype) -> Iterator[None]:
    if device.type != "cuda":
        yield
        return
    # cuDNN's attention is left out, as it compiles itself anew for every shape of batch.
    with torch.autocast("cuda", dtype), sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        yield


@contextmanager
def training_precision(device: torch.device) -> Iterator[None]:
    """bfloat16 wherever the hardware multiplies it, which newer CPUs do four times as fast as float32."""
    if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        # The fused attention's gradient is slow in bfloat16.
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            yield
    else:
        with half_precision_on_gpu(device, torch.bfloat16):
            yield


def multiply_with_onednn(model: nn.Module) -> None:
    """For inference only. torch's default is MKL, which runs at under half the speed on recent AMD CPUs."""
    for layer in model.modules():
        if HAS_ONEDNN and isinstance(layer, nn.Linear):
            layer.forward = partial(_onednn_linear, layer.weight, layer.bias)  # type: ignore[method-assign]


def _onednn_linear(weight: Tensor, bias: Tensor | None, inputs: Tensor) -> Tensor:
    if not inputs.is_cpu or inputs.dtype != torch.float32:
        return nn.functional.linear(inputs, weight, bias)
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs
