"""The paper's network: a BiLSTM, attention over its states, and a feed-forward layer."""

import torch
from torch import Tensor, nn

from tropelens.verbs.settings import Settings

_INDEX_WIDTH = 50
_INDEX_SPREAD = 4.0
"""The index has to make itself heard beside a thousand other inputs."""
_GATE_OPENING = 3.0


class Network(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, context_width: int, tables_width: int, settings: Settings) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(context_width))
        self.register_buffer("spread", torch.ones(context_width))
        index_width = _INDEX_WIDTH * settings.verb_index
        self.index = nn.Parameter(torch.randn(index_width) * torch.tensor([[-1], [1]]) * _INDEX_SPREAD)
        self.before, self.inside, self.after = map(nn.Dropout, settings.dropouts)
        width = context_width + tables_width + index_width
        self.lstm = nn.LSTM(width, settings.hidden, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(2 * settings.hidden, 1)
        self.output = nn.Linear(2 * settings.hidden, 2)
        if settings.verb_index:
            self._open_gates_at_verb()

    @torch.no_grad()
    def _open_gates_at_verb(self) -> None:
        """From a random start, a small set is learned by heart before the network finds the verb."""
        opening = _GATE_OPENING * self.index[1] / self.index[1].square().sum()
        for name in ("weight_ih_l0", "weight_ih_l0_reverse"):
            enter, _, _, leave = self.lstm.get_parameter(name)[:, -_INDEX_WIDTH:].chunk(4)
            enter[:] = leave[:] = opening

    def standardise(self, context: Tensor) -> None:
        """A few of a transformer's dimensions are many times larger than the rest, and would drown them."""
        if context.numel():
            spread, self.centre = torch.std_mean(context.float(), 0, correction=0)
            self.spread = spread + 0.1 * spread.mean() + 1e-3

    def forward(self, context: Tensor, embedded: list[Tensor], is_verb: Tensor) -> Tensor:
        """The log-probabilities of literal and metaphorical, for sentences of one length."""
        index = torch.where(is_verb[..., None], self.index[1], self.index[0])
        words = torch.cat([(context - self.centre) / self.spread, *embedded, index], -1)
        states = self.inside(self.lstm(self.before(words))[0])
        summary = (self.attention(states).softmax(1) * states).sum(1)
        scores: Tensor = self.output(self.after(summary))
        return scores.log_softmax(-1)
