"""The commands of `tropelens pairs` that make a space: from a corpus, from images, or from word2vec files."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tropelens.cli import options
from tropelens.cli.messages import counted, say
from tropelens.cli.output import require_writable
from tropelens.corpus.collection import STANDARD_INPUT
from tropelens.errors import TropelensError
from tropelens.progress import progress
from tropelens.readers.base import File, ReadOptions
from tropelens.readers.packing import spooled
from tropelens.readers.paths import find_files, raise_error

if TYPE_CHECKING:
    from tropelens.pairs.queries import Query
    from tropelens.pairs.vectors import Vectors

app = typer.Typer()

ReadSpace = Annotated[
    Path | None, Option(metavar="FOLDER", exists=True, file_okay=False, help="[default: the embedded space]")
]
WriteSpace = Annotated[
    Path,
    Option("--space", "--output", "-o", metavar="FOLDER", file_okay=False, help="Write into this space."),
]
Visual = Annotated[bool, Option("--visual", help="The visual vectors, not the linguistic ones.")]
PerQuery = Annotated[int, Option("--images", min=1, max=50, metavar="N", help="For each word or phrase.")]


@app.command()
def train(
    corpus: Annotated[
        list[Path],
        Argument(
            metavar="PATH", exists=True, help="Text, WikiExtractor output, a MediaWiki dump or CoNLL-U."
        ),
    ],
    space: WriteSpace,
    dimensions: Annotated[int, Option(min=2, max=1024, metavar="N")] = 100,
    epochs: Annotated[int, Option(min=1, max=1000, metavar="N")] = 3,
    window: Annotated[int, Option(min=1, max=50, metavar="N")] = 5,
    negatives: Annotated[int, Option(min=1, max=50, metavar="N")] = 10,
    min_count: Annotated[int, Option(min=1, metavar="N", help="Drop lemmas that are seen less often.")] = 100,
    subsampling: Annotated[float, Option(min=0, max=1, metavar="SHARE", help="As in word2vec.")] = 1e-3,
    centred: Annotated[bool, Option("--centred", help="Subtract the common words' mean vector.")] = False,
    seed: Annotated[int, Option(min=0, metavar="N")] = 0,
    model: options.Model = "base",
    encoding: options.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Learn linguistic vectors for the words and phrases of a corpus."""
    from tropelens.pairs.parsing import parse_files
    from tropelens.pairs.skipgram import Settings, train_vectors

    _prepare(space, "linguistic")
    files = [file for path in corpus for file in find_files(path, raise_error)]
    sentences = parse_files(files, options.load_detector(model, threads=threads), encoding)
    settings = Settings(dimensions, epochs, window, negatives, min_count, subsampling, centred, seed)
    _save(train_vectors(sentences, settings, threads), space, "linguistic")


@app.command()
def images(
    folders: Annotated[
        list[Path],
        Argument(
            metavar="FOLDER", exists=True, file_okay=False, help="With a metadata.csv, or a subfolder a word."
        ),
    ],
    space: WriteSpace,
    network: Annotated[
        str, Option(metavar="NAME", help="VGG16, another Hugging Face image encoder, or an ONNX file.")
    ] = "timm/vgg16.tv_in1k",
    layer: Annotated[str | None, Option(metavar="NAME", help="The layer of an ONNX file.")] = None,
    caffe: Annotated[bool, Option("--caffe", help="The ONNX file takes pixels as Caffe gives them.")] = False,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", exists=True, help="Search the captions for these pairs too.")
    ] = None,
    most: PerQuery = 10,
) -> None:
    """Average images into visual vectors for words and phrases."""
    from tropelens.pairs.albums import average, find_images
    from tropelens.pairs.networks import load_network
    from tropelens.pairs.pictures import embed_images

    _prepare(space, "visual")
    encoder = load_network(network, layer, caffe)
    albums = find_images(folders, options.load_detector("base"), _keys(pairs) if pairs else [], most)
    embedded = dict(embed_images(sorted({path for paths in albums.values() for path in paths}), encoder))
    _save(average(albums, embedded, Path(network).name), space, "visual")


