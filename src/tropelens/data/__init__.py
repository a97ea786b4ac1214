"""The public data sets: where they come from, and reading them despite their quirks."""
