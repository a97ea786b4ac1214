"""An output file that appears whole or not at all, from a scan that can be taken up again."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO, NamedTuple

from tropelens.corpus.journal import Journal
from tropelens.detect.engines import Engine
from tropelens.detect.model import Model
from tropelens.errors import TropelensError
from tropelens.files import replacing, work_folder

log = logging.getLogger(__name__)

_JOURNAL = "journal.sqlite"


class Destination(NamedTuple):
    file: IO[bytes]
    engine: Engine
    scratch: Path | None = None


@contextmanager
def resumable(output: Path, engine: Engine, model: Model) -> Iterator[Destination]:
    """A hidden folder beside `output` holds the work until it is complete."""
    folder = work_folder(output)
    folder.mkdir(exist_ok=True)
    salt = f"{version('tropelens')} {model.fingerprint}"
    try:
        with closing(Journal(folder / _JOURNAL, engine, salt)) as journal:
            if journal.is_resumed:
                log.info("Going on from an interrupted scan")
            for leftover in folder.iterdir():
                if not leftover.name.startswith(_JOURNAL):
                    leftover.unlink()
            with replacing(output, folder) as part, part.open("wb") as file:
                yield Destination(file, journal, folder)
    except KeyboardInterrupt:
        log.info("Interrupted. The same command goes on from here.")
        raise
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise TropelensError(f"Another scan is writing {output}.") from error
        raise TropelensError(
            f"Could not save the work in {folder}: {error}. If the disk is full, make room; "
            "if not, delete that folder. Then run the same command."
        ) from error
    shutil.rmtree(folder)
