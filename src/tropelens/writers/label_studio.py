"""Label Studio tasks, with the metaphors as predictions."""

from typing import IO, Any

from tropelens.document import Token
from tropelens.writers.base import Results, WriteOptions, not_shown, to_json

LABELLING_CONFIG = """\
<View>
  <Labels name="label" toName="text">
    <Label value="Metaphor" background="#d4a017"/>
  </Labels>
  <Text name="text" value="$text"/>
</View>
"""


def write(results: Results, file: IO[bytes], options: WriteOptions) -> None:
    file.write(b"[")
    for number, (source, sentences) in enumerate(results):
        found = [token for sentence in sentences for token in sentence.tokens if token.is_metaphor]
        marked = [token for token in found if token.is_marked(options.all_words)]
        metadata = {f"meta_{k}" if k in {"text", "doc"} else k: value for k, value in source.metadata.items()}
        task = {
            "data": {"text": source.text, "doc": source.name, **metadata},
            "meta": options.provenance | {"not_shown": not_shown(found, options)},
            "predictions": [
                {
                    "model_version": f"tropelens {options.model}, threshold {options.threshold}",
                    "result": [_region(number, token) for token in marked],
                }
            ],
        }
        file.write(f"{',' * bool(number)}\n{to_json(task)}".encode())
    file.write(b"\n]\n")


def _region(task: int, token: Token) -> dict[str, Any]:
    return {
        "id": f"m{task}_{token.start}",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "score": token.score,
        "value": {"start": token.start, "end": token.end, "text": token.text, "labels": ["Metaphor"]},
    }
