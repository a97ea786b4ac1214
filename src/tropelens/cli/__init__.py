"""The `tropelens` command."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from tropelens import __version__
from tropelens.cli import (
    agree,
    data,
    evaluate,
    explain,
    pairs,
    report,
    reproduce_2016,
    reproduce_2020,
    scan,
    serve,
    train,
    verbs,
    visibility,
)
from tropelens.cli.messages import MessageHandler, complain
from tropelens.errors import TropelensError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(scan.scan)
app.command()(explain.explain)
app.command()(report.report)
app.command()(serve.serve)
app.command()(agree.agree)
app.command()(evaluate.evaluate)
app.command()(train.train)
app.command()(verbs.verbs)
reproduce = typer.Typer(help="Measure the papers' tables again.", no_args_is_help=True, rich_markup_mode=None)
reproduce.command("2016")(reproduce_2016.reproduce_2016)
reproduce.command("2020")(reproduce_2020.reproduce_2020)
app.add_typer(reproduce, name="reproduce")
app.add_typer(pairs.app, name="pairs")
app.add_typer(visibility.app, name="visibility")
app.add_typer(data.app, name="data")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tropelens {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the metaphors in English text, word by word."""


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that is not set to UTF-8
    log = logging.getLogger("tropelens")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [MessageHandler()], False
    try:
        app(prog_name="tropelens")
    except TropelensError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails again
        sys.exit(1)
