"""Fitting, distilling and exporting models. Needs the `train` extra."""
