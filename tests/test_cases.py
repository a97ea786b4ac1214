"""Short model-labelled texts of the kinds that break other tools. No model is trained or tuned on them."""

import json
from pathlib import Path

import pytest

CASES = list(map(json.loads, (Path(__file__).parent / "data/cases.jsonl").read_text("utf-8").splitlines()))


def is_metaphor(doc, word):
    text, _, start = word.partition("@")
    [token] = [t for t in doc.tokens if t.text == text and start in ("", str(t.start))]
    return token.is_metaphor


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_case(detector, case):
    doc = detector.scan(case["text"])
    expected = dict.fromkeys(case["metaphorical"], True) | dict.fromkeys(case["literal"], False)
    assert {word: is_metaphor(doc, word) for word in expected} == expected
