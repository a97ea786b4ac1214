"""The contextual input: a frozen encoder's vector for each word, computed once and cached."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from tropelens.detect.windows import Windower
from tropelens.encoders.devices import best_device, multiply_with_onednn
from tropelens.encoders.pieces import Pieces
from tropelens.errors import needs_extra
from tropelens.files import replacing
from tropelens.progress import progress
from tropelens.verbs.elmo import Elmo, is_elmo
from tropelens.verbs.inputs import Words
from tropelens.verbs.lengths import by_length
from tropelens.visibility import Lexicon

FORMAT = 1
_SENTENCES_AT_ONCE = 32

Stretch = tuple[int, int, Tensor]
"""A sentence's number, the index of a word in it, and the vectors from that word on."""


class Context:
    def __init__(self, encoder: str) -> None:
        """A folder with ELMo's two files, or a Hugging Face encoder by name or folder."""
        folder = Path(encoder).expanduser()
        self.name = str(folder.resolve()) if folder.is_dir() else encoder
        self._encoder = _ElmoMean(folder) if is_elmo(folder) else _Transformer(self.name)
        self.width = self._encoder.width

    @cached_property
    def fingerprint(self) -> str:
        """Of the weights, so it is the same wherever they lie."""
        digest = hashlib.sha256()
        for _, weight in sorted(self._encoder.weights.items()):
            digest.update(weight.detach().cpu().contiguous().numpy().data)
        return digest.hexdigest()[:16]

    @torch.no_grad()
    def features(self, sentences: Sequence[Words]) -> Tensor:
        """A row for each word of each sentence, in half precision."""
        starts = list(accumulate(map(len, sentences), initial=0))
        rows = torch.empty(starts[-1], self.width, dtype=torch.float16)
        with progress("Encoding", len(rows)) as advance:
            for sentence, word, vectors in self._encoder.stretches(sentences):
                start = starts[sentence] + word
                rows[start : start + len(vectors)] = vectors
                advance(len(vectors))
        return rows

    def cache_file(self, sentences: Sequence[Words], cache: Path) -> Path:
        name = hashlib.sha256(json.dumps([FORMAT, self.fingerprint, sentences]).encode()).hexdigest()[:16]
        return cache / f"features-{name}.safetensors"

    def cached_features(self, sentences: Sequence[Words], cache: Path) -> Tensor:
        path = self.cache_file(sentences, cache)
        with suppress(FileNotFoundError, SafetensorError):
            return load_file(path)["features"]
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            features = self.features(sentences)
            save_file({"features": features}, scratch)
        return features


class _ElmoMean(Elmo):
    """The mean of ELMo's three layers."""

    def stretches(self, sentences: Sequence[Words]) -> Iterator[Stretch]:
        self.to(best_device())
        for batch in by_length(range(len(sentences)), lambda n: len(sentences[n]), _SENTENCES_AT_ONCE):
            means = self.layers([sentences[number] for number in batch]).mean(0).cpu()
            yield from ((number, 0, vectors) for number, vectors in zip(batch, means, strict=True))


class _Transformer:
    """The mean of all layers above the embeddings, at each word's first and last piece."""

    def __init__(self, name: str) -> None:
        with needs_extra("train"):
            from transformers import AutoModel, AutoTokenizer

            from tropelens.encoders.tagger import loading
        with loading(name):
            tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
            self._model = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32).eval()
        multiply_with_onednn(self._model)
        self._windower = Windower(Pieces(tokenizer), Lexicon())
        self.width: int = self._model.config.hidden_size
        # The pooler is never used, and is drawn at random where a checkpoint has none.
        self.weights = {n: w for n, w in self._model.named_parameters() if not n.startswith("pooler.")}

    def stretches(self, sentences: Sequence[Words]) -> Iterator[Stretch]:
        device = best_device()
        self._model.to(device)
        windows = (
            (n, window) for n, words in enumerate(sentences) for window in self._windower.windows(words)
        )
        for batch in by_length(windows, lambda pair: pair[1].inputs["ids"].size, _SENTENCES_AT_ONCE):
            ids = torch.from_numpy(np.concatenate([window.inputs["ids"] for _, window in batch]))
            layers = self._model(input_ids=ids.to(device), output_hidden_states=True).hidden_states
            means = torch.stack(layers[1:]).mean(0).cpu()
            for (number, (read, kept, inputs)), pieces in zip(batch, means, strict=True):
                words = (pieces[inputs["first"][0]] + pieces[inputs["last"][0]]) / 2
                yield number, kept.start, words[kept.start - read.start : kept.stop - read.start]
