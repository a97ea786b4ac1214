"""`tropelens data`."""

from itertools import groupby
from typing import Annotated

import typer

from tropelens.cli.messages import print_table, say
from tropelens.cli.options import usage_error
from tropelens.data.catalogue import PublicFile, catalogue, data_folder
from tropelens.progress import progress

app = typer.Typer(invoke_without_command=True, rich_markup_mode=None)


@app.callback()
def _data(context: typer.Context) -> None:
    """List and download the public data sets."""
    if context.invoked_subcommand is None:
        list_sets()


@app.command("list")
def list_sets() -> None:
    """Show each set, its licence, and whether it is on this machine."""
    rows = [
        (
            name,
            f"{sum(file.local_path.exists() for file in files)} of {len(files)}",
            "; ".join(dict.fromkeys(file.licence for file in files)),
        )
        for name, files in _sets().items()
    ]
    print_table(("set", "files here", "licence"), rows, "<><")
    say(f"Data folder: {data_folder()} (set TROPELENS_DATA to use another)")


@app.command()
def download(names: Annotated[list[str], typer.Argument(metavar="SET", help="Or 'all'.")]) -> None:
    """Download the files that are missing, and check all of them against their checksums."""
    sets = _sets()
    if unknown := sorted(set(names) - {*sets, "all"}):
        raise usage_error(f"there is no set {unknown[0]!r}. Choose from {', '.join(sets)}.")
    files = [file for name in sets if name in names or "all" in names for file in sets[name]]
    with progress("Downloading", len(files)) as advance:
        for file in files:
            print(file.fetch())
            advance(1)


def _sets() -> dict[str, list[PublicFile]]:
    files = sorted(catalogue().values(), key=lambda file: file.set)
    return {name: list(members) for name, members in groupby(files, lambda file: file.set)}
