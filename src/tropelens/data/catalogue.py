"""Each public file, pinned by commit and checksum, and getting it onto this machine."""

import csv
import os
import shutil
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from platformdirs import user_cache_path

from tropelens.errors import TropelensError
from tropelens.files import replacing, sha256

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class PublicFile:
    set: str
    path: str
    repository: str
    commit: str
    upstream_path: str
    sha256: str
    licence: str

    @property
    def url(self) -> str:
        host = os.environ.get("TROPELENS_DATA_MIRROR") or _HOST
        return f"{host.rstrip('/')}/{self.repository}/{self.commit}/{quote(self.upstream_path)}"

    @property
    def local_path(self) -> Path:
        return data_folder() / self.path

    def fetch(self) -> Path:
        """The checked local copy, downloaded first if there is none."""
        if not self.local_path.exists():
            self._download()
        elif not self._matches(self.local_path):
            raise TropelensError(
                f"{self.local_path} is not the published file: its checksum differs. "
                f"Move it away, and it will be downloaded from {self.url}"
            )
        return self.local_path

    def _download(self) -> None:
        try:
            self.local_path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.local_path) as scratch:
                with urlopen(self.url, timeout=_TIMEOUT_SECONDS) as reply, scratch.open("wb") as file:
                    shutil.copyfileobj(reply, file)
                if not self._matches(scratch):
                    raise OSError("what arrived has the wrong checksum")
        except (OSError, HTTPException) as error:
            raise TropelensError(
                f"Could not download {self.path}: {error}. "
                f"Get it from {self.url} and save it as {self.local_path}"
            ) from error

    def _matches(self, path: Path) -> bool:
        return sha256(path) == self.sha256


def data_folder() -> Path:
    return Path(os.environ.get("TROPELENS_DATA") or user_cache_path("tropelens") / "data").expanduser()


@cache
def catalogue() -> dict[str, PublicFile]:
    """Every public file, by its path in the data folder."""
    lines = Path(__file__).with_name("catalogue.tsv").read_text("utf-8").splitlines()
    return {row["path"]: PublicFile(**row) for row in csv.DictReader(lines, delimiter="\t")}


def fetch(path: str) -> Path:
    return catalogue()[path].fetch()


def fetch_rows(path: str, encoding: str = "utf-8") -> list[dict[str, str]]:
    """The rows of a public CSV file with a header."""
    with fetch(path).open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))
