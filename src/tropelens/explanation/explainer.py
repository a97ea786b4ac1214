"""From a scanned text to an explanation of each of its metaphors."""

from dataclasses import dataclass

from tropelens.document import Document, Sentence
from tropelens.explanation.partners import find_partner
from tropelens.explanation.tree import Tree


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
    """Literal words that could stand in its place, best first; empty unless they were asked for."""


def explain(scanned: Document | Sentence, *, all_words: bool = False) -> list[Explanation]:
    """Explain each metaphor of a document or of one sentence; with `all_words`, function words too.

    Only the tokens are read, so results that were saved or corrected do as well as fresh ones.
    """
    sentences = scanned.sentences if isinstance(scanned, Document) else [scanned]
    return [found for sentence in sentences for found in _explain(sentence, all_words)]


def _explain(sentence: Sentence, all_words: bool) -> list[Explanation]:
    tree, explanations = Tree(sentence.tokens), []
    for word, token in enumerate(sentence.tokens):
        if token.is_marked(all_words):
            place = find_partner(tree, word, lambda token: (token.visibility + 1) / 4)
            partner = None if place is None else sentence.tokens[place]
            explanations.append(
                Explanation(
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
                )
            )
    return explanations
