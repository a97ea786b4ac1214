"""Sentences and words with offsets, and the forms in which a model sees them."""
