"""`tropelens train`."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from tropelens.cli import options, verbs
from tropelens.cli.messages import say
from tropelens.corpus.inputs import read
from tropelens.data.examples import Parse, hold_out
from tropelens.data.labelled import read_labelled
from tropelens.data.vua import read_vua
from tropelens.detect.folder import Manifest
from tropelens.errors import needs_extra
from tropelens.files import require_free, work_folder
from tropelens.training.settings import Settings
from tropelens.training.teachers import unlabelled, with_scores, with_syntax

_DEFAULT = Settings()
_FOR_ADAPTING = {"output", "data", "start", "epochs", "learning_rate", "seed", "system"}


def train(
    command: Context,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="The model folder to create.")],
    data: Annotated[
        Path | None,
        Option(metavar="PATH", exists=True, help="Your own labels. [default: the VUA corpus]"),
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model to --data, not start anew.")
    ] = None,
    encoder: Annotated[
        str, Option(metavar="NAME", help="A Hugging Face encoder, or its folder.")
    ] = _DEFAULT.encoder,
    layers: Annotated[int | None, Option(min=1, metavar="N", help="Keep only the lowest layers.")] = None,
    epochs: Annotated[int, Option(min=1, metavar="N")] = _DEFAULT.epochs,
    learning_rate: Annotated[
        float | None, Option(min=1e-9, max=1, metavar="RATE", help="[default: by the encoder's width]")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32, metavar="N")] = _DEFAULT.seed,
    syntax: Annotated[bool, Option(help="Learn tags, lemmas and heads from the embedded model.")] = True,
    visibility: Annotated[bool, Option(help="Read each word's visibility from the lexicon.")] = True,
    lexicon: options.LexiconFile = None,
    language: Annotated[
        str, Option(metavar="CODE", help="Any other than en rules out syntax and the embedded lexicon.")
    ] = _DEFAULT.language,
    teacher: Annotated[str | None, Option(metavar="MODEL", help="Distil this model's scores.")] = None,
    prose: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Unlabelled documents for the teacher to label.")
    ] = None,
    system: verbs.System = "tagger",
    context: verbs.UseContext = True,
    vectors: verbs.VectorsFile = None,
    verb_index: verbs.VerbIndex = True,
    ratings: verbs.Ratings = None,
    authors: verbs.AuthorsSettings = False,
    cache: verbs.CacheFolder = None,
) -> None:
    """Train a model folder. After an interruption, run the same command."""
    given = verbs.given_options(command, system)
    if system == "2020":
        verbs.train_classifier(output, given)
        return
    if start:
        if not data:
            raise options.usage_error("--from needs the labels to adapt to. Name them with --data.")
        if name := min(given.keys() - _FOR_ADAPTING, default=None):
            raise options.usage_error(f"--{name} cannot be changed in a model that is adapted with --from.")
        _adapt(start, data, output, Settings(epochs=epochs, learning_rate=learning_rate, seed=seed))
        return
    if prose and not teacher:
        raise options.usage_error("--prose has no labels, so it needs a --teacher.")
    with needs_extra("train"):
        from tropelens.training import run
    require_free(output)
    scorer = options.model_folder(teacher) if teacher else None
    base = options.load_detector("base")
    checkpoints = work_folder(output)

    examples, development = hold_out(read_labelled(data), seed) if data else read_vua()
    sources = [data.name if data else "VUA training texts"]
    examples += [
        example for path in prose or [] for source in read(path) for example in unlabelled(source.text)
    ]
    if scorer:
        examples = with_scores(examples, [scorer], checkpoints)
        sources += [
            f"scores from the model {Manifest.load(scorer).name}",
            *(path.name for path in prose or []),
        ]
    is_english = language == base.model.manifest.language
    if syntax and is_english:
        examples = with_syntax(
            examples,
            lambda words: map(Parse.of, base.scan_tokens(words)),
            base.model.fingerprint,
            checkpoints,
        )
        sources.append(f"syntax from the model {base.name}")
    manifest = run.train(
        examples,
        development,
        output,
        Settings(encoder, layers, epochs, learning_rate, seed=seed, language=language),
        checkpoints=checkpoints,
        sources=sources,
        lexicon=options.load_lexicon(lexicon) if visibility and (lexicon or is_english) else None,
    )
    shutil.rmtree(checkpoints)
    say(f"Wrote {output}: development F1 {manifest.scores['f1']:.1f} at threshold {manifest.threshold}")


def _adapt(start: str, data: Path, output: Path, settings: Settings) -> None:
    require_free(output)
    examples, held_out = hold_out(read_labelled(data), settings.seed, parts=5)
    with needs_extra("train"):
        from tropelens.training.adapting import adapt
    detector, checkpoints = options.load_detector(start), work_folder(output)
    result = adapt(detector, examples, held_out, output, settings, checkpoints=checkpoints, source=data.name)
    shutil.rmtree(checkpoints)
    say(
        f"Wrote {output}. On {result.items:,} held-out words, F1 was {result.before:.1f} and is now "
        f"{result.after:.1f} (95% interval of the gain: {result.low:+.1f} to {result.high:+.1f}). "
        + result.verdict
    )
