"""JSON Lines: an object for each sentence."""

from typing import IO

from tropelens.document import TOKEN_FIELDS, token_values
from tropelens.writers.base import Results, WriteOptions, to_json


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    for source, sentences in results:
        for sentence in sentences:
            record = {
                "doc": source.name,
                "start": sentence.start,
                "end": sentence.end,
                "text": sentence.text,
                "metadata": source.metadata,
                **options.provenance,
                "tokens": [dict(zip(TOKEN_FIELDS, token_values(t), strict=True)) for t in sentence.tokens],
            }
            file.write(f"{to_json(record)}\n".encode())
