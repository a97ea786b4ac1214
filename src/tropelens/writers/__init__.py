"""Results -> file. Each format's module has one function, `write(results, file, options)`."""

from collections.abc import Callable
from importlib import import_module
from typing import IO, Literal

from tropelens.writers.base import Results, WriteOptions

Format = Literal["text", "jsonl", "csv", "xlsx", "parquet", "conllu", "label-studio", "inception"]
Writer = Callable[[Results, IO[bytes], WriteOptions], None]

BY_ENDING: dict[str, Format] = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".conllu": "conllu",
}
BINARY: frozenset[Format] = frozenset({"xlsx", "parquet"})
NEED_WHOLE_DOCUMENTS: frozenset[Format] = frozenset({"label-studio", "inception"})


def writer(format: Format) -> Writer:
    """Imported on demand, which keeps start-up short."""
    write: Writer = import_module(f"{__name__}.{format.replace('-', '_')}").write
    return write
