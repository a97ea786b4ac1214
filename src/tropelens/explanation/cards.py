"""Explanations for a reader, as cards or as a ranked list, and for a program, as JSON Lines."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import IO

from tropelens.explanation.explainer import Explanation
from tropelens.source import Source
from tropelens.writers.base import WriteOptions, printable, to_json
from tropelens.writers.text import HEADING, HIGHLIGHT

Found = tuple[Source, Explanation]

_FIELDS = [part.name for part in fields(Explanation)]
_CONTEXT_CHARACTERS = 45
_FRESHNESS = [(0.3, "fresh"), (0.15, "noticeable"), (-1.0, "conventional")]
_IN_CAPTIONS = [(0.5, "often seen"), (0.1, "sometimes seen"), (0.001, "seldom seen"), (0.0, "never seen")]


def write_jsonl(found: Iterable[Found], file: IO[bytes], options: WriteOptions) -> None:
    for source, explanation in found:
        values = {name: getattr(explanation, name) for name in _FIELDS}
        record = {"doc": source.name, **values, "metadata": source.metadata, **options.provenance}
        file.write(f"{to_json(record)}\n".encode())


def write_cards(found: Iterable[Found], file: IO[bytes], options: WriteOptions) -> None:
    for number, (source, explanation) in enumerate(found):
        heading = (HEADING if options.colour else "{}").format(_line(explanation.text))
        lines = [
            heading + _origin(source, options),
            f"  {_in_context(explanation, options)}",
            *(f"  {label:13}{_line(fact)}" for label, fact in _facts(explanation)),
        ]
        file.write(("\n" * bool(number) + "\n".join(lines) + "\n").encode())


def write_list(found: Iterable[Found], file: IO[bytes], options: WriteOptions) -> None:
    for rank, (source, explanation) in enumerate(found, 1):
        line = f"{rank:2}. {explanation.novelty:5.2f}  {_in_context(explanation, options)}"
        file.write(f"{line}{_origin(source, options)}\n".encode())


def _facts(found: Explanation) -> Iterator[tuple[str, str]]:
    if found.partner:
        yield "applied to", found.partner
    shares = [(found.text, found.caption_share), (found.partner, found.partner_caption_share)]
    if seen := [f"{word}: {_band(share, _IN_CAPTIONS)}" for word, share in shares if share is not None]:
        yield "in pictures", "; ".join(seen)
    if found.seen_with:
        yield "seen with", ", ".join(found.seen_with)
    if found.source_domain:
        yield "source", found.source_domain
    if found.target_domain:
        yield "target", found.target_domain
    yield "novelty", f"{found.novelty:.2f}, {_band(found.novelty, _FRESHNESS)}"
    if found.signal:
        yield "simile", found.signal
    if found.paraphrases:
        yield "paraphrases", ", ".join(found.paraphrases)


def _band(value: float, bands: list[tuple[float, str]]) -> str:
    return next(name for least, name in bands if value >= least)


def _origin(source: Source, options: WriteOptions) -> str:
    return "" if options.one_document else f"  ({_line(source.name)})"


def _in_context(found: Explanation, options: WriteOptions) -> str:
    start, end = found.start - found.sentence_start, found.end - found.sentence_start
    before, after = found.sentence[:start], found.sentence[end:]
    if len(before) > _CONTEXT_CHARACTERS:
        before = "… " + before[-_CONTEXT_CHARACTERS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + " …"
    return (
        _line(before) + (HIGHLIGHT if options.colour else "[[{}]]").format(_line(found.text)) + _line(after)
    )


def _line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")
