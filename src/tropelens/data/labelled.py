"""The user's own labels, as sentences to learn from or to score on."""

from collections import defaultdict
from pathlib import Path

from tropelens.data.examples import Example
from tropelens.errors import TropelensError
from tropelens.labels.base import Labelled
from tropelens.readers.base import ReadOptions
from tropelens.readers.paths import find_files, raise_error, read_path


def read_labelled(path: Path) -> list[Example]:
    """A blank label means that nobody has judged the word, not that it is literal.

    Where several people labelled one document, the words on which they differ count as unjudged.
    """
    versions: defaultdict[object, list[Labelled]] = defaultdict(list)
    for number, document in enumerate(read_documents(path)):
        key = document.name, document.text, tuple(len(sentence.tokens) for sentence in document.sentences)
        versions[key if document.coder else number].append(document)
    examples = []
    for documents in versions.values():
        for sentences in zip(*(document.sentences for document in documents), strict=True):
            labels: list[float | None] = []
            for tokens in zip(*(sentence.tokens for sentence in sentences), strict=True):
                given = {label for label in map(Labelled.label, documents, tokens) if label is not None}
                labels.append(float(given.pop()) if len(given) == 1 else None)
            examples.append(Example([token.text for token in sentences[0].tokens], labels))
    if all(label is None for example in examples for label in example.labels):
        raise TropelensError(f"{path}: no word has a label.")
    return examples


def read_documents(path: Path) -> list[Labelled]:
    """The labelled documents in a file, folder or archive. Anything else in it is an error."""
    from tropelens.labels.formats import labels

    documents = []
    for file in find_files(path, raise_error):
        for item in read_path(file, ReadOptions(first_reader=labels)):
            if isinstance(item, TropelensError):
                raise item
            assert isinstance(item, Labelled)
            documents.append(item)
    return documents
