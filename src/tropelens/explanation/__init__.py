"""Why a word is a metaphor: its partner, visual evidence, domains, novelty and literal paraphrases."""

from tropelens.explanation.explainer import Explanation, explain
from tropelens.explanation.inventory import Inventory
from tropelens.explanation.paraphrases import Paraphraser

__all__ = ["Explanation", "Inventory", "Paraphraser", "explain"]
