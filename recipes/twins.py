"""The project's own model-labelled sentences: `[word]` is metaphorical and `{word}` literal."""

import re
import sys
from collections import Counter
from pathlib import Path

import tropelens
from tropelens.data.examples import Example
from tropelens.text.words import split_words

FOLDER = Path(__file__).with_name("twins")


def read_twins(pattern: str) -> list[Example]:
    lines = (line for path in sorted(FOLDER.glob(pattern)) for line in path.read_text("utf-8").splitlines())
    return [_example(line) for line in lines if line.strip()]


def _example(line: str) -> Example:
    text, marks = "", {}
    for part in re.split(r"(\[.+?\]|\{.+?\})", line):
        if part.startswith(("[", "{")):
            marks[len(text)] = float(part[0] == "[")
            part = part[1:-1]
        text += part
    spans = list(split_words(text))
    return Example([text[start:end] for start, end in spans], [marks.get(start) for start, _ in spans])


if __name__ == "__main__":  # score a model on the development twins
    examples = read_twins("dev.txt")
    sentences = tropelens.load(*sys.argv[1:]).scan_tokens(example.words for example in examples)
    marked = Counter(
        (label, token.is_metaphor)
        for example, sentence in zip(examples, sentences, strict=True)
        for label, token in zip(example.labels, sentence.tokens, strict=True)
    )
    for label, kind in ((1, "metaphorical"), (0, "literal")):
        print(f"Marked {marked[label, True]} of {marked[label, True] + marked[label, False]} {kind} words")
