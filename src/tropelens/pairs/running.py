"""A pair method on running text."""

import logging
import math
from collections.abc import Iterable, Iterator
from itertools import islice

from tropelens.detect.detector import Detector
from tropelens.detect.engines import Engine
from tropelens.document import Sentence
from tropelens.errors import TropelensError
from tropelens.pairs.corpus import Parsed
from tropelens.pairs.scorer import Scorer, Verdict
from tropelens.pairs.thresholds import PROBABILITIES
from tropelens.source import Source
from tropelens.text.pairs import PAIR_NAMES

log = logging.getLogger(__name__)

_MIDDLE = 0.5
_SENTENCES_AT_ONCE = 32


class PairDetector(Detector):
    """Marks the verb or adjective of each metaphorical pair, and no other word.

    Its score is 0.5 at the pair's threshold and rises towards 1 beyond it: a rank, not a probability.
    """

    def __init__(self, tagger: Detector, scorer: Scorer) -> None:
        if not tagger.model.manifest.pos_tags:
            raise TropelensError(f"the model {tagger.name} cannot find pairs: it was trained without syntax.")
        super().__init__(tagger.model, _MIDDLE, tagger.threads)
        self.name, self._scorer = f"{tagger.name}+{scorer.method}", scorer

    def stream(
        self, sources: Iterable[Source], engine: Engine | None = None
    ) -> Iterator[tuple[Source, Iterator[Sentence]]]:
        found = stood_in = unjudged = 0

        def judged(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
            nonlocal found, stood_in, unjudged
            while batch := list(islice(sentences, _SENTENCES_AT_ONCE)):
                for verdict in self._judge(batch):
                    found += 1
                    unjudged += verdict.is_metaphor is None
                    stood_in += verdict.is_metaphor is not None and verdict.used != verdict.method
                yield from batch

        for source, sentences in super().stream(sources, engine):
            yield source, judged(sentences)
        if stood_in or unjudged:
            log.warning(
                "for want of a vector, %d of %d pairs were judged by a stand-in for %s, and %d not at all",
                *(stood_in, found, self._scorer.method, unjudged),
            )

    def _judge(self, sentences: list[Sentence]) -> list[Verdict]:
        pairs = [
            (sentence.tokens[predicate], sentence.tokens[noun], PAIR_NAMES[relation])
            for sentence in sentences
            for predicate, noun, relation in Parsed.of(sentence).pairs
        ]
        for token in (token for sentence in sentences for token in sentence.tokens):
            token.score, token.is_metaphor = 0.0, False
        verdicts = list(self._scorer.score((word.text, noun.text, name) for word, noun, name in pairs))
        for (word, _, _), verdict in zip(pairs, verdicts, strict=True):
            word.score = max(word.score, _word_score(verdict))
            word.is_metaphor = word.score >= _MIDDLE
        return verdicts


def _word_score(verdict: Verdict) -> float:
    if verdict.score is None or verdict.threshold is None:
        return 0.0
    margin = abs(verdict.score - verdict.threshold) / (2 if verdict.method in PROBABILITIES else 4)
    step = math.ceil(min(max(margin, 1e-9), _MIDDLE) * 1e4) / 1e4
    return round(_MIDDLE + step if verdict.is_metaphor else _MIDDLE - step, 4)
