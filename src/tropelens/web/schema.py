"""What the API takes and gives."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from tropelens.document import Document
from tropelens.explanation import Explanation

MOST_CHARACTERS = 500_000
DownloadFormat = Literal["xlsx", "csv", "jsonl", "conllu", "html"]
Threshold = Annotated[float | None, Field(ge=0, le=1, description="By default, the server's.")]

# Without the sentence, which the document has already, and which may be as long as the text.
_EXPLAINED: dict[str, Any] = {
    part.name: (part.type, ...)
    for part in fields(Explanation)
    if part.name not in {"sentence", "paraphrases"}
}
EXPLANATION_FIELDS = tuple(_EXPLAINED)
ExplanationSchema = create_model("Explanation", **_EXPLAINED)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    threshold: Threshold = None
    all_words: bool = Field(default=False, description="Explain metaphorical function words too.")
    language: str | None = Field(
        default=None, description="Vouch for the text's language, and skip the check."
    )


class Text(Options):
    text: str = Field(description=f"Up to {MOST_CHARACTERS:,} characters.", examples=["Hope faded."])


class FileOptions(Options):
    name: str = Field(max_length=255, description="The file's name, whose ending tells its format.")
    text_column: str | None = Field(default=None, description="The column of a table that holds the text.")
    encoding: str | None = None


@dataclass(slots=True, kw_only=True)
class Scanned(Document):
    """Offsets count code points in `text`. An explanation has the `start` of its token."""

    explanations: list[ExplanationSchema]  # type: ignore[valid-type]


class ScannedFile(BaseModel):
    documents: list[Scanned]
    problems: list[str] = Field(description="The parts of the file that were skipped, and why.")


class Corrected(BaseModel):
    """Documents as they came from a scan, with `is_metaphor` changed where it was wrong."""

    documents: list[Document] = Field(min_length=1)

    @model_validator(mode="after")
    def _tokens_fit_their_text(self) -> Self:
        for document in self.documents:
            end = 0
            for sentence in document.sentences:
                if not any(token.head is None for token in sentence.tokens):
                    raise ValueError("each sentence needs a token without a head, its root")
                for token in sentence.tokens:
                    if not (end <= token.start < token.end and 0 <= token.score <= 1):
                        raise ValueError(
                            f"the token at {token.start} is out of order, or its score is not from 0 to 1"
                        )
                    if document.text[token.start : token.end] != token.text:
                        raise ValueError(f"the token at {token.start} is not what the text has there")
                    if not (0 <= (token.head or 0) < len(sentence.tokens) and abs(token.visibility) <= 1):
                        raise ValueError(f"the token at {token.start} has an impossible head or visibility")
                    end = token.end
        return self


class Problem(BaseModel):
    detail: str
