"""What stands between the network and the application."""

import re

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 64 * 2**20
_TOO_LARGE = f"A request may have up to {MOST_BYTES >> 20} MiB. For more, use `tropelens scan`."
# Any other name could be one that a stranger has pointed at this machine.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)


class Guard:
    """Refuses requests that are too large, and those that another site's page has a browser send."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MOST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        if scope["type"] == "http" and (refusal := _refusal(Headers(scope=scope))):
            await JSONResponse({"detail": refusal.detail}, refusal.status_code)(scope, receive, send)
        else:
            await self._app(scope, counting, send)


def _refusal(headers: Headers) -> HTTPException | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return HTTPException(403, "This server answers only to 127.0.0.1 and localhost.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return HTTPException(403, "Pages of other sites may not call this server.")
    if int(headers.get("content-length", 0)) > MOST_BYTES:
        return HTTPException(413, _TOO_LARGE)
    return None
