"""The text itself, with its metaphors in colour or in [[double brackets]]."""

from typing import IO

from tropelens.document import runs
from tropelens.writers.base import Results, WriteOptions, printable

HIGHLIGHT = "\x1b[1;4;35m{}\x1b[0m"  # bold and underlined too, for those who cannot see the colour
HEADING = "\x1b[1m{}\x1b[0m"


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    highlight, heading = (HIGHLIGHT, HEADING) if options.colour else ("[[{}]]", "{}")
    started, carried = False, ""
    for source, sentences in results:
        if not source.offset:
            title = "" if options.one_document else heading.format(f"==> {printable(source.name)} <==") + "\n"
            file.write(("\n\n" * started + title).encode())
            started, carried = True, ""
        position = 0
        for sentence in sentences:
            marked = [token for token in sentence.tokens if token.is_marked(options.all_words)]
            gap = carried + source.text[position : sentence.start - source.offset]
            shown = "".join(
                highlight.format(printable(run)) if token else printable(run)
                for run, token in runs(sentence.text, marked, sentence.start)
            )
            file.write((printable(gap) + shown).encode())
            position, carried = sentence.end - source.offset, ""
        carried += source.text[position:]
    file.write(b"\n" * started)
