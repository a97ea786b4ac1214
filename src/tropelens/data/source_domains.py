"""The Master Metaphor List's sentences (Lakoff et al. 1991), as split by Wachowiak & Gromann (2023)."""

from collections.abc import Iterator
from typing import NamedTuple

from tropelens.data.catalogue import fetch_rows

# The set's labels for each domain of the embedded inventory. No label counts for two domains.
SOURCE_LABELS = {
    "ANIMAL": ["animal"],
    "BODY": ["body"],
    "BUILDING": ["support"],
    "CLEANLINESS": ["cleanliness", "purity"],
    "CLOTH": ["cloth"],
    "CONNECTION": ["adherence", "tangle"],
    "CONTAINER": ["container"],
    "COVER": ["cover"],
    "DAMAGE": ["destruction"],
    "FAMILY": ["children"],
    "FOOD": ["eating", "food", "hunger"],
    "FORCE": ["force"],
    "HEALTH": ["disease", "injury", "nausea"],
    "HUNTING": ["predators", "prey"],
    "JOURNEY": ["direction", "following", "goal", "guides", "journey", "path"],
    "LANDSCAPE": ["grounding", "landscape"],
    "LANGUAGE": ["speech", "writing"],
    "LIFE AND DEATH": ["alive", "beings"],
    "LIGHT": ["light"],
    "MACHINE": ["batteries", "electrification", "machine"],
    "MADNESS": ["insanity"],
    "MAGIC": ["magic"],
    "MATERIAL": ["solid", "substance"],
    "MONEY": ["accounting", "commodities", "money", "resource"],
    "MOTION": ["motion", "moving object", "projectiles"],
    "OBJECT": ["object", "part-whole", "whole"],
    "PERSON": ["lovers"],
    "PLACE": ["areas", "centrality", "closeness", "location", "locations"],
    "PLANT": ["plants"],
    "POSSESSION": ["holding", "possession", "possessions"],
    "SEEING": ["blindness", "seeing", "visibility"],
    "SHAPE": ["line", "shape", "shapes"],
    "SIZE": ["length", "size"],
    "SOUND": ["musical harmony"],
    "SPORT": ["competition", "race"],
    "TEMPERATURE": ["cold", "heat", "warmth"],
    "TOUCH": ["touching"],
    "UP AND DOWN": ["depth", "up"],
    "WAR": ["adversary", "fight", "target", "war", "weapons"],
    "WATER": ["body of water", "drowning", "fluid", "liquid"],
    "WEATHER": ["weather"],
    "WEIGHT": ["burden", "scale"],
}
TARGET_LABELS = {
    "ANGER": ["anger"],
    "CHANGE": ["change", "progress", "success"],
    "COMMUNICATION": ["communication", "debate", "words"],
    "DIFFICULTY": ["adversity", "difficulties", "harm", "problem", "problem solving"],
    "EDUCATION": ["difficult subjects", "subjects"],
    "EMOTION": ["conceit", "desire", "disgust", "emotion", "emotion stability", "excitement", "lust"],
    "FEAR": ["fear"],
    "HAPPINESS": ["euphoria", "humor", "laughter"],
    "HEALTH": ["body", "illness"],
    "HOPE": ["hope", "opportunities"],
    "IDEAS": ["belief", "beliefs", "ideas", "logic", "meaning", "theories", "understanding"],
    "LIFE": ["existence", "life"],
    "LOVE": ["affection", "intimacy", "love", "lover", "relationship", "sex"],
    "MIND": ["intelligence", "mind", "personality", "thinking"],
    "MONEY": ["investment", "money", "wealth"],
    "MORALITY": ["morality", "obligations", "responsibilities"],
    "NATURE": ["darkness", "light"],
    "SOCIETY": ["society"],
    "TIME": ["schedule", "time"],
}


class Mapped(NamedTuple):
    """A domain is None where the inventory has none for the set's label."""

    sentence: str
    source: str | None
    target: str | None


def read_source_domains(split: str) -> Iterator[Mapped]:
    """The metaphorical sentences of train, valid or test."""
    for row in fetch_rows(f"labelled/source_domains/source-finetuning-{split}.csv"):
        sentence, target, _ = row["prompt"].split("\n")
        source = row["completion"].removesuffix("END").strip()
        if source != "not metaphoric":
            target = target.removeprefix("Target Domain:").strip()
            yield Mapped(sentence.strip(), _domain(source, SOURCE_LABELS), _domain(target, TARGET_LABELS))


def _domain(label: str, labels: dict[str, list[str]]) -> str | None:
    return next((domain for domain in labels if label in labels[domain]), None)
