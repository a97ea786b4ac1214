"""A loaded model folder, from words to the network's analysis and from that to tokens."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from tropelens.detect import folder as files
from tropelens.detect.trees import untangle
from tropelens.detect.windows import Windower
from tropelens.document import Token, is_word
from tropelens.encoders.pieces import Pieces
from tropelens.encoders.runtime import Network, OnnxNetwork
from tropelens.errors import TropelensError, needs_extra
from tropelens.source import Span
from tropelens.text.forms import plain_form
from tropelens.text.lemmas import Lemmatiser
from tropelens.visibility import Lexicon

SCORE_DIGITS = 4

Analysis = dict[str, list[Any]]
"""Each output of the network, with a number for every visible word of a sentence."""
_Verdict = tuple[float, str | None, int | None, str | None]


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = manifest = files.Manifest.load(folder)
        self.lexicon = Lexicon.load(folder / files.LEXICON) if manifest.has_lexicon else Lexicon()
        self._lemmatiser = Lemmatiser.load(folder / files.LEMMAS) if manifest.pos_tags else Lemmatiser()
        try:
            self.network = _load_network(folder, manifest)
            tokenizer = Tokenizer.from_file(str(folder / files.TOKENIZER))
        except TropelensError:
            raise
        except Exception as error:  # no library here has an exception class for a bad file
            raise TropelensError(f"The model in {folder} is incomplete or damaged ({error})") from error
        self.windower = Windower(Pieces(tokenizer), self.lexicon)
        self._look_up = lru_cache(maxsize=2**14)(self._describe)

    def __reduce__(self) -> tuple[type["Model"], tuple[Path]]:
        """Another process, as under `multiprocessing`, loads the folder for itself."""
        return Model, (self.folder.resolve(),)

    @cached_property
    def fingerprint(self) -> str:
        return files.fingerprint(self.folder)

    def analyse(self, sentences: list[list[str]]) -> list[Analysis]:
        """The network reads each sentence apart from the others."""
        windows = [self.windower.windows(list(filter(plain_form, words))) for words in sentences]
        outputs = iter(self.network.run_all([window.inputs for row in windows for window in row]))
        analyses: list[Analysis] = [defaultdict(list) for _ in sentences]
        for analysis, row in zip(analyses, windows, strict=True):
            for read, kept, _ in row:
                for name, values in next(outputs).items():
                    if name == "head" and read.start:
                        values += read.start
                    analysis[name] += values[kept.start - read.start : kept.stop - read.start].tolist()
        return analyses

    def tokens(
        self, words: list[str], spans: list[Span], analysis: Analysis, threshold: float
    ) -> list[Token]:
        visible = [index for index, word in enumerate(words) if plain_form(word)]
        verdicts = dict(zip(visible, self._verdicts(analysis, visible), strict=True))
        unseen = (0.0, "X" if self.manifest.pos_tags else None, None, None)
        tokens = []
        for index, (word, (start, end)) in enumerate(zip(words, spans, strict=True)):
            score, pos, head, dep = verdicts.get(index, unseen)
            lemma, visibility, is_scored = self._look_up(word, pos)
            score = round(score, SCORE_DIGITS) if is_scored else 0.0
            is_metaphor = is_scored and score >= threshold
            tokens.append(Token(word, start, end, lemma, pos, head, dep, visibility, score, is_metaphor))
        return tokens

    def _verdicts(self, analysis: Analysis, visible: list[int]) -> Iterator[_Verdict]:
        """The score, part of speech, head and relation of each word that the network saw."""
        tags, relations = self.manifest.pos_tags, self.manifest.relations
        if not (tags and visible):
            yield from ((score, None, None, None) for score in analysis.get("score", []))
            return
        heads, root = untangle(analysis["head"], analysis["head_confidence"])
        columns = zip(analysis["score"], analysis["pos"], heads, analysis["relation"], strict=True)
        for word, (score, pos, head, relation) in enumerate(columns):
            if head is None:
                yield score, tags[pos], None, "root" if word == root else None
            else:
                yield (
                    score,
                    tags[pos],
                    visible[head],
                    "dep" if relations[relation] == "root" else relations[relation],
                )

    def _describe(self, word: str, pos: str | None) -> tuple[str, int, bool]:
        """The lemma, the visibility, and whether it is a word: a punctuation mark is never a metaphor."""
        if not is_word(word):
            return word, 0, False
        return self._lemmatiser.lemma(plain_form(word), pos), self.lexicon.visibility(word), True


def _load_network(folder: Path, manifest: files.Manifest) -> Network:
    if not (folder / files.DIFFERENCE).exists():
        return OnnxNetwork(folder / files.NETWORK)
    with needs_extra("large"):
        from tropelens.encoders.difference import TorchNetwork, load_difference
    heads = len(manifest.pos_tags), len(manifest.relations)
    return TorchNetwork(load_difference(folder / files.DIFFERENCE, manifest.training, *heads))
