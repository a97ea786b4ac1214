"""Find the metaphors in text, word by word.

>>> import tropelens
>>> [token.text for token in tropelens.load().scan("Their argument crumbled.").metaphors]
['crumbled']
"""

from typing import TYPE_CHECKING

from tropelens.corpus.inputs import read
from tropelens.detect.detector import Detector, load
from tropelens.document import Document, Sentence, Token
from tropelens.errors import TropelensError
from tropelens.source import Source

__version__ = "0.1.0"
__all__ = ["Detector", "Document", "Sentence", "Source", "Token", "TropelensError", "explain", "load", "read"]

if TYPE_CHECKING:
    from tropelens.explanation import explain
else:

    def __getattr__(name):  # a program that only scans does not wait for this import
        if name != "explain":
            raise AttributeError(f"module 'tropelens' has no attribute {name!r}")
        from tropelens.explanation import explain

        return explain