@app.command()
def fetch(
    pairs: Annotated[Path, Argument(metavar="FILE", help="The pairs to find images for.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", file_okay=False)],
    contact: Annotated[str, Option(metavar="E-MAIL", help="Wikimedia asks who is making the requests.")],
    most: PerQuery = 10,
    per_minute: Annotated[float, Option(min=1, metavar="N", help="The most requests.")] = 150,
    api: Annotated[str | None, Option(metavar="URL", help="[default: Wikimedia Commons]")] = None,
) -> None:
    """Send the words of some pairs to Wikimedia Commons, and download their images. It can be resumed."""
    from tropelens.pairs.commons import API, Commons

    try:
        commons = Commons(contact, API if api is None else api, per_minute)
    except (TropelensError, ValueError) as error:
        raise options.usage_error(error) from error
    keys, found = _keys(pairs), []
    with progress("Fetching images", len(keys)) as advance:
        for key in keys:
            found.append(commons.fetch(key, output, most))
            advance(1)
    say(f"{output} has {counted(sum(found), 'image')} for {sum(map(bool, found))} of {len(keys)} searches")


@app.command()
def export(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", readable=False)],
    space: ReadSpace = None,
    visual: Visual = False,
) -> None:
    """Write vectors in word2vec's format: binary if the file ends in .bin, or else text."""
    from tropelens.pairs.space import EMBEDDED, Space

    require_writable(output, list((space or EMBEDDED).iterdir()))
    vectors = Space.load(space or EMBEDDED)["visual" if visual else "linguistic"]
    if not vectors.keys:
        raise TropelensError(f"{space} has no vectors of that kind.")
    vectors.to_word2vec(output)
    say(f"Wrote {output}: {vectors}")


@app.command("import")
def import_vectors(
    file: Annotated[Path, Argument(metavar="FILE", exists=True, dir_okay=False)],
    space: WriteSpace,
    visual: Visual = False,
) -> None:
    """Read vectors in word2vec's format. A phrase's key is predicate_noun."""
    from tropelens.pairs.vectors import Vectors

    modality = "visual" if visual else "linguistic"
    _prepare(space, modality)
    _save(Vectors.from_word2vec(file), space, modality)


def queries_in(
    path: Path, encoding: str | None = None, labelled: bool = False, relation: str | None = None
) -> Iterator["Query"]:
    from tropelens.pairs.queries import read_queries

    is_input = path == STANDARD_INPUT
    with nullcontext(sys.stdin.buffer) if is_input else path.open("rb") as stream, spooled(stream) as data:
        yield from read_queries(
            File("<stdin>" if is_input else str(path), data, ReadOptions(encoding)), labelled, relation
        )


def _keys(pairs: Path) -> list[str]:
    """The two lemmas and the phrase of each pair."""
    from tropelens.pairs.lemmas import PairLemmatiser
    from tropelens.pairs.space import Space

    found = PairLemmatiser(Space.load())(list(queries_in(pairs)))
    if bad := [number for number, pair in enumerate(found, 1) if not pair.predicate]:
        raise TropelensError(f"{pairs}: pair {bad[0]} is not two words.")
    return list(dict.fromkeys(key for pair in found for key in pair.keys))


def _prepare(space: Path, modality: str) -> None:
    """Before the work, so that none is wasted. Vectors can take hours to make, and are never replaced."""
    space.mkdir(parents=True, exist_ok=True)
    if taken := [file for ending in ("json", "npy") if (file := space / f"{modality}.{ending}").exists()]:
        raise options.usage_error(
            f"there is a {taken[0]} already. Name another folder, or delete {modality}.* there."
        )


def _save(vectors: "Vectors", space: Path, modality: str) -> None:
    from tropelens.pairs.space import THRESHOLDS

    vectors.save(space / modality)
    say(f"Wrote {modality} vectors for {vectors} to {space}")
    if (space / THRESHOLDS).exists():
        say("Its thresholds were fitted without them. Run `tropelens pairs fit` again.")
