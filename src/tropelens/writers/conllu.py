"""CoNLL-U, with the verdict in MISC. Sentences that came as CoNLL-U keep all that they had."""

from collections.abc import Iterator
from itertools import count, pairwise, repeat
from typing import IO

from tropelens.document import Sentence, Token
from tropelens.writers.base import Results, WriteOptions, printable, to_json

_OWN_KEYS = ("Metaphor=", "MetaphorScore=")
_OWN_COMMENT = "# tropelens_"


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    provenance = [
        f"{_OWN_COMMENT}{key} = {_one_line(str(value))}" for key, value in options.provenance.items()
    ]
    numbers = count(1)
    for source, sentences in results:
        opening = []
        if not source.offset and not source.given:
            opening = [f"# newdoc id = {_one_line(source.name)}"]
            opening += [f"# metadata = {to_json(source.metadata)}"] * bool(source.metadata)
        for sentence, given in zip(sentences, source.given or repeat(None), strict=False):
            if given:
                lines = [line for line in given.lines if not line.startswith(_OWN_COMMENT)]
            else:
                end = sentence.end - source.offset
                lines = [
                    *opening,
                    f"# sent_id = {next(numbers)}",
                    *_lines(sentence, source.text[end : end + 1]),
                ]
            comments = [line for line in lines if line[0] == "#"]
            rows = _with_verdicts([line for line in lines if line[0] != "#"], sentence.tokens)
            file.write(printable("\n".join([*comments, *provenance, *rows, "", ""])).encode())
            opening = []


def _lines(sentence: Sentence, next_character: str) -> Iterator[str]:
    tokens = sentence.tokens
    forms = ["".join(printable(token.text).split()) for token in tokens]
    spaced = [left.end < right.start for left, right in pairwise(tokens)] + [not next_character.strip()]
    yield "# text = " + "".join(form + " " * space for form, space in zip(forms, spaced, strict=True)).strip()
    # The format wants one tree, so words whose head is unknown hang from the root.
    loose = [index for index, token in enumerate(tokens) if token.head is None]
    root = max(loose, key=lambda index: tokens[index].dep == "root")
    for index, (token, form, space) in enumerate(zip(tokens, forms, spaced, strict=True)):
        if token.pos is None:
            head, dep = "_", "_"
        elif token.head is None:
            head, dep = ("0", "root") if index == root else (str(root + 1), "dep")
        else:
            head, dep = str(token.head + 1), token.dep or "dep"
        lemma = "".join(token.lemma.split()) or "_"
        misc = "_" if space else "SpaceAfter=No"
        yield "\t".join([str(index + 1), form, lemma, token.pos or "_", "_", "_", head, dep, "_", misc])


def _with_verdicts(rows: list[str], tokens: list[Token]) -> Iterator[str]:
    remaining = iter(tokens)
    for row in rows:
        if row.partition("\t")[0].isdecimal():  # ranges and empty nodes pass through
            token = next(remaining)
            columns, _, misc = row.rpartition("\t")
            kept = [entry for entry in misc.split("|") if entry != "_" and not entry.startswith(_OWN_KEYS)]
            verdict = [f"Metaphor={'Yes' if token.is_metaphor else 'No'}", f"MetaphorScore={token.score:.4f}"]
            row = f"{columns}\t{'|'.join(verdict + kept)}"
        yield row


def _one_line(text: str) -> str:
    return " ".join(text.split())
