"""The VU Amsterdam Metaphor Corpus (Steen et al. 2010), as training and development sentences."""

from tropelens.data.catalogue import fetch_rows
from tropelens.data.examples import Example, Split

# The customary development split shares its texts with training. These are whole texts, of every genre.
DEVELOPMENT_TEXTS = frozenset(
    {
        *("a1h-fragment05", "a3k-fragment11", "a8u-fragment14", "ahc-fragment60"),  # news
        "ew1-fragment01",  # academic
        "cb5-fragment02",  # fiction
        "kbp-fragment09",  # conversation
    }
)

# The published file went through a wrong code page, but each mark can still be told from the others.
GARBLED = {
    "äóÖ": "‘",
    "äó»": "’",
    "äóî": "—",
    "äóñ": "–",
    "äó_": "…",
    "\x8c£": "£",
    "í©": "é",
    "íÂ": "è",
    "í¢": "â",
    "í±": "ñ",
}


def read_vua() -> Split:
    """Every sentence of the training texts, with its quotation marks and dashes."""
    split = Split([], [])
    for row in fetch_rows("labelled/vua_shared_task/vuamc_corpus_train.csv", "latin-1"):
        text = row["sentence_txt"]
        for garbled, mark in GARBLED.items():
            text = text.replace(garbled, mark)
        marked = text.split()
        if marked:
            annotated = was_annotated(row["txt_id"], row["sentence_id"])
            example = Example(
                [word.replace("M_", "") for word in marked],
                [float("M_" in word) if annotated else None for word in marked],
            )
            (split.development if row["txt_id"] in DEVELOPMENT_TEXTS else split.train).append(example)
    return split


def was_annotated(text_id: str, sentence_id: str) -> bool:
    """One long stretch was never annotated, and the files pass it off as literal."""
    if text_id != "b1g-fragment02":
        return True
    number = int(sentence_id.split("_")[0])
    return not 766 <= number <= 1484 or number in {1012, 1299, 1401}
