"""The signals that make a metaphor an open comparison."""

from tropelens.explanation.tree import Tree

_AS = "as ... as"
_MOST_STEPS = 3
_WITHIN_A_PHRASE = {
    *("amod", "advmod", "compound", "compound:prt", "conj", "acl"),
    *("nmod", "nmod:poss", "nsubj", "nsubj:pass", "obj", "obl", "xcomp", "case"),
}
_COMPARING = {
    ("resemble", ""),
    ("reminiscent", "of"),
    ("remind", "of"),
    ("akin", "to"),
    ("liken", "to"),
}


def find_signal(tree: Tree, word: int) -> str | None:
    """The signal that introduces a word, or the phrase or clause that it belongs to."""
    if tree.lower(word - 1) == "as" == tree.lower(word + 1):
        standards = tree.children(word, "obl")
        if _AS in (signal_before(tree, standard) for standard in standards):
            return _AS
    for step in tree.ancestry(word, _MOST_STEPS):
        if signal := signal_before(tree, step):
            # In "the plan was like a ship", the subject hangs on the ship, but stands before the signal.
            return signal if word >= min(tree.children(step, "case", "mark"), default=0) else None
        if tree.tokens[step].dep not in _WITHIN_A_PHRASE:
            break
    return "-like" if tree.lower(word).endswith("-like") else None


def signal_before(tree: Tree, word: int) -> str | None:
    """The signal of the phrase that this word heads."""
    head = tree.head(word)
    for marker in tree.children(word, "case", "mark"):
        before, text, after = (tree.lower(marker + step) for step in (-1, 0, 1))
        if text == "like" and tree.tokens[marker].pos != "VERB":
            return text
        if text in {"if", "though"} and before == "as":
            return f"as {text}"
        if text == "as" and after in {"if", "though"}:
            return f"as {after}"
        if text == "as" and head == marker - 1 and _is_compared_quality(tree, head, word):
            return _AS
    if head is not None and tree.tokens[word].dep in {"obj", "obl"}:
        preposition = min(tree.prepositions(word), default="")
        if (tree.tokens[head].lemma, preposition) in _COMPARING:
            return f"{tree.lower(head)} {preposition}".strip()
    return None


def _is_compared_quality(tree: Tree, quality: int, standard: int) -> bool:
    """As in "cold as ice", but not in "as well as", "as long as we live" or "such as"."""
    is_quality = tree.tokens[quality].pos in {"ADJ", "ADV"}
    is_idiom = tree.lower(quality) in {"well", "much", "many", "such", "far", "soon", "same", "just"}
    return is_quality and not is_idiom and tree.tokens[standard].pos == "NOUN"
