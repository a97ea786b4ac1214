"""Writing files safely, and the versioned JSON that stored data is kept in."""

import hashlib
import json
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tropelens.errors import TropelensError


def is_stream(path: Path) -> bool:
    """A pipe or a device can be written to, but not replaced."""
    return path.exists() and not path.is_file()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def work_folder(output: Path) -> Path:
    """The hidden folder in which unfinished work on `output` waits to be resumed."""
    output = output.resolve()
    return output.with_name(f".{output.name[:40]}.{zlib.crc32(os.fsencode(output.name)):08x}.resume")


@contextmanager
def replacing(path: Path, scratch_folder: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success, so the file appears whole or not at all."""
    if is_stream(path):
        yield path
        return
    path = path.resolve()
    scratch = (scratch_folder or path.parent) / f".{uuid.uuid4().hex}.part"
    try:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def require_free(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise TropelensError(f"{output} already exists. Name a new or empty folder.")


@contextmanager
def new_folder(output: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `output` on success, so that it appears whole or not at all."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=".") as scratch:
        folder = Path(scratch, "new")
        folder.mkdir()
        yield folder
        if output.exists():
            output.rmdir()
        folder.rename(output)


def write_versioned(path: Path, version: int, content: Mapping[str, Any], indent: int | None = None) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps({"format": version, **content}, indent=indent) + "\n", "utf-8")


def read_versioned(path: Path, version: int, keys: tuple[str, ...]) -> dict[str, Any]:
    """The values of `keys` in a file from `write_versioned`."""
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != version:
            raise TropelensError(
                f"{path} has format {content['format']}, and this tropelens reads format {version}. "
                "Upgrade tropelens."
            )
        return {key: content[key] for key in keys}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TropelensError(f"{path} is missing or damaged ({type(error).__name__}: {error})") from error
