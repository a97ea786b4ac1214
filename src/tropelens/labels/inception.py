"""INCEpTION's exports: UIMA CAS as JSON or XMI, and WebAnno TSV."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from lxml import etree

from tropelens.document import is_word
from tropelens.labels.base import LabelReading, Word, assemble, spelling
from tropelens.labels.spans import code_points, from_spans
from tropelens.readers.base import File
from tropelens.readers.decoding import open_text
from tropelens.readers.table import Record

_ANY_SPAN = "span"
"""The layer that a new project comes with. Its label tells what a span is."""
_LAYERS = ("metaphor", "metaphors", "mrw", _ANY_SPAN)
_UNTOUCHED = "INITIAL_CAS"


def is_cas(record: Record) -> bool:
    return "%FEATURE_STRUCTURES" in record


def read_json(file: File, records: Iterable[Record]) -> LabelReading:
    for cas in records:
        structures = defaultdict(list)
        for structure in cas["%FEATURE_STRUCTURES"]:
            structures[_short(structure["%TYPE"])].append(structure)
        yield from _read_cas(file, structures, list(map(_short, cas.get("%TYPES") or ())))


def read_xmi(file: File) -> LabelReading:
    file.require_room(file.size)
    file.data.seek(0)
    structures: defaultdict[str, list[Record]] = defaultdict(list)
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    for element in etree.parse(file.data, parser).getroot().iterchildren("*"):
        structures[etree.QName(element).localname.lower()].append({str(k): v for k, v in element.items()})
    yield from _read_cas(file, structures, ())


def _read_cas(
    file: File, structures: defaultdict[str, list[Record]], declared: Collection[str]
) -> LabelReading:
    about, scan = ((structures[kind] or [{}])[0] for kind in ("documentmetadata", "tropelensscan"))
    if about.get("documentId") == _UNTOUCHED:
        return
    declared = [*declared, *(_short(layer.get("name", "")) for layer in structures["layerdefinition"])]
    layer = _choose_layer(file, {*structures, *declared})
    text = structures["sofa"][0]["sofaString"]
    from_units = code_points(text)

    def spans(annotations: Iterable[Record]) -> list[tuple[int, int]]:  # a `begin` of 0 may be left out
        return sorted(
            (from_units(int(a.get("begin", 0))), from_units(int(a.get("end", 0)))) for a in annotations
        )

    starts = [start for start, _ in spans(structures["sentence"])]
    tokens = [(start, end) for start, end in spans(structures["token"]) if start < end] if starts else []
    try:
        yield from_spans(
            scan.get("doc") or about.get("documentTitle") or file.name,
            text,
            spans(span for span in structures[layer] if _is_metaphor(layer, _values(span))),
            metadata=json.loads(scan.get("metadata") or "{}"),
            provenance=scan,
            not_shown=json.loads(scan.get("not_shown") or "[]"),
            coder=about.get("documentId", ""),
            sentences=[list(group) for _, group in groupby(tokens, lambda t: bisect_right(starts, t[0]))],
        )
    except ValueError as error:
        raise file.error(f"{error}.") from error


def is_tsv(file: File) -> bool:
    with open_text(file) as text:
        return text.readline(100).startswith("#FORMAT=WebAnno TSV 3")


def read_tsv(file: File) -> LabelReading:
    with open_text(file) as text:
        lines = [line.rstrip("\r\n") for line in text]
    layer, columns = _layer_columns(file, lines)
    sentences: defaultdict[str, list[Word]] = defaultdict(list)
    surplus = 0  # of UTF-16 code units over code points
    for cells in (line.split("\t") for line in lines if line[:1].isdecimal()):
        words = sentences[cells[0].partition("-")[0]]
        values = [re.sub(r"\[\d+\]", "", cell) for cell in cells[columns] if cell != "_"]
        label = bool(values) and _is_metaphor(layer, values)
        if "." in cells[0]:  # a part of the word above
            words[-1] = words[-1]._replace(label=words[-1].label or label)
            continue
        word = re.sub(r"\\(\W|_)", r"\1", cells[2])
        words.append(Word(word, label and is_word(word), int(cells[1].partition("-")[0]) - surplus))
        surplus += sum(character > "\uffff" for character in word)
    yield assemble(file.name, sentences.values())


def _layer_columns(file: File, lines: list[str]) -> tuple[str, slice]:
    """After the token's three, each layer has a column for each feature, and one if it has none."""
    start, layers = 3, {}
    for line in lines:
        if line.startswith("#T_"):
            name, *features = line.partition("=")[2].strip().split("|")
            width = max(1, len(features))
            layers[_short(name)] = slice(start, start + width)
            start += width
    layer = _choose_layer(file, layers)
    return layer, layers[layer]


def _choose_layer(file: File, layers: Collection[str]) -> str:
    if layer := next((name for name in _LAYERS if name in layers), None):
        return layer
    raise file.error("it has no layer called Metaphor. Give the span layer that name, and export again.")


def _values(span: Record) -> Iterator[str]:
    return (value for value in span.values() if isinstance(value, str))


def _is_metaphor(layer: str, values: Iterable[str]) -> bool:
    # Only whole words count, since a 1 or a "false" may be the value of any other feature.
    words = {spelling(part) for value in values for part in value.split("|")}
    if layer == _ANY_SPAN:
        return bool(words & {"metaphor", "metaphorical", "mrw"})
    return not words & {"literal", "nonmetaphor", "notmetaphor", "nonmrw"}


def _short(type_name: str) -> str:
    return type_name.rpartition(".")[2].lower()
