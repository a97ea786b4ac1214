"""Telling when a text is clearly not English. In doubt, it is English."""

from collections.abc import Callable

import regex

# Frequent words that are rare in the other of the two groups.
_ENGLISH = frozenset(
    "the and of to that it for with you this are be have not but they at from his she my what were would "
    "your just it's i'm don't u lol".split()
)
_FOREIGN = frozenset(
    "de la el los las del que y en un una por con para es se su al lo como más pero está "  # Spanish
    "le les des du et est une dans qui pour sur pas ne au avec nous vous je il elle ce sont "  # French
    "der die das und ist nicht ein eine zu den dem mit von sich auf für ich sie wir auch im "  # German
    "di che della non sono nel gli è più anche questo alla "  # Italian
    "os da das dos não uma um em é com ao mais foi "  # Portuguese
    "het een van dat niet op zijn voor ik ook naar "  # Dutch
    "och att det som på är för av inte og er ikke til jeg "  # Swedish, Danish, Norwegian
    "nie się jest że na w z bir ve bu için ja ei yang dan ini".split()  # Polish, Turkish, Finnish, Indonesian
)
_SAMPLE_CHARACTERS = 4_000
_SAMPLES = 5
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}']*")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)


def is_clearly_not_english(text: str, frequency: Callable[[str], int]) -> bool:
    """`frequency` counts a lower-case word in a corpus of English. Most texts never need it."""
    stride = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    sample = " ".join(text[start : start + _SAMPLE_CHARACTERS] for start in range(0, len(text), stride))
    words = _WORD.findall(sample.replace("’", "'"))
    letters = "".join(words)
    if not letters.isascii() and len(_OTHER_SCRIPT.findall(letters)) > max(10, 0.7 * len(letters)):
        return True

    def unknown_share() -> float:
        return sum(not frequency(word.lower()) for word in words) / len(words)

    english = sum(word.lower() in _ENGLISH for word in words)
    # With a capital, such a word is more likely part of a name, as in Los Angeles.
    foreign = [word.lower() for word in words if not word.istitle() and word.lower() in _FOREIGN]
    if len(set(foreign)) >= 3 and len(foreign) > 3 * english and unknown_share() > 0.15:
        return True
    # A list of names or acronyms is unknown words too, but not in lower case.
    return sum(map(str.islower, words)) >= 30 and english < 0.02 * len(words) and unknown_share() > 0.7
