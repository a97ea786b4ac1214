"""The text of a Word document: body, tables and text boxes in order, then footnotes and endnotes."""

from collections.abc import Iterator
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.parser import parse_xml
from docx.package import Package

from tropelens.readers.base import File, Reading
from tropelens.readers.flow import LINE, PARAGRAPH, lay_out
from tropelens.readers.packing import require_sound_package
from tropelens.source import Source

_CHARACTERS = {"tab": " ", "ptab": " ", "br": LINE, "cr": LINE, "noBreakHyphen": "-"}
# Formatting, text that tracked changes have removed, and the second copy that Word keeps of a text box.
_LEFT_OUT = {"pPr", "rPr", "del", "moveFrom", "Fallback", "oMath"}


def read(file: File) -> Reading:
    require_sound_package(file)
    main: Any = Package.open(file.data).main_document_part
    notes = (
        parse_xml(link.target_part.blob)
        for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
        for link in main.rels.values()
        if link.reltype == kind
    )
    yield Source(file.name, lay_out("".join(text for root in (main.element, *notes) for text in _flow(root))))


def _flow(element: Any) -> Iterator[str]:
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "p":
            yield from (PARAGRAPH, *_flow(child), PARAGRAPH)
        elif name not in _LEFT_OUT:
            yield from _flow(child)
