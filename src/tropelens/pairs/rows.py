"""Verdicts as text, JSON Lines or CSV: a row for each pair."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import IO

from tropelens.pairs.scorer import Verdict
from tropelens.writers.base import FORMAT_VERSION, printable, to_json
from tropelens.writers.csv import inert, write_rows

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
    """Words and names recur, so each is encoded once."""
    json = lru_cache(maxsize=2**16, typed=True)(to_json)
    for (
        word1,
        word2,
        relation,
        score,
        verdict,
        cut,
        method,
        used,
        missing,
        predicate,
        noun,
        parts,
    ) in verdicts:
        evidence = ", ".join([f'"{name}": {value}' for name, value in parts.items()])
        file.write(
            f'{{"word1": {json(word1)}, "word2": {json(word2)}, "relation": {json(relation)}, '
            f'"score": {"null" if score is None else score}, "is_metaphor": {json(verdict)}, '
            f'"threshold": {json(cut)}, "method": "{method}", "used": {json(used)}, '
            f'"missing": {json(missing)}, "predicate": {json(predicate)}, "noun": {json(noun)}, '
            f'"evidence": {{{evidence}}}, "format_version": {FORMAT_VERSION}}}\n'.encode()
        )


def write_csv(verdicts: Iterable[Verdict], file: IO[bytes]) -> None:
    @lru_cache(maxsize=2**16, typed=True)
    def cell(value: object) -> str:
        text = inert("; ".join(value) if isinstance(value, tuple) else value)
        csv.writer(line := io.StringIO()).writerow([text, ""])
        return line.getvalue().removesuffix(",\r\n")

    write_rows([(*Verdict._fields, "format_version")], file)
    for verdict in verdicts:
        score = "" if verdict.score is None else str(verdict.score)
        evidence = "; ".join([f"{name}={value}" for name, value in verdict.evidence.items()])
        cells = [*map(cell, verdict[:3]), score, *map(cell, verdict[4:-1]), evidence]
        file.write(f"{','.join(cells)},{FORMAT_VERSION}\r\n".encode())


WRITERS: dict[str, Callable[[Iterable[Verdict], IO[bytes]], None]] = {
    "text": write_text,
    "txt": write_text,
    "jsonl": write_jsonl,
    "csv": write_csv,
}
