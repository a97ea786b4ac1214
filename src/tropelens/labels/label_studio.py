"""Label Studio's exports: JSON, JSON-MIN and CSV."""

import json
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from tropelens.labels.base import LABELS, LabelReading, spelling
from tropelens.labels.spans import code_points, from_spans
from tropelens.readers.base import File
from tropelens.readers.table import Record
from tropelens.source import Span

log = logging.getLogger(__name__)

_BOOKKEEPING = frozenset({"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"})


def is_task(record: Record) -> bool:
    is_full = isinstance(record.get("data"), dict) and bool({"annotations", "predictions"} & record.keys())
    return is_full or {"annotation_id", "annotator"} <= record.keys()


def read(file: File, records: Iterable[Record]) -> LabelReading:
    """A document for each annotation. A task that nobody has submitted gives none."""
    documents, labels = [], set[str]()
    for number, record in enumerate(records, 1):
        try:
            task = record if isinstance(record.get("data"), dict) else _unflattened(record)
            data, meta = dict(task["data"]), task.get("meta") or {}
            text = data.pop(
                "text" if "text" in data else max(data, key=lambda key: len(str(data[key])), default="text")
            )
            name = str(data.pop("doc", "") or f"{file.name}#{task.get('id', number)}")
            submitted = [one for one in task.get("annotations") or [] if not one.get("was_cancelled")]
            for annotation in [one for one in submitted if one.get("ground_truth")] or submitted:
                regions = [
                    result["value"] for result in annotation["result"] if _is_span(result.get("value"))
                ]
                labels.update(label for region in regions for label in region["labels"])
                documents.append(
                    from_spans(
                        name,
                        text,
                        _metaphors(regions, text),
                        metadata=data,
                        provenance=meta,
                        not_shown=meta.get("not_shown", ()),
                        coder=_coder(annotation.get("completed_by")),
                    )
                )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            problem = error if isinstance(error, ValueError) else "it is not a text with labelled spans"
            raise file.error(f"task {number}: {problem}.") from error
    if not documents:
        raise file.error("no task has been annotated. Submit some in Label Studio, and export those.")
    if unknown := ", ".join(sorted(repr(label) for label in labels if spelling(label) not in LABELS)):
        if not any(LABELS.get(spelling(label)) for label in labels):
            raise file.error(f"no span is labelled Metaphor, only {unknown}.")
        log.warning("%s: passed over the spans labelled %s", file.name, unknown)
    yield from documents


def _unflattened(record: Record) -> Record:
    """JSON-MIN and CSV put an annotation's spans beside the task's data."""
    data, regions = {}, []
    for key, value in record.items():
        if isinstance(value, str) and value.startswith('[{"'):
            value = json.loads(value)
        if isinstance(value, list):
            regions += value
        elif key not in _BOOKKEEPING and value != "":
            data[key] = value
    annotation = {"completed_by": record["annotator"], "result": [{"value": region} for region in regions]}
    return {"id": record.get("id"), "data": data, "annotations": [annotation] * bool(record["annotation_id"])}


def _is_span(value: object) -> bool:
    return isinstance(value, dict) and {"start", "end", "labels"} <= value.keys()


def _metaphors(regions: list[Record], text: str) -> Iterator[Span]:
    from_units = code_points(text)
    for region in regions:
        if any(LABELS.get(spelling(label)) for label in region["labels"]):
            span = int(region["start"]), int(region["end"])
            # A browser counts an emoji as two, and a line break in a region's text is written out.
            quoted = "".join((region.get("text") or "").replace("\\n", "").split())
            for start, end in (span, map(from_units, span)):
                if not quoted or "".join(text[start:end].replace("\\n", "").split()) == quoted:
                    yield start, end
                    break
            else:
                raise ValueError(f"{region['text']!r:.40} is not at {span[0]} in the text")


def _coder(user: Any) -> str:
    return str(user.get("email") or user.get("id") if isinstance(user, dict) else user)
