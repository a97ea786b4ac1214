"""The word-pair system of Shutova, Kiela & Maillard (2016).

>>> from tropelens.pairs import Scorer
>>> [verdict.is_metaphor for verdict in Scorer().score(["bright idea", "bright lamp"])]
[True, False]
"""

from tropelens.pairs.running import PairDetector
from tropelens.pairs.scorer import METHODS, Scorer, Verdict
from tropelens.pairs.space import Space
from tropelens.pairs.vectors import Vectors

__all__ = ["METHODS", "PairDetector", "Scorer", "Space", "Vectors", "Verdict"]
