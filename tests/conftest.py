import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import tropelens

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")

# No test may reach the real download host. Those that download start a server of their own.
os.environ["TROPELENS_DATA_MIRROR"] = "http://127.0.0.1:9"

COMMAND = [sys.executable, "-m", "tropelens"]
EXAMPLE = Path(__file__).parents[1] / "examples" / "speech.txt"

needs_data = pytest.mark.skipif(not os.environ.get("TROPELENS_DATA"), reason="TROPELENS_DATA is not set")


@pytest.fixture(scope="session")
def detector():
    return tropelens.load()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments, stdin=b"", **options):
    """Run the real command, which must never show a traceback."""
    result = subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **options)
    result.stderr = result.stderr.decode()
    assert "Traceback" not in result.stderr, result.stderr
    return result


def records(output):
    return [json.loads(line) for line in output.decode().splitlines()]


def texts(path, **options):
    return [source.text for source in tropelens.read(path, **options)]


def prose(sentences):
    """Seeded sentences that all differ, in paragraphs."""
    chooser = random.Random(0)
    lines = EXAMPLE.read_text("utf-8").replace("\n\n", " ").split(". ")[1:-1]
    return "".join(
        f"On day {number} she wrote that {chooser.choice(lines)}.{' ' if number % 5 else chr(10) * 2}"
        for number in range(1, sentences + 1)
    )
