"""The development part of the English Web Treebank (Silveira et al. 2014), with gold syntax."""

from tropelens.data.catalogue import fetch
from tropelens.data.examples import Example, Parse
from tropelens.readers.conllu import word_rows


def read_treebank() -> list[Example]:
    blocks = fetch("ud-ewt/en_ewt-ud-dev.conllu").read_text("utf-8").strip().split("\n\n")
    return [_example(word_rows(block.split("\n"))) for block in blocks]


def _example(rows: list[list[str]]) -> Example:
    words, lemmas, pos, relations = ([row[column] for row in rows] for column in (1, 2, 3, 7))
    heads = [int(row[6]) - 1 if row[6] != "0" else index for index, row in enumerate(rows)]
    return Example(words, [None] * len(words), Parse(lemmas, pos, heads, relations))
