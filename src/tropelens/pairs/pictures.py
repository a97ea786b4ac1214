"""Image files to vectors, through any network."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np

from tropelens.errors import needs_extra
from tropelens.pairs.vectors import Floats
from tropelens.progress import progress

with needs_extra("pairs"):
    from PIL import Image, ImageOps

log = logging.getLogger(__name__)

MOST_PIXELS = 50_000_000
SIDE = 224
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")  # not EPS, for which Pillow runs another program
_BATCH = 32
_CROP_SHARE = 0.875
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_CAFFE_MEAN = np.array([123.68, 116.779, 103.939], np.float32)


class ImageNetwork(Protocol):
    def prepare(self, image: Image.Image) -> Floats:
        """The network's input for one RGB image. Several threads call this at once."""

    def __call__(self, batch: Floats) -> Floats:
        """A vector for each of the stacked inputs."""


def imagenet_input(image: Image.Image, side: int = SIDE) -> Floats:
    """As torchvision's ImageNet networks expect it, channels first."""
    pixels: Floats = (_middle(image, side) / 255 - _MEAN) / _DEVIATION
    return pixels.transpose(2, 0, 1)


def caffe_input(image: Image.Image, side: int = SIDE) -> Floats:
    """As Caffe's networks, such as the paper's AlexNet, expect it: blue first, and not scaled."""
    return (_middle(image, side) - _CAFFE_MEAN).transpose(2, 0, 1)[::-1]


def _middle(image: Image.Image, side: int) -> Floats:
    half = _CROP_SHARE * min(image.size) / 2
    x, y = image.width / 2, image.height / 2
    box = (x - half, y - half, x + half, y + half)
    return np.asarray(image.resize((side, side), Image.Resampling.BILINEAR, box), np.float32)


def open_image(path: Path) -> Image.Image:
    """Upright and in RGB, with white behind whatever is transparent."""
    with Image.open(path, formats=_FORMATS) as image:
        if image.width * image.height > MOST_PIXELS:
            raise ValueError(f"it has over {MOST_PIXELS:,} pixels")
        upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):  # Pillow would clip these values, not scale them
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    layer = upright.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")


def embed_images(paths: Sequence[Path], network: ImageNetwork) -> Iterator[tuple[Path, Floats]]:
    """Each readable image with its vector, in order. The others are named in a warning, and counted."""

    def prepare(path: Path) -> Floats | None:
        try:
            return network.prepare(open_image(path))
        except Exception as error:  # each decoder has its own ways to reject a damaged file
            log.warning("%s: skipped (%s)", path, error)
            return None

    skipped = 0
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # the limit here is lower
    with ThreadPoolExecutor(8) as pool, progress("Embedding images", len(paths)) as advance:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            inputs = zip(batch, pool.map(prepare, batch), strict=True)
            if ready := {path: pixels for path, pixels in inputs if pixels is not None}:
                yield from zip(ready, network(np.stack(list(ready.values()))), strict=True)
            skipped += len(batch) - len(ready)
            advance(len(batch))
    if skipped:
        log.warning("skipped %d of %d images", skipped, len(paths))
