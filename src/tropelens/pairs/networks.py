"""The networks that turn an image into a vector: VGG16, a Hugging Face encoder, or an ONNX file."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from tropelens.detect.engines import available_cores
from tropelens.encoders.runtime import OnnxNetwork
from tropelens.errors import TropelensError, needs_extra
from tropelens.pairs.pictures import SIDE, ImageNetwork, caffe_input, imagenet_input
from tropelens.pairs.vectors import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

VGG16 = "timm/vgg16.tv_in1k"


def load_network(name: str = VGG16, layer: str | None = None, caffe: bool = False) -> ImageNetwork:
    """`layer` and `caffe` are for an ONNX file. A file of safetensors holds timm's VGG16."""
    is_onnx = name.lower().endswith(".onnx")
    if (layer or caffe) and not is_onnx:
        raise TropelensError("--layer and --caffe are for a network in an ONNX file.")
    try:
        if is_onnx:
            return OnnxLayer(Path(name), layer, caffe)
        if name != VGG16 and not name.endswith(".safetensors"):
            return HuggingFaceEncoder(name)
        from tropelens.pairs.vgg import Vgg16

        with needs_extra("train"):
            from huggingface_hub import hf_hub_download
        return Vgg16(Path(hf_hub_download(name, "model.safetensors") if name == VGG16 else name))
    except TropelensError:
        raise
    except Exception as error:  # none of these libraries has one exception class for a bad model
        reason = str(error).strip().partition("\n")[0]
        raise TropelensError(f"The image network {name} cannot be loaded: {reason}") from error


class HuggingFaceEncoder:
    """The mean of the last layer over the image. Some checkpoints' pooling layers were never trained."""

    def __init__(self, name: str) -> None:
        with needs_extra("train"):
            import torch
            from transformers import AutoModel
            from transformers.models.auto.image_processing_auto import AutoImageProcessor

            from tropelens.encoders.devices import best_device

        self._processor = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
        model = AutoModel.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        self._model = getattr(model, "vision_model", model).to(best_device())

    def prepare(self, image: "Image") -> Floats:
        return np.asarray(self._processor(image)["pixel_values"][0], np.float32)

    def __call__(self, batch: Floats) -> Floats:
        import torch

        with torch.inference_mode():
            states = self._model(torch.from_numpy(batch).to(self._model.device)).last_hidden_state
        return np.asarray(states.mean((2, 3) if states.ndim == 4 else 1).cpu().numpy())


class OnnxLayer:
    def __init__(self, path: Path, layer: str | None, caffe: bool) -> None:
        with needs_extra("pairs"):
            import onnx

        model = onnx.load(path)
        graph = model.graph
        layers = [name for node in graph.node for name in node.output]
        if layer not in layers:
            raise TropelensError(f"{path}: name a --layer. The last are {', '.join(layers[-12:])}.")
        del graph.output[:]
        graph.output.add(name=layer)
        weights = {tensor.name for tensor in graph.initializer}
        pixels = next(value for value in graph.input if value.name not in weights)
        _, channels, _, side = (size.dim_value for size in pixels.type.tensor_type.shape.dim)
        if channels not in (0, 3):
            raise TropelensError(f"{path}: its input must be images by 3 channels by height by width.")
        self._input, self._side = pixels.name, side or SIDE
        self._prepare = caffe_input if caffe else imagenet_input
        with TemporaryDirectory() as folder:
            onnx.save(model, cut := Path(folder, "cut.onnx"))
            self._network = OnnxNetwork(cut)
        self(np.zeros((1, 3, self._side, self._side), np.float32))  # fail now, if it is going to

    def prepare(self, image: "Image") -> Floats:
        return self._prepare(image, self._side)

    def __call__(self, batch: Floats) -> Floats:
        """One image at a time, since many files fix the batch size at 1."""
        with ThreadPoolExecutor(available_cores()) as pool:
            outputs = pool.map(lambda pixels: self._network({self._input: pixels[None]}), batch)
            return np.stack([values.ravel() for output in outputs for values in output.values()])
