import json
from dataclasses import asdict, replace

import pytest
from conftest import EXAMPLE, needs_data
from hypothesis import given
from hypothesis import strategies as st

import tropelens
from tropelens import Sentence, Source, Token, TropelensError
from tropelens.explanation import Inventory, explain
from tropelens.explanation.inventory import MOST_WORDS, embedded
from tropelens.explanation.writer import most_striking


def marked(detector, text):
    """A real parse in which exactly the words with a * are metaphors, as after a correction by hand."""
    words = text.split()
    [sentence] = detector.scan_tokens([[word.rstrip("*") for word in words]])
    for token, word in zip(sentence.tokens, words, strict=True):
        token.is_metaphor = word.endswith("*")
        token.score = float(token.is_metaphor)
    return sentence


def first(detector, text, **options):
    return explain(marked(detector, text), **options)[0]


def test_a_document_gets_an_explanation_for_each_metaphor(detector):
    doc = detector.scan(EXAMPLE.read_text("utf-8"))
    found = tropelens.explain(doc)
    assert len(found) > 5
    assert [(e.text, e.start, e.end) for e in found] == [(t.text, t.start, t.end) for t in doc.metaphors]
    assert found == [e for sentence in doc.sentences for e in explain(sentence)]
    for e in found:
        assert doc.text.startswith(e.sentence, e.sentence_start)
        assert e.partner is None or doc.text.startswith(e.partner, e.partner_start)
    assert len(explain(doc, all_words=True)) == sum(token.is_metaphor for token in doc.tokens)


def test_a_text_that_was_not_scanned_is_refused():
    with pytest.raises(TypeError, match="result of scan"):
        explain("Time is a thief.")


@pytest.mark.parametrize(
    ("text", "partner"),
    [
        ("Debt is strangling* the economy .", "Debt"),
        ("The government attacked* the problem .", "problem"),
        ("The town was drowning* in debt .", "debt"),
        ("My lawyer is a shark* .", "lawyer"),
        ("We received a flood* of complaints .", "complaints"),
        ("She had a bright* idea .", "idea"),
        ("An economic storm* began .", "economic"),
        ("The plan , which collapsed* yesterday , was mine .", "plan"),
        ("The challenges we face* are real .", "challenges"),
        ("The company began to crumble* .", "company"),
        ("The news hit her like a brick* .", "news"),
        ("On Monday , the committee folded* .", "committee"),
        ("Rubbish* !", None),
    ],
)
def test_partner(detector, text, partner):
    assert first(detector, text).partner == partner


def test_visual_evidence(detector):
    found = first(detector, "Our freedom is a beach* .")
    assert found.caption_share > 0.5 > 0.1 > found.partner_caption_share
    assert "sand" in found.seen_with
    assert "broom" in first(detector, "Fear swept* the nation .").seen_with
    assert "teddy" in first(detector, "The exam was a bear* .").seen_with
    assert "teddy" not in first(detector, "They bear* the blame .").seen_with


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("Their love blossomed* .", "PLANT", "LOVE"),
        ("His anger flared* .", "FIRE", "ANGER"),
        ("The economy was a conflagration* .", "FIRE", "ECONOMY"),  # a word that no domain lists
        ("The minister was a buzzard* .", "ANIMAL", "POLITICS"),
        ("They bear* the responsibility .", "WEIGHT", "MORALITY"),
        ("Nobody could put* out the anger .", "FIRE", "ANGER"),
        ("We saw rising* tides* of prosperity .", "UP AND DOWN", "ECONOMY"),
        ("It was a glorbnik* .", None, None),
    ],
)
def test_domains(detector, text, source, target):
    found = first(detector, text)
    assert (found.source_domain, found.target_domain) == (source, target)
    assert found.source_candidates[:1] == ((source,) if source else ())


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("The news hit her like a brick* .", "like"),
        ("The news hit* her like a brick .", None),
        ("The plan* was like a ship .", None),
        ("The plan was like a sinking* ship .", "like"),
        ("He looked as if a truck had hit* him .", "as if"),
        ("Her voice was as cold as ice* .", "as ... as"),
        ("The crowd resembled a swarm* .", "resembled"),
        ("I like bright* ideas .", None),
        ("She works as an anchor* .", None),
    ],
)
def test_simile(detector, text, signal):
    found = first(detector, text)
    assert (found.simile, found.signal) == (signal is not None, signal)


def test_worn_words_are_less_novel(detector):
    texts = ["Debt strangled* the town .", "Prices rose* .", "They made* a choice ."]
    fresh, middling, worn = (first(detector, text).novelty for text in texts)
    assert fresh > middling > worn > first(detector, "We are in* trouble .", all_words=True).novelty


def test_a_model_without_syntax_still_gets_domains_and_novelty(detector):
    sentence = marked(detector, "Love blossomed* with* time .")
    sentence.tokens = [
        replace(t, lemma=t.text.lower(), pos=None, head=None, dep=None) for t in sentence.tokens
    ]
    verb, preposition = explain(sentence)
    assert (verb.partner, verb.source_domain) == (None, "PLANT")
    assert verb.novelty > 0 > preposition.novelty


