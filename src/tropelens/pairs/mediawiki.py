"""The prose of the articles in a MediaWiki dump."""

import re
from collections.abc import Iterator
from typing import IO

import mwparserfromhell
from lxml import etree
from mwparserfromhell.nodes import Node, Tag, Wikilink

_NOT_PROSE = {"ref", "table", "gallery", "math", "timeline", "syntaxhighlight", "source"}
_NOT_IN_THE_TEXT = re.compile(r"\s*(file|image|category|[a-z]{2,3}):", re.IGNORECASE)
_EMPHASIS = re.compile("''+")


def read_articles(dump: IO[bytes]) -> Iterator[str]:
    """The latest text of each article. Redirects, talk and other namespaces are passed over."""
    for _, page in etree.iterparse(dump, tag="{*}page", resolve_entities=False):
        revisions = page.findall("{*}revision/{*}text")
        if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None and revisions:
            yield _prose(revisions[-1].text or "")
        page.clear()
        while page.getprevious() is not None:
            del page.getparent()[0]


def _prose(markup: str) -> str:
    # Emphasis that is left open would make the parser take the tags around it for text.
    code = mwparserfromhell.parse(_EMPHASIS.sub("", markup))
    code.nodes = [node for node in code.nodes if not _is_aside(node)]
    return code.strip_code().replace("\n", "\n\n")


def _is_aside(node: Node) -> bool:
    if isinstance(node, Wikilink):
        return bool(_NOT_IN_THE_TEXT.match(str(node.title)))
    return isinstance(node, Tag) and str(node.tag).lower() in _NOT_PROSE
