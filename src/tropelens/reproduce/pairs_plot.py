"""How the scores of metaphorical and literal pairs are spread."""

from pathlib import Path

import numpy as np

from tropelens.errors import needs_extra
from tropelens.files import replacing
from tropelens.reproduce.pairs_2016 import MOH, PUBLISHED_STABILITY, TSV_TEST, Experiment

with needs_extra("pairs"):
    from matplotlib.figure import Figure

_CLASSES = ((True, "metaphorical", "#d55e00"), (False, "literal", "#0072b2"))


def plot_distributions(experiment: Experiment, path: Path) -> None:
    """The ending of `path` picks the format."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    grid = figure.subplots(2, len(PUBLISHED_STABILITY), sharex="col", squeeze=False)
    for data, row in zip((MOH, TSV_TEST), grid, strict=True):
        for method, axes in zip(PUBLISHED_STABILITY, row, strict=True):
            scores = experiment.scores(data, method)[method]
            has = ~np.isnan(scores)
            bins = np.histogram_bin_edges(scores[has], 20)
            for label, name, colour in _CLASSES:
                axes.hist(
                    scores[has & (experiment.gold[data] == label)], bins, alpha=0.6, color=colour, label=name
                )
            axes.set(
                title=f"{data}, {method}\n{has.sum()} of {len(has)} pairs", xlabel="score", ylabel="pairs"
            )
    grid[0, 0].legend()
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower())
