"""What explaining adds to a scan: through the API and the command, for a sentence and for speeches."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import first_words, seconds, speeches

import tropelens
from tropelens import explanation

WORDS = 12_000
ROUNDS = 3


def command(*arguments: str | Path) -> float:
    line = [sys.executable, "-m", "tropelens", *arguments]
    return seconds(lambda: subprocess.run(line, capture_output=True, check=True))


def compare(name: str, rounds: int, *arguments: str | Path) -> None:
    variants = [("scan", "--format", "jsonl"), ("explain", "--format", "jsonl"), ("scan", "--top", "20")]
    times = [[command(*variant, *arguments) for variant in variants] for _ in range(rounds)]
    scan, explain, top = map(median, zip(*times, strict=True))
    print(f"{name}: scan {scan:.2f} s, explain {explain / scan - 1:+.0%}, scan --top {top / scan - 1:+.0%}")


def main(scratch: Path) -> None:
    text = "\n\n".join(first_words(speeches(), WORDS))
    detector, documents = tropelens.load(), []
    scan = seconds(lambda: documents.append(detector.scan(text)))
    explain = seconds(lambda: explanation.explain(documents[0]))  # with loading, and nothing cached
    print(f"API, {WORDS:,} words: scan {scan:.2f} s, explain {explain / scan:+.0%}")

    (scratch / "speeches.txt").write_text(text, "utf-8")
    compare(f"Command, {WORDS:,} words", ROUNDS, scratch / "speeches.txt")
    compare("Command, one sentence", 3 * ROUNDS, "--text", "The old plan crumbled.")
    files = [path for path in Path(explanation.__file__).parent.iterdir() if path.is_file()]
    print(f"Size: {sum(path.stat().st_size for path in files) / 1e6:.1f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
