"""`tropelens serve`."""

import os
from contextlib import suppress
from typing import Annotated

from typer import Option

from tropelens.cli import options
from tropelens.cli.messages import say
from tropelens.errors import TropelensError, needs_extra

_FIRST_SCAN = "Hope faded."


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    threads: options.Threads = None,
) -> None:
    """Serve a page for scanning and correcting, and a JSON API, to this machine only."""
    with needs_extra("web"):
        from tropelens.web import app, schema, service
    detector = options.load_detector(model, threshold, threads)
    service.scan_text(detector, _FIRST_SCAN, schema.Options())  # loads what explanations need
    application = app.make_app(detector)
    try:
        listener = app.listen(port)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise TropelensError(f"Cannot use port {port}: {reason}. Choose another with --port.") from error
    with listener, suppress(KeyboardInterrupt):
        say(f"Open http://127.0.0.1:{listener.getsockname()[1]}/ in a browser. Ctrl-C stops the server.")
        app.run(application, listener)
