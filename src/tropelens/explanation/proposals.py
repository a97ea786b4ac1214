"""The words that a masked language model would put in another's place."""

from pathlib import Path
from typing import Any

from tropelens.errors import needs_extra

with needs_extra("paraphrase"):
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    from tropelens.encoders.devices import multiply_with_onednn
    from tropelens.encoders.tagger import loading

_PROPOSALS = 100
_MOST_PIECES = 48


class LanguageModel:
    def __init__(self, name: str | Path) -> None:
        with loading(name, "language model"):
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._network = AutoModelForMaskedLM.from_pretrained(name, use_safetensors=True)
        multiply_with_onednn(self._network)
        self._network.base_model.register_forward_hook(self._keep_the_mask, with_kwargs=True)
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
        masked = [*left, self._tokenizer.mask_token_id, *right]
        ids = torch.tensor([[*self._opening, *original, *masked, *self._closing]])
        with torch.inference_mode():
            chances = self._network(ids).logits[0, 0].log_softmax(0)
        best = chances.topk(min(_PROPOSALS, len(chances)))
        proposals: dict[str, float] = {}
        for piece, chance in zip(best.indices.tolist(), best.values.tolist(), strict=True):
            if (proposal := self._tokenizer.backend_tokenizer.decode([piece]).strip().lower()).isalpha():
                proposals.setdefault(proposal, chance)
        return proposals

    def _keep_the_mask(self, _: Any, given: tuple[Any, ...], named: dict[str, Any], states: Any) -> None:
        """Scoring the whole vocabulary at every other piece would double the time."""
        is_mask = (given[0] if given else named["input_ids"]) == self._tokenizer.mask_token_id
        states.last_hidden_state = states.last_hidden_state[is_mask][None]

    def _pieces(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids
        return ids
