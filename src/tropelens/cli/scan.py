"""`tropelens scan`."""

from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tropelens import writers
from tropelens.cli import options, pairs
from tropelens.cli.explain import list_writer
from tropelens.cli.inputs import gather
from tropelens.cli.messages import say
from tropelens.cli.output import choose_format, destination, require_writable, wants_colour
from tropelens.cli.tally import Tally
from tropelens.corpus.inputs import english_frequency
from tropelens.detect.detector import Detector
from tropelens.detect.engines import Engine, Threads
from tropelens.files import replacing
from tropelens.progress import BYTES_WORTH_A_BAR, progress
from tropelens.readers.base import ReadOptions
from tropelens.writers.base import WriteOptions
from tropelens.writers.label_studio import LABELLING_CONFIG


def scan(
    paths: options.Paths = None,
    texts: options.Texts = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", readable=False, help="Write here; the ending picks the format."
        ),
    ] = None,
    format: Annotated[writers.Format | None, Option(case_sensitive=False, help="[default: text]")] = None,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    method: pairs.ScanMethod = None,
    all_words: Annotated[
        bool, Option("--all-words", help="Also mark prepositions and other function words, as MIPVU does.")
    ] = False,
    top: options.Top = None,
    text_column: options.TextColumn = None,
    no_header: options.NoHeader = False,
    metadata: options.Metadata = None,
    name_pattern: options.Pattern = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    language: options.Language = None,
    threads: options.Threads = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Mark the metaphors in files, folders, standard input or a text."""
    output = None if output == Path("-") else output
    format = choose_format(format, output)
    detector = options.load_detector(model, threshold, threads)
    if method:
        detector = pairs.with_method(detector, method, threshold)
    write = list_writer(format, detector, top) if top else writers.writer(format)
    tally = Tally(all_words)
    in_parts = format not in writers.NEED_WHOLE_DOCUMENTS
    reading = ReadOptions(encoding, text_column, not no_header, in_parts, english_frequency)
    collection = gather(
        paths, texts, reading, tally.fail, detector, language, input_format, metadata, name_pattern
    )
    config = output.with_suffix(".labelling.xml") if output and format == "label-studio" else None
    for path in filter(None, (output, config)):
        require_writable(path, [*collection.files, *filter(None, [metadata])])

    sources = iter(collection)
    first = list(islice(sources, 1))
    if not first:  # an earlier output is worth more than an empty one
        raise typer.Exit(1)
    with (
        closing(_engine(detector, scheduler)) as engine,
        destination(output, engine, detector.model) as place,
        progress("Scanning", 1, show=collection.size > BYTES_WORTH_A_BAR) as advance,
    ):
        layout = WriteOptions(
            detector.name,
            detector.threshold,
            all_words,
            colour=wants_colour(output),
            one_document=collection.is_one_text,
            metadata_varies=collection.metadata_varies,
            as_zip=bool(output and output.suffix.lower() == ".zip"),
            scratch=place.scratch,
        )
        write(tally.watch(detector.stream(chain(first, sources), place.engine), advance), place.file, layout)
    if config:
        with replacing(config) as scratch:
            scratch.write_text(LABELLING_CONFIG, "utf-8")
        say(f"The labelling interface for Label Studio is in {config}")
    say(tally)
    raise typer.Exit(1 if tally.failures else 0)


def _engine(detector: Detector, scheduler: str | None) -> Engine:
    if scheduler is None:
        return Threads(detector.model, detector.threads)
    from tropelens.corpus.cluster import Cluster

    return Cluster(scheduler, detector.model)
