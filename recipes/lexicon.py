"""The 2020 paper's lexicon: picture captions against the Brown corpus."""

import lzma
from collections.abc import Iterator
from functools import cache
from zipfile import ZipFile

from tropelens.data.catalogue import data_folder, fetch
from tropelens.visibility import Lexicon


def brown_sentences() -> Iterator[list[str]]:
    with ZipFile(fetch("visibility/brown.zip")) as archive:
        for name in sorted(archive.namelist()):
            if name.startswith("brown/c") and name[-2:].isdigit():
                for line in archive.read(name).decode("ascii").splitlines():
                    if line.strip():
                        yield [tagged.rpartition("/")[0] for tagged in line.split()]


@cache
def build_lexicon() -> Lexicon:
    captions = sorted((data_folder() / "visibility/captions").glob("*.txt.xz"))
    if not captions:
        raise SystemExit(f"There are no caption files in {data_folder() / 'visibility/captions'}")
    with ZipFile(fetch("visibility/stopwords.zip")) as archive:
        stopwords = archive.read("stopwords/english").decode().split()
    return Lexicon.build(
        (lzma.decompress(path.read_bytes()).decode() for path in captions),
        map(" ".join, brown_sentences()),
        stopwords,
    )
