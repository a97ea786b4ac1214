"""Corpus files to parsed sentences, streamed: CoNLL-U as it stands, and any other text through the tagger."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape
from itertools import groupby
from pathlib import Path

from tropelens.detect.detector import Detector, load
from tropelens.errors import TropelensError, needs_extra
from tropelens.pairs.corpus import Parsed
from tropelens.progress import progress
from tropelens.readers.base import File, Reading, ReadOptions
from tropelens.readers.conllu import COLUMNS, word_rows
from tropelens.readers.decoding import open_text
from tropelens.readers.formats import DECOMPRESSORS, ending, explained, read_file
from tropelens.source import Source
from tropelens.text.pairs import find_pairs

_FIRST_CONLLU_WORD = re.compile(rb"^1\t(?:[^\t\n]*\t){5}(?:\d+|_)\t", re.MULTILINE)
_WIKI_DOCUMENT_TAG = re.compile(r"<doc id=|</doc>")
_OLDER_RELATIONS = {"dobj": "obj"}


def parse_files(
    paths: Iterable[str | Path], detector: Detector | None = None, encoding: str | None = None
) -> Iterator[Parsed]:
    """The sentences of CoNLL-U, WikiExtractor output, MediaWiki dumps, or whatever `tropelens.read` takes."""
    detector = detector or load()
    sizes = [(path, path.stat().st_size) for path in map(Path, paths)]
    with progress("Reading the corpus", sum(size for _, size in sizes)) as advance:
        for path, _ in sizes:
            with path.open("rb") as data:
                file, done = File(str(path), data, ReadOptions(encoding, in_parts=True)), 0
                try:
                    for number, sentence in enumerate(_parse(file, detector)):
                        yield sentence
                        if not number % 200:
                            advance(data.tell() - done)
                            done = data.tell()
                except Exception as error:  # each decompressor and parser rejects damage in its own way
                    raise explained(file, error) from error


def parse_texts(texts: Iterable[str | Source], detector: Detector) -> Iterator[list[Parsed]]:
    """The sentences of each text."""
    if not detector.model.manifest.pos_tags:
        raise TropelensError(f"The model {detector.name} cannot find pairs: it was trained without syntax.")
    return (list(map(Parsed.of, document.sentences)) for document in detector.scan_many(texts))


def _parse(packed: File, detector: Detector) -> Iterator[Parsed]:
    # Unpacked as it is read: a whole dump would not fit into a temporary file.
    unpack = DECOMPRESSORS.get(Path(packed.name).suffix.lower())
    file = replace(packed, data=unpack(packed.data)) if unpack else packed
    start = file.data.read(2**13)
    file.data.seek(0)
    if ending(file.name) in {".conllu", ".conll"} or _FIRST_CONLLU_WORD.search(start):
        yield from _conllu(file)
        return
    if b"<mediawiki" in start[:200]:
        reading = _dump(file)
    elif b"<doc id=" in start[:200]:
        reading = _extracted(file)
    elif start.startswith(b'{"id"') and not ending(file.name):  # from WikiExtractor's --json
        reading = read_file(file, "jsonl")
    else:
        packed.data.seek(0)
        reading = read_file(packed)
    for sentences in parse_texts(map(_source, reading), detector):
        yield from sentences


def _source(item: Source | TropelensError) -> Source:
    if isinstance(item, TropelensError):
        raise item
    return item


def _conllu(file: File) -> Iterator[Parsed]:
    with open_text(file) as text:
        for is_gap, lines in groupby(text, str.isspace):
            if is_gap or not (rows := word_rows(block := list(lines))):
                if not is_gap and not block[-1].startswith("#"):
                    raise file.error(f"{block[-1][:40]!r} is not CoNLL-U.")
                continue
            try:
                ids, forms, lemmas, pos, _, _, heads, relations, _, _ = zip(*rows, strict=True)
                places = [None if head in {"0", "_"} else int(head) - 1 for head in heads]
                pairs = list(find_pairs(pos, places, list(map(_OLDER_RELATIONS.get, relations, relations))))
                if int(ids[-1]) != len(ids):
                    raise ValueError
            except (ValueError, IndexError) as error:
                raise file.error(
                    f"the sentence that begins {block[0][:40]!r} is not CoNLL-U. It needs {COLUMNS} "
                    "tab-separated columns, words numbered from 1, and heads among those numbers."
                ) from error
            if "_" in lemmas:
                lemmas = tuple(a if b == "_" else b for a, b in zip(forms, lemmas, strict=True))
            yield Parsed(lemmas, pairs)


def _extracted(file: File) -> Reading:
    """WikiExtractor writes a paragraph or a heading on each line."""
    with open_text(file) as text:
        for line in text:
            if not (line.isspace() or _WIKI_DOCUMENT_TAG.match(line)):
                yield Source(file.name, unescape(line))


def _dump(file: File) -> Reading:
    with needs_extra("pairs"):
        from tropelens.pairs.mediawiki import read_articles
    return (Source(file.name, article) for article in read_articles(file.data))
