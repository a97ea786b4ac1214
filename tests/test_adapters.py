"""Adapters over a frozen encoder, and the int8 arithmetic that trains them on a CPU."""

import pytest
import torch
import transformers
from torch import nn

from tropelens.encoders.adapters import merge_adapters
from tropelens.encoders.devices import HAS_ONEDNN
from tropelens.encoders.tagger import Tagger
from tropelens.training.int8 import frozen_layers_in_int8


def relative_error(found, exact):
    return ((found - exact).norm() / exact.norm()).item()


@pytest.mark.skipif(not HAS_ONEDNN, reason="this CPU has no int8 kernel")
def test_int8_stays_close_both_ways_despite_a_huge_dimension_and_is_undone():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(64, 48).requires_grad_(False), nn.Linear(48, 8))
    layers = list(model)
    inputs, towards = torch.randn(3, 20, 64), torch.randn(3, 20, 8)
    inputs[..., 5] += 1000

    def outputs_and_gradient():
        outputs = model(inputs.requires_grad_())
        return outputs - outputs.mean((0, 1)), *torch.autograd.grad(outputs, inputs, towards)

    exact = outputs_and_gradient()
    with frozen_layers_in_int8(model):
        assert model[1] is layers[1]
        rounded = outputs_and_gradient()
    assert all(0 < error < 0.03 for error in map(relative_error, rounded, exact))
    assert list(model) == layers


def test_frozen_layers_learn_nothing_and_merging_changes_no_output(tmp_path):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=20, hidden_size=16, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32
    )
    transformers.BertModel(config).save_pretrained(tmp_path)
    model = Tagger(str(tmp_path), 0, 0, rank=2, frozen_layers=2).eval()
    assert all(name.startswith(("encoder.encoder.layer.2.", "metaphor.")) for name in model.trained_weights())
    words = torch.arange(10)[None]
    untrained = model(words, 0 * words, words, words)
    for weight in model.trained_weights().values():
        nn.init.normal_(weight, std=0.3)
    trained = model(words, 0 * words, words, words)
    merge_adapters(model.encoder)
    assert relative_error(model(words, 0 * words, words, words), trained) < 1e-5
    assert relative_error(untrained, trained) > 0.01
