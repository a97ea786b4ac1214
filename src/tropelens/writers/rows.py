"""A row a token, with a column for each kind of metadata: what the table formats share."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from tropelens.document import Sentence
from tropelens.writers.base import Results, WriteOptions, to_json

Row = Sequence[Any]
_Block = tuple[str, int, dict[str, Any], list[Row]]


def token_table(
    results: Results, columns: Sequence[str], rows_of: Callable[[Sentence], list[Row]], options: WriteOptions
) -> tuple[list[str], Iterator[tuple[Row, list[Row], list[str | None]]]]:
    """The header and, for each sentence, the cells before each of its rows, the rows, and the cells after."""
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
    return header, (
        ((name, number), rows, [_as_text(metadata.get(key)) for key in keys])
        for name, number, metadata, rows in blocks
    )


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


def _as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value)
