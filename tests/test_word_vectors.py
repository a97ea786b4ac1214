import struct

import numpy as np
import pytest

from tropelens.errors import TropelensError
from tropelens.word_vectors import read_vectors, write_vectors


def as_lists(vectors):
    return {word: vector.tolist() for word, vector in vectors.items()}


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz"])
def test_what_is_written_is_read_back(folder, name):
    matrix = np.random.default_rng(0).normal(size=(1200, 300))  # more than one chunk
    vectors = {f"naïve_{number}": row for number, row in enumerate(matrix)}
    write_vectors(folder / name, vectors)
    found = read_vectors(folder / name)
    assert list(found) == list(vectors) and np.allclose(list(found.values()), matrix, atol=1e-6)
    assert list(read_vectors(folder / name, {"naïve_1100", "absent"})) == ["naïve_1100"]


@pytest.mark.parametrize(
    "content",
    [
        b"a 1 2\n. . . 3 4\n. 5 6\na 7 8",
        b"\xef\xbb\xbf4 2\r\na 1 2 \r\n. . . 3 4 \r\n\r\n.\t5\t6e0\r\na 7 8\r\n",
    ],
)
def test_text_as_it_is_found(folder, content):
    (folder / "v.txt").write_bytes(content)
    assert as_lists(read_vectors(folder / "v.txt")) == {"a": [1, 2], ". . .": [3, 4], ".": [5, 6]}
    assert as_lists(read_vectors(folder / "v.txt", {"."})) == {".": [5, 6]}


@pytest.mark.parametrize("between", [b"", b"\n"])
def test_binary_with_and_without_line_ends(folder, between):
    rows = [b"a " + struct.pack("<2f", 1, 2), b"b " + struct.pack("<2f", 3, 4)]
    (folder / "v.bin").write_bytes(b"2 2\n" + between.join(rows))
    assert as_lists(read_vectors(folder / "v.bin")) == {"a": [1, 2], "b": [3, 4]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.txt", b"", "does not begin"),
        ("v.txt", b"Just some prose.", "line 1"),
        ("v.txt", b"a 1 2\nb 3\n", "line 2"),
        ("v.txt", b"a 1 nan\n", "not finite"),
        ("v.txt", b"3 2\na 1 2\n", "1 of its 3"),
        ("v.bin", b"2 2\na 12345678b 123", "1 of its 2"),
        ("v.bin", b"1 2\na 0.123456 0.123456\n", "goes on"),
        ("v.gz", b"a 1 2\n", "gzip"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(TropelensError, match=cause):
        read_vectors(folder / name, {"a", "b"})


def test_a_word_with_a_space_is_not_written(folder):
    with pytest.raises(TropelensError, match="black hole"):
        write_vectors(folder / "v.bin", {"black hole": np.ones(2)})
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_the_first_words_can_be_kept_too(folder, name):
    write_vectors(folder / name, dict.fromkeys("abcde", np.ones(2)))
    assert list(read_vectors(folder / name, {"d"}, first=2)) == ["a", "b", "d"]
