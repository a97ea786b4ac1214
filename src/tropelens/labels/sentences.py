"""JSON with an object for each sentence: as `scan` writes it, or with lists of tokens and labels."""

from collections.abc import Iterable
from typing import Any

from tropelens.labels.base import Labelled, LabelReading, Word, as_share, assemble, parse_label
from tropelens.readers.base import File
from tropelens.readers.table import Record

_LABEL_LISTS = ("labels", "tags", "is_metaphor")


def has_tokens(record: Record) -> bool:
    tokens = record.get("tokens")
    if not isinstance(tokens, list) or not tokens:
        return False
    return "is_metaphor" in tokens[0] if isinstance(tokens[0], dict) else bool(_label_list(record))


def read(file: File, records: Iterable[Record]) -> LabelReading:
    """A document ends where the name changes, or where the offsets begin again."""
    opening: Record = {}
    sentences: list[list[Word]] = []
    for number, record in enumerate(records, 1):
        try:
            words = _words(record)
        except ValueError as error:
            raise file.error(f"sentence {number}: {error}.") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise file.error(f"sentence {number} does not have tokens like those of the first.") from error
        if sentences and (record.get("doc") != opening.get("doc") or (words and words[0].start == 0)):
            yield _document(file, opening, sentences)
            sentences = []
        if not sentences:
            opening = record
        sentences.append(words)
    yield _document(file, opening, sentences)


def _document(file: File, opening: Record, sentences: list[list[Word]]) -> Labelled:
    metadata = opening.get("metadata")
    name = str(opening.get("doc") or file.name)
    return assemble(name, sentences, metadata if isinstance(metadata, dict) else {}, opening)


def _label_list(record: Record) -> list[Any]:
    return next((record[key] for key in _LABEL_LISTS if isinstance(record.get(key), list)), [])


def _words(record: Record) -> list[Word]:
    tokens = record["tokens"]
    if tokens and isinstance(tokens[0], dict):
        return list(map(_word, tokens))
    if len(labels := _label_list(record)) != len(tokens):
        raise ValueError(f"there are {len(labels)} labels for {len(tokens)} tokens")
    return [Word(str(token), parse_label(label)) for token, label in zip(tokens, labels, strict=True)]


def _word(token: Record) -> Word:
    text, label, start, head = token["text"], token.get("is_metaphor"), token.get("start"), token.get("head")
    lemma, pos, dep = token.get("lemma"), token.get("pos"), token.get("dep")
    if not (text and isinstance(text, str)):
        raise ValueError(f"the token {text!r} is not a word")
    return Word(
        text,
        label if isinstance(label, bool) else parse_label(label),
        None if start is None else int(start),
        str(lemma) if lemma else None,
        str(pos) if pos else None,
        None if head is None else int(head),
        str(dep) if dep else None,
        int(token.get("visibility") or 0),
        as_share(token.get("score")),
    )
