"""The prose of a Markdown file."""

import re

from markdown_it import MarkdownIt

from tropelens.readers.base import File, Reading
from tropelens.readers.decoding import read_text
from tropelens.readers.html import prose
from tropelens.source import Source

_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:).*?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_FOOTNOTE_MARK = re.compile(r"^\[\^[\w-]+\]:|\[\^[\w-]+\]", re.MULTILINE)


def read(file: File) -> Reading:
    markdown = _FOOTNOTE_MARK.sub("", _FRONT_MATTER.sub("", read_text(file)))
    renderer = MarkdownIt("commonmark", {"maxNesting": 200}).enable(["table", "strikethrough"])
    yield Source(file.name, prose(renderer.render(markdown)))
