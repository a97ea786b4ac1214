"""`tropelens report`."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tropelens.cli import options
from tropelens.cli.inputs import gather
from tropelens.cli.messages import say
from tropelens.cli.output import destination, require_writable
from tropelens.cli.tally import Tally
from tropelens.corpus.inputs import english_frequency
from tropelens.detect.engines import Threads
from tropelens.errors import TropelensError
from tropelens.files import is_stream
from tropelens.labels.base import Labelled
from tropelens.progress import progress
from tropelens.readers.base import ReadOptions
from tropelens.source import Source

log = logging.getLogger(__name__)

MOST_CHARACTERS = 50_000_000
"""A report holds its whole text, and a browser must be able to open it."""


def report(
    paths: options.Paths = None,
    texts: options.Texts = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", readable=False, help="The HTML file to write.")
    ] = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Compare the groups in this column.")] = None,
    date: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates. [default: one called date or year]")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="[default: from the input's name]")] = None,
    domains: options.Domains = None,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    all_words: Annotated[
        bool, Option("--all-words", help="Also count prepositions and other function words, as MIPVU does.")
    ] = False,
    text_column: options.TextColumn = None,
    no_header: options.NoHeader = False,
    metadata: options.Metadata = None,
    name_pattern: options.Pattern = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    language: options.Language = None,
    threads: options.Threads = None,
) -> None:
    """Write one HTML file of findings, from documents or from saved or corrected results."""
    from tropelens.explanation import Inventory
    from tropelens.labels.formats import saved_results
    from tropelens.report.entries import Counts, Entry, Origin
    from tropelens.report.groups import find_column
    from tropelens.report.render import render

    output = _checked_output(output)
    detector = options.load_detector(model, threshold, threads)
    try:
        inventory = Inventory.read(domains) if domains else None
    except TropelensError as error:
        raise options.usage_error(error) from error
    tally, counts = Tally(all_words), Counts(all_words, detector.model.manifest.language, inventory)
    first_reader = None if text_column or no_header else saved_results
    reading = ReadOptions(encoding, text_column, not no_header, False, english_frequency, first_reader)
    collection = gather(
        paths, texts, reading, tally.fail, detector, language, input_format, metadata, name_pattern
    )
    if output:
        require_writable(output, [*collection.files, *filter(None, [metadata])])

    # All is read before any is scanned, so that a refusal costs seconds rather than a scan.
    documents = [
        counts.saved(source, threshold) if isinstance(source, Labelled) else source
        for source in _within_limit(collection)
    ]
    if not documents:
        raise typer.Exit(1)
    try:
        by, date = (column and find_column(documents, column) for column in (by, date))
    except TropelensError as error:
        raise options.usage_error(error) from error
    if repeated := [name for name, times in Counter(d.name for d in documents).items() if times > 1]:
        log.warning("%d document(s) are counted more than once, such as %s", len(repeated), repeated[0])

    unscanned = [document for document in documents if isinstance(document, Source)]
    origin = Origin(detector.name, detector.threshold)
    with (
        closing(Threads(detector.model, detector.threads)) as engine,
        destination(output, engine, detector.model) as place,
        progress("Scanning", 1, show=bool(unscanned)) as advance,
    ):
        results = tally.watch(detector.stream(unscanned, place.engine), advance)
        entries = [
            d if isinstance(d, Entry) else counts.entry(*next(iter(results)), origin) for d in documents
        ]
        place.file.write(render(entries, counts, title or _title(paths), by, date).encode())
    tally.documents = len(entries)
    tally.words = sum(entry.density.words for entry in entries)
    tally.metaphors = sum(entry.density.metaphors for entry in entries)
    say(tally)
    raise typer.Exit(1 if tally.failures else 0)


def _checked_output(output: Path | None) -> Path | None:
    if output is None or output == Path("-"):
        if sys.stdout.isatty():
            raise options.usage_error("a report is not for a terminal. Name a file with -o report.html")
        return None
    if output.suffix.lower() not in {".html", ".htm"} and not is_stream(output):
        raise options.usage_error(f"a report is a web page, so end {output} in .html")
    return output


def _within_limit(sources: Iterable[Source]) -> Iterator[Source]:
    characters = 0
    for source in sources:
        characters += len(source.text)
        if characters > MOST_CHARACTERS:
            raise TropelensError(
                f"A report holds up to {MOST_CHARACTERS:,} characters of text, and {source.name} takes it "
                "past that. Report on a part, or use `tropelens scan`, which has no limit."
            )
        yield source


def _title(paths: list[Path] | None) -> str:
    name = paths[0].resolve().stem if paths and len(paths) == 1 and paths[0] != Path("-") else ""
    return f"Metaphor in {name}" if name else "Metaphor report"
