"""The prose of a web page."""

from selectolax.lexbor import LexborHTMLParser

from tropelens.readers.base import File, Reading
from tropelens.readers.decoding import read_text
from tropelens.readers.flow import LINE, PARAGRAPH, lay_out
from tropelens.source import Source

_NOT_PROSE = "script, style, pre, noscript, template, svg, math, nav, iframe, select, textarea, rt, [hidden]"
_BLOCKS = (
    "p, div, h1, h2, h3, h4, h5, h6, li, dt, dd, td, th, caption, blockquote, figcaption, section, article, "
    "aside, header, footer, main, address, summary, details, hr, ul, ol, dl, table, form, button, center, pre"
)


def read(file: File) -> Reading:
    yield Source(file.name, prose(read_text(file)))


def prose(html: str) -> str:
    body = LexborHTMLParser(html).body
    if body is None:
        return ""
    for block in body.css(_BLOCKS):
        block.insert_before(PARAGRAPH)
        block.insert_after(PARAGRAPH)
    for line_break in body.css("br"):
        line_break.insert_after(LINE)
    for node in reversed(body.css(_NOT_PROSE)):  # inner ones first, while they still exist
        if node.tag != "body":
            node.decompose()
    return lay_out(body.text())
