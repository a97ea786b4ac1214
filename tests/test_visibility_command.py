import json

import numpy as np
import pytest
from conftest import needs_data, records, run

from tropelens.visibility import Lexicon
from tropelens.visibility.vectors import UNKNOWN, embeddings

TINY = Lexicon({"dog": 1, "ball": 2}, {"idea": 1, "the": 3}, frozenset({"the"}))


def test_build_from_every_kind_of_captions_then_look_up(folder):
    (folder / "coco.json").write_text(
        json.dumps({"info": {"description": "x"}, "annotations": [{"caption": "El perro."}]})
    )
    (folder / "genome.json").write_text(json.dumps([{"regions": [{"phrase": "un perro"}]}]))
    (folder / "photos").mkdir()
    (folder / "photos/metadata.csv").write_text("file_name,text\ngato.jpg,El árbol\n", "utf-8")
    (folder / "neutral.txt").write_text("El perro tiene una idea.")
    (folder / "stop.txt").write_text("el\nun\n")
    sources = ["coco.json", "genome.json", "photos", "--reference", "neutral.txt", "--stopwords", "stop.txt"]
    assert run("visibility", "build", *sources, "-o", "es.json").returncode == 0
    words = ["Perro", "árbol", "idea", "el", "gato"]
    rows = records(run("visibility", "lookup", *words, "--lexicon", "es.json", "--format", "jsonl").stdout)
    assert rows[0] == {"word": "Perro", "visibility": 1, "captions": 2, "reference": 1, "stopword": False}
    assert [row["visibility"] for row in rows] == [1, 1, -1, 0, 0]


def test_build_never_overwrites_a_file_in_an_input_folder(folder):
    (folder / "a.txt").write_text("A dog.")
    assert run("visibility", "build", ".", "-o", "a.txt").returncode == 2
    assert (folder / "a.txt").read_text() == "A dog."


def test_level_by_hand(folder):
    (folder / "ratings.csv").write_text("Word;Rating\ndog;5\nball;4,0\nidea;1\nhope;2\nhot dog;5\nunrated;\n")
    (folder / "a.txt").write_text("A dog and a ball.")
    [row] = records(
        run("visibility", "level", "a.txt", "--ratings", "ratings.csv", "--format", "jsonl").stdout
    )
    assert row["level"] == 100 * (4.5 - 1.5) / (5 - 1)


@needs_data
@pytest.mark.parametrize(
    ("ratings", "published"), [("40k", [25.49, 2.74, -17.30, 14.84]), ("mrc", [24.53, -0.28, -24.44, 13.34])]
)
def test_levels_match_the_papers(ratings, published):
    rows = records(run("visibility", "level", "--ratings", ratings, "--format", "jsonl").stdout)
    assert [row["level"] for row in rows] == pytest.approx(published, abs=2)


def test_embeddings_have_the_released_form():
    shared, own = dict(embeddings(TINY)), dict(embeddings(TINY, shared=False))
    assert np.allclose(np.linalg.norm([*shared.values(), *own.values()], axis=1), 1)
    assert shared["dog"] is shared["ball"] and shared["the"] is shared[","]
    assert not np.allclose(own["dog"], own["ball"]) and not np.allclose(shared["the"], shared[UNKNOWN])
    assert shared["idea"].max() < 0 < shared["dog"].min()
    assert shared["dog"].std() == pytest.approx(0.005, abs=0.0015)


def test_export_is_seeded_word2vec_text(folder):
    TINY.save(folder / "tiny.json")
    run("visibility", "export", "--lexicon", "tiny.json", "--length", 3, "--seed", 5, "-o", "vectors.txt")
    header, *lines = (folder / "vectors.txt").read_text().splitlines()
    assert header == f"{len(lines)} 3"
    for line, (word, vector) in zip(lines, embeddings(TINY, 3, seed=5), strict=True):
        assert line.split(" ")[0] == word
        assert list(map(float, line.split(" ")[1:])) == pytest.approx(vector, abs=1e-6)
