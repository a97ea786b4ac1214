"""Find the metaphors in text, word by word.

>>> import tropelens
>>> [token.text for token in tropelens.load().scan("Their argument crumbled.").metaphors]
['crumbled']
"""

from tropelens.corpus.inputs import read
from tropelens.detect.detector import Detector, load
from tropelens.document import Document, Sentence, Token
from tropelens.errors import TropelensError
from tropelens.source import Source

__version__ = "0.1.0"
__all__ = ["Detector", "Document", "Sentence", "Source", "Token", "TropelensError", "load", "read"]
