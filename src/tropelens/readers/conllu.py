"""CoNLL-U, with the user's own sentences and words."""

from collections.abc import Iterable, Iterator

from tropelens.readers.base import File, Reading
from tropelens.readers.decoding import open_text
from tropelens.readers.plain import PART_CHARACTERS
from tropelens.source import GivenSentence, Source, Span

COLUMNS = 10


def read(file: File) -> Reading:
    """A source for each `# newdoc`, or for the file. Its text has a sentence on each line."""
    name, documents = file.name, 0
    texts: list[str] = []
    given: list[GivenSentence] = []
    offset = length = 0
    with open_text(file) as text:
        for lines in _blocks(file, text):
            new_document = next((line for line in lines if line.startswith("# newdoc")), None)
            if given and (new_document or (file.options.in_parts and length > PART_CHARACTERS // 8)):
                yield Source(name, "".join(texts), {}, given, offset, file.share_read)
                texts, given, offset, length = [], [], offset + length, 0
            if new_document:
                documents += 1
                name, offset = f"{file.name}#{new_document.partition('=')[2].strip() or documents}", 0
            sentence, spans = _surface(lines, length)
            texts.append(sentence + "\n")
            given.append(GivenSentence(spans, lines))
            length += len(sentence) + 1
    yield Source(name, "".join(texts), {}, given, offset)


def word_rows(lines: Iterable[str]) -> list[list[str]]:
    """The columns of the syntactic words: not of comments, ranges or empty nodes."""
    return [row for row in (line.split("\t") for line in lines) if row[0].isdecimal()]


def _blocks(file: File, text: Iterable[str]) -> Iterator[list[str]]:
    lines: list[str] = []
    for number, line in enumerate(text, 1):
        if line := line.strip():
            if line[0] != "#" and (line.count("\t") != COLUMNS - 1 or not line[0].isdecimal()):
                raise file.error(f"line {number} is not CoNLL-U: it needs {COLUMNS} tab-separated columns.")
            lines.append(line)
        elif word_rows(lines):  # comments that stand alone belong to the next sentence
            yield lines
            lines = []
    if word_rows(lines):
        yield lines


def _surface(lines: list[str], start: int) -> tuple[str, list[Span]]:
    rows = word_rows(lines)
    spaced = {row[0]: "SpaceAfter=No" not in row[9] for row in rows}
    forms = {row[0]: row[1] for row in rows}
    for ids, token, *_, misc in (line.split("\t") for line in lines if line[0] != "#"):
        first, _, last = ids.partition("-")
        if last:  # one written token, such as "don't", whose words follow
            inside = [word for word in forms if int(first) <= int(word) <= int(last)]
            spaced |= dict.fromkeys(inside, "".join(forms[word] for word in inside) != token)
            spaced[last] = "SpaceAfter=No" not in misc
    text, spans = "", []
    for word, form, *_ in rows:
        spans.append((start + len(text), start + len(text) + len(form)))
        text += form + " " * spaced[word]
    return text[: spans[-1][1] - start], spans
