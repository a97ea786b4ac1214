"""ELMo (Peters et al. 2018) in plain torch, from the original `options.json` and HDF5 weights."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import conv1d

from tropelens.errors import TropelensError, needs_extra

# The characters that follow the 256 bytes.
_OPEN_SENTENCE, _CLOSE_SENTENCE, _OPEN_WORD, _CLOSE_WORD, _PADDING = range(256, 261)
_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}
_WORDS_AT_ONCE = 512


def is_elmo(folder: Path) -> bool:
    return any(folder.glob("*.hdf5"))


class Elmo:
    """Each sentence starts from a zero state, so that its vectors do not depend on the one before."""

    def __init__(self, folder: Path) -> None:
        with needs_extra("train"):
            import h5py
        try:
            options = json.loads(_only(folder, "*options.json").read_bytes())
            self._cnn, self._lstm = options["char_cnn"], options["lstm"]
            with h5py.File(_only(folder, "*weights*.hdf5"), "r") as file:
                names: list[str] = []
                file.visit(names.append)
                self.weights = {
                    name: torch.from_numpy(file[name][...]).float()
                    for name in names
                    if isinstance(file[name], h5py.Dataset)
                }
            self.width: int = self.layers([["a"]]).shape[-1]
        except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise TropelensError(
                f"The ELMo in {folder} is damaged, or its two files do not belong together "
                f"({type(error).__name__}: {error})"
            ) from error

    def to(self, device: torch.device) -> None:
        self.weights = {name: weight.to(device) for name, weight in self.weights.items()}

    def layers(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """For sentences of one length: layer, sentence, word, and the forward then the backward half."""
        tokens = self.tokens(sentences)
        forward, backward = self.recur(tokens, 0), self.recur(tokens.flip(1), 1).flip(2)
        return torch.cat([forward, backward], -1)[:, :, 1:-1]

    def tokens(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """A vector from the spelling of each word, and of the marks that open and close a sentence."""
        room = self._cnn["max_characters_per_token"] - 2
        distinct: dict[tuple[int, ...], int] = {}
        rows = [
            [
                distinct.setdefault(tuple(word[:room]), len(distinct))
                for word in (
                    (_OPEN_SENTENCE,),
                    *(w.encode(errors="ignore") for w in words),
                    (_CLOSE_SENTENCE,),
                )
            ]
            for words in sentences
        ]
        spellings = [[_OPEN_WORD, *word, _CLOSE_WORD, *[_PADDING] * (room - len(word))] for word in distinct]
        characters = torch.tensor(spellings, device=self.weights["char_embed"].device)
        return torch.cat(list(map(self._spell, characters.split(_WORDS_AT_ONCE))))[torch.tensor(rows)]

    def recur(self, tokens: Tensor, direction: int) -> Tensor:
        """The tokens, then each layer of one direction's language model, reading from left to right."""
        layers = [tokens]
        for depth in range(self._lstm["n_layers"]):
            states = self._layer(layers[-1], f"RNN_{direction}/RNN/MultiRNNCell/Cell{depth}/LSTMCell")
            layers.append(states + layers[-1] if depth and self._lstm["use_skip_connections"] else states)
        return torch.stack(layers)

    def _spell(self, characters: Tensor) -> Tensor:
        weights = self.weights
        letters = weights["char_embed"][characters].transpose(1, 2)
        maxima = [
            conv1d(letters, weights[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{n}"]).amax(-1)
            for n in range(len(self._cnn["filters"]))
        ]
        words = _ACTIVATIONS[self._cnn["activation"]](torch.cat(maxima, -1))
        for n in range(self._cnn["n_highway"]):
            changed = self._linear(words, f"CNN_high_{n}", "transform").relu()
            words = words.lerp(changed, self._linear(words, f"CNN_high_{n}", "carry").sigmoid())
        return self._linear(words, "CNN_proj", "proj")

    def _linear(self, inputs: Tensor, group: str, name: str) -> Tensor:
        return inputs @ self.weights[f"{group}/W_{name}"] + self.weights[f"{group}/b_{name}"]

    def _layer(self, inputs: Tensor, cell: str) -> Tensor:
        """TensorFlow's LSTM with a projection. torch's own cannot clip the memory and the state."""
        gates, bias, projection = (self.weights[f"{cell}/{name}"] for name in ("W_0", "B", "W_P_0"))
        from_input, from_state = gates.chunk(2)
        cell_clip, state_clip = self._lstm["cell_clip"], self._lstm["proj_clip"]
        memory, state = (inputs.new_zeros(len(inputs), width) for width in projection.shape)
        states = []
        for step in (inputs @ from_input + bias).unbind(1):
            enter, candidate, keep, leave = step.addmm(state, from_state).chunk(4, -1)
            memory = (keep + 1).sigmoid() * memory + enter.sigmoid() * candidate.tanh()
            memory = memory.clamp(-cell_clip, cell_clip)
            state = ((leave.sigmoid() * memory.tanh()) @ projection).clamp(-state_clip, state_clip)
            states.append(state)
        return torch.stack(states, 1)


def _only(folder: Path, pattern: str) -> Path:
    found = list(folder.glob(pattern))
    if len(found) != 1:
        raise TropelensError(f"An ELMo folder holds one {pattern}, but {folder} has {len(found)}.")
    return found[0]
