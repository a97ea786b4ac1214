"""The compiled inner loop of skip-gram with negative sampling."""

from collections.abc import Callable
from functools import cache

import numpy as np

from tropelens.errors import needs_extra
from tropelens.pairs.corpus import Integers
from tropelens.pairs.vectors import Floats

with needs_extra("pairs"):
    import numba

_LIMIT, _STEPS = 8, 64
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-_LIMIT, _LIMIT, 2 * _LIMIT * _STEPS + 1)))).astype(np.float32)

Descend = Callable[[Floats, Floats, Integers, Integers, Floats, bool], None]


@cache
def compile_descent(width: int) -> Descend:
    """A loop for vectors of just this width, which lets the compiler unroll it. It releases the GIL."""

    def descend(
        vectors: Floats, contexts: Floats, sources: Integers, targets: Integers, rates: Floats, frozen: bool
    ) -> None:
        """In each step, move every source (-1 is none) towards the first target and away from the rest.

        The sources of a step share their negatives (Ji et al. 2016), so these stay in the CPU's cache.
        """
        gains = np.empty(targets.shape[1], np.float32)
        before = np.empty(width, np.float32)
        for step in range(len(targets)):
            rows = targets[step]
            for source in sources[step]:
                if source < 0:
                    continue
                vector = vectors[source]
                for j in range(len(rows)):
                    context, dot = contexts[rows[j]], np.float32(0)
                    for k in range(width):
                        dot += vector[k] * context[k]
                    gains[j] = dot
                for j in range(len(rows)):
                    slot = int(gains[j] * np.float32(_STEPS) + np.float32(_LIMIT * _STEPS + 0.5))
                    error = np.float32(j == 0) - _SIGMOID[min(max(slot, 0), len(_SIGMOID) - 1)]
                    gains[j] = 0 if j and rows[j] == rows[0] else error * rates[step]
                for k in range(width):
                    before[k] = vector[k]
                for j in range(len(rows)):
                    context, gain = contexts[rows[j]], gains[j]
                    for k in range(width):
                        vector[k] += gain * context[k]
                    if not frozen:
                        for k in range(width):
                            context[k] += gain * before[k]

    signature = "void(f4[:, ::1], f4[:, ::1], i4[:, ::1], i4[:, ::1], f4[::1], b1)"
    compiled: Descend = numba.njit(signature, nogil=True, fastmath=True)(descend)
    return compiled
