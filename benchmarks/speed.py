"""Words per second beside a RoBERTa tagger, and the time to a first result. Needs the `train` extra.

Further models, such as `large`, are timed too if they are named as arguments.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import transformers
from common import first_words, scan, seconds, speeches

import tropelens
from tropelens.detect.engines import available_cores
from tropelens.detect.windows import Windower
from tropelens.encoders.pieces import Pieces
from tropelens.encoders.runtime import OnnxNetwork
from tropelens.encoders.tagger import Tagger, quietly
from tropelens.training.export import export
from tropelens.visibility import Lexicon

BASELINE = "FacebookAI/roberta-base"
WORDS = 8000
ROUNDS = 3


def main(scratch: Path, others: list[str]) -> None:
    text = "\n\n".join(first_words(speeches(), WORDS))
    sentences = tropelens.load().scan(text).sentences
    by_length = sorted((sentence.text for sentence in sentences), key=len)
    with quietly():
        pipeline = transformers.pipeline("token-classification", BASELINE, batch_size=16, device="cpu")
        export(Tagger(BASELINE, 0, 0), scratch / "int8.onnx")
    network = OnnxNetwork(scratch / "int8.onnx")
    windower = Windower(
        Pieces(transformers.AutoTokenizer.from_pretrained(BASELINE).backend_tokenizer), Lexicon()
    )
    windows = [w.inputs for s in sentences for w in windower.windows([token.text for token in s.tokens])]

    def int8() -> None:
        with ThreadPoolExecutor(available_cores()) as pool:
            list(pool.map(network, windows))

    scans = {name: partial(tropelens.load(name).scan, text) for name in others}
    rounds = []
    for _ in range(ROUNDS):
        detector = tropelens.load()  # anew, so that no word is already in its caches
        rounds.append(
            {
                "roberta-base, transformers pipeline": seconds(lambda: pipeline(by_length)),
                "roberta-base, int8 ONNX, network only": seconds(int8),
                "tropelens, raw text to results": seconds(lambda: detector.scan(text)),  # noqa: B023
            }
            | {f"tropelens, model {name}": seconds(job) for name, job in scans.items()}
        )
    speeds = {name: len(text.split()) / median(times[name] for times in rounds) for name in rounds[0]}
    for name, speed in speeds.items():
        print(f"{name:40} {speed:7,.0f} words/s {speed / next(iter(speeds.values())):5.1f}x")

    one = median(
        seconds(lambda: detector.scan("The old plan finally crumbled under its costs.")) for _ in range(200)
    )
    print(f"One short sentence through the API: {1000 * one:.1f} ms")
    first = median(scan("--text", "The old plan crumbled.").seconds for _ in range(5))
    print(f"One short sentence through the command, from start to exit: {first:.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:])
