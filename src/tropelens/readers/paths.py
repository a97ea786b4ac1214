"""Finding the files below a path, and opening them."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tropelens.errors import TropelensError
from tropelens.readers.base import File, Reading, ReadOptions
from tropelens.readers.formats import is_document, is_hidden, read_file
from tropelens.readers.packing import spooled

log = logging.getLogger(__name__)

OnError = Callable[[TropelensError], None]


def find_files(path: Path, on_error: OnError) -> list[Path]:
    """The path itself or, for a folder, the documents below it in name order."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return [path]
    files, visited = [], set()
    walk = os.walk(path, onerror=lambda error: on_error(_unopened(error.filename, error)), followlinks=True)
    for folder, folders, names in walk:
        is_new = (real := os.path.realpath(folder)) not in visited
        visited.add(real)
        folders[:] = sorted(name for name in folders if is_new and not is_hidden(Path(name)))
        files += [Path(folder, name) for name in names if is_new and not is_hidden(Path(name))]
    documents = sorted(file for file in files if is_document(file.name))
    if others := sorted({file.suffix for file in files if not is_document(file.name)}):
        log.warning(
            "%s: passed over %d file(s) ending in %s",
            path,
            len(files) - len(documents),
            " ".join(others[:10]),
        )
    if not documents:
        on_error(TropelensError(f"{path}: this folder holds no documents that can be read."))
    return documents


def read_path(path: Path, options: ReadOptions, kind: str | None = None) -> Reading:
    with ExitStack() as stack:
        try:
            data = stack.enter_context(path.open("rb"))
            file = File(str(path), data if data.seekable() else stack.enter_context(spooled(data)), options)
        except OSError as error:
            yield _unopened(str(path), error)
        else:
            yield from read_file(file, kind)


def _unopened(name: str, error: OSError) -> TropelensError:
    return TropelensError(f"{name}: {error.strerror}.")


def raise_error(error: TropelensError) -> None:
    raise error
