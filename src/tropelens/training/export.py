"""A trained tagger as an int8 ONNX graph that reads one window at a time."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from tropelens.detect.windows import WINDOW
from tropelens.training.network import Tagger

_SYNTAX_OUTPUTS = ["pos", "head", "head_confidence", "relation"]


class _OneWindow(nn.Module):
    """The tagger's decisions for one unpadded window, so that Python has nothing left to compute."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(
        self, ids: Tensor, visibility: Tensor, first: Tensor, last: Tensor, casing: Tensor
    ) -> tuple[Tensor, ...]:
        words = self.tagger(ids, visibility, first, last)
        score = self.tagger.metaphor(words).sigmoid().flatten()
        if not self.tagger.syntax:
            return (score,)
        pos, arcs, relations = (logits[0] for logits in self.tagger.syntax(words, casing))
        return score, pos.argmax(-1), arcs.argmax(-1), arcs.softmax(-1).amax(-1), relations.argmax(-1)


@contextmanager
def quietly() -> Iterator[None]:
    """The libraries remark on things that are as they should be, such as an encoder's unused layers."""
    transformers.logging.disable_progress_bar()
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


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


def _trace(model: Tagger) -> onnx.ModelProto:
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
