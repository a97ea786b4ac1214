"""`tropelens reproduce 2016`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from tropelens.cli import options
from tropelens.cli.messages import print_table, say
from tropelens.cli.output import require_writable
from tropelens.cli.pairs_space import ReadSpace
from tropelens.writers.base import printable, to_json

if TYPE_CHECKING:
    from tropelens.reproduce.pairs_2016 import Result

_HEADER = ("method", "P", "R", "F1", "accuracy", "coverage", "AUC", "no-vector F1", "paper's P / R / F1")
_NOTES = """
Means over {draws} draws of 80 development pairs; ± is the standard deviation. A pair with no verdict counts
as called literal. Coverage is the share of pairs that a method scored itself, and AUC is on those. The rest
went to its stand-in, if it has one. No-vector F1 comes from calling just that rest metaphors."""


def reproduce_2016(
    space: ReadSpace = None,
    draws: Annotated[int, Option(min=1, max=1000, metavar="N", help="Of development pairs.")] = 20,
    by: Annotated[
        Literal["accuracy", "f1"], Option(case_sensitive=False, help="What the thresholds maximise.")
    ] = "accuracy",
    plot: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Plot the scores as PNG, SVG or PDF.")
    ] = None,
    format: options.ReportFormat = "text",
) -> None:
    """Shutova, Kiela & Maillard's tables for word pairs, beside the paper's own figures."""
    from tropelens.pairs import Space
    from tropelens.reproduce import pairs_2016 as paper

    vectors = Space.load(space) if space else Space.load()
    if plot:
        require_writable(plot, [])
        if plot.suffix.lower() not in {".png", ".svg", ".pdf"}:
            raise options.usage_error(f"end the plot {plot} in .png, .svg or .pdf.")
    experiment = paper.Experiment(vectors, draws, by)
    if plot:
        from tropelens.reproduce.pairs_plot import plot_distributions

        plot_distributions(experiment, plot)
    titles = {
        paper.MOH: "Table 1: MOH",
        paper.TSV_TEST: "Table 2: TSV-TEST",
        paper.TSV_TRAIN: "The rest of TSV-TRAIN",
    }
    tables = {title: list(experiment.table(data)) for data, title in titles.items()}
    stability = list(map(experiment.stability, paper.PUBLISHED_STABILITY))
    if format == "jsonl":
        records = [row._asdict() for rows in tables.values() for row in rows]
        print(
            "\n".join(map(to_json, records + [{"data": "stability", **row._asdict()} for row in stability]))
        )
        return
    for name, part in (("Linguistic", vectors.linguistic), ("Visual", vectors.visual)):
        print(printable(f"{name}: {part}" + "".join(f", {key} {value}" for key, value in part.about.items())))
    for title, rows in tables.items():
        print(f"\n{title}, {rows[0].pairs:,} pairs")
        print_table(_HEADER, map(_cells, rows), "<>>>>>>>>")
    print("\nThreshold stability, over 1 to 10 portions of TSV-TRAIN")
    cells = [(method, *map(_figure, figures)) for method, *figures in stability]
    print_table(("method", "threshold", "deviation", "paper's deviation"), cells, "<>>>")
    print(_NOTES.format(draws=draws))
    say(f"Wrote {plot}" if plot else "To plot the scores, add --plot FILE.")


def _cells(row: "Result") -> tuple[str, ...]:
    return (
        row.method,
        *map(_figure, (row.precision, row.recall)),
        f"{row.f1:.2f} ±{row.f1_deviation:.2f}",
        *map(_figure, (row.accuracy, row.coverage, row.auc, row.no_vector_f1)),
        " / ".join(map(_figure, row.published or ())),
    )


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
