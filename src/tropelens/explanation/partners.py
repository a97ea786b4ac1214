"""The word that a metaphor is applied to."""

from collections.abc import Callable, Iterator

from tropelens.document import Token
from tropelens.explanation.tree import Tree
from tropelens.text.pairs import NOUNS

_SUBJECTS = ("nsubj", "nsubj:pass")
_RELATIVES = {"that", "which", "who", "whom"}
_MOST_STEPS = 5

Candidate = tuple[int, float]
"""A word, and how strongly its place in the sentence speaks for it."""


def find_partner(tree: Tree, word: int, concreteness: Callable[[Token], float]) -> int | None:
    """Of the words in a fitting place, the one that is literal itself and hardest to see."""

    def merit(candidate: Candidate) -> float:
        token = tree.tokens[candidate[0]]
        if token.pos not in {*NOUNS, "ADJ", "VERB"}:
            return candidate[1] - 2
        return candidate[1] - concreteness(token) - 0.6 * token.is_metaphor

    find = {"VERB": _of_verb, "ADJ": _of_adjective, "NOUN": _of_noun}.get(
        tree.tokens[word].pos or "", _of_other
    )
    candidates = [
        (partner, weight)
        for found, weight in find(tree, word)
        if (partner := _referent(tree, found)) != word and tree.tokens[partner].is_word
    ]
    return max(candidates, key=merit)[0] if candidates else None


def _of_verb(tree: Tree, word: int) -> Iterator[Candidate]:
    yield from ((child, 1.0) for child in tree.children(word, "obj"))
    yield from ((subject, 1.0) for subject in _subjects(tree, word))
    yield from ((child, 0.8) for child in tree.children(word, "obl"))


def _of_adjective(tree: Tree, word: int) -> Iterator[Candidate]:
    yield from ((subject, 1.0) for subject in _subjects(tree, word))
    yield from ((head, -1.0) for head, _ in _of_other(tree, word))


def _of_noun(tree: Tree, word: int) -> Iterator[Candidate]:
    token, head = tree.tokens[word], tree.head(word)
    if tree.children(word, "cop") or token.dep in {"xcomp", "appos", "compound"}:
        yield from ((subject, 3.0) for subject in _subjects(tree, word))
    yield from ((child, 1.2) for child in tree.children(word, "nmod", "compound", "appos", "nmod:poss"))
    yield from ((child, 0.6) for child in tree.children(word, "amod"))
    if head is not None:
        yield from ((subject, 0.5) for subject in _subjects(tree, head))
        yield head, 0.0


def _of_other(tree: Tree, word: int) -> Iterator[Candidate]:
    if (head := tree.head(word)) is not None:
        yield head, 1.0


def _subjects(tree: Tree, word: int) -> list[int]:
    """What a word is said of: its own subject, one that it shares, or the noun that it describes."""
    for step in tree.ancestry(word, _MOST_STEPS):
        relation, head = tree.tokens[step].dep, tree.head(step)
        if own := tree.children(step, *_SUBJECTS):
            return own
        if head is None:
            break
        if relation in {"amod", "acl", "acl:relcl", "appos", "compound"}:
            return [head]
        if relation == "xcomp" and (objects := tree.children(head, "obj")):
            return objects
        if relation not in {"conj", "xcomp", "advcl"}:
            break
    return []


def _referent(tree: Tree, word: int) -> int:
    """The noun that a relative pronoun stands for; any other word itself."""
    if tree.lower(word) in _RELATIVES:
        for step in tree.ancestry(word, _MOST_STEPS):
            if tree.tokens[step].dep == "acl:relcl" and (noun := tree.head(step)) is not None:
                return noun
    return word
