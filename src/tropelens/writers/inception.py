"""UIMA CAS JSON for INCEpTION: one file for a document, or a ZIP of them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tropelens.document import Sentence
from tropelens.errors import TropelensError
from tropelens.source import Source
from tropelens.writers.base import Results, WriteOptions, not_shown, to_json

_SEGMENTATION = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type"
SENTENCE, TOKEN = f"{_SEGMENTATION}.Sentence", f"{_SEGMENTATION}.Token"
METAPHOR, SCAN = "webanno.custom.Metaphor", "webanno.custom.TropelensScan"
_FEATURES = {
    SENTENCE: {},
    TOKEN: {},
    METAPHOR: {"score": "Float"},
    SCAN: {
        "doc": "String",
        "metadata": "String",
        "not_shown": "String",
        "model": "String",
        "threshold": "Float",
        "format_version": "Integer",
    },
}
_TYPES = {
    name: {"%NAME": name, "%SUPER_TYPE": "uima.tcas.Annotation"}
    | {feature: {"%NAME": feature, "%RANGE": f"uima.cas.{kind}"} for feature, kind in features.items()}
    for name, features in _FEATURES.items()
}
_SOFA = 1


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    if options.as_zip:
        with ZipFile(file, "w") as archive:
            for number, (source, sentences) in enumerate(results, 1):
                name = re.sub(r"[^\w.-]+", "_", re.split(r"[/\\]", source.name)[-1])[:100]
                archive.writestr(
                    ZipInfo(f"{number:05}-{name}.json"), _cas(source, sentences, options), ZIP_DEFLATED
                )
        return
    for number, (source, sentences) in enumerate(results):
        if number:
            raise TropelensError(
                "A CAS file holds one document. For several, give the output the ending .zip"
            )
        file.write(_cas(source, sentences, options))


def _cas(source: Source, sentences: Iterator[Sentence], options: WriteOptions) -> bytes:
    # UIMA counts UTF-16 code units, of which an emoji has two.
    wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", source.text)]
    structures: list[dict[str, Any]] = [
        {
            "%ID": _SOFA,
            "%TYPE": "uima.cas.Sofa",
            "sofaNum": 1,
            "sofaID": "_InitialView",
            "mimeType": "text/plain",
            "sofaString": source.text,
        }
    ]

    def add(kind: str, start: int, end: int, **features: Any) -> None:
        place = {"begin": start + bisect_left(wide, start), "end": end + bisect_left(wide, end)}
        structures.append({"%ID": len(structures) + 1, "%TYPE": kind, "@sofa": _SOFA, **place, **features})

    add(SCAN, 0, len(source.text), doc=source.name, metadata=to_json(source.metadata), **options.provenance)
    scan, hidden = structures[-1], []
    for sentence in sentences:
        add(SENTENCE, sentence.start, sentence.end)
        hidden += not_shown(sentence.tokens, options)
        for token in sentence.tokens:
            add(TOKEN, token.start, token.end)
            if token.is_marked(options.all_words):
                add(METAPHOR, token.start, token.end, score=token.score)
    scan["not_shown"] = to_json(hidden)
    view = {"%SOFA": _SOFA, "%MEMBERS": list(range(_SOFA + 1, len(structures) + 1))}
    cas = {"%TYPES": _TYPES, "%FEATURE_STRUCTURES": structures, "%VIEWS": {"_InitialView": view}}
    return f"{to_json(cas)}\n".encode()
