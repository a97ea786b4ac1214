"""Why a word is a metaphor: its partner, visual evidence, domains, novelty and literal paraphrases."""

from tropelens.explanation.explainer import Explanation, explain

__all__ = ["Explanation", "explain"]
