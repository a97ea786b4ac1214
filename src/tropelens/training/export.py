"""A trained tagger as an int8 ONNX graph that reads one window at a time."""

from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from tropelens.detect.windows import WINDOW
from tropelens.encoders.adapters import merge_adapters
from tropelens.encoders.tagger import Tagger, quietly
from tropelens.training.fusion import PLAIN_ATTENTION, fuse_attention, tidy

_SYNTAX_OUTPUTS = ["pos", "head", "head_confidence", "relation"]


class _OneWindow(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(
        self, ids: Tensor, visibility: Tensor, first: Tensor, last: Tensor, casing: Tensor
    ) -> tuple[Tensor, ...]:
        return tuple(
            values[0] for values in self.tagger.decide(ids, visibility, first, last, casing).values()
        )


@quietly()
def export(model: Tagger, path: Path) -> None:
    traced = _trace(model)
    # Scales per channel work for matrices only, and DeBERTa multiplies by stacks of them.
    stacks = {tensor.name for tensor in traced.graph.initializer if len(tensor.dims) > 2}
    quantize_dynamic(
        traced,
        path,
        nodes_to_exclude=[node.name for node in traced.graph.node if stacks.intersection(node.input)],
        weight_type=QuantType.QInt8,
        per_channel=True,
        # With 7-bit weights the 16-bit sums of CPUs without VNNI cannot saturate, so all CPUs agree.
        reduce_range=True,
    )
    quantised, config = onnx.load(path), model.encoder.config
    if config.model_type in PLAIN_ATTENTION:
        fuse_attention(quantised, config.num_hidden_layers, config.num_attention_heads)
    tidy(quantised.graph)
    onnx.save(quantised, path)


def _trace(model: Tagger) -> onnx.ModelProto:
    merge_adapters(model.encoder)
    model.encoder.set_attn_implementation("eager")
    pieces, words = torch.export.Dim("pieces", max=WINDOW + 8), torch.export.Dim("words", max=WINDOW)
    sizes = {"ids": 9, "visibility": 9, "first": 5, "last": 5, "casing": 5}
    program = torch.onnx.export(
        _OneWindow(model.cpu()).eval(),
        kwargs={name: torch.zeros(1, size, dtype=torch.int64) for name, size in sizes.items()},
        dynamic_shapes={name: {1: pieces if size == 9 else words} for name, size in sizes.items()},
        output_names=["score", *(_SYNTAX_OUTPUTS if model.syntax else [])],
        verbose=False,
    )
    assert program
    return program.model_proto
