"""The tables of the two papers, measured again."""
