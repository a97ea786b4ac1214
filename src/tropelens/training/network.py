"""The tagger: an encoder that also reads visibility, under heads for metaphor and syntax."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel

from tropelens.text.forms import Casing
from tropelens.training.settings import Settings

_ARC_WIDTH = 128
_FARTHEST_ARC = 16
_NEVER = -1e4


class Tagger(nn.Module):
    def __init__(self, settings: Settings, pos_tags: int, relations: int) -> None:
        super().__init__()
        depth: dict[str, Any] = {"num_hidden_layers": settings.layers} if settings.layers else {}
        self.encoder = AutoModel.from_pretrained(
            settings.encoder, use_safetensors=True, dtype=torch.float32, **depth
        )
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = settings.dropout
        # Frozen, so that words which training never shows stay comparable with those it does.
        embeddings = self.encoder.get_input_embeddings().requires_grad_(False)
        self.visibility = nn.Embedding.from_pretrained(torch.zeros(3, embeddings.embedding_dim), freeze=False)
        self.width: int = self.encoder.config.hidden_size
        self.metaphor = nn.Linear(self.width, 1)
        self.syntax = SyntaxHeads(self.width, pos_tags, relations) if pos_tags else None

    def forward(
        self, ids: Tensor, visibility: Tensor, first: Tensor, last: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """A vector for each word: the mean of its first and last piece."""
        embedded = self.encoder.get_input_embeddings()(ids) + self.visibility(visibility + 1)
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        return (_pick(pieces, first) + _pick(pieces, last)) / 2


class SyntaxHeads(nn.Module):
    def __init__(self, width: int, pos_tags: int, relations: int) -> None:
        super().__init__()
        # Capitals enter here and not in the encoder: they tell names from nouns, but move no metaphor score.
        self.casing = nn.Embedding.from_pretrained(torch.zeros(len(Casing), width), freeze=False)
        self.hidden = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.pos = nn.Linear(width, pos_tags)
        self.as_dependent = nn.Linear(width, _ARC_WIDTH)
        self.as_head = nn.Linear(width, _ARC_WIDTH)
        self.distance = nn.Linear(width, 2 * _FARTHEST_ARC + 1)
        self.relation = nn.Linear(2 * width, relations)

    def forward(
        self, words: Tensor, casing: Tensor, heads: Tensor | None = None, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits for each word's tag, its head, and its relation to the given or else the likeliest head."""
        states = self.hidden(words + self.casing(casing))
        positions = torch.arange(words.shape[1], device=words.device)
        distances = (positions[None, :] - positions[:, None]).clamp(-_FARTHEST_ARC, _FARTHEST_ARC)
        arcs = self.as_dependent(states) @ self.as_head(states).transpose(1, 2) / _ARC_WIDTH**0.5
        arcs = arcs + self.distance(states).gather(2, (distances + _FARTHEST_ARC).expand_as(arcs))
        if mask is not None:
            arcs = arcs.masked_fill(~mask[:, None, :], _NEVER)
        head_states = _pick(states, arcs.argmax(-1) if heads is None else heads)
        return self.pos(states), arcs, self.relation(torch.cat([states, head_states], -1))


def _pick(states: Tensor, indexes: Tensor) -> Tensor:
    if torch.compiler.is_exporting():  # one sentence, for which a plain look-up runs much faster
        return states.index_select(1, indexes.flatten())
    return states.gather(1, indexes[..., None].expand(-1, -1, states.shape[-1]))
