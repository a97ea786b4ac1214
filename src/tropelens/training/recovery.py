"""A trainable tagger from a model folder, so that training can go on from it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from tropelens.detect import folder as files
from tropelens.encoders.difference import load_difference
from tropelens.encoders.tagger import Tagger
from tropelens.errors import TropelensError


def recover(folder: Path) -> Tagger:
    manifest = files.Manifest.load(folder)
    training, heads = manifest.training, (len(manifest.pos_tags), len(manifest.relations))
    if (folder / files.DIFFERENCE).exists():
        return load_difference(folder / files.DIFFERENCE, training, *heads)
    model = Tagger(training["encoder"], *heads, training["layers"])
    weights = {name.removeprefix("tagger."): torch.tensor(values) for name, values in _weights(folder)}
    lacking = model.load_state_dict(weights, strict=False).missing_keys
    if any(".pooler." not in name for name in lacking):
        raise TropelensError(
            f"Training cannot go on from {folder}: the weights of a {training['encoder']} "
            "cannot be read back from its network. Use it as the --teacher of a new model instead."
        )
    return model


def _weights(folder: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """The int8 graph's weights as floats, under the tagger's names for them."""
    graph = onnx.load(folder / files.NETWORK).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    reader = {name: node for node in graph.node for name in node.input}

    def restored(quantised: str) -> NDArray[np.float32]:
        stem = quantised.removesuffix("_quantized")
        steps = stored[quantised].astype(np.float32) - stored[f"{stem}_zero_point"]
        return np.asarray(steps * stored[f"{stem}_scale"], np.float32)

    for name, values in stored.items():
        if name.endswith(".weight_quantized"):
            yield name.removesuffix("_quantized"), restored(name)
        elif name.endswith((".weight", ".bias")):
            yield name, values
    # A matrix loses its name on export, but the bias that is added to its product keeps its own.
    for node in graph.node:
        if node.op_type == "MatMulInteger" and node.input[1] in stored:
            later = node
            while later.op_type in {"MatMulInteger", "Cast", "Mul"} and later.output[0] in reader:
                later = reader[later.output[0]]
            for bias in (name for name in later.input if name.endswith(".bias")):
                yield bias.removesuffix("bias") + "weight", restored(node.input[1]).T
