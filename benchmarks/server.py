"""The server's delay when idle, and its errors under load: `python benchmarks/server.py [SECONDS]`."""

import http.client
import json
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

from common import speeches

from tropelens.text.sentences import split_sentences

CLIENTS, IDLE_REQUESTS = 20, 300


def ask(connection: http.client.HTTPConnection, text: str) -> float | None:
    """The milliseconds that a request took, or None if it failed or answered about another text."""
    start = time.perf_counter()
    try:
        body = json.dumps({"text": text}).encode()
        connection.request("POST", "/api/scan", body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        is_right = json.loads(reply.read()).get("text") == text and reply.status == 200
    except (OSError, ValueError, http.client.HTTPException):
        connection.close()
        return None
    return 1000 * (time.perf_counter() - start) if is_right else None


def summary(times: list[float | None]) -> str:
    cuts = statistics.quantiles(filter(None, times), n=20)
    return (
        f"{len(times):,} requests, {times.count(None)} errors, median {cuts[9]:.1f} ms, 95% {cuts[18]:.1f} ms"
    )


def main(port: int, duration: float) -> None:
    sentences = [
        paragraph[spans[0][0] : spans[-1][1]]
        for paragraph in speeches()[:400]
        for spans in split_sentences(paragraph)
    ]
    print(f"{statistics.mean(len(text.split()) for text in sentences):.0f} words to a sentence")
    connection = http.client.HTTPConnection("127.0.0.1", port)
    print("idle:", summary([ask(connection, text) for text in sentences[:IDLE_REQUESTS]]), flush=True)

    def client(number: int) -> list[float | None]:
        connection, texts = http.client.HTTPConnection("127.0.0.1", port), cycle(sentences[number::CLIENTS])
        times = []
        while time.monotonic() < end:
            times.append(ask(connection, next(texts)))
        return times

    end = time.monotonic() + duration
    with ThreadPoolExecutor(CLIENTS) as clients:
        times = [taken for own in clients.map(client, range(CLIENTS)) for taken in own]
    print(f"{CLIENTS} clients for {duration:.0f} s:", summary(times))


if __name__ == "__main__":
    serve = [sys.executable, "-m", "tropelens", "serve", "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            main(int(re.findall(r":(\d+)/", server.stderr.readline())[0]), float((sys.argv[1:] or [60])[0]))
        finally:
            server.terminate()
        sys.stderr.write(server.stderr.read())
