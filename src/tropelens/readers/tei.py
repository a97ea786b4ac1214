"""The running text of a TEI document, with its notes after it."""

import re

from lxml import etree

from tropelens.readers.base import File, Reading
from tropelens.readers.flow import LINE, PARAGRAPH, lay_out
from tropelens.source import Source

_BLOCKS = {"p", "ab", "s", "u", "head", "lg", "item", "cell", "sp", "speaker", "stage", "div", "label"}
_NOT_PROSE = {"fw", "del", "formula", "figDesc", "desc", "egXML", "rdg"}
_REJECTED_CHOICES = {"sic", "orig", "abbr"}
_JOIN = "\0"  # marks where a line ends inside a word; XML cannot hold this character
_BROKEN_WORD = re.compile(r"(?<![-¬\s])[-¬\s]*+\0\s*")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read(file: File) -> Reading:
    """A source for each `<text>`: one, unless the file is a corpus or a group."""
    file.require_room(file.size)
    parser = etree.XMLParser(remove_comments=True, remove_pis=True)  # it never loads an external entity
    root = etree.parse(file.data, parser).getroot()
    texts = [text for text in root.iter("{*}text") if text.find("{*}body") is not None]
    if not texts:
        raise file.error("this XML is not TEI: it has no <text> with a <body>.")
    for number, text in enumerate(texts, 1):
        notes: list[str] = []
        flow = PARAGRAPH.join([_flow(text, notes), *notes])
        name = file.name if len(texts) == 1 else f"{file.name}#{text.get(_XML_ID, number)}"
        yield Source(name, lay_out(_BROKEN_WORD.sub("", flow)), share_read=number / len(texts))


def _flow(element: etree._Element, notes: list[str]) -> str:
    name = etree.QName(element).localname
    if name in _NOT_PROSE:
        return ""
    if name in {"lb", "pb", "cb"}:
        return _JOIN if element.get("break") == "no" else " "
    if name == "choice":
        options = sorted(element, key=lambda option: etree.QName(option).localname in _REJECTED_CHOICES)
        return _flow(options[0], notes) if options else ""
    text = (element.text or "") + "".join(_flow(child, notes) + (child.tail or "") for child in element)
    if name == "note":
        notes.append(text)
        return ""
    if name in {"w", "pc"}:
        return f" {text} "
    if name == "l":
        return text + LINE
    return f"{PARAGRAPH}{text}{PARAGRAPH}" if name in _BLOCKS else text
