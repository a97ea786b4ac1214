"""Turning each word's likeliest head into arcs that are safe to follow."""


def untangle(heads: list[int], confidence: list[float]) -> tuple[list[int | None], int | None]:
    """The heads, with every loop cut at its weakest arc, and the root, which was its own head."""
    result: list[int | None] = [None if head == word else head for word, head in enumerate(heads)]
    candidates = (word for word, head in enumerate(result) if head is None)
    root = max(candidates, key=confidence.__getitem__, default=None)
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        word: int | None = start
        while word is not None and reached_from[word] < 0:
            reached_from[word] = start
            word = result[word]
        if word is not None and reached_from[word] == start:
            loop = [word]
            while heads[loop[-1]] != word:
                loop.append(heads[loop[-1]])
            result[min(loop, key=confidence.__getitem__)] = None
    return result, root
