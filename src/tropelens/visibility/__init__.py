"""Which words name things that can be seen (Kehat & Pustejovsky 2020)."""

from tropelens.visibility.lexicon import Lexicon

__all__ = ["Lexicon"]
