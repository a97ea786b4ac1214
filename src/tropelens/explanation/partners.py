"""The word that a metaphor is applied to."""

from collections.abc import Iterator

from tropelens.explanation.similes import signal_before
from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import english
from tropelens.text.pairs import NOUNS

_SUBJECTS = ("nsubj", "nsubj:pass")
_RELATIVES = {"that", "which", "who", "whom"}
_SETTINGS = {"during", "throughout", "after", "before", "since", "until", "despite", "because", "like", "as"}
_TOPIC_ENDINGS = ("al", "ic", "ary")  # an economic storm, but not a terrible one
_MOST_STEPS = 5

# How strongly a word's place in the sentence speaks for it. Concreteness, from 0 to 1, counts against it.
_CERTAIN, _LIKELY, _POSSIBLE, _LAST_RESORT = 2.5, 1.0, 0.6, -0.2
_PRONOUN_COST = 2.0
_METAPHOR_COST = 0.5

Candidate = tuple[int, float]


def find_partner(tree: Tree, word: int) -> int | None:
    """Of the words in a fitting place, the one that is literal itself and the least concrete."""

    def merit(candidate: Candidate) -> float:
        token = tree.tokens[candidate[0]]
        if token.pos not in {*NOUNS, "ADJ", "VERB"}:
            return candidate[1] - _PRONOUN_COST
        return candidate[1] - english().concreteness(token) - _METAPHOR_COST * token.is_metaphor

    find = {"VERB": _of_verb, "ADJ": _of_adjective, "NOUN": _of_noun, "PROPN": _of_noun}
    candidates = [
        (partner, weight)
        for found, weight in find.get(tree.tokens[word].pos or "", _of_other)(tree, word)
        if (partner := _referent(tree, found)) != word and tree.tokens[partner].is_word
    ]
    return max(candidates, key=merit)[0] if candidates else None


def _of_verb(tree: Tree, word: int) -> Iterator[Candidate]:
    objects, head = tree.children(word, "obj"), tree.head(word)
    for subject in _subjects(tree, word):
        # It is odd for debt to strangle, but not for a government to attack.
        is_odd = tree.head(subject) == word and not english().is_agent(tree.tokens[subject])
        yield subject, _LIKELY + 0.1 if is_odd else _LIKELY - 0.2
    yield from ((child, _LIKELY) for child in objects)
    if tree.tokens[word].dep == "acl:relcl" and head is not None and not objects:
        yield head, _LIKELY  # the challenges we face
    for child in tree.children(word, "obl"):
        if child > word and not tree.prepositions(child) & _SETTINGS and tree.lower(child) != "order":
            yield child, _POSSIBLE if objects else _LIKELY - 0.2


def _of_adjective(tree: Tree, word: int) -> Iterator[Candidate]:
    return ((subject, _LIKELY) for subject in _subjects(tree, word))


def _of_noun(tree: Tree, word: int) -> Iterator[Candidate]:
    for child in tree.children(word, "nmod", "compound", "nmod:poss"):
        if tree.tokens[child].dep == "nmod:poss" and tree.tokens[child].pos == "PRON":
            continue
        yield child, _LIKELY + 0.2 if tree.prepositions(child) <= {"of", "'s", "’s"} else _POSSIBLE
    yield from ((child, _POSSIBLE) for child in tree.children(word, "appos"))
    for child in tree.children(word, "amod"):
        if tree.lower(child).endswith(_TOPIC_ENDINGS):
            yield child, _POSSIBLE

    if tree.tokens[word].dep == "conj":  # it stands where the first of its list does
        word = next((head for head, _ in _of_other(tree, word)), word)
    relation, head = tree.tokens[word].dep, tree.head(word)
    is_compared = signal_before(tree, word) is not None
    if tree.children(word, "cop") or relation in {"xcomp", "appos"}:
        is_equated = is_compared or not tree.prepositions(word)
        yield from ((subject, _CERTAIN if is_equated else _LIKELY) for subject in _subjects(tree, word))
    elif head is not None and is_compared:
        compared = [head] if tree.tokens[head].pos in NOUNS else _subjects(tree, head)
        yield from ((subject, _CERTAIN) for subject in compared)
    elif head is not None and relation in {"compound", "nmod", "nmod:poss"}:
        yield head, _LIKELY if relation == "compound" else _POSSIBLE
    elif head is not None and relation in {"obj", "obl", *_SUBJECTS}:
        if tree.tokens[head].is_metaphor:  # the idea took root
            yield from ((subject, _POSSIBLE) for subject in tree.children(head, "obj", *_SUBJECTS))
        yield head, _LAST_RESORT


def _of_other(tree: Tree, word: int) -> Iterator[Candidate]:
    if (head := tree.head(word)) is not None:
        yield head, _LIKELY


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
