"""A page in one piece, with the view of a text that the report and the local page share."""

import base64
import hashlib
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from tropelens.writers.base import printable, to_json

ASSETS = Path(__file__).with_name("assets")


def page(title: str, body: str, style: Path, scripts: list[Path], data: Any, connects: bool = False) -> str:
    """The browser is told to run no script but ours and, unless the page `connects`, to use no network."""
    script = _joined([ASSETS / "view.js", *scripts])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(_joined([ASSETS / "view.html"])).substitute(
        title=as_html(title),
        policy=f"script-src 'sha256-{digest}'" + "; connect-src 'self'" * connects,
        style=_joined([ASSETS / "view.css", style]),
        body=body,
        data=to_json(data).replace("<", "\\u003c"),
        script=script,
    )


def as_html(text: str) -> str:
    return escape(printable(text), quote=False)


def _joined(paths: list[Path]) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths)
