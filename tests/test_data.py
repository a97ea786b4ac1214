import hashlib
import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from conftest import needs_data, run

from tropelens import TropelensError
from tropelens.data.catalogue import PublicFile, catalogue

CONTENT = b"word,label\n"
FILE = PublicFile(
    "toy", "toy/a.csv", "owner/repo", "abc", "My Data/a.csv", hashlib.sha256(CONTENT).hexdigest(), ""
)
REAL_DATA = Path(os.environ.get("TROPELENS_DATA", "")).resolve()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts files on a local server that stands in for the real one, and empties the data folder."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("TROPELENS_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("TROPELENS_DATA", str(tmp_path / "cache"))

    def publish(file, content):
        path = tmp_path / file.repository / file.commit / file.upstream_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    yield publish
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once(publish):
    publish(FILE, CONTENT)
    assert FILE.fetch().read_bytes() == CONTENT
    publish(FILE, b"changed")
    assert FILE.fetch().read_bytes() == CONTENT


def test_a_wrong_download_leaves_nothing(publish):
    publish(FILE, b"<html>Please log in</html>")
    with pytest.raises(TropelensError, match="checksum"):
        FILE.fetch()
    assert not list(FILE.local_path.parent.iterdir())


def test_an_edited_local_file_is_refused_and_kept(publish):
    publish(FILE, CONTENT)
    FILE.fetch().write_bytes(b"my edits")
    with pytest.raises(TropelensError, match="checksum"):
        FILE.fetch()
    assert FILE.local_path.read_bytes() == b"my edits"


def test_an_unavailable_set_is_named_with_its_address_and_place(publish):
    file = catalogue()["labelled/trofi/TroFi_formatted_all3737.csv"]
    result = run("evaluate", "trofi")
    assert result.returncode == 1
    assert file.url in result.stderr
    assert str(file.local_path) in result.stderr


@needs_data
def test_the_command_downloads_and_lists(publish):
    file = catalogue()["labelled/trofi/TroFi_formatted_all3737.csv"]
    publish(file, (REAL_DATA / file.path).read_bytes())

    def listing():
        return [line.split()[:4] for line in run("data").stdout.decode().splitlines()]

    assert ["trofi", "0", "of", "1"] in listing()
    assert run("data", "download", "trofi").returncode == 0
    assert ["trofi", "1", "of", "1"] in listing()


@needs_data
def test_every_checksum_matches():
    assert all(file.fetch().is_file() for file in catalogue().values())
