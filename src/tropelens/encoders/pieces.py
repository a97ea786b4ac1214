"""Words to subword ids, one word at a time, so that no piece ever straddles two words."""

from functools import lru_cache

from tokenizers import Tokenizer

# Enough for any real word. An address or a line of noise is judged by its beginning.
MOST_PIECES = 16
_MOST_CHARACTERS = 64


class Pieces:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a "[SEP]" in the text is ordinary characters
        self._tokenizer = tokenizer
        self.of = lru_cache(maxsize=2**14)(self._encode)

        framed = tokenizer.encode("a")
        inner = [index for index, special in enumerate(framed.special_tokens_mask) if not special]
        self.opening: list[int] = framed.ids[: inner[0]]
        self.closing: list[int] = framed.ids[inner[-1] + 1 :]

    def _encode(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(f" {word[:_MOST_CHARACTERS]}", add_special_tokens=False).ids
        # A word that the tokenizer drops altogether still needs a position.
        return ids[:MOST_PIECES] or self.of("*")
