"""Build the word-pair spaces: `python recipes/pairs_spaces.py runs`. What is already in `runs` is kept.

It makes runs/paper and runs/tuned for `tropelens reproduce 2016 --space`, and a small copy of the second in
runs/embedded.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from pairs_labels import development_pairs
from pairs_tagger import trained_tagger, wikipedia_sentences
from transformers import AutoModel

import tropelens
from tropelens.corpus.inputs import english_frequency
from tropelens.data.catalogue import data_folder, fetch
from tropelens.data.pairs import read_moh, read_tsv_test, read_tsv_train
from tropelens.pairs import METHODS, Scorer, Space, Vectors
from tropelens.pairs.albums import CaptionIndex, average, read_captioned
from tropelens.pairs.corpus import Corpus
from tropelens.pairs.lemmas import PairLemmatiser
from tropelens.pairs.networks import load_network
from tropelens.pairs.parsing import parse_texts
from tropelens.pairs.pictures import embed_images
from tropelens.pairs.queries import Query
from tropelens.pairs.skipgram import PAPER, Settings, SkipGram
from tropelens.pairs.vectors import JOINER
from tropelens.visibility.concreteness import read_ratings

TUNED = Settings(negatives=5, min_count=10, subsampling=3e-5, centred=True)
# VGG16 takes twenty times as long. The images are only 160 pixels across.
RESNET, IMAGE_SIDE = "microsoft/resnet-50", 96
IMAGES = data_folder() / "images"
# What fits into 15 MB.
WORDS, PHRASES, VISUAL_KEYS, VISUAL_DIMENSIONS = 30_000, 20_000, 60_000, 64

Embedded = dict[Path, np.ndarray]


def learn_language(runs: Path) -> None:
    wanted = {"tuned": TUNED, "paper": PAPER}
    if not (wanted := {n: s for n, s in wanted.items() if not (runs / n / "linguistic.npy").exists()}):
        return
    with TemporaryDirectory() as folder:
        corpus = Corpus.encode(
            trained_tagger(runs / "sample.json").parse(wikipedia_sentences()), Path(folder)
        )
        for name, settings in wanted.items():
            Space(SkipGram(corpus, settings).train()).save(runs / name)


def export_resnet(path: Path) -> None:
    pixels = torch.zeros(1, 3, IMAGE_SIDE, IMAGE_SIDE)
    torch.onnx.export(
        AutoModel.from_pretrained(RESNET), (pixels,), path, output_names=["map", "pooled"], dynamo=False
    )


def image_vectors(runs: Path) -> Embedded:
    if not (cache := runs / "images.npz").exists():
        export_resnet(network := runs / "resnet-50.onnx")
        found = dict(embed_images(sorted(IMAGES.glob("*/*.jpg")), load_network(str(network), "pooled")))
        names = [path.relative_to(IMAGES).as_posix() for path in found]
        np.savez_compressed(cache, names=names, vectors=np.float16(list(found.values())))
    with np.load(cache) as stored:
        return dict(zip(map(IMAGES.joinpath, stored["names"]), np.float32(stored["vectors"]), strict=True))


def caption_index(cache: Path) -> CaptionIndex:
    if not cache.exists():
        captions = [row for table in sorted(IMAGES.glob("*/metadata.csv")) for row in read_captioned(table)]
        names = (path.relative_to(IMAGES).as_posix() for path, _ in captions)
        parses = parse_texts((text for _, text in captions), tropelens.load())
        cache.write_text(json.dumps(list(zip(names, parses, strict=True))))
    return CaptionIndex((IMAGES / name, parses) for name, parses in json.loads(cache.read_text()))


def projected(images: Embedded) -> Embedded:
    """Onto the directions that keep most of the dot products. Averaging and projecting commute."""
    matrix = np.stack(list(images.values()))
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], 2 * VISUAL_DIMENSIONS), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    axes = np.linalg.svd(matrix @ basis, full_matrices=False)[2][:VISUAL_DIMENSIONS]
    return dict(zip(images, matrix @ basis @ axes.T, strict=True))


def full_visual(linguistic: Vectors, index: CaptionIndex, images: Embedded) -> Vectors:
    """As in the paper, images are searched for just the pairs of the experiments."""
    pairs = read_moh() + read_tsv_train() + read_tsv_test() + development_pairs()
    lemmas = PairLemmatiser(Space(linguistic))([Query(*pair) for pair in pairs])
    keys = dict.fromkeys(key for pair in lemmas for key in pair.keys)
    return average({key: index.search(key) for key in keys}, images, RESNET)


def small_space(linguistic: Vectors, index: CaptionIndex, images: Embedded) -> Space:
    """Entries are chosen without a look at the benchmarks' pairs."""
    words = linguistic.words
    phrases = linguistic.keys[len(words) :]
    rated = read_ratings(fetch("norms/Concreteness_ratings_Brysbaert_et_al_BRM.txt"))
    # Further down, most are names.
    words = words[:WORDS] + [word for word in words[WORDS:] if word in rated or english_frequency(word)]
    known = set(words)
    phrases = [key for key in phrases if known.issuperset(key.split(JOINER))]
    albums = [item for item in index.albums(phrases).items() if known.issuperset(item[0].split(JOINER))]
    visual = average(dict(albums[:VISUAL_KEYS]), projected(images), RESNET)
    visual.about["projected to"] = VISUAL_DIMENSIONS
    return Space(linguistic.only(words + phrases[:PHRASES]).quantised(), visual.quantised())


def with_thresholds(space: Space) -> Space:
    pairs = development_pairs()
    for method in METHODS[1:]:
        space.thresholds.update(Scorer(method, space).fit(pairs))
    return space


def main(runs: Path) -> None:
    learn_language(runs)
    index, images = caption_index(runs / "captions.json"), image_vectors(runs)
    for name in ("paper", "tuned"):
        linguistic = Space.load(runs / name).linguistic
        Space(visual=full_visual(linguistic, index, images)).save(runs / name)
    with_thresholds(small_space(linguistic, index, images)).save(runs / "embedded")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
