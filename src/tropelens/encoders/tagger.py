"""The tagger: an encoder that also reads visibility, under heads for metaphor and syntax."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from tropelens.encoders.adapters import add_adapters
from tropelens.errors import TropelensError
from tropelens.text.forms import Casing

_ARC_WIDTH = 128
_FARTHEST_ARC = 16
_NEVER = -1e4


@contextmanager
def quietly() -> Iterator[None]:
    """The libraries remark on things that are as they should be, such as an encoder's unused layers."""
    transformers.logging.disable_progress_bar()
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


@contextmanager
def loading(name: object, kind: str = "encoder") -> Iterator[None]:
    """Around the loading of a Hugging Face model or tokenizer."""
    try:
        with quietly():
            yield
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise TropelensError(f"Could not load the {kind} '{name}': {reason}") from error


class Tagger(nn.Module):
    def __init__(
        self,
        encoder: str,
        pos_tags: int,
        relations: int,
        layers: int | None = None,
        rank: int | None = None,
        frozen_layers: int = 0,
    ) -> None:
        """`layers` keeps only the encoder's lowest. With a `rank`, adapters learn in the encoder's place."""
        super().__init__()
        depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
        with loading(encoder):
            self.encoder = transformers.AutoModel.from_pretrained(
                encoder, use_safetensors=True, dtype=torch.float32, **depth
            )
        self.rank = rank
        if rank:
            add_adapters(self.encoder, rank, frozen_layers)
        # Frozen, so that words which training never shows stay comparable with those it does.
        embeddings = self.encoder.get_input_embeddings().requires_grad_(False)
        self.visibility: nn.Module = nn.Embedding.from_pretrained(
            torch.zeros(3, embeddings.embedding_dim),
            freeze=bool(rank and frozen_layers),  # or its gradient would have to pass through them
        )
        self.width: int = self.encoder.config.hidden_size
        self.metaphor = nn.Linear(self.width, 1)
        self.syntax = SyntaxHeads(self.width, pos_tags, relations) if pos_tags else None

    def trained_weights(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def decide(
        self,
        ids: Tensor,
        visibility: Tensor,
        first: Tensor,
        last: Tensor,
        casing: Tensor,
        piece_mask: Tensor | None = None,
        word_mask: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """The decisions on each word, so that Python has nothing left to compute."""
        words = self(ids, visibility, first, last, piece_mask)
        decisions = {"score": self.metaphor(words).float().sigmoid().squeeze(-1)}
        if self.syntax:
            pos, arcs, relations = self.syntax(words, casing, mask=word_mask)
            decisions |= {
                "pos": pos.argmax(-1),
                "head": arcs.argmax(-1),
                "head_confidence": arcs.softmax(-1).amax(-1),
                "relation": relations.argmax(-1),
            }
        return decisions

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
