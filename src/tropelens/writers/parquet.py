"""Parquet: a row for each token."""

import io
import json
from collections.abc import Sequence
from itertools import islice
from typing import IO, Any

from tropelens.errors import needs_extra
from tropelens.writers.base import Results, WriteOptions
from tropelens.writers.rows import Row, full_table

with needs_extra("parquet"):
    import pyarrow
    from pyarrow.json import ParseOptions, ReadOptions, read_json
    from pyarrow.parquet import ParquetWriter

_ROWS_PER_GROUP = 20_000
_TYPES = {
    **dict.fromkeys(
        ["sentence", "position", "start", "end", "head", "visibility", "format_version"], "int64"
    ),
    **dict.fromkeys(["score", "threshold"], "float64"),
    "is_metaphor": "bool",
}


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    header, rows = full_table(results, options)
    schema = pyarrow.schema([(name, _TYPES.get(name, "string")) for name in header])
    with ParquetWriter(file, schema) as table:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            table.write_table(_as_arrow(group, schema))


def _as_arrow(rows: Sequence[Row], schema: Any) -> Any:
    """By way of JSON, because Arrow loads all of pandas before it converts a Python list."""
    names, encode = schema.names, json.JSONEncoder(ensure_ascii=False).encode
    # Half an emoji, as cut-off posts have them, has no form in UTF-8.
    data = "\n".join(encode(dict(zip(names, row, strict=True))) for row in rows).encode(errors="replace")
    return read_json(io.BytesIO(data), ReadOptions(False, len(data) + 1), ParseOptions(schema))
