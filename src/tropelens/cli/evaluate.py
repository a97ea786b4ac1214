"""`tropelens evaluate`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument

from tropelens.cli import options
from tropelens.cli.messages import print_table
from tropelens.data.examples import Parse
from tropelens.data.treebank import read_treebank
from tropelens.detect.detector import Detector
from tropelens.evaluation.benchmarks import BENCHMARKS, own_benchmark
from tropelens.evaluation.scoring import Scanned, score_items
from tropelens.evaluation.syntax import score_syntax
from tropelens.progress import progress
from tropelens.writers.base import printable, to_json

TREEBANK = "ud-ewt"
_NAMES = {name.replace("-", ""): name for name in (*BENCHMARKS, TREEBANK)}


def evaluate(
    benchmarks: Annotated[
        list[str] | None,
        Argument(
            metavar="BENCHMARK",
            help=f"{', '.join(_NAMES.values())}, or a file of your own labels. [default: all]",
        ),
    ] = None,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    format: options.ReportFormat = "text",
) -> None:
    """Score a model on your own labels, or on public benchmarks, which are downloaded when first needed."""
    detector = options.load_detector(model, threshold)
    everything = [*BENCHMARKS, *([TREEBANK] if detector.model.manifest.pos_tags else [])]
    names = [_benchmark(name) for name in benchmarks or everything]
    if format == "text":
        print(printable(f"Model {detector.name}, threshold {detector.threshold}"))
    scanned: Scanned = {}
    with progress("Evaluating", len(names)) as advance:
        for name in names:
            if name == TREEBANK:
                _syntax(detector, name, format == "jsonl")
            else:
                _metaphor(detector, name, format == "jsonl", scanned)
            advance(1)


def _benchmark(typed: str) -> str:
    if name := _NAMES.get("".join(filter(str.isalnum, typed.lower()))):
        return name
    if os.path.exists(typed):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return typed
    raise options.usage_error(
        f"there is no benchmark or file {typed!r}. Choose from {', '.join(_NAMES.values())}."
    )


def _metaphor(detector: Detector, name: str, as_json: bool, scanned: Scanned) -> None:
    benchmark = BENCHMARKS.get(name) or own_benchmark(Path(name))
    results = list(score_items(detector, list(benchmark.read()), scanned))
    if as_json:
        for result in results:
            published = {"published": benchmark.published} if result is results[0] else {}
            _print_json(detector, name, result._asdict() | published)
        return
    print(printable(f"\n{name}: {benchmark.description}"))
    rows = [
        (
            result.subset,
            f"{result.items:,}",
            *(f"{figure:.1f}" for figure in (result.precision, result.recall, result.f1)),
            f"{result.f1_low:.1f} to {result.f1_high:.1f}",
            f"{result.always_metaphor_f1:.1f}",
        )
        for result in results
    ]
    print_table(("", "items", "P", "R", "F1", "95% interval", "always-metaphor F1"), rows, "<>>>>>>")
    print(f"Calibration error: {results[0].calibration_error:.3f}")
    if benchmark.published:
        print("Published F1:", "; ".join(f"{system} {f1}" for system, f1 in benchmark.published.items()))


def _syntax(detector: Detector, name: str, as_json: bool) -> None:
    if not detector.model.manifest.pos_tags:
        raise options.usage_error(f"{name} needs a model that was trained with syntax.")
    examples = read_treebank()
    found = map(Parse.of, detector.scan_tokens(example.words for example in examples))
    results = score_syntax(zip(filter(None, (example.parse for example in examples)), found, strict=True))
    if as_json:
        for result in results:
            _print_json(detector, name, result._asdict())
        return
    print(f"\n{name}: syntax on the English Web Treebank, from its own words")
    print_table(("", "items", "%"), [(r.measure, f"{r.items:,}", f"{r.score:.1f}") for r in results], "<>>")


def _print_json(detector: Detector, name: str, figures: dict[str, object]) -> None:
    rounded = {key: round(value, 4) if isinstance(value, float) else value for key, value in figures.items()}
    print(to_json({"benchmark": name, "model": detector.name, "threshold": detector.threshold, **rounded}))
