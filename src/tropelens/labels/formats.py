"""Telling from its content whether a file holds labels, and in which format."""

import codecs
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath

from tropelens.errors import TropelensError
from tropelens.labels import conllu, inception, label_studio, lines, sentences, tables
from tropelens.labels.base import LabelReading
from tropelens.readers.base import File
from tropelens.readers.formats import READERS, TABLES, table_records
from tropelens.readers.table import Record

_OPENINGS = {b'{"doc": ': ".jsonl", b"doc,sentence,position,": ".csv", b"# newdoc id = ": ".conllu"}
_NO_LABELS = (
    "it holds no labels that can be read. A table of labels needs the columns sentence, text and "
    "is_metaphor, as `tropelens scan` writes them, or else sentence, index and label. CoNLL-U needs "
    "Metaphor=Yes in MISC. A file with a token on each line needs a label such as 1, 0, B-METAPHOR or O."
)


def saved_results(file: File, ending: str) -> LabelReading | None:
    """The documents of a file that labels running text. None for any other, which is then text to scan."""
    return _recognised(file, ending, only_labels=False)


def labels(file: File, ending: str) -> LabelReading:
    """The documents of a file that must hold labels."""
    if reading := _recognised(file, ending, only_labels=True):
        return reading
    raise file.error(_NO_LABELS)


def _recognised(file: File, ending: str, only_labels: bool) -> LabelReading | None:
    if PurePath(file.name).match("exportedproject*.json"):
        raise file.error(
            "this is the backup of a whole INCEpTION project, with the texts as they were imported. "
            "Unpack it, and name its folder `curation` or `annotation`."
        )
    if READERS.get(ending, "plain") == "plain":  # such as what `scan` sends down a pipe
        start = file.data.read(32).removeprefix(codecs.BOM_UTF8)
        ending = next((own for opening, own in _OPENINGS.items() if start.startswith(opening)), ending)
    reader = READERS.get(ending, "plain")
    if ending == ".xmi":
        return inception.read_xmi(file)
    if ending in {".conllu", ".conll"} and (verdicts := conllu.verdicts(file)):
        return conllu.read(file, verdicts)
    is_text = reader in {"plain", "delimited"}
    if is_text and inception.is_tsv(file):
        return inception.read_tsv(file)
    if reader in TABLES or (is_text and only_labels):
        table = "delimited" if is_text else reader
        if reading := _from_records(file, table, only_labels):
            return reading
    layout = lines.find_layout(file) if is_text else None
    return layout and lines.read(file, layout)


def _from_records(file: File, reader: str, only_labels: bool) -> LabelReading | None:
    first = _first_record(file, reader)

    def records() -> Iterator[Record]:
        file.data.seek(0)
        yield from table_records(file, reader)

    if sentences.has_tokens(first):
        return sentences.read(file, records())
    if inception.is_cas(first):
        return inception.read_json(file, records())
    if label_studio.is_task(first):
        return label_studio.read(file, records())
    if tables.has_targets(first):
        return tables.read_targets(file, first, records()) if only_labels else None
    if tables.has_words(first):
        about = import_module("tropelens.readers.workbook").about(file) if reader == "workbook" else {}
        return tables.read_words(file, first, records(), about)
    return None


def _first_record(file: File, reader: str) -> Record:
    records = table_records(file, reader)
    try:
        return next(records, {})
    except TropelensError:
        if reader != "delimited":
            raise
        return {}  # a file with a token on each line need not pass as a table
    finally:
        records.close()
