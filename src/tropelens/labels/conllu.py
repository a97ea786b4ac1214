"""CoNLL-U with `Metaphor=Yes` in MISC."""

import json
import re
from dataclasses import replace

from tropelens.labels.base import LABELS, LabelReading, Word, as_share, assemble, parse_label, spelling
from tropelens.readers import conllu
from tropelens.readers.base import File
from tropelens.readers.decoding import open_text
from tropelens.source import GivenSentence, Source

_VERDICT = re.compile(r"[\t|]Metaphor=([^|\s]*)[^\t]*$", re.IGNORECASE)


def verdicts(file: File) -> set[str]:
    with open_text(file) as text:
        return {match[1] for line in text if (match := _VERDICT.search(line))}


def read(file: File, verdicts: set[str]) -> LabelReading:
    # UD's habit is to note only what is so. A file that does say No leaves the other words open.
    unmarked = None if any(LABELS.get(spelling(verdict)) is False for verdict in verdicts) else False
    for source in conllu.read(replace(file, options=replace(file.options, in_parts=False))):
        assert isinstance(source, Source) and source.given
        comments = {
            key.strip("# ").removeprefix("tropelens_"): value.strip()
            for key, _, value in (line.partition("=") for line in source.given[0].lines if line[0] == "#")
        }
        name = comments.get("newdoc id") or source.name
        sentences = [_words(file, sentence, unmarked) for sentence in source.given]
        yield assemble(name, sentences, _metadata(comments.get("metadata", "")), comments)


def _words(file: File, sentence: GivenSentence, unmarked: bool | None) -> list[Word]:
    words = []
    for row, (start, _) in zip(conllu.word_rows(sentence.lines), sentence.spans, strict=True):
        lemma, pos, head, dep = (None if row[column] == "_" else row[column] for column in (2, 3, 6, 7))
        misc = {key.lower(): value for key, _, value in (entry.partition("=") for entry in row[9].split("|"))}
        try:
            label = parse_label(misc["metaphor"]) if "metaphor" in misc else unmarked
        except ValueError as error:
            raise file.error(f"at the word {row[1]!r}, {error}. Write Metaphor=Yes or No.") from error
        index = int(head) - 1 if head and head.isdecimal() else None
        words.append(
            Word(row[1], label, start, lemma, pos, index, dep, 0, as_share(misc.get("metaphorscore")))
        )
    return words


def _metadata(comment: str) -> dict[str, object]:
    try:
        return dict(json.loads(comment))
    except (ValueError, TypeError):  # none, or a comment of the user's own
        return {}
