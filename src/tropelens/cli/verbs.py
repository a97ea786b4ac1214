"""`tropelens verbs`, and `tropelens train --system 2020`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from platformdirs import user_cache_path
from typer import Argument, Option

from tropelens.cli import options
from tropelens.cli.messages import say
from tropelens.data.norms import load_ratings
from tropelens.errors import TropelensError, needs_extra
from tropelens.files import require_free
from tropelens.verbs import load
from tropelens.verbs.sets import own_verbs, vua_verbs
from tropelens.verbs.settings import ENCODER, authors_settings, settings_for
from tropelens.verbs.targets import Target, read_targets
from tropelens.writers.base import printable, to_json

System = Annotated[
    Literal["tagger", "2020"], Option(help="2020 is the verb classifier, and takes the options below.")
]
VectorsFile = Annotated[
    Path | None,
    Option(metavar="FILE", exists=True, dir_okay=False, help="Static vectors: a GloVe or word2vec file."),
]
Ratings = Annotated[str | None, Option(metavar="LIST", help="In place of visibility: 40k, mrc, or a table.")]
UseContext = Annotated[
    bool,
    Option(help=f"Read the frozen --encoder, which may be ELMo. [default: {ENCODER}]", show_default=False),
]
VerbIndex = Annotated[bool, Option(help="Mark which word is the verb.")]
AuthorsSettings = Annotated[
    bool, Option("--authors-settings", help="Train with the authors' optimiser, rates, batches and dropouts.")
]
CacheFolder = Annotated[
    Path | None,
    Option(
        metavar="FOLDER", file_okay=False, help="For features and finished runs. [default: the user's cache]"
    ),
]

_ONLY_FOR = {
    "tagger": {"layers", "syntax", "language", "teacher", "prose"},
    "2020": {"vectors", "ratings", "context", "verb_index", "authors", "cache"},
}
_COMMON_WORDS = 100_000
"""A model folder keeps the static vectors of so many words, besides those that it was trained on."""


def verbs(
    model: Annotated[Path, Argument(metavar="MODEL", help="A folder from `train --system 2020`.")],
    table: Annotated[
        Path | None,
        Argument(metavar="TABLE", exists=True, dir_okay=False, help="With the columns sentence and index."),
    ] = None,
    text: Annotated[str | None, Option(metavar="SENTENCE", help="A sentence in place of a table.")] = None,
    verb: Annotated[str | None, Option(metavar="WORD", help="Its verb, as it stands there.")] = None,
    index: Annotated[
        int | None, Option(metavar="N", help="Or the verb's index: from 0, split at spaces.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Where the encoder is, if it has moved.")
    ] = None,
    format: options.ReportFormat = "text",
) -> None:
    """Say whether a given verb is a metaphor in its sentence, by the 2020 paper's classifier."""
    named = [name for name in (verb, index) if name is not None]
    if table and text is None and not named:
        targets = [target for target, _ in read_targets(table)]
    elif not table and text is not None and len(named) == 1:
        try:
            targets = [Target.of(text, named[0])]
        except TropelensError as error:
            raise options.usage_error(error) from error
    else:
        raise options.usage_error("give either a table, or --text with one of --verb and --index.")
    for sentence, position, word, score, is_metaphor in load(model, encoder).judge(targets):
        if format == "jsonl":
            verdict = {"verb": word, "score": score, "is_metaphor": is_metaphor}
            print(to_json({"sentence": sentence, "index": position, **verdict}))
        else:
            print(printable(f"{'metaphor' if is_metaphor else 'literal':8}  {score:.2f}  {word}: {sentence}"))


def cache_folder(folder: Path | None) -> Path:
    return folder or user_cache_path("tropelens") / "verbs"


def given_options(command: typer.Context, system: str) -> dict[str, Any]:
    """The options of `train` that the user typed. One that belongs to the other system is refused."""
    given = {}
    for option in command.command.params:
        name = option.name or ""
        if getattr(command.get_parameter_source(name), "name", None) == "COMMANDLINE":
            given[name] = command.params[name]
            for owner, names in _ONLY_FOR.items():
                if owner != system and name in names:
                    raise options.usage_error(f"{option.opts[0]} is only for --system {owner}.")
    return given


def train_classifier(output: Path, given: dict[str, Any]) -> None:
    """An option that was not given takes this system's default, and not the tagger's."""
    data, static, lexicon, cache = (
        Path(given[name]) if name in given else None for name in ("data", "vectors", "lexicon", "cache")
    )
    has_context, ratings, seed = given.get("context", True), given.get("ratings"), given.get("seed", 0)
    has_visibility = given.get("visibility", not ratings)
    if not (has_context or static or ratings or has_visibility):
        raise options.usage_error("no input is left. Keep the context, --vectors, visibility or --ratings.")
    if ("encoder" in given and not has_context) or (lexicon and not has_visibility):
        raise options.usage_error(
            "--encoder is only read with the context, and --lexicon only with visibility."
        )
    require_free(output)
    items, split = own_verbs(data, seed) if data else vua_verbs()
    settings = replace(
        (authors_settings if given.get("authors") else settings_for)(len(items), seed),
        **{name: given[name] for name in ("epochs", "learning_rate", "verb_index") if name in given},
    )
    with needs_extra("train"):
        from tropelens.verbs import vectors
        from tropelens.verbs.classifier import Classifier
        from tropelens.verbs.context import Context
    tables = {}
    if static:
        tables["static"] = vectors.static_vectors(static, items, _COMMON_WORDS)
    if has_visibility:
        tables["visibility"] = vectors.visibility_vectors(options.load_lexicon(lexicon))
    if ratings:
        tables["ratings"] = vectors.rating_vectors(load_ratings(ratings))
    context = Context(given.get("encoder", ENCODER)) if has_context else None
    name = data.name if data else "VUA training verbs"
    classifier = Classifier.train(
        items, split, context, tables, settings, data=name, cache=cache_folder(cache)
    )
    classifier.save(output)
    manifest = classifier.manifest
    say(f"Wrote {output}: development F1 {manifest.scores['f1']:.1f} at threshold {manifest.threshold}")
