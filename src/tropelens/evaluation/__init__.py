"""The public benchmarks, and scoring a model on them."""
