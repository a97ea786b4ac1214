"""The routes, and running them on this machine only."""

import socket
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

from tropelens.detect.detector import Detector
from tropelens.errors import TropelensError
from tropelens.report.view import page
from tropelens.web import schema, service
from tropelens.web.guard import MOST_BYTES, Guard
from tropelens.writers.base import to_json

_ASSETS = Path(__file__).with_name("assets")
_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    413: {"model": schema.Problem, "description": "Over a size limit"},
    422: {"model": schema.Problem, "description": "The input cannot be used"},
}


def make_app(detector: Detector) -> FastAPI:
    # FastAPI's own documentation pages are off, because they load their scripts from a CDN.
    app = FastAPI(title="tropelens", version=version("tropelens"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard)
    body = (_ASSETS / "page.html").read_text("utf-8")
    settings = {"model": detector.name, "threshold": detector.threshold, "most_bytes": MOST_BYTES}
    scripts = [_ASSETS / "storage.js", _ASSETS / "page.js"]
    html = page("tropelens", body, _ASSETS / "page.css", scripts, settings, connects=True)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return HTMLResponse(html, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    @app.post("/api/scan", response_model=schema.Scanned, responses=_PROBLEMS)
    def scan(request: schema.Text) -> Response:
        """Find and explain the metaphors in a text."""
        return _json(service.scan_text(detector, request.text, request))

    @app.post(
        "/api/scan-file",
        response_model=schema.ScannedFile,
        responses=_PROBLEMS,
        openapi_extra={"requestBody": {"required": True, **_BYTES}},
    )
    async def scan_file(request: Request, options: Annotated[schema.FileOptions, Query()]) -> Response:
        """The same for a file, whose bytes are the request's body. Saved results keep their labels."""
        content = await request.body()
        return await run_in_threadpool(lambda: _json(service.scan_file(detector, content, options)))

    @app.post("/api/export", response_class=Response, responses={200: _BYTES, **_PROBLEMS})
    def export(request: schema.Corrected, format: schema.DownloadFormat, all_words: bool = False) -> Response:
        """Write scanned or corrected documents as a file. `html` is a report."""
        headers = {"Content-Disposition": f'attachment; filename="metaphors.{format}"'}
        content = service.export(request.documents, format, all_words, detector.model.manifest.language)
        return Response(content, headers=headers, media_type="application/octet-stream")

    @app.exception_handler(TropelensError)
    @app.exception_handler(ClientDisconnect)
    async def unusable(request: Request, error: Exception) -> Response:
        return _json({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        hint = " Send JSON, with Content-Type: application/json." * isinstance(first.get("input"), bytes)
        return _json({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}.{hint}"}, 422)

    return app


def listen(port: int) -> socket.socket:
    listener = socket.create_server(("127.0.0.1", port))
    # Connections inherit this. Without it, each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run([listener])


def _json(content: Any, status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")
