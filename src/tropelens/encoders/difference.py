"""A tagger that is stored as its difference from a public encoder, and runs in torch on a CPU or a GPU."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from safetensors.torch import load_file, save

from tropelens.encoders.adapters import merge_adapters
from tropelens.encoders.devices import best_device, half_precision_on_gpu, multiply_with_onednn
from tropelens.encoders.padding import Row, collate, group
from tropelens.encoders.tagger import Tagger
from tropelens.errors import TropelensError
from tropelens.files import sha256

log = logging.getLogger(__name__)

_WEIGHTS = "model.safetensors"
_FILES = ["config.json", _WEIGHTS]
_BATCHES_IN_JOB = 4


def public_weights(encoder: str) -> Path:
    """The encoder's weights on this machine. The network is used only if they are not here yet."""
    if Path(encoder).is_dir():
        return Path(encoder, _WEIGHTS)
    cached = [try_to_load_from_cache(encoder, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[-1]))
    log.info("Downloading %s, once", encoder)
    try:
        return [Path(hf_hub_download(encoder, name)) for name in _FILES][-1]
    except Exception as error:  # the hub's errors share no class with those of its HTTP library
        raise TropelensError(f"Could not download {encoder} from Hugging Face ({error})") from error


def save_difference(model: Tagger, path: Path) -> None:
    weights = {name: weight.detach().half().cpu() for name, weight in model.trained_weights().items()}
    path.write_bytes(save(weights))  # save_file would let only its owner read it


def load_difference(path: Path, training: dict[str, Any], pos_tags: int, relations: int) -> Tagger:
    """`training` is the manifest's record of the run."""
    weights = public_weights(training["encoder"])
    if sha256(weights) != training["encoder_sha256"]:
        raise TropelensError(
            f"{weights} is not the {training['encoder']} that this model was trained from: "
            f"its checksum differs. Delete {weights.resolve()} to have it downloaded again."
        )
    shape = (training[name] for name in ("layers", "rank", "frozen_layers"))
    model = Tagger(str(weights.parent), pos_tags, relations, *shape)
    model.load_state_dict(load_file(path), strict=False)
    return model


class TorchNetwork:
    """Runs windows in padded batches, each on one core or on the GPU."""

    def __init__(self, model: Tagger) -> None:
        merge_adapters(model.encoder)
        self._device = best_device()
        self.tagger = model.to(self._device).eval()
        multiply_with_onednn(model.encoder)
        on_gpu = self._device.type == "cuda"
        self.job_words = 65_536 if on_gpu else 1024
        self._running = Lock() if on_gpu else nullcontext()  # one batch fills a GPU

    def pool(self, threads: int) -> ThreadPoolExecutor:
        """Cores that shared a batch would wait for each other, and crawl when another program takes one."""
        return ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))

    def run_all(self, windows: Sequence[Row]) -> list[dict[str, NDArray[Any]]]:
        rows = [{name: column[0] for name, column in window.items()} for window in windows]
        results = {}
        with self._running, torch.inference_mode(), half_precision_on_gpu(self._device, torch.float16):
            for batch in group(rows, self.job_words // _BATCHES_IN_JOB):
                decisions = self.tagger.decide(**collate((rows[index] for index in batch), self._device))
                arrays = {name: values.cpu().numpy() for name, values in decisions.items()}
                for place, index in enumerate(batch):
                    words = len(rows[index]["first"])
                    results[index] = {name: values[place, :words] for name, values in arrays.items()}
        return [results[index] for index in range(len(rows))]
