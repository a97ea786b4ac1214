"""Batches of sentences that are equally long, so that nothing is padded or masked."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Member = TypeVar("Member")


def by_length(
    members: Iterable[Member], length: Callable[[Member], int], most: int
) -> Iterator[list[Member]]:
    """Those of one length are shared evenly between as few batches as `most` allows."""
    groups = defaultdict(list)
    for member in members:
        groups[length(member)].append(member)
    for group in groups.values():
        batches = math.ceil(len(group) / most)
        yield from (group[start::batches] for start in range(batches))
