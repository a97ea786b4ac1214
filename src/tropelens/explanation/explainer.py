"""From a scanned text to an explanation of each of its metaphors."""

from dataclasses import dataclass
from os import PathLike

from tropelens.document import CONTENT_POS, Document, Sentence, Token
from tropelens.explanation.inventory import Inventory, embedded
from tropelens.explanation.mapping import find_source, find_target
from tropelens.explanation.novelty import novelty
from tropelens.explanation.partners import find_partner
from tropelens.explanation.similes import find_signal
from tropelens.explanation.tree import Tree
from tropelens.explanation.vocabulary import english

_PICTURED = {*CONTENT_POS, None}
_OFTEN_ENOUGH = 0.1  # a word that captions seldom use meets its nouns there by accident


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """One metaphor. Offsets count code points in the document's text, so `start` identifies its token."""

    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    score: float
    sentence: str
    sentence_start: int
    partner: str | None
    """The word that it is applied to; None where the sentence names none."""
    partner_start: int | None
    visibility: int
    partner_visibility: int | None
    caption_share: float | None = None
    """From 0, never in picture captions, through 0.5, as common there as in other text, to 1, only there."""
    partner_caption_share: float | None = None
    seen_with: tuple[str, ...] = ()
    """The words that typically go with it in picture captions."""
    source_domain: str | None = None
    """What the word is borrowed from, such as WAR; None when unsure."""
    source_candidates: tuple[str, ...] = ()
    """The three likeliest source domains, best first, however unsure."""
    target_domain: str | None = None
    """What it is used to talk about, such as ECONOMY; None when unsure."""
    novelty: float = 0.0
    """From -1, worn out, to 1, fresh."""
    simile: bool = False
    signal: str | None = None
    """The words that make it a simile, such as "like" or "as if"."""
    paraphrases: tuple[str, ...] = ()
    """Literal words that could stand in its place, best first; empty until a `Paraphraser` fills them in."""


def explain(
    scanned: Document | Sentence,
    *,
    all_words: bool = False,
    domains: Inventory | str | PathLike[str] | None = None,
) -> list[Explanation]:
    """Explain each metaphor of a document or of one sentence; with `all_words`, function words too.

    Only the tokens are read, so results that were saved or corrected do as well as fresh ones.
    `domains` is an inventory of your own, or its file.
    """
    if not isinstance(scanned, Document | Sentence):
        raise TypeError(f"explain takes a result of scan, not {type(scanned).__name__}: {scanned!r:.60}")
    if not isinstance(domains, Inventory):
        domains = embedded() if domains is None else Inventory.read(domains)
    explanations = []
    for sentence in scanned.sentences if isinstance(scanned, Document) else [scanned]:
        if marked := [word for word, token in enumerate(sentence.tokens) if token.is_marked(all_words)]:
            tree = Tree(sentence.tokens)
            explanations += [_explain(sentence, tree, word, domains) for word in marked]
    return explanations


def _explain(sentence: Sentence, tree: Tree, word: int, domains: Inventory) -> Explanation:
    token, place = tree.tokens[word], find_partner(tree, word)
    partner = None if place is None else tree.tokens[place]
    source, signal = find_source(domains.sources, tree, word), find_signal(tree, word)
    target, share = find_target(domains.targets, tree, place), _caption_share(token)
    return Explanation(
        text=token.text,
        start=token.start,
        end=token.end,
        lemma=token.lemma,
        pos=token.pos,
        score=token.score,
        sentence=sentence.text,
        sentence_start=sentence.start,
        partner=partner.text if partner else None,
        partner_start=partner.start if partner else None,
        visibility=token.visibility,
        partner_visibility=partner.visibility if partner else None,
        caption_share=share,
        partner_caption_share=_caption_share(partner) if partner else None,
        seen_with=_seen_with(token) if share and share >= _OFTEN_ENOUGH else (),
        source_domain=source.domain,
        source_candidates=source.candidates,
        target_domain=None if target == source.domain else target,
        novelty=novelty(tree, word),
        simile=signal is not None,
        signal=signal,
    )


def _caption_share(token: Token) -> float | None:
    """None for a name, a function word or an unknown one, of which captions say nothing."""
    row = english().row(token)
    return (
        round(float(english().records["caption_share"][row]), 3) if row and token.pos in _PICTURED else None
    )


def _seen_with(token: Token) -> tuple[str, ...]:
    return english().related(english().row(token), "verb_seen_with" if token.pos == "VERB" else "seen_with")
