"""The one exception that tropelens raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class TropelensError(Exception):
    """A file, model or data set cannot be used. The message names it and says what to do."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional part: turns a missing library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TropelensError(
            f'This needs {error.name}. In your copy of tropelens, run: pip install ".[{extra}]"'
        ) from error
