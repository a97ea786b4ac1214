"""Saved results and users' own labels, from any format, as documents whose words have verdicts."""
