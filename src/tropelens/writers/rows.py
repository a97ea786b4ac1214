"""A row a token, with a column for each kind of metadata: what the table formats share."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from tropelens.document import TOKEN_FIELDS, Sentence, Token, token_values
from tropelens.writers.base import Results, WriteOptions, to_json

Row = Sequence[Any]
_Block = tuple[str, int, dict[str, Any], list[Row]]
_CONTEXT_CHARACTERS = 50


def context(sentence: Sentence, token: Token) -> tuple[str, str]:
    """What stands to the left and to the right of a token, each on one line."""
    start, end = token.start - sentence.start, token.end - sentence.start
    left = sentence.text[max(0, start - _CONTEXT_CHARACTERS) : start]
    return " ".join(left.split()), " ".join(sentence.text[end : end + _CONTEXT_CHARACTERS].split())


def full_table(
    results: Results, options: WriteOptions, escape: Callable[[Any], Any] | None = None
) -> tuple[list[str], Iterator[Row]]:
    """The header, and rows with every field of a token, each cell passed through `escape`."""

    def escaped(cells: Row) -> Row:
        return tuple(map(escape, cells)) if escape else cells

    provenance = escaped(list(options.provenance.values()))

    def rows_of(sentence: Sentence) -> list[Row]:
        return [(i, *escaped(token_values(token)), *provenance) for i, token in enumerate(sentence.tokens)]

    return token_table(results, ["position", *TOKEN_FIELDS, *options.provenance], rows_of, options, escaped)


def token_table(
    results: Results,
    columns: Sequence[str],
    rows_of: Callable[[Sentence], list[Row]],
    options: WriteOptions,
    escaped: Callable[[Row], Row] = tuple,
) -> tuple[list[str], Iterator[Row]]:
    """The header and the rows: those of `rows_of`, between the document's name and its metadata."""
    blocks = _blocks(results, rows_of)
    if options.metadata_varies:
        keys, blocks = _spooled(blocks, options)
    else:
        first = list(islice(blocks, 1))
        keys, blocks = list(first[0][2]) if first else [], chain(first, blocks)

    header = ["doc", "sentence", *columns]
    for key in keys:
        while key.casefold() in map(str.casefold, header):
            key = f"meta_{key}"
        header.append(key)

    def whole_rows() -> Iterator[Row]:
        for name, number, metadata, rows in blocks:
            before, after = escaped((name, number)), escaped([as_text(metadata.get(key)) for key in keys])
            yield from ((*before, *row, *after) for row in rows)

    return list(escaped(header)), whole_rows()


def _blocks(results: Results, rows_of: Callable[[Sentence], list[Row]]) -> Iterator[_Block]:
    number = 0
    for source, sentences in results:
        if not source.offset:
            number = 0
        for sentence in sentences:
            yield source.name, number, source.metadata, rows_of(sentence)
            number += 1


def _spooled(blocks: Iterator[_Block], options: WriteOptions) -> tuple[list[str], Iterator[_Block]]:
    """Put everything on disk first, since the header cannot be known before the last document."""
    keys: dict[str, None] = {}

    def replay() -> Iterator[Any]:
        with TemporaryFile("w+", encoding="ascii", dir=options.scratch) as spool:
            for block in blocks:
                keys.update(dict.fromkeys(block[2]))
                spool.write(json.dumps(block) + "\n")
            spool.seek(0)
            yield from map(json.loads, spool)

    again = replay()
    first = list(islice(again, 1))
    return list(keys), chain(first, again)


def as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value)
