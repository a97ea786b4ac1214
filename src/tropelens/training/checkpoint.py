"""The state of a run, on disk, so that it can go on after an interruption."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from tropelens.files import replacing


def save_checkpoint(path: Path, step: int, model: nn.Module, optimiser: torch.optim.Optimizer) -> None:
    tensors = {"step": torch.tensor(step)}
    tensors |= {f"model/{name}": weight for name, weight in model.named_parameters() if weight.requires_grad}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    with replacing(path) as scratch:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, scratch)


def restore_checkpoint(path: Path, model: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    """The number of steps already taken: 0 if there is no checkpoint."""
    if not path.exists():
        return 0
    tensors = load_file(path)
    step = int(tensors.pop("step"))
    owners: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        owner, name = key.split("/", 1)
        owners[owner][name] = tensor.clone()  # off the file, which the next checkpoint replaces
    model.load_state_dict(owners.pop("model"), strict=False)
    state = {int(index): values for index, values in owners.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return step
