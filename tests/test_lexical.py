"""Visibility, lemmas and the language check."""

import pytest
from conftest import EXAMPLE, needs_data

from tropelens.data.catalogue import data_folder
from tropelens.text.language import is_clearly_not_english
from tropelens.text.lemmas import Lemmatiser
from tropelens.visibility import Lexicon


def test_visibility_follows_the_papers_rule(tmp_path):
    built = Lexicon.build(["The dog's ball, a BALL."], ["The idea of a dog."], ["the", "a", "of"])
    built.save(tmp_path / "lexicon.json")
    lexicon = Lexicon.load(tmp_path / "lexicon.json")
    expected = {"The": 0, ",": 0, "idea": -1, "Dog": 1, "ball": 1, "dogs": 0, "unseen": 0}
    assert {word: lexicon.visibility(word) for word in expected} == expected
    assert lexicon.captions["ball"] == 2


@needs_data
def test_the_shipped_lexicon_is_the_recipes_and_agrees_with_the_authors(detector):
    from lexicon import build_lexicon

    assert build_lexicon() == detector.model.lexicon
    lines = (data_folder() / "visibility/published-classes.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    assert sum(detector.model.lexicon.visibility(word) == int(m) for word, m in rows) / len(rows) >= 0.96


def test_lemma_rules_generalise_and_keep_exceptions(tmp_path):
    verbs = {"walked": "walk", "jumped": "jump", "tried": "try", "cried": "cry", "went": "go", "need": "need"}
    Lemmatiser.learn((word, "VERB", lemma) for word, lemma in verbs.items()).save(tmp_path / "lemmas.json")
    lemmatiser = Lemmatiser.load(tmp_path / "lemmas.json")
    expected = verbs | {"Talked": "talk", "dried": "dry", "resent": "resent"}
    assert {word: lemmatiser.lemma(word, "VERB") for word in expected} == expected
    assert lemmatiser.lemma("Walked", "PROPN") == "Walked"


@pytest.mark.parametrize(
    "text",
    [
        "La economía del país se hundió y los precios subieron por las nubes.",
        "Die Wirtschaft ist zusammengebrochen und die Preise sind nicht mehr zu halten.",
        "Le gouvernement a perdu la bataille et les prix ont explosé dans le pays.",
        "Экономика страны рухнула, и цены взлетели до небес.",
        "国家的经济崩溃了，物价飞涨，人们非常担心。",
        "Hallitus hävisi taistelun, hinnat nousivat pilviin koko maassa viime vuonna. " * 5,
    ],
)
def test_other_languages_are_recognised(detector, text):
    assert is_clearly_not_english(text, detector.model.lexicon.frequency)


@pytest.mark.parametrize(
    "text",
    [
        "Hope faded.",
        "🔥🔥🔥",
        "omg ngl dis wk steamrolled me fr fr lmaooo smh tbh idk wat 2 do",
        "Rio de Janeiro, Los Angeles, Las Vegas, El Paso and La Paz",
        "Her motto was “la vie est belle dans le sud”, and she lived by it.",
        "Doomscrolling metastasized",
        "α β γ",
        "Members: " + "UNCTAD, UNIDO, Intelsat, WIPO, " * 15,
        EXAMPLE.read_text("utf-8").upper(),
    ],
)
def test_short_or_informal_english_is_never_refused(detector, text):
    assert not is_clearly_not_english(text, detector.model.lexicon.frequency)
