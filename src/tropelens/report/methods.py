"""The paragraph that says how a report's figures came about, for a paper's methods section."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from tropelens.report.entries import Counts, Entry, Origin
from tropelens.report.tables import SIGNIFICANCE


def methods(entries: Sequence[Entry], counts: Counts, has_keyness: bool, has_domains: bool) -> str:
    return " ".join(_sentences(entries, counts, has_keyness, has_domains))


def _sentences(
    entries: Sequence[Entry], counts: Counts, has_keyness: bool, has_domains: bool
) -> Iterator[str]:
    origins = Counter(entry.origin for entry in entries)
    for origin, documents in origins.items():
        scope = f"In {documents:,} of the documents, metaphors" if len(origins) > 1 else "Metaphors"
        yield f"{scope} were {_identified(origin)}."
    if counts.corrections:
        yield f"The model's decision was then corrected for {counts.corrections:,} of the words."
    if counts.unjudged:
        yield f"Words with a blank label ({counts.unjudged:,}) were left out of every count."
    yield (
        f"The counts are from tropelens {version('tropelens')}. A word is any token that holds a letter or "
        "a digit, so “don't” is two words, and each metaphorical word counts once."
    )
    if counts.all_words or not counts.by_pos:
        yield "Metaphors of every part of speech were counted, prepositions included, as in MIPVU."
    else:
        yield (
            "Only nouns, verbs, adjectives and adverbs were counted as metaphors, whereas MIPVU also counts "
            "prepositions and other function words."
        )
        if any(entry.marks and entry.marks[0].pos is None for entry in entries):
            yield "In the documents that have no parts of speech, every metaphor was counted."
    yield (
        "Density is the number of metaphors per 1,000 words. Its 95% intervals are Wilson intervals, widened "
        "for the clustering of metaphors within sentences; they do not cover clustering within documents, "
        "or errors in identification."
    )
    if has_keyness:
        yield (
            "Keyness compares each group with all the others together, by log-likelihood (Rayson and Garside "
            "2000) and by log ratio (Hardie 2014), for which a count of 0 was taken as 0.5. Items with "
            f"p < {SIGNIFICANCE} are listed, without correction for multiple comparisons."
        )
    if has_domains:
        inventory = "a custom inventory" if counts.domains else "the inventory that comes with tropelens"
        yield f"Source and target domains were assigned automatically from {inventory}, where clear."


def _identified(origin: Origin) -> str:
    if origin.threshold is None:
        return "taken from labels that were supplied" + bool(origin.model) * (
            f", starting from the suggestions of the model “{origin.model}”"
        )
    return (
        f"identified word by word with the tropelens model “{origin.model}”, "
        f"which marks a word whose score reaches the threshold {origin.threshold}"
    )
