"""The arguments that several commands share, and turning them into objects."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from tropelens.corpus.inputs import embedded_lexicon
from tropelens.detect.detector import Detector, load
from tropelens.detect.folder import find_model
from tropelens.errors import TropelensError
from tropelens.readers.formats import READERS
from tropelens.visibility import Lexicon
from tropelens.writers.base import printable


def usage_error(message: object) -> Exception:
    """Exits with status 2."""
    return typer.BadParameter(printable(str(message)))


def _known_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "ascii")
    except LookupError as error:
        raise usage_error(f"there is no text encoding called {name!r}") from error
    return name


def _known_format(name: str | None) -> str | None:
    kind = name and name.lower().removeprefix(".")
    if kind and f".{kind}" not in READERS:
        raise usage_error(f"choose from {', '.join(suffix[1:] for suffix in READERS if suffix)}")
    return kind


Paths = Annotated[
    list[Path] | None,
    Argument(metavar="PATH", readable=False, help="Files, folders and archives; - is standard input."),
]
Texts = Annotated[list[str] | None, Option("--text", metavar="TEXT", help="A text given in place of a file.")]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The column of a table that holds the text.")]
NoHeader = Annotated[
    bool, Option("--no-header", help="Tables have no header; columns are column_1 and so on.")
]
Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME", callback=_known_encoding, help="For text that is not UTF-8, UTF-16 or Windows-1252."
    ),
]
InputFormat = Annotated[
    str | None,
    Option(
        metavar="ENDING", callback=_known_format, help="Read the input as if it had this ending, such as csv."
    ),
]
Metadata = Annotated[
    Path | None,
    Option(metavar="TABLE", exists=True, dir_okay=False, help="Join this table's columns by file name."),
]
Pattern = Annotated[
    str | None, Option(metavar="PATTERN", help="Take metadata from file names, as in '{year}-{speaker}'.")
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Vouch that the text is in this language, and skip the check.")
]
Model = Annotated[str, Option(metavar="MODEL", help="'base', 'large', or a model folder.")]
Domains = Annotated[
    Path | None, Option(metavar="TABLE", exists=True, dir_okay=False, help="Your own inventory of domains.")
]
Threshold = Annotated[
    float | None,
    Option(metavar="T", help="The score from which a word is a metaphor. [default: the model's]"),
]
Top = Annotated[int | None, Option(min=1, metavar="N", help="Only the N freshest metaphors, each word once.")]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="[default: one for each core]")]
ReportFormat = Annotated[Literal["text", "jsonl"], Option()]
LexiconFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="From `visibility build`. [default: the embedded one]",
    ),
]


def load_lexicon(path: Path | None) -> Lexicon:
    return Lexicon.load(path) if path else embedded_lexicon()


def model_folder(model: str) -> Path:
    try:
        return find_model(model)
    except TropelensError as error:
        raise usage_error(error) from error


def load_detector(model: str, threshold: float | None = None, threads: int | None = None) -> Detector:
    try:
        return load(model, threshold=threshold, threads=threads)
    except (TropelensError, ValueError) as error:
        raise usage_error(error) from error
