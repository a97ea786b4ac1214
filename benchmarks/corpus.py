"""Speed and peak memory of the command on a corpus: `python benchmarks/corpus.py WIKIEXTRACTOR_FILE`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import first_words, scan, seconds

import tropelens

SMALL, LARGE, FILES = 200_000, 2_000_000, 10_000


def main(path: str, scratch: Path) -> None:
    lines = (line for source in tropelens.read(path) for line in source.text.splitlines())
    large = first_words((line for line in lines if line and line[0] != "<"), LARGE)
    small = large[:: LARGE // SMALL]  # spread over the same articles, so that speeds compare
    (scratch / "small.txt").write_text("\n\n".join(small), "utf-8")
    (scratch / "large.txt").write_text("\n\n".join(large), "utf-8")
    (scratch / "files").mkdir()
    for number in range(FILES):
        share = large[number * len(large) // FILES : (number + 1) * len(large) // FILES]
        (scratch / f"files/{number:05}.txt").write_text("\n\n".join(share), "utf-8")

    detector, text = tropelens.load(), "\n\n".join(small)
    api = len(text.split()) / seconds(lambda: detector.scan(text))
    print(f"API, {len(text.split()):,} words: {api:,.0f} words/s", flush=True)
    for name, paragraphs in (("small.txt", small), ("large.txt", large), ("files", large)):
        words = sum(len(paragraph.split()) for paragraph in paragraphs)
        run = scan(scratch / name, "-o", scratch / "out.jsonl")
        speed = words / run.seconds
        print(
            f"{name}, {words:,} words: {speed:,.0f} words/s ({speed / api:.0%}), {run.megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
