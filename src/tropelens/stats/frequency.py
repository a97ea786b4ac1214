"""How frequent metaphors are, and whether they are more so in one corpus than in another."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Density:
    """Sums over sentences, which are all that a density and its interval need."""

    sentences: int = 0
    words: int = 0
    metaphors: int = 0
    words_squared: int = 0
    metaphors_squared: int = 0
    products: int = 0

    def add_sentence(self, words: int, metaphors: int) -> None:
        self.sentences += words > 0
        self.words += words
        self.metaphors += metaphors
        self.words_squared += words * words
        self.metaphors_squared += metaphors * metaphors
        self.products += words * metaphors

    def add(self, other: "Density") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @property
    def per_thousand(self) -> float:
        return 1000 * self.metaphors / max(1, self.words)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval per 1,000 words, widened as far as metaphors cluster in sentences."""
        if not self.words:
            return 0, 1000
        share, size = self.metaphors / self.words, self._effective_words
        centre = share + _Z**2 / (2 * size)
        spread = _Z * math.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
        scale = 1000 / (1 + _Z**2 / size)
        return max(0, scale * (centre - spread)), min(1000, scale * (centre + spread))

    @property
    def _effective_words(self) -> float:
        """How many independent words would give the variance that the sentences show."""
        share = self.metaphors / self.words
        squares = self.metaphors_squared - 2 * share * self.products + share**2 * self.words_squared
        if self.sentences < 2 or squares <= 0:
            return self.words
        variance = squares / self.words**2 * self.sentences / (self.sentences - 1)
        return min(self.words, share * (1 - share) / variance)


def log_likelihood(count: int, words: int, other_count: int, other_words: int) -> float:
    """G², in the form that Rayson and Garside (2000) give it."""
    rate = (count + other_count) / (words + other_words)
    cells = (count, words * rate), (other_count, other_words * rate)
    return max(0, 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen))


def p_value(log_likelihood: float) -> float:
    """From the chi-squared distribution with one degree of freedom."""
    return math.erfc(math.sqrt(log_likelihood / 2))


def log_ratio(count: int, words: int, other_count: int, other_words: int) -> float:
    """The binary logarithm of the ratio of two relative frequencies. A count of 0 is taken as 0.5."""
    return math.log2((count or 0.5) / words * other_words / (other_count or 0.5))
