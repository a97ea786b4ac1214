"""spaCy's English analyses, recast as Universal Dependencies, to teach the syntax heads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from statistics import mode

from tropelens.data.examples import Parse

PIPELINES = ("en_core_web_lg", "en_core_web_md", "en_core_web_sm")

_RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"}
_CLITIC_LEMMAS = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'ve": "have"}


@dataclass(eq=False)
class Node:
    index: int
    word: str
    lemma: str
    pos: str
    tag: str
    relation: str
    head: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def attach(self, head: "Node | None", relation: str) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.relation = head, relation
        if head:
            head.children.append(self)

    def child(self, *relations: str) -> "Node | None":
        matches = (child for child in self.children if child.relation in relations)
        return min(matches, key=lambda child: (child.index < self.index, child.index), default=None)

    def yield_to(self, child: "Node", relation: str, own_relation: str) -> None:
        """Put `child` in this word's place: UD makes content words the heads of function words."""
        child.attach(self.head, relation)
        for other in list(self.children):
            other.attach(child, other.relation)
        self.attach(child, own_relation)


def parse_by_vote(sentences: Sequence[list[str]]) -> Iterator[Parse]:
    """Each word's tag and arc as most of the pipelines have it; a tie goes to the first."""
    for parses in zip(*(_parse(name, sentences) for name in PIPELINES), strict=True):
        tags = _commonest(zip(parse.lemmas, parse.pos, strict=True) for parse in parses)
        arcs = _commonest(zip(parse.heads, parse.relations, strict=True) for parse in parses)
        yield Parse(*tags, *arcs)


def _commonest(opinions: Iterable[Iterable[tuple]]) -> Iterator[list]:
    return map(list, zip(*map(mode, zip(*opinions, strict=True)), strict=True))


@cache
def _pipeline(name: str):
    import spacy

    return spacy.load(name, exclude=["ner"])


def _parse(name: str, sentences: Sequence[list[str]]) -> Iterator[Parse]:
    from spacy.tokens import Doc

    nlp = _pipeline(name)
    docs = (
        Doc(nlp.vocab, [word.replace("’", "'") for word in words], sent_starts=[1] + [-1] * (len(words) - 1))
        for words in sentences
    )
    for doc in nlp.pipe(docs, batch_size=128):
        yield to_universal([(t.text, t.lemma_, t.pos_, t.tag_, t.dep_, t.head.i) for t in doc])


def to_universal(words: Sequence[tuple[str, str, str, str, str, int]]) -> Parse:
    """From each word's form, lemma, tag, Penn tag, ClearNLP relation and head."""
    nodes = [Node(index, *word[:5]) for index, word in enumerate(words)]
    for node, (*_, head) in zip(nodes, words, strict=True):
        if head != node.index:
            node.attach(nodes[head], node.relation)
    for recast in (_demote_preposition, _demote_copula, _flatten_coordination):
        for node in reversed(nodes):
            recast(node)
    return Parse(
        [_CLITIC_LEMMAS.get(node.word.lower(), node.lemma) for node in nodes],
        [_universal_tag(node) for node in nodes],
        [(node.head or node).index for node in nodes],
        [_RENAMED.get(node.relation, node.relation) for node in nodes],
    )


def _demote_preposition(node: Node) -> None:
    is_preposition = node.relation in {"prep", "agent"} or node.tag == "IN"
    complement = node.child("pobj", "pcomp") or (node.child("obl", "nmod") if is_preposition else None)
    if not complement:
        return
    is_clause = complement.relation == "pcomp" and complement.pos in {"VERB", "AUX"}
    relation = node.relation
    if node.head and relation in {"prep", "agent", "dative", "pcomp", "advmod"}:
        if node.head.pos in _NOMINAL:
            relation = "acl" if is_clause else "nmod"
        else:
            relation = "advcl" if is_clause else "obl"
    node.yield_to(complement, relation, "mark" if is_clause else "case")


def _demote_copula(node: Node) -> None:
    if node.lemma != "be" or node.relation in {"aux", "auxpass"}:
        return
    if node.child("expl"):
        node.pos = "VERB"
        if subject := node.child("attr"):
            subject.relation = "nsubj"
        return
    node.pos = "AUX"
    place = node.child("obl") or node.child("advmod")
    if predicate := node.child("attr", "acomp") or (place if place and place.index > node.index else None):
        node.yield_to(predicate, node.relation, "cop")


def _flatten_coordination(node: Node) -> None:
    if node.relation == "cc" and node.head:
        following = [c for c in node.head.children if c.relation == "conj" and c.index > node.index]
        if following:
            node.attach(min(following, key=lambda conjunct: conjunct.index), "cc")
    for conjunct in [child for child in node.children if child.relation == "conj"]:
        for later in [child for child in conjunct.children if child.relation == "conj"]:
            later.attach(node, "conj")


def _universal_tag(node: Node) -> str:
    if node.tag == "WRB":
        return "ADV"
    if node.word == "%":
        return "SYM"
    if node.tag == "IN" and node.relation in {"mark", "case"}:
        return "SCONJ" if node.relation == "mark" else "ADP"
    if node.lemma in {"have", "do"} and node.pos == "AUX" and not node.relation.startswith("aux"):
        return "VERB" if node.children else "AUX"
    return "X" if node.pos == "SPACE" else node.pos
