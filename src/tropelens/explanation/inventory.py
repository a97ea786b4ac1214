"""The domains that metaphors are sorted into, each given by words that belong to it."""

import re
from collections import defaultdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from tropelens.errors import TropelensError
from tropelens.explanation.domains import Domains
from tropelens.explanation.vocabulary import FOLDER
from tropelens.readers.formats import read_table
from tropelens.readers.table import plain_cells
from tropelens.visibility.lexicon import key

MOST_DOMAINS = 1000
MOST_WORDS = 20_000
_COLUMNS = {
    "domain": ("domain", "domains", "sourcedomain", "name"),
    "words": ("words", "word", "seeds", "seedwords", "keywords"),
    "role": ("role",),
}
_SHAPE = "an inventory needs the columns domain and words, and rows that keep their words in one cell."
_ROLES = ("source", "target")


class Inventory(NamedTuple):
    sources: Domains
    targets: Domains

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """From a table of domain, words and, if wanted, role. A role that it lacks stays as embedded."""
        found = _read(Path(path))
        return cls(
            *(Domains(found[role]) if role in found else embedded()[n] for n, role in enumerate(_ROLES))
        )


@cache
def embedded() -> Inventory:
    return Inventory.read(FOLDER / "domains.tsv")


def _read(path: Path) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    spellings: dict[str, str] = {}
    count = 0
    for number, record in enumerate(read_table(path), 1):
        cells, place = plain_cells(record), f"{path}, row {number} below the header"
        row = {part: cells[name] for part, names in _COLUMNS.items() for name in names[::-1] if name in cells}
        if not {"domain", "words"} <= row.keys():
            raise TropelensError(f"{path}: {_SHAPE}")
        if any(cell and re.fullmatch(r"column\d+", name) for name, cell in cells.items()):
            raise TropelensError(f"{place}: a cell has no heading. Put a domain's words in one cell.")
        role, domain, words = row.get("role", "").lower() or "source", row["domain"], _entries(row["words"])
        if role not in _ROLES:
            raise TropelensError(f"{place}: the role {role!r} is not source or target.")
        if not (domain and words):
            raise TropelensError(f"{place}: it needs both a domain and at least one word.")
        if odd := [word.replace("_", " ") for word in words if word.count("_") > 1 or "*" in word]:
            raise TropelensError(f"{place}: {odd[0][:40]!r} is not a word or a pair of words.")
        found[role][spellings.setdefault(domain.casefold(), domain)] += words
        if (count := count + len(words)) > MOST_WORDS or len(spellings) > MOST_DOMAINS:
            raise TropelensError(f"{path}: the limit is {MOST_DOMAINS} domains and {MOST_WORDS:,} words.")
    if not found:
        raise TropelensError(f"{path}: {_SHAPE}")
    return found


def _entries(cell: str) -> list[str]:
    """Spaces separate words only in a cell that has no commas, semicolons or line breaks to do it."""
    entries = re.split(r"[,;|\r\n]", cell)
    if len(entries) == 1:
        entries = cell.split()
    return ["_".join(map(key, entry.split())) for entry in entries if entry.strip()]
