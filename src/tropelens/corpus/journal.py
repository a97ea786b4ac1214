"""Remembering finished jobs on disk, so that an interrupted scan need not do them again."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from tropelens.detect.engines import Engine, Pending
from tropelens.detect.model import Analysis

_COMMIT_SECONDS = 1


class Journal:
    """An engine that looks each job up before it passes it on.

    Jobs are filed under a hash of their words and of all that decides their results, so a changed text or
    model simply is not found. The journal holds numbers only, and none of the text.
    """

    def __init__(self, path: Path, engine: Engine, salt: str) -> None:
        self.job_words, self.jobs_ahead = engine.job_words, engine.jobs_ahead
        self._engine = engine
        self._salt = salt
        self._committed_at = time.monotonic()
        self._database = sqlite3.connect(path, timeout=0)
        # The lock lasts until the process ends, however it ends, and keeps a second run out.
        self._database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; "
            "CREATE TABLE IF NOT EXISTS jobs (key BLOB PRIMARY KEY, analyses TEXT); COMMIT"
        )
        self.is_resumed = bool(self._database.execute("SELECT 1 FROM jobs LIMIT 1").fetchone())

    def submit(self, sentences: list[list[str]]) -> Pending:
        key = hashlib.sha256(json.dumps([self._salt, sentences]).encode()).digest()
        row = self._database.execute("SELECT analyses FROM jobs WHERE key = ?", [key]).fetchone()
        if row is None:
            return _Watched(self._engine.submit(sentences), lambda analyses: self._record(key, analyses))
        known: Future[list[Analysis]] = Future()
        known.set_result(json.loads(row[0]))
        return known

    def close(self) -> None:
        try:
            self._database.commit()
        finally:
            self._database.close()

    def _record(self, key: bytes, analyses: list[Analysis]) -> None:
        self._database.execute("INSERT OR IGNORE INTO jobs VALUES (?, ?)", [key, json.dumps(analyses)])
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self._database.commit()
            self._committed_at = time.monotonic()


@dataclass
class _Watched:
    pending: Pending
    on_result: Callable[[list[Analysis]], None]

    def done(self) -> bool:
        return self.pending.done()

    def result(self) -> list[Analysis]:
        self.on_result(analyses := self.pending.result())
        return analyses
