"""An ONNX network on the CPU."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

# onnxruntime reports usage to its maker unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Columns = Mapping[str, NDArray[Any]]


class Network(Protocol):
    job_words: int
    """How many words are worth one call."""

    def pool(self, threads: int) -> ThreadPoolExecutor:
        """Workers whose calls keep that many cores busy."""

    def run_all(self, windows: Sequence[Columns]) -> list[dict[str, NDArray[Any]]]: ...


class OnnxNetwork:
    """Runs each call on the calling thread alone. Any number of threads may call it at once."""

    job_words = 1

    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()  # for older builds, and for a program that imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan memory anew for every sentence length
        self._session = onnxruntime.InferenceSession(
            path,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is 4x slower than its two parts
        )
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, inputs: Columns) -> dict[str, NDArray[Any]]:
        results = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))

    def pool(self, threads: int) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(threads)

    def run_all(self, windows: Sequence[Columns]) -> list[dict[str, NDArray[Any]]]:
        """One at a time: for a small network that is as fast as padded batches."""
        return [self(window) for window in windows]
