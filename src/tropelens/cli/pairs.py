"""`tropelens pairs`: scoring pairs. The commands that make a space are in `pairs_space`."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from tropelens.cli import options, pairs_space
from tropelens.cli.messages import complain, counted, print_table, say
from tropelens.cli.output import require_writable
from tropelens.corpus.collection import STANDARD_INPUT
from tropelens.detect.detector import Detector
from tropelens.errors import TropelensError
from tropelens.files import replacing
from tropelens.readers.formats import is_document

if TYPE_CHECKING:
    from tropelens.pairs import Scorer
    from tropelens.pairs.queries import Query

app = typer.Typer(help="Judge word pairs by the 2016 paper.", no_args_is_help=True, rich_markup_mode=None)

Method = Annotated[
    str | None,
    Option(
        metavar="M",
        help="best, wordcos, phrascos1 to 3, those four with visual- before them, wordmid, phrasmid, "
        "wordlate, phraslate or mixlate. [default: best; with --space, mixlate]",
    ),
]
ScanMethod = Annotated[
    str | None, Option(metavar="M", help="Judge only word pairs, by a method of `tropelens pairs score`.")
]
Relation = Annotated[
    str | None,
    Option(
        metavar="R",
        help="adjective-noun, verb-object, verb-subject or subject-verb, as the words are ordered. "
        "[default: a column's, or the tagger's]",
    ),
]
_Format = Literal["text", "jsonl", "csv"]


@app.command()
def score(
    pairs: Annotated[
        list[str] | None,
        Argument(
            metavar="PAIR|FILE", help='"bright idea", a list or table of pairs, or - for standard input.'
        ),
    ] = None,
    method: Method = None,
    relation: Relation = None,
    space: pairs_space.ReadSpace = None,
    thresholds: Annotated[
        Path | None, Option(metavar="FILE", exists=True, dir_okay=False, help="From `pairs fit`.")
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="T", min=-1, max=1, help="One threshold for every pair.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", readable=False)] = None,
    format: Annotated[_Format | None, Option(case_sensitive=False, help="[default: text]")] = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Say whether each pair is metaphorical, and on what evidence."""
    from tropelens.pairs import rows
    from tropelens.pairs.scorer import NOT_TWO_WORDS, Verdict
    from tropelens.pairs.thresholds import chain as stand_ins
    from tropelens.pairs.thresholds import load_thresholds

    if not pairs and sys.stdin.isatty():
        raise options.usage_error('name a file, or give a pair such as "bright idea"')
    inputs = list(map(_pair_or_file, pairs or ["-"]))
    output = None if output == Path("-") else output
    if output:
        require_writable(output, [*_files(space), *(p for p in (*inputs, thresholds) if isinstance(p, Path))])
    if not (write := rows.WRITERS.get(format or (output and output.suffix.lower()[1:]) or "text")):
        raise options.usage_error(f"end {output} in .jsonl, .csv or .txt, or add --format.")
    scorer = _scorer(method, space, threads)
    if thresholds:
        scorer.thresholds = _merged(scorer.thresholds, load_thresholds(thresholds))
    if threshold is not None:
        scorer.thresholds = {
            name: {"verb": threshold, "adjective": threshold} for name in stand_ins(scorer.method)
        }
    if not scorer.thresholds:
        complain("this space has no thresholds, so there are no verdicts. Run `tropelens pairs fit`.")

    failures = 0

    def checked(verdicts: Iterator[Verdict]) -> Iterator[Verdict]:
        nonlocal failures
        for number, verdict in enumerate(verdicts, 1):
            if verdict.missing is NOT_TWO_WORDS:
                failures += 1
                complain(
                    f"pair {number} is not two words: {f'{verdict.word1} {verdict.word2}'.strip()[:60]!r}"
                )
            yield verdict

    verdicts = checked(scorer.score(_queries(inputs, relation, encoding)))
    first = next(verdicts)  # an error in the first file comes before any header
    with ExitStack() as stack:
        file = (
            stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
            if output
            else sys.stdout.buffer
        )
        write(chain([first], verdicts), file)
        file.flush()
    raise typer.Exit(1 if failures else 0)


@app.command()
def fit(
    labelled: Annotated[Path, Argument(metavar="FILE", help="Pairs, each with a label of 1 or 0.")],
    method: Method = None,
    by: Annotated[Literal["accuracy", "f1"], Option(case_sensitive=False)] = "accuracy",
    relation: Relation = None,
    space: pairs_space.ReadSpace = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="[default: into the space]"),
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Fit the thresholds of a method, and of its stand-ins, on your own labelled pairs."""
    from tropelens.pairs.space import THRESHOLDS
    from tropelens.pairs.thresholds import save_thresholds

    if output:
        require_writable(output, [labelled, *(file for file in _files(space) if file.name != THRESHOLDS)])
    scorer = _scorer(method, space)
    queries = [q for q in _queries([labelled], relation, encoding, labelled=True) if q.label is not None]
    fitted = scorer.fit(queries, by)
    cells = [(name, kind, f"{cut:.4f}") for name, cuts in fitted.items() for kind, cut in cuts.items()]
    print_table(("method", "pairs with", "threshold"), cells, "<<>")
    if target := output or (space and space / THRESHOLDS):
        save_thresholds(fitted if output else _merged(scorer.thresholds, fitted), target)
    say(
        f"Fitted on {counted(len(queries), 'pair')}. "
        + (f"Wrote {target}" if target else "To keep them, add -o FILE.")
    )


app.add_typer(pairs_space.app)


def with_method(detector: Detector, method: str, threshold: float | None) -> Detector:
    """For `tropelens scan --method`."""
    from tropelens.pairs import PairDetector

    if threshold is not None:
        raise options.usage_error("a pair method has thresholds of its own. Leave out --threshold.")
    try:
        return PairDetector(detector, _scorer(method, None, detector.threads))
    except TropelensError as error:
        raise options.usage_error(error) from error


def _scorer(method: str | None, space: Path | None, threads: int | None = None) -> "Scorer":
    from tropelens.pairs import Scorer, Space

    name = method.lower() if method else "mixlate" if space else "best"
    try:
        return Scorer(name, Space.load(space) if space else None, threads)
    except TropelensError as error:
        raise options.usage_error(error) from error


def _pair_or_file(argument: str) -> Path | str:
    path = Path(argument)
    if argument and (path == STANDARD_INPUT or os.path.exists(path)):  # noqa: PTH110 (it may be too long)
        return path
    if (
        len(argument.replace(",", " ").split()) != 2
        or (path.suffix and is_document(argument))
        or "/" in argument
    ):
        raise options.usage_error(
            f'{argument[:80]!r} is neither a file nor two words in quotes, as "bright idea".'
        )
    return argument


def _queries(
    inputs: list[Path | str], relation: str | None, encoding: str | None, labelled: bool = False
) -> Iterator["Query"]:
    from tropelens.pairs.queries import Query, relation_named

    try:
        relation = relation and relation_named(relation)
    except TropelensError as error:
        raise options.usage_error(error) from error
    for item in inputs:
        queries = (
            pairs_space.queries_in(item, encoding, labelled, relation) if isinstance(item, Path) else None
        )
        yield from queries or [Query.of(str(item))._replace(relation=relation)]


def _files(space: Path | None) -> list[Path]:
    return list(space.iterdir()) if space else []


def _merged(
    old: dict[str, dict[str, float]], new: dict[str, dict[str, float]]
) -> dict[str, dict[str, float]]:
    return {method: old.get(method, {}) | new.get(method, {}) for method in old | new}
