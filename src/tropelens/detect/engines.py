"""Where the network runs, and feeding it jobs lazily and in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from tropelens.detect.model import Analysis, Model

Job = TypeVar("Job")


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> list[Analysis]: ...


class Engine(Protocol):
    """Analyses sentences in the background: on threads here, or on a cluster."""

    @property
    def job_words(self) -> int:
        """How many words are worth sending at once."""

    @property
    def jobs_ahead(self) -> int:
        """How many jobs must be under way to keep it busy."""

    def submit(self, sentences: list[list[str]]) -> Pending: ...

    def close(self) -> None: ...


class Threads:
    """The cores of this machine."""

    def __init__(self, model: Model, threads: int) -> None:
        self.job_words = model.network.job_words
        self.jobs_ahead = 8 * threads if self.job_words < 100 else threads + 1  # large jobs are few
        self._model = model
        self._pool = model.network.pool(threads)

    def submit(self, sentences: list[list[str]]) -> Pending:
        return self._pool.submit(self._model.analyse, sentences)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    engine: Engine, jobs: Iterator[Job], sentences_of: Callable[[Job], list[list[str]]]
) -> Iterable[tuple[Job, list[Analysis]]]:
    """Each job with its analyses. If `jobs` raises, the results before that point still come first."""
    pending: deque[tuple[Job, Pending]] = deque()
    while True:
        try:
            job = next(jobs)
        except Exception as end:
            yield from ((job, work.result()) for job, work in pending)
            if isinstance(end, StopIteration):
                return
            raise
        pending.append((job, engine.submit(sentences_of(job))))
        while pending and (len(pending) > engine.jobs_ahead or pending[0][1].done()):
            job, work = pending.popleft()
            yield job, work.result()
