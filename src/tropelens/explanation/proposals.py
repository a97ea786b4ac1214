"""The words that a masked language model would put in another's place."""

from pathlib import Path

from tropelens.errors import TropelensError, needs_extra

with needs_extra("paraphrase"):
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

_PROPOSALS = 100
_MOST_PIECES = 48


class LanguageModel:
    def __init__(self, name: str | Path) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._network = AutoModelForMaskedLM.from_pretrained(name, use_safetensors=True)
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise TropelensError(f"Could not load the language model '{name}': {reason}") from error
        self._tokenizer.backend_tokenizer.encode_special_tokens = True  # a "<mask>" in the text is just text
        inside = self._pieces("a")
        framed = self._tokenizer("a")["input_ids"]
        self._opening, self._closing = framed[:1], framed[1 + len(inside) :]

    def propose(self, before: str, word: str, after: str, shown: bool = True) -> dict[str, float]:
        """Whole words in lower case with their log probabilities, the likeliest first.

        With `shown`, the model first reads the sentence as it stands, and so knows what was meant.
        """
        left, right = self._pieces(before.rstrip())[-_MOST_PIECES:], self._pieces(after)[:_MOST_PIECES]
        space = " " * (before[-1:].isspace() and bool(left))
        original = [*left, *self._pieces(space + word)[:_MOST_PIECES], *right] * shown
        ahead = [*self._opening, *original, *left]
        ids = torch.tensor([[*ahead, self._tokenizer.mask_token_id, *right, *self._closing]])
        with torch.inference_mode():
            chances = self._network(ids).logits[0, len(ahead)].log_softmax(0)
        best = chances.topk(min(_PROPOSALS, len(chances)))
        proposals: dict[str, float] = {}
        for piece, chance in zip(best.indices.tolist(), best.values.tolist(), strict=True):
            if (proposal := self._tokenizer.backend_tokenizer.decode([piece]).strip().lower()).isalpha():
                proposals.setdefault(proposal, chance)
        return proposals

    def _pieces(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids
        return ids
