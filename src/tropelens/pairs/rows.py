"""Verdicts as text, JSON Lines or CSV: a row for each pair."""

import codecs
import csv
from collections.abc import Callable, Iterable
from typing import IO

from tropelens.pairs.scorer import Verdict
from tropelens.writers.base import FORMAT_VERSION, printable, to_json
from tropelens.writers.csv import _inert

_VERDICTS = {True: "metaphor", False: "literal", None: "no verdict"}


def write_text(verdicts: Iterable[Verdict], file: IO[bytes]) -> None:
    for verdict in verdicts:
        words = " ".join(f"{verdict.word1} {verdict.word2}".split())
        line = f"{words:<28}  {verdict.relation or '':<14}  {_VERDICTS[verdict.is_metaphor]:<10}"
        if verdict.score is not None:
            line += f"  {verdict.used} {verdict.score:.2f}"
        if verdict.threshold is not None:
            line += f", threshold {verdict.threshold:.2f}"
        if verdict.missing:
            line += f"  (missing: {', '.join(verdict.missing)})"
        file.write(f"{printable(line)}\n".encode())


def write_jsonl(verdicts: Iterable[Verdict], file: IO[bytes]) -> None:
    names = (*Verdict._fields, "format_version")
    for verdict in verdicts:
        file.write(f"{to_json(dict(zip(names, (*verdict, FORMAT_VERSION), strict=True)))}\n".encode())


def write_csv(verdicts: Iterable[Verdict], file: IO[bytes]) -> None:
    if file.seekable() and not file.isatty() and not file.tell():
        file.write(codecs.BOM_UTF8)  # for Excel
    table = csv.writer(codecs.getwriter("utf-8")(file))
    table.writerow((*Verdict._fields, "format_version"))
    table.writerows(
        (
            *(_inert(word1), _inert(word2), *middle, "; ".join(missing), _inert(predicate), _inert(noun)),
            "; ".join([f"{name}={value}" for name, value in evidence.items()]),
            FORMAT_VERSION,
        )
        for word1, word2, *middle, missing, predicate, noun, evidence in verdicts
    )


WRITERS: dict[str, Callable[[Iterable[Verdict], IO[bytes]], None]] = {
    "text": write_text,
    "txt": write_text,
    "jsonl": write_jsonl,
    "csv": write_csv,
}
