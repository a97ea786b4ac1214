"""`tropelens train`."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Option

from tropelens.cli import options
from tropelens.cli.messages import say
from tropelens.corpus.inputs import read
from tropelens.data.examples import Parse
from tropelens.data.vua import read_vua
from tropelens.errors import needs_extra
from tropelens.files import work_folder
from tropelens.training.settings import Settings
from tropelens.training.teachers import unlabelled, with_scores, with_syntax

_DEFAULT = Settings()


def train(
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="The model folder to create.")],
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
    visibility: Annotated[bool, Option(help="Read each word's visibility from the embedded lexicon.")] = True,
    teacher: Annotated[str | None, Option(metavar="MODEL", help="Distil this model's scores.")] = None,
    prose: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Unlabelled documents for the teacher to label.")
    ] = None,
    sentences: Annotated[
        int | None, Option(min=1, metavar="N", help="For a trial: use only this many VUA sentences.")
    ] = None,
) -> None:
    """Train a model on the VU Amsterdam Metaphor Corpus. After an interruption, run the same command."""
    if prose and not teacher:
        raise options.usage_error("--prose has no labels, so it needs a --teacher.")
    with needs_extra("train"):
        from tropelens.training import run
    run.require_free(output)
    scorer = options.load_detector(teacher) if teacher else None
    base = options.load_detector("base")
    checkpoints = work_folder(output)

    vua = read_vua()
    examples, sources = vua.train[:sentences], ["VUA training texts"]
    examples += [
        example for path in prose or [] for source in read(path) for example in unlabelled(source.text)
    ]
    if scorer:
        examples = with_scores(examples, scorer, checkpoints)
        sources += [f"scores from the model {scorer.name}", *(path.name for path in prose or [])]
    if syntax:
        examples = with_syntax(
            examples,
            lambda words: map(Parse.of, base.scan_tokens(words)),
            base.model.fingerprint,
            checkpoints,
        )
        sources.append(f"syntax from the model {base.name}")
    manifest = run.train(
        examples,
        vua.development[:sentences],
        output,
        Settings(encoder, layers, epochs, learning_rate, seed=seed),
        checkpoints=checkpoints,
        sources=sources,
        lexicon=base.model.lexicon if visibility else None,
    )
    shutil.rmtree(checkpoints)
    say(f"Wrote {output}: development F1 {manifest.scores['f1']:.1f} at threshold {manifest.threshold}")
