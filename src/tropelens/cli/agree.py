"""`tropelens agree`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tropelens.cli import options
from tropelens.cli.messages import counted, print_table, say
from tropelens.cli.output import require_writable
from tropelens.data.labelled import read_documents
from tropelens.errors import TropelensError
from tropelens.files import replacing
from tropelens.labels.base import Labelled
from tropelens.readers.paths import find_files, raise_error
from tropelens.writers.base import printable, to_json
from tropelens.writers.csv import inert, write_rows
from tropelens.writers.rows import Row, context

if TYPE_CHECKING:
    from tropelens.corpus.coders import Alignment

_TITLES = {
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
}
_COLUMNS = ("doc", "sentence", "start", "left", "text", "right")
_SHOWN = 20
_SHOWN_CHARACTERS = 32


def agree(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="LABELS", exists=True, help="A file or folder for each coder, or one export of all."
        ),
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write every disagreement to this CSV file."),
    ] = None,
    content_words: Annotated[
        bool, Option("--content-words", help="Compare only nouns, verbs, adjectives and adverbs.")
    ] = False,
    format: options.ReportFormat = "text",
) -> None:
    """Measure how far several people's labels agree, and list the words on which they differ."""
    from tropelens.corpus.coders import align

    if output:
        if output.suffix.lower() != ".csv":
            raise options.usage_error(f"the disagreements are written as CSV, so end {output} in .csv")
        require_writable(output, [file for path in paths for file in find_files(path, raise_error)])
    coders = _coders(paths)
    if content_words and not any(
        s.tokens[0].pos for own in coders.values() for d in own for s in d.sentences
    ):
        raise options.usage_error("--content-words needs a file that has parts of speech.")
    alignment = align(coders, content_words)
    if not (alignment.judged_by > 1).any():
        raise TropelensError("No word has a label from two coders. Are these labels of the same sentences?")
    if alone := int((alignment.judged_by == 1).sum()):
        say(f"Left out {counted(alone, 'word')} that only one coder labelled")
    (_print_json if format == "jsonl" else _print_text)(alignment)
    if output:
        with replacing(output) as scratch, scratch.open("wb") as file:
            rows = chain([(*_COLUMNS, *alignment.coders)], _disagreements(alignment))
            write_rows((list(map(inert, row)) for row in rows), file)


def _coders(paths: list[Path]) -> dict[str, list[Labelled]]:
    coders = defaultdict(list)
    for number, path in enumerate(paths, 1):
        name = f"{path} ({number})" if paths.count(path) > 1 else str(path)
        people: dict[tuple[str, str], str] = {}
        for document in read_documents(path):
            first = people.setdefault((document.name, document.text), document.coder)
            if len(paths) > 1 and first != document.coder:
                raise options.usage_error(
                    f"{path} holds several people's labels. Name it alone to compare them."
                )
            coders[name if len(paths) > 1 else document.coder].append(document)
    if len(coders) < max(2, len(paths)):
        raise options.usage_error("name the labels of two coders or more.")
    return coders


def _disagreements(alignment: "Alignment") -> Iterator[Row]:
    for (document, number, token), labels in alignment.disagreements():
        left, right = context(document.sentences[number], token)
        yield document.name, number, token.start, left, token.text, right, *labels


def _print_json(alignment: "Alignment") -> None:
    for measure, coders, agreement in alignment.coefficients():
        figures = {key: value and round(value, 4) for key, value in agreement._asdict().items()}
        print(to_json({"measure": measure, "coders": coders, **figures}))
    for row in _disagreements(alignment):
        labels = dict(zip(alignment.coders, row[len(_COLUMNS) :], strict=True))
        print(to_json(dict(zip(_COLUMNS, row, strict=False)) | {"labels": labels}))


def _print_text(alignment: "Alignment") -> None:
    numbers = {coder: f"#{number}" for number, coder in enumerate(alignment.coders, 1)}
    for coder, number in numbers.items():
        print(printable(f"{number}  {coder}"))
    print()
    rows = [
        (
            _TITLES[measure],
            " ".join(map(numbers.__getitem__, coders)) if len(coders) == 2 else "all",
            f"{found.words:,}",
            "" if found.observed is None else f"{found.observed:.1f}%",
            "undefined" if found.value is None else f"{found.value:.3f}",
            "" if found.low is None else f"{found.low:.3f} to {found.high:.3f}",
        )
        for measure, coders, found in alignment.coefficients()
    ]
    print_table(("", "coders", "words", "agreed", "value", "95% interval"), rows, "<<>>>>")

    total = sum(1 for _ in alignment.disagreements())
    more = f"; the first {_SHOWN} follow, and -o FILE.csv has them all" * (total > _SHOWN)
    print(f"\n{counted(total, 'disagreement')}{more}")
    if total:
        lines = [
            (
                *({1: "M", 0: "-", None: ""}[label] for label in labels),
                printable(left[-_SHOWN_CHARACTERS:]),
                " ".join(printable(f"[[{word}]] {right[:_SHOWN_CHARACTERS]}").split()),
            )
            for _, _, _, left, word, right, *labels in islice(_disagreements(alignment), _SHOWN)
        ]
        print_table((*numbers.values(), "", ""), lines, "<" * len(numbers) + "><")
