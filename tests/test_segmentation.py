import textwrap
from itertools import pairwise

import pytest
from conftest import EXAMPLE, needs_data
from hypothesis import given
from hypothesis import strategies as st

from tropelens.data.vua import read_vua
from tropelens.text.sentences import split_sentences
from tropelens.text.words import split_words


def words(text):
    return [text[start:end] for start, end in split_words(text)]


def sentences(text):
    return [text[spans[0][0] : spans[-1][1]] for spans in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't can't won't", "do n't ca n't wo n't"),
        ("DON’T, she’s", "DO N’T , she ’s"),
        ("shouldn't've cannot gonna let's", "should n't 've can not gon na let's"),
        ("We ca n't go , he 's here", "We ca n't go , he 's here"),
        ("a laid-back O'Leary at 5 o'clock", "a laid-back O'Leary at 5 o'clock"),
        ("the workers' rights", "the workers ' rights"),
        ("£2.50, 45% of 2,000 at 8.30pm.", "£2.50 , 45% of 2,000 at 8.30pm ."),
        ("hope—fear--joy… no...", "hope — fear -- joy … no ..."),
        ("(see https://example.org/a?b=1).", "( see https://example.org/a?b=1 ) ."),
        ("mail a.b@example.org, @you #now", "mail a.b@example.org , @you #now"),
        ("e.g. Dr. J. Smith, Fig. 3, a fig.", "e.g. Dr. J. Smith , Fig. 3 , a fig ."),
        ("cafe\u0301 short\u00adcomings 👩‍🔬!", "cafe\u0301 short\u00adcomings 👩‍🔬 !"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split(" ")


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor met Mr. Stone at 5 p.m. in St. Louis."],
        ["She lives in the U.S.", "The rest do not."],
        ["“Stop!” she said.", "“Why?”", "He left (at once.)", "So did I.", "We ran."],
        ['"Stop!" she said.', '"Why?"', "He left."],
        ["He paused... and went on.", "It was late."],
        ["i went home.", "then i slept!!", "lol"],
        ["PRICES ROSE.", "WAGES FELL."],
        ["1. Buy milk.", "2. Sell eggs."],
        ["It ended.\u200b", "It began."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Budget talks collapse", "The minister left the building on Monday without a word to anybody."],
        ["Rents soar in London", "Markets crash once more", "Storm batters the coast"],
        ["- first we buy the milk", "- then we sell the eggs"],
    ],
)
def test_deliberate_line_breaks_end_sentences(lines, line_end):
    assert sentences(line_end.join(lines)) == lines


@pytest.mark.parametrize("width", [30, 45, 70, 100])
def test_wrapping_changes_nothing(width):
    text = (
        EXAMPLE.read_text("utf-8")
        + "\nA well-known and long-suffering friend of Mr. Stone met Anna Park." * 3
    )
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)

    def shape(text):
        return [["".join(text[a:b].split()) for a, b in spans] for spans in split_sentences(text)]

    assert shape(wrapped) == shape("\n\n".join(paragraphs))


tricky = st.sampled_from(
    [*".!?'’\"“”-—\n\r\t \u200b\u0301\ud83d", "n't", "Mr.", "a", "The", "1", "www.", "\n\n"]
)


@given(st.lists(tricky | st.text(max_size=4)).map("".join))
def test_tokens_cover_all_but_white_space_in_order(text):
    spans = [span for sentence in split_sentences(text) for span in sentence]
    assert all(start < end for start, end in spans)
    for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), len(text))]):
        assert end <= start
        assert not text[end:start].strip()


@needs_data
def test_words_agree_with_vua():
    examples = read_vua().development
    agreeing = sum(words(" ".join(example.words)) == example.words for example in examples)
    assert agreeing / len(examples) > 0.98
