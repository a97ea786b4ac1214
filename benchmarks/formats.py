"""What each reader and writer adds to the command's time. Needs the `test` extra."""

import csv
import gzip
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pyarrow.parquet
from common import first_words, scan, speeches
from fpdf import FPDF

from tropelens.writers import Format

ROUNDS_BY_WORDS = {500: 3, 30_000: 1}


def write_inputs(paragraphs: list[str], folder: Path) -> None:
    text, marked_up = "\n\n".join(paragraphs), "".join(f"<p>{escape(p)}</p>\n" for p in paragraphs)
    rows = [{"id": str(number), "text": paragraph} for number, paragraph in enumerate(paragraphs)]
    grid = [["id", "text"], *(list(row.values()) for row in rows)]
    for ending, content in {
        "txt": text,
        "md": text,
        "html": marked_up,
        "xml": f"<TEI><text><body>{marked_up}</body></text></TEI>",
        "jsonl": "\n".join(map(json.dumps, rows)),
    }.items():
        (folder / f"in.{ending}").write_text(content, "utf-8")
    (folder / "in.gz").write_bytes(gzip.compress(text.encode()))
    with ZipFile(folder / "in.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("in.txt", text)
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(grid)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "in.parquet")
    book, document, pdf = openpyxl.Workbook(), docx.Document(), FPDF()
    for row in grid:
        book.active.append(row)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(0, text=text.encode("latin-1", "ignore").decode("latin-1"))
    book.save(folder / "in.xlsx")
    document.save(folder / "in.docx")
    pdf.output(folder / "in.pdf")
    scan(folder / "in.txt", "-o", folder / "in.conllu")


def routes(folder: Path) -> Iterator[tuple[str, Path, str]]:
    yield from ((f"read {path.suffix}", path, "text") for path in sorted(folder.glob("in.*")))
    yield from ((f"write {format}", folder / "in.txt", format) for format in get_args(Format))


def main() -> None:
    for words, rounds in ROUNDS_BY_WORDS.items():
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_inputs(first_words(speeches(), words), folder)
            times = {
                name: min(scan(path, "--format", format, "-o", folder / "out").seconds for _ in range(rounds))
                for name, path, format in routes(folder)
            }
        plain = (times.pop("read .txt") + times.pop("write text")) / 2
        print(f"{words:,} words; plain text in and out takes {plain:.2f} s")
        print("\n".join(f"  {name:20} {time / plain - 1:+.0%}" for name, time in times.items()), flush=True)


if __name__ == "__main__":
    main()
