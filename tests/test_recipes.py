from syntax import to_universal
from twins import read_twins


def test_spacy_trees_become_universal_dependencies():
    parse = to_universal(
        [
            ("Cats", "cat", "NOUN", "NNS", "nsubj", 3),
            ("and", "and", "CCONJ", "CC", "cc", 0),
            ("dogs", "dog", "NOUN", "NNS", "conj", 0),
            ("are", "be", "AUX", "VBP", "ROOT", 3),
            ("friends", "friend", "NOUN", "NNS", "attr", 3),
            ("of", "of", "ADP", "IN", "prep", 4),
            ("ours", "ours", "PRON", "PRP", "pobj", 5),
        ]
    )
    assert parse.heads == [4, 2, 0, 4, 4, 6, 4]
    assert parse.relations == ["nsubj", "cc", "conj", "cop", "root", "case", "nmod"]


def test_twins_alternate_and_development_is_apart():
    development, train = read_twins("dev.txt"), read_twins("train/*.txt")
    assert [1.0 in example.labels for example in development] == [True, False] * (len(development) // 2)
    assert not {tuple(e.words) for e in development} & {tuple(e.words) for e in train}
