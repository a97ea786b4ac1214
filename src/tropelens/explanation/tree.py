"""Walking a sentence's dependency tree, which may be faulty or missing."""

from collections.abc import Iterator

from tropelens.document import Token


class Tree:
    """Words are their positions in `tokens`."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self._children: list[list[int]] = [[] for _ in tokens]
        for word in range(len(tokens)):
            if (head := self.head(word)) is not None:
                self._children[head].append(word)

    def head(self, word: int) -> int | None:
        head = self.tokens[word].head
        return head if head is not None and head != word and 0 <= head < len(self.tokens) else None

    def children(self, word: int, *relations: str) -> list[int]:
        return [child for child in self._children[word] if self.tokens[child].dep in relations]

    def ancestry(self, word: int, most: int) -> Iterator[int]:
        """The word, its head, and so on upwards: `most` words at most."""
        step: int | None = word
        while step is not None and most:
            yield step
            step, most = self.head(step), most - 1

    def lower(self, word: int) -> str:
        """The word in lower case; nothing for a position outside the sentence."""
        return self.tokens[word].text.lower() if 0 <= word < len(self.tokens) else ""

    def prepositions(self, word: int) -> set[str]:
        return set(map(self.lower, self.children(word, "case")))
