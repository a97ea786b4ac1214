"""The word-pair system of Shutova, Kiela & Maillard (2016)."""
