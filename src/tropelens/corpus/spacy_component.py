"""`nlp.add_pipe("tropelens")`. spaCy finds this module through the package's entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from tropelens.detect.detector import load
from tropelens.document import Document


class Metaphors:
    """Sets `token._.metaphor_score`, `token._.is_metaphor` and `doc.spans["metaphors"]`."""

    def __init__(self, model: str, threshold: float | None) -> None:
        self.detector = load(model, threshold=threshold)
        Token.set_extension("metaphor_score", default=None, force=True)
        Token.set_extension("is_metaphor", default=False, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.detector.scan(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        docs, copies = tee(docs)
        return map(_annotate, docs, self.detector.scan_many(doc.text for doc in copies))


@Language.factory("tropelens", default_config={"model": "base", "threshold": None})
def make_component(nlp: Language, name: str, model: str, threshold: float | None) -> Metaphors:
    return Metaphors(model, threshold)


def _annotate(doc: Doc, scanned: Document) -> Doc:
    """The detector reads its own words. Each of spaCy's takes the highest score of those it overlaps."""
    marked: list[Span] = []
    for word in scanned.tokens:
        if span := doc.char_span(word.start, word.end, "METAPHOR", alignment_mode="expand"):
            for token in span:
                token._.metaphor_score = max(word.score, token._.metaphor_score or 0.0)
                token._.is_metaphor = token._.is_metaphor or word.is_metaphor
            if word.is_marked():
                marked.append(span)
    doc.spans["metaphors"] = marked
    return doc
