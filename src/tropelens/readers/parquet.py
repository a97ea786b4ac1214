"""Parquet tables, a batch of rows at a time."""

import math
from typing import Any

from tropelens.errors import needs_extra
from tropelens.readers import table
from tropelens.readers.base import File, Reading

with needs_extra("parquet"):
    from pyarrow.parquet import ParquetFile


def read(file: File) -> Reading:
    rows = ParquetFile(file.data).metadata.num_rows
    return table.sources(file, records(file), lambda number: number / rows)


def records(file: File) -> table.Records:
    for batch in ParquetFile(file.data).iter_batches(batch_size=1024):
        yield from map(_as_json, batch.to_pylist())


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
