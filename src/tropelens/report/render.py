"""From entries to the report's HTML."""

import logging
import os
import re
from collections.abc import Sequence
from string import Template
from typing import Any

from tropelens.report import groups, tables
from tropelens.report.entries import Counts, Entry, Mark
from tropelens.report.methods import methods
from tropelens.report.tables import Table
from tropelens.report.view import ASSETS, as_html, page
from tropelens.stats.frequency import Density

log = logging.getLogger(__name__)

FORMAT = 1


def render(
    entries: Sequence[Entry], counts: Counts, title: str, by: str | None = None, date: str | None = None
) -> str:
    """`by` and `date` are metadata columns."""
    if len({entry.origin for entry in entries}) > 1:
        log.warning("the documents were not all labelled by one model at one threshold; see Methods")
    total = tables.pooled(entries, [True] * len(entries)).get(True, Density())
    names = _without_shared_folder([entry.name for entry in entries])
    members = (names if by == "doc" else groups.values(entries, by)) if by else None
    found = _tables(entries, counts, names, members, date or groups.date_column(entries))
    low, high = total.interval
    body = Template((ASSETS / "report.html").read_text("utf-8")).substitute(
        title=as_html(title),
        density=f"{total.per_thousand:.1f}",
        interval=f"{low:.1f} to {high:.1f}",
        metaphors=f"{total.metaphors:,}",
        words=f"{total.words:,}",
        documents=f"{len(entries):,}",
        methods=as_html(methods(entries, counts, "key_lemmas" in found, bool(found["source_domains"].rows))),
    )
    # Most of a mark's values recur, so each is stored once and referred to by its number.
    # The type keeps False apart from 0.
    values: dict[tuple[type, Any], int] = {}
    documents = [
        {
            "name": name,
            "group": members and members[number],
            "text": entry.text,
            "marks": [
                [mark.start, mark.end, *(values.setdefault((type(v), v), len(values)) for v in mark[2:])]
                for mark in entry.marks
            ],
        }
        for number, (name, entry) in enumerate(zip(names, entries, strict=True))
    ]
    data = {
        "format": FORMAT,
        "by": by,
        "compared": tables.compared(tables.pooled(entries, members)) if members else [],
        "overall": total.per_thousand,
        "tables": {name: table._asdict() for name, table in found.items()},
        "fields": Mark._fields,
        "values": [value for _, value in values],
        "documents": documents,
    }
    scripts = [ASSETS / name for name in ("tables.js", "charts.js", "report.js")]
    return page(title, body, ASSETS / "report.css", scripts, data)


def _tables(
    entries: Sequence[Entry], counts: Counts, names: list[str], members: list[str] | None, date: str | None
) -> dict[str, Table]:
    by_pos = sorted(counts.by_pos.items(), key=lambda item: -item[1].per_thousand)
    found = {
        "density_by_pos": tables.densities("pos", by_pos),
        "density_by_document": tables.densities("doc", zip(names, (e.density for e in entries), strict=True)),
        "top_metaphors": tables.lemmas(entries, counts.uses),
        "source_domains": tables.domains(entries, "source_domain"),
        "target_domains": tables.domains(entries, "target_domain"),
        "mappings": tables.domains(entries, "target_domain", "source_domain"),
    }
    if members:
        by_group = tables.pooled(entries, members)
        found["density_by_group"] = tables.densities("group", by_group.items())
        if len(by_group) > tables.MOST_COMPARED:
            log.warning("keyness is given for the %d largest groups", tables.MOST_COMPARED)
        if len(by_group) > 1:
            found["key_lemmas"] = tables.keyness(entries, members, "lemma")
            found["key_domains"] = tables.keyness(entries, members, "source_domain")
    if date:
        unit, periods = groups.periods(entries, date)
        found["density_by_date"] = tables.over_time(unit, tables.pooled(entries, periods))
    return found


def _without_shared_folder(names: list[str]) -> list[str]:
    """It says nothing about a document, and may say more about its owner than a report should."""
    folder = re.sub(r"[^/\\]*\Z", "", os.path.commonprefix(names))  # noqa: RUF071 (cut back here)
    return [name.removeprefix(folder) for name in names]