WORDS = st.sampled_from(["like", "as", "if", "fire", "put", "out", "which", "", "-", "'s"]) | st.text(
    max_size=5
)
RELATIONS = st.sampled_from(
    [None, *"nsubj obj obl case mark conj cop amod acl:relcl xcomp nmod appos".split()]
)
TAGS = st.sampled_from([None, "NOUN", "VERB", "ADJ", "ADV", "ADP", "PROPN", "PRON"])


@given(st.lists(st.tuples(WORDS, TAGS, st.none() | st.integers(-1, 8), RELATIONS), max_size=8))
def test_any_saved_tokens_can_be_explained(words):
    tokens = [Token(word, 0, 0, word, pos, head, dep, 0, 1.0, True) for word, pos, head, dep in words]
    found = explain(Sentence("", 0, 0, tokens), all_words=True)
    assert len(found) == len(tokens)
    assert all(-1 <= e.novelty <= 1 and json.dumps(asdict(e), allow_nan=False) for e in found)


def test_the_most_striking_are_sure_fresh_and_different(detector):
    model, source = first(detector, "Love blossomed* ."), Source("", "")
    words = [(f"word{n}", n / 10_000, 1.0) for n in range(500)]
    words += [("twice", 0.5, 1.0), ("twice", 0.6, 1.0), ("doubtful", 0.1, 0.35)]
    found = [(source, replace(model, lemma=w, novelty=novelty, score=score)) for w, novelty, score in words]
    for order in (found, found[::-1]):
        best = [(e.lemma, e.novelty) for _, e in most_striking(order, 3)]
        assert best == [("twice", 0.6), ("word499", 0.0499), ("word498", 0.0498)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.csv", b"domain,words\nGarden,flower seed blossom\nSea,wave tide ship\n"),
        ("own.csv", b'\xef\xbb\xbfDomain ,Words\r\nGarden,"Flowers, Seeds, Blossoms"\r\nSea,"wave; tide; ship"\r\n'),
        ("own.csv", b"domain;word\nGarden;flower\nGARDEN;seed\ngarden;blossom\n\nSea;wave\nSea;tide\nSea;ship\n"),
        ("own.tsv", "role\tdomain\twords\nSource\tGarden\tflower seed blossom\n\tSea\twave tide ship\n".encode("utf-16")),
    ],
)  # fmt: skip
def test_own_inventory(detector, folder, name, content):
    (folder / name).write_bytes(content)
    texts = ["Love blossomed* .", "Love bloomed* .", "Love was a tide* .", "Love was a lawsuit* ."]
    found = [first(detector, text, domains=name) for text in texts]
    assert [e.source_domain for e in found] == ["Garden", "Garden", "Sea", None]
    assert {e.target_domain for e in found} == {"LOVE"}


def test_own_targets_and_words_that_the_vocabulary_lacks(detector, folder):
    (folder / "own.csv").write_text("role,domain,words\ntarget,EU,Brexit\n")
    found = first(detector, "Brexit is a journey* .", domains=Inventory.read("own.csv"))
    assert (found.source_domain, found.target_domain) == ("JOURNEY", "EU")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("colour,size\nred,big\n", "needs the columns domain and words"),
        ("domain,words\n", "own.csv"),
        ("domain,words\nWAR,\n", "row 1 .* at least one word"),
        ("domain,words\nWAR,fight,battle\n", "cell"),
        ("domain,words,\nWAR,fight,battle\n", "one cell"),
        ("domain,words,role\nWAR,fight,vehicle\n", "not source or target"),
        ('domain,words\nWAR,"tug of war, fight"\n', "'tug of war' is not a word or a pair"),
        ("domain,words\nWAR,fight*\n", "is not a word"),
        pytest.param("domain,words\nWAR," + "war " * (MOST_WORDS + 1), "the limit is", id="too many"),
    ],
)
def test_a_faulty_inventory_is_named(folder, content, message):
    (folder / "own.csv").write_text(content)
    with pytest.raises(TropelensError, match=message):
        Inventory.read("own.csv")


def test_the_manual_lists_the_inventory():
    manual = " ".join((EXAMPLE.parents[1] / "docs" / "explain.md").read_text("utf-8").split())
    assert all(", ".join(sorted(domains.names)) in manual for domains in embedded())


@needs_data
def test_novelty_and_domains_beat_their_baselines():
    from explain_scores import domain_figures, novelty_figures

    novelty = novelty_figures(development=True)
    assert novelty["novelty"] > max(0.65, novelty["rarity of the lemma, in writing and speech"])
    domains = domain_figures(development=True)
    assert domains["source top-1"] > 2 * domains["source baseline top-1"]
    assert domains["target named and right"] > domains["target baseline top-1"]
