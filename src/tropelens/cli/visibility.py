"""`tropelens visibility`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from tropelens.cli import options
from tropelens.cli.messages import print_table, say
from tropelens.cli.output import require_writable
from tropelens.corpus.captions import read_captions
from tropelens.corpus.inputs import embedded_lexicon, read
from tropelens.data.norms import load_ratings
from tropelens.visibility import vectors
from tropelens.visibility.concreteness import concreteness_level, corpora_of
from tropelens.visibility.lexicon import count_words, key
from tropelens.word_vectors import write_vectors
from tropelens.writers.base import printable, to_json

app = typer.Typer(
    help="Build and use lexicons of what can be seen.", no_args_is_help=True, rich_markup_mode=None
)

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", readable=False)]


@app.command()
def build(
    captions: Annotated[list[Path], Argument(metavar="CAPTIONS", exists=True)],
    output: Output,
    reference: Annotated[
        list[Path] | None,
        Option(metavar="PATH", exists=True, help="Neutral text. [default: the Brown corpus]"),
    ] = None,
    stopwords: Annotated[
        Path | None, Option(metavar="FILE", exists=True, help="[default: NLTK's English list]")
    ] = None,
) -> None:
    """Count a lexicon from captions: text, tables, image folders, or COCO or Visual Genome JSON."""
    inputs = [*captions, *(reference or []), *filter(None, [stopwords])]
    require_writable(output, [file for path in inputs for file in (path, *path.rglob("*"))])
    lexicon = replace(embedded_lexicon(), captions=count_words(_captions(captions)))
    if reference:
        lexicon = replace(lexicon, reference=count_words(s.text for path in reference for s in read(path)))
    if stopwords:
        lexicon = replace(lexicon, stopwords=frozenset(count_words(s.text for s in read(stopwords))))
    lexicon.save(output)
    say(
        f"Wrote {output}: {len(lexicon.captions):,} caption words, {len(lexicon.reference):,} reference words"
    )


@app.command()
def lookup(
    words: Annotated[list[str], Argument(metavar="WORD")],
    lexicon: options.LexiconFile = None,
    format: options.ReportFormat = "text",
) -> None:
    """Show each word's visibility, and the counts behind it."""
    counts = options.load_lexicon(lexicon)
    rows = [
        {
            "word": word,
            "visibility": counts.visibility(word),
            "captions": counts.captions.get(key(word), 0),
            "reference": counts.reference.get(key(word), 0),
            "stopword": key(word) in counts.stopwords,
        }
        for word in words
    ]
    _show(rows, format)


@app.command()
def level(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH", exists=True)] = None,
    ratings: Annotated[str, Option(metavar="LIST", help="40k (Brysbaert's), mrc, or a table.")] = "40k",
    lexicon: options.LexiconFile = None,
    format: options.ReportFormat = "text",
) -> None:
    """Measure how concrete a corpus is (Diff/Range%). Without one, measure the lexicon's own corpora."""
    rated = load_ratings(ratings)
    if paths:
        corpora = {" ".join(map(str, paths)): set(count_words(_captions(paths)))}
    else:
        corpora = corpora_of(options.load_lexicon(lexicon))
    levels = {name: concreteness_level(words, rated)._asdict() for name, words in corpora.items()}
    _show(
        [{"corpus": name} | {k: round(v, 2) for k, v in row.items()} for name, row in levels.items()], format
    )


@app.command()
def export(
    output: Output,
    lexicon: options.LexiconFile = None,
    length: Annotated[int, Option(min=1, max=4096, metavar="N")] = vectors.LENGTH,
    variance: Annotated[float, Option(min=1e-12, max=100, metavar="V")] = vectors.VARIANCE,
    shared: Annotated[bool, Option("--shared/--per-word", help="Whether a class shares one vector.")] = True,
    seed: Annotated[int, Option(min=0, metavar="N")] = 0,
) -> None:
    """Write the visibility embeddings in word2vec's text format, or its binary one for a .bin file."""
    require_writable(output, [lexicon] if lexicon else [])
    embeddings = vectors.embeddings(options.load_lexicon(lexicon), length, variance, shared, seed)
    write_vectors(output, dict(embeddings))


def _captions(paths: list[Path]) -> Iterator[str]:
    return (text for path in paths for text in read_captions(path))


def _show(rows: list[dict[str, Any]], format: str) -> None:
    if format == "jsonl":
        print("\n".join(map(to_json, rows)))
    else:
        cells = [[printable(str(value)) for value in row.values()] for row in rows]
        print_table(list(rows[0]), cells, "<".ljust(len(rows[0]), ">"))
