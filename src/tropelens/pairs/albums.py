"""Which images show a word or a phrase, and their average as its visual vector."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from tropelens.detect.detector import Detector
from tropelens.document import is_word
from tropelens.errors import TropelensError
from tropelens.pairs.corpus import Parsed
from tropelens.pairs.parsing import parse_texts
from tropelens.pairs.vectors import JOINER, Floats, Vectors, phrase_key, word_key
from tropelens.readers.formats import is_hidden, read_table
from tropelens.readers.table import plain_cells

MOST_IMAGES = 10
_ENDINGS = {".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff"}
_TABLES = ("metadata.csv", "metadata.jsonl", "metadata.parquet")

Albums = dict[str, list[Path]]
"""The images of each word or phrase, best first."""


def find_images(
    folders: Sequence[Path], detector: Detector, phrases: Iterable[str] = (), most: int = MOST_IMAGES
) -> Albums:
    """From folders of captioned images, and folders with a subfolder for each word or phrase.

    Captions are searched for every word and phrase in them, and for `phrases` too.
    """
    albums: Albums = defaultdict(list)
    captions: list[tuple[Path, str]] = []
    for folder in folders:
        if table := next((folder / name for name in _TABLES if (folder / name).is_file()), None):
            captions += read_captioned(table)
            continue
        if not (named := _named_folders(folder)):
            raise TropelensError(f"{folder}: it has no metadata.csv, and no subfolder with images.")
        for key, images in named:
            albums[key] += images
    if captions:
        parses = parse_texts((text for _, text in captions), detector)
        index = CaptionIndex(zip((image for image, _ in captions), parses, strict=True))
        for key, images in index.albums(phrases, most).items():
            albums[key] += images
    return {key: images[:most] for key, images in albums.items()}


def read_captioned(table: Path) -> list[tuple[Path, str]]:
    """The images and captions of a Hugging Face image folder's table."""
    captions = []
    for cells in map(plain_cells, read_table(table)):
        name, text = Path(cells.get("filename", "")), cells.get("text", cells.get("caption"))
        if text is None or not name.name:
            raise TropelensError(f"{table}: every row needs a file_name, and a text or caption.")
        if name.is_absolute() or ".." in name.parts:
            raise TropelensError(f"{table}: the image {name} is outside its folder.")
        captions.append((table.parent / name, text))
    return captions


class CaptionIndex:
    """A small search engine. An image matches by the share of its captions' words that the query takes up."""

    def __init__(self, captions: Iterable[tuple[Path, Sequence[Parsed]]]) -> None:
        self._uses: dict[str, Counter[Path]] = defaultdict(Counter)
        self._lengths: Counter[Path] = Counter()
        for image, sentences in captions:
            for lemmas, pairs in sentences:
                keys = list(map(word_key, lemmas))
                for key in filter(is_word, keys):
                    self._uses[key][image] += 1
                    self._lengths[image] += 1
                for predicate, noun, _ in pairs:
                    self._uses[phrase_key(keys[predicate], keys[noun])][image] += 1

    def albums(self, phrases: Iterable[str] = (), most: int = MOST_IMAGES) -> Albums:
        found = ((key, self.search(key, most)) for key in dict.fromkeys([*self._uses, *phrases]))
        return {key: images for key, images in found if images}

    def search(self, key: str, most: int = MOST_IMAGES) -> list[Path]:
        """A phrase needs both its words in an image's captions. Those that have it as a phrase come first."""
        uses = sorted((self._uses.get(word, Counter()) for word in key.split(JOINER)), key=len)
        as_typed = self._uses.get(key, ())

        def match(image: Path) -> tuple[bool, float]:
            return image in as_typed, min(counts[image] for counts in uses) / self._lengths[image]

        return nlargest(most, filter(uses[-1].__contains__, uses[0]), key=match)


def average(albums: Albums, embedded: Mapping[Path, Floats], network: str) -> Vectors:
    """A word or phrase with no readable image gets no vector."""
    usable = {key: [embedded[path] for path in paths if path in embedded] for key, paths in albums.items()}
    keys = [key for key, vectors in usable.items() if vectors]
    if not keys:
        raise TropelensError("None of the images could be read.")
    matrix = np.empty((len(keys), len(usable[keys[0]][0])), np.float32)
    for row, key in zip(matrix, keys, strict=True):
        row[:] = np.mean(usable[key], 0, np.float32)
    return Vectors(keys, matrix, {"network": network, "images": len(embedded)})


def _named_folders(root: Path) -> list[tuple[str, list[Path]]]:
    named = []
    for folder in sorted(path for path in root.iterdir() if path.is_dir() and not is_hidden(Path(path.name))):
        files = (file for file in sorted(folder.iterdir()) if not is_hidden(Path(file.name)))
        if images := [file for file in files if file.suffix.lower() in _ENDINGS]:
            words = unquote(folder.name).replace(JOINER, " ").split()
            named.append((JOINER.join(map(word_key, words)), images))
    return named
