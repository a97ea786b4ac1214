"""Where a command's results go, and in which format."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast, get_args

from tropelens.cli.options import usage_error
from tropelens.corpus.collection import STANDARD_INPUT
from tropelens.corpus.resuming import Destination, resumable
from tropelens.detect.engines import Engine
from tropelens.detect.model import Model
from tropelens.files import is_stream
from tropelens.writers import BINARY, BY_ENDING, Format


def choose_format(format: Format | None, output: Path | None) -> Format:
    if output is None:
        if format in BINARY and sys.stdout.isatty():
            raise usage_error(f"{format} is not for a terminal. Name a file with -o.")
        return format or "text"
    if chosen := format or BY_ENDING.get(output.suffix.lower()):
        return chosen
    raise usage_error(
        f"the ending of {output} does not tell the format. End it in {', '.join(BY_ENDING)}, "
        f"or add --format with one of {', '.join(get_args(Format))}."
    )


def require_writable(output: Path, inputs: Sequence[Path]) -> None:
    if output.is_dir():
        raise usage_error(f"the output {output} is a folder. Name a file.")
    if not output.resolve().parent.is_dir():
        raise usage_error(f"the folder for the output {output} does not exist.")
    if output.is_file():
        target = output.stat()
        for path in inputs:
            try:
                status = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
            except OSError:
                continue
            if os.path.samestat(status, target):
                raise usage_error(f"the output {output} is also an input. Write the results somewhere else.")


def wants_colour(output: Path | None) -> bool:
    is_terminal = output is None and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and not os.environ.get("NO_COLOR")


@contextmanager
def destination(output: Path | None, engine: Engine, model: Model) -> Iterator[Destination]:
    if output is None:
        file = cast(IO[bytes], _Terminal()) if sys.stdout.isatty() else sys.stdout.buffer
        yield Destination(file, engine)
        file.flush()
    elif is_stream(output):
        with output.open("wb") as file:
            yield Destination(file, engine)
    else:
        with resumable(output, engine, model) as place:
            yield place


class _Terminal(io.RawIOBase):
    """Prints whole lines through `sys.stdout`, which a progress bar replaces in order to stay below them."""

    def __init__(self) -> None:
        self._unfinished = ""

    def write(self, data: Any) -> int:
        lines, line_end, rest = data.decode().replace("\r\n", "\n").rpartition("\n")
        if line_end:
            sys.stdout.write(self._unfinished + lines + line_end)
            self._unfinished = ""
        self._unfinished += rest
        return len(data)
