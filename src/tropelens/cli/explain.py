"""`tropelens explain`, and the ranked list of `tropelens scan --top`."""

from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from tropelens.cli import options
from tropelens.cli.inputs import gather
from tropelens.cli.messages import say
from tropelens.cli.options import usage_error
from tropelens.cli.output import destination, require_writable, wants_colour
from tropelens.cli.tally import Tally
from tropelens.corpus.inputs import english_frequency
from tropelens.detect.detector import Detector
from tropelens.detect.engines import Threads
from tropelens.errors import TropelensError
from tropelens.progress import BYTES_WORTH_A_BAR, progress
from tropelens.readers.base import ReadOptions
from tropelens.writers import BY_ENDING, Format, Writer
from tropelens.writers.base import WriteOptions


def explain(
    paths: options.Paths = None,
    texts: options.Texts = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="Write here: a .txt or .jsonl file."),
    ] = None,
    format: Annotated[
        Literal["text", "jsonl"] | None, Option(case_sensitive=False, help="[default: text]")
    ] = None,
    top: options.Top = None,
    domains: options.Domains = None,
    paraphrase: Annotated[
        bool, Option("--paraphrase", help="Add literal paraphrases. Needs the paraphrase extra.")
    ] = False,
    language_model: Annotated[
        str | None, Option(metavar="MODEL", help="Paraphrase with this masked language model.")
    ] = None,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    all_words: Annotated[
        bool, Option("--all-words", help="Also explain prepositions and other function words.")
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
    """Say of each metaphor what it is applied to, where it comes from and how fresh it is."""
    from tropelens.explanation import Inventory, Paraphraser
    from tropelens.explanation.writer import ExplanationWriter

    output = None if output == Path("-") else output
    chosen = format or (BY_ENDING.get(output.suffix.lower()) if output else "text")
    detector = options.load_detector(model, threshold, threads)
    as_text = _checked(chosen, detector) == "text"
    try:
        inventory = Inventory.read(domains) if domains else None
    except TropelensError as error:
        raise usage_error(error) from error
    tally = Tally(all_words)
    reading = ReadOptions(encoding, text_column, not no_header, True, english_frequency)
    collection = gather(
        paths, texts, reading, tally.fail, detector, language, input_format, metadata, name_pattern
    )
    if output:
        require_writable(output, [*collection.files, *filter(None, [metadata, domains])])

    sources = iter(collection)
    first = list(islice(sources, 1))
    if not first:  # an earlier output is worth more than an empty one
        raise typer.Exit(1)
    paraphraser = Paraphraser(detector, language_model) if paraphrase or language_model else None
    write = ExplanationWriter("cards" if as_text else "jsonl", top, inventory, paraphraser)
    with (
        closing(Threads(detector.model, detector.threads)) as engine,
        destination(output, engine, detector.model) as place,
        progress("Explaining", 1, show=bool(paraphraser) or collection.size > BYTES_WORTH_A_BAR) as advance,
    ):
        results = tally.watch(detector.stream(chain(first, sources), place.engine), advance)
        colour, is_one = wants_colour(output), collection.is_one_text
        write(results, place.file, WriteOptions(detector.name, detector.threshold, all_words, colour, is_one))
    say(tally)
    raise typer.Exit(1 if tally.failures else 0)


def list_writer(format: Format, detector: Detector, top: int) -> Writer:
    from tropelens.explanation.writer import ExplanationWriter

    return ExplanationWriter("list" if _checked(format, detector) == "text" else "jsonl", top)


def _checked(format: str | None, detector: Detector) -> str:
    if (language := detector.model.manifest.language) != "en":
        raise usage_error(f"explanations and --top are for English, and this model is for {language!r}.")
    if format not in ("text", "jsonl"):
        raise usage_error("explanations and --top are written as text (.txt) or jsonl (.jsonl) only.")
    return format
