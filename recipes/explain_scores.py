"""Measure the explanations against public labels, beside their baselines.

python recipes/explain_scores.py {domains,novelty,similes,paraphrases} [--development]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from explain_novelty import rated_words
from lxml import etree
from scipy.stats import spearmanr

import tropelens
from tropelens.corpus.inputs import english_frequency
from tropelens.data.catalogue import fetch
from tropelens.data.munch import read_munch
from tropelens.data.novelty import text_splits
from tropelens.data.source_domains import read_source_domains
from tropelens.document import CONTENT_POS, Document
from tropelens.explanation import Explanation, Paraphraser, explain
from tropelens.explanation.novelty import novelty
from tropelens.explanation.paraphrases import PARAPHRASES, choose, shortlist
from tropelens.explanation.vocabulary import english
from tropelens.metrics import precision_recall_f1

Figures = dict[str, float]
_MARKS = {mark.encode().decode("cp1252"): mark for mark in "‘’—–…"}  # the TEI files garble these


def domain_figures(development: bool) -> Figures:
    known = [item for split in ("train", "valid") for item in read_source_domains(split)]
    items = known if development else list(read_source_domains("test"))
    documents = list(tropelens.load().scan_many(item.sentence for item in items))
    figures: Figures = {"sentences": len(items)}
    for role in ("source", "target"):
        gold = Counter(filter(None, (getattr(item, role) for item in items)))
        figures[f"with a {role} in the inventory"] = gold.total()
        for count in (1, 3):  # the test's own commonest labels, which flatters the baseline
            figures[f"{role} baseline top-{count}"] = (
                sum(n for _, n in gold.most_common(count)) / gold.total()
            )

    found = list(zip(items, map(explain, documents), strict=True))
    figures["share with no word marked"] = fmean(not of for item, of in found if item.source)
    figures |= _source_figures("source", found)
    for role in ("source", "target"):
        named = [
            (getattr(item, role), _voted([[name] for e in of if (name := getattr(e, f"{role}_domain"))]))
            for item, of in found
            if getattr(item, role)
        ]
        figures[f"{role} named"] = fmean(bool(names) for _, names in named)
        figures[f"{role} named and right"] = fmean(names[:1] == [gold] for gold, names in named)
    forced = [explain(_with_a_metaphor(document)) for document in documents]
    return figures | _source_figures("source, a word always marked,", list(zip(items, forced, strict=True)))


def _source_figures(name: str, found: list) -> Figures:
    ranked = [(item.source, _sentence_ranking(of)) for item, of in found if item.source]
    return {f"{name} top-{count}": fmean(gold in names[:count] for gold, names in ranked) for count in (1, 3)}


def _sentence_ranking(explanations: list[Explanation]) -> list[str]:
    """The set labels sentences, so their metaphors vote. The freshest breaks a tie."""
    return _voted([found.source_candidates for found in sorted(explanations, key=lambda e: -e.novelty)])


def _voted(rankings: list) -> list[str]:
    votes: Counter[str] = Counter()
    for ranking in rankings:
        votes.update({name: 1 / rank for rank, name in enumerate(ranking, 1)})
    return [name for name, _ in votes.most_common()]


def _with_a_metaphor(document: Document) -> Document:
    if words := [token for token in document.tokens if token.pos in CONTENT_POS]:
        max(words, key=lambda token: token.score).is_metaphor = True
    return document


def novelty_figures(development: bool) -> Figures:
    words = list(rated_words("development" if development else "test"))
    tokens = [tree.tokens[word] for tree, word, _ in words]
    records = english().records[list(map(english().row, tokens))]
    predictions = {
        "novelty": [novelty(tree, word) for tree, word, _ in words],
        "rarity of the form, in Brown and captions": [-english_frequency(token.text) for token in tokens],
        "rarity of the lemma, in writing": -records["written"].astype(float),
        "rarity of the lemma, in writing and speech": -records["written"].astype(float) - records["spoken"],
    }
    ratings = [rating for *_, rating in words]
    return {"words": len(words)} | {name: spearmanr(p, ratings).statistic for name, p in predictions.items()}


def simile_figures(development: bool) -> Figures:
    """By sentence, against the signals that VUA flags."""
    signals = {"like", "as", "resemble", "resembles", "resembled", "resembling"}
    sentences = [
        (words, flag) for words, flag in _flagged_sentences(development) if flag or signals & set(words)
    ]
    scanned = tropelens.load().scan_tokens(words for words, _ in sentences)
    gold = [flag for _, flag in sentences]
    predictions = {
        "simile": [any(found.simile for found in explain(sentence)) for sentence in scanned],
        "any like, as if or as though": [
            any(f" {signal} " in f" {sentence.text.lower()} " for signal in ("like", "as if", "as though"))
            for sentence in scanned
        ],
    }
    return {"flagged sentences": sum(gold)} | {
        f"{name}: {measure}": value / 100
        for name, predicted in predictions.items()
        for measure, value in precision_recall_f1(gold, predicted)._asdict().items()
    }


def _flagged_sentences(development: bool) -> Iterator[tuple[list[str], bool]]:
    splits = text_splits()
    for genre in ("fict", "newsp"):
        for sentence in etree.parse(fetch(f"labelled/vuamc/{genre}.xml")).iter("{*}s"):
            text = next(sentence.iterancestors("{*}text")).get("{http://www.w3.org/XML/1998/namespace}id")
            if (splits[text] == "test") == development:
                continue
            words = [
                word for unit in sentence.iter("{*}w", "{*}c") for word in "".join(unit.itertext()).split()
            ]
            words = [_MARKS.get(word, word) for word in words]
            yield words, any(part.get("function") == "mFlag" for part in sentence.iter("{*}seg"))


def paraphrase_figures(development: bool) -> Figures:
    items = [item for item in read_munch() if item.split == ("development" if development else "test")]
    paraphraser, hits, literal = Paraphraser(), Counter(), {}
    for item in items:
        parts = item.sentence[: item.start], item.sentence[item.start : item.end], item.sentence[item.end :]
        word, proposals = parts[1].lower(), paraphraser.language_model.propose(*parts)
        merits = shortlist(word, proposals)
        original, judged = paraphraser.judge(*parts, merits)
        chosen = {
            "paraphrases": choose(original, judged, merits),
            "with no cost for a metaphor": choose(original, judged, merits, metaphor_cost=0),
            "with metaphors struck out": choose(original, [t for t in judged if not t.is_metaphor], merits),
        }
        answers = {name: [token.text for token in tokens] for name, tokens in chosen.items()} | {
            "unfiltered model, word shown": proposals,
            "unfiltered model, word masked only": paraphraser.language_model.propose(*parts, shown=False),
        }
        for name, words in answers.items():
            hits[name] += not item.answers.isdisjoint(
                [other for other in words if other != word][:PARAPHRASES]
            )
        for name, tokens in chosen.items():
            literal.setdefault(f"{name}: share literal", []).extend(not token.is_metaphor for token in tokens)
    shares = {name: count / len(items) for name, count in hits.items()}
    return {"items": len(items)} | shares | {name: fmean(flags) for name, flags in literal.items()}


PARTS = {
    "domains": domain_figures,
    "novelty": novelty_figures,
    "similes": simile_figures,
    "paraphrases": paraphrase_figures,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--development", action="store_true", help="Leave the test items alone.")
    arguments = parser.parse_args()
    for name, figure in PARTS[arguments.part](arguments.development).items():
        print(f"{name:50} {figure:8.4g}")
