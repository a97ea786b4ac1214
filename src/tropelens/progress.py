"""Progress bars, on standard error and only in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

BYTES_WORTH_A_BAR = 20_000


@contextmanager
def progress(description: str, total: float, show: bool = True) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the amount of work just finished."""
    if not (show and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)
