"""`tropelens reproduce 2020`."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

from tropelens.cli import options, verbs
from tropelens.cli.messages import counted, print_table, say
from tropelens.errors import needs_extra
from tropelens.verbs.settings import ENCODER, authors_settings, settings_for
from tropelens.writers.base import printable, to_json

if TYPE_CHECKING:
    from tropelens.reproduce.protocol_2020 import VerbSet
    from tropelens.reproduce.tables_2020 import Gain, LevelCell, Line

_LEVELS = "levels"


def reproduce_2020(
    tables: Annotated[
        list[str] | None,
        Argument(metavar="TABLE", help="levels, mohx, mohx-shuffled, vua or trofi. [default: all]"),
    ] = None,
    encoder: Annotated[
        str, Option(metavar="NAME", help="A Hugging Face encoder, or a folder with ELMo's two files.")
    ] = ENCODER,
    vectors: verbs.VectorsFile = None,
    row: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only this row, such as baseline or context+static+visibility."),
    ] = None,
    seeds: Annotated[int, Option(min=1, max=100, metavar="N")] = 3,
    authors: verbs.AuthorsSettings = False,
    cache: verbs.CacheFolder = None,
    train: Annotated[bool, Option(help="Make the runs that are not in the cache.")] = True,
    format: options.ReportFormat = "text",
) -> None:
    """Print Kehat & Pustejovsky's three tables beside ours. After an interruption, run the same command."""
    from tropelens.reproduce import tables_2020 as paper
    from tropelens.reproduce.protocol_2020 import verb_set

    known = [_LEVELS, *paper.TITLES]
    names = _chosen("table", tables or known, known)
    rows = _chosen(
        "row", row or (paper.WITH_STATIC if vectors else paper.WITHOUT_STATIC), get_args(paper.Row)
    )
    if not vectors and any("static" in name for name in rows):
        raise options.usage_error("a row with static vectors needs --vectors.")
    runs = None
    if names != [_LEVELS] and rows != ["baseline"]:
        with needs_extra("train"):
            from tropelens.reproduce.runs_2020 import Runs
            from tropelens.verbs.context import Context
        settings = authors_settings if authors else settings_for
        runs = Runs(Context(encoder), vectors, verbs.cache_folder(cache), settings)
        if format == "text":
            static = vectors.name if vectors else "none (see --vectors)"
            print(printable(f"Context: {encoder}, frozen. Static: {static}. The paper has ELMo and GloVe.\n"))

    for name in names:
        if name == _LEVELS:
            _show_levels(list(paper.levels()), format)
            continue
        data = verb_set(name)
        predictions: dict[paper.Row, dict[int, Any]] = {}
        for label in rows:
            for seed in range(seeds):
                if label == "baseline":
                    predictions.setdefault(label, {})[seed] = data.lexical_baseline(seed)
                elif runs and (train or runs.path(data, label, seed).exists()):
                    predictions.setdefault(label, {})[seed] = runs.predictions(data, label, seed)
        if missing := len(rows) * seeds - sum(map(len, predictions.values())):
            say(f"{name}: left out {counted(missing, 'run')} not in the cache")
        lines, gains = list(paper.lines(data, predictions)), list(paper.gains(data, predictions))
        if format == "jsonl":
            _print_json(name, map(_flat, lines))
            _print_json(name, (gain._asdict() for gain in gains))
        else:
            _print_scores(paper.TITLES[name], data, lines, gains, paper.OTHER_SYSTEMS.get(name, {}))


def _chosen(kind: str, typed: Sequence[str], known: Sequence[str]) -> list[Any]:
    for name in typed:
        if name.lower() not in known:
            raise options.usage_error(f"there is no {kind} {name!r}. Choose from {', '.join(known)}.")
    return list(dict.fromkeys(name.lower() for name in typed))


def _show_levels(cells: "list[LevelCell]", format: str) -> None:
    if format == "jsonl":
        _print_json(_LEVELS, (cell._asdict() for cell in cells))
        return
    print("Table 1: concreteness level (Diff/Range%)")
    rows = [(cell.corpus, cell.ratings, f"{cell.level:.2f}", f"{cell.paper:.2f}") for cell in cells]
    print_table(("corpus", "ratings", "level", "paper"), rows, "<<>>")
    print(flush=True)


def _print_scores(
    title: str, data: "VerbSet", lines: "list[Line]", gains: "list[Gain]", others: dict[str, float]
) -> None:
    print(f"{title} ({len(data.rows):,} items)")
    rows = [
        (
            line.row,
            *(f"{figure:.1f}" for figure in line.scores),
            " ".join(f"{f1:.1f}" for f1 in line.f1_by_seed),
            *([f"{figure:g}" for figure in line.paper] if line.paper else [""] * 3),
        )
        for line in lines
    ]
    print_table(("", "P", "R", "F1", "F1 by seed", "paper's P", "R", "F1"), rows, "<>>>>>>>")
    for row, over, seeds, gain, low, high in gains:
        print(
            f"Gain from {row.removeprefix(over + '+')} over {over}: {gain:+.1f} F1 "
            f"(95% interval {low:+.1f} to {high:+.1f}, {counted(seeds, 'seed')})"
        )
    if others:
        print("Published F1:", "; ".join(f"{system} {f1}" for system, f1 in others.items()))
    print(flush=True)


def _flat(line: "Line") -> dict[str, object]:
    by_seed = [round(f1, 4) for f1 in line.f1_by_seed]
    paper = line.paper._asdict() if line.paper else None
    return {"row": line.row, **line.scores._asdict(), "f1_by_seed": by_seed, "paper": paper}


def _print_json(table: str, records: Iterable[dict[str, object]]) -> None:
    for record in records:
        rounded = {
            key: round(value, 4) if isinstance(value, float) else value for key, value in record.items()
        }
        print(to_json({"table": table, **rounded}), flush=True)
