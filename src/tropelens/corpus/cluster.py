"""Running the network on the workers of a Dask cluster. Files are read and written by the client alone."""

import json
import logging
from dataclasses import dataclass
from functools import cache
from threading import Lock

from tropelens.detect.engines import Pending
from tropelens.detect.folder import EMBEDDED, find_model
from tropelens.detect.model import Analysis, Model
from tropelens.errors import TropelensError, needs_extra

with needs_extra("cluster"):
    from distributed import Client

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 15
_LEAST_JOBS_AHEAD = 64  # also for workers that a queueing system has yet to start
_loading = Lock()


class Cluster:
    job_words = 500

    def __init__(self, address: str, model: Model) -> None:
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise TropelensError(f"No Dask scheduler answers at {address} ({error})") from error
        threads = sum(self._client.nthreads().values())
        if not threads:
            log.info("Waiting for a worker to join %s", address)
        self.jobs_ahead = max(_LEAST_JOBS_AHEAD, 4 * threads)
        folder = model.folder.resolve()
        self._model = folder.name if folder.parent == EMBEDDED.resolve() else str(folder), model.fingerprint

    def submit(self, sentences: list[list[str]]) -> Pending:
        # As one string, because Dask would search a list word by word for references to other tasks.
        return _Remote(self._client.submit(analyse, *self._model, json.dumps(sentences), pure=False))

    def close(self) -> None:
        self._client.close()


@dataclass
class _Remote:
    future: Pending

    def done(self) -> bool:
        return self.future.done()

    def result(self) -> list[Analysis]:
        try:
            return self.future.result()
        except Exception as error:
            raise TropelensError(
                f"The cluster could not do its work ({type(error).__name__}: {error}). "
                "Its scheduler and workers need the same tropelens and model as this machine."
            ) from error


def analyse(name: str, fingerprint: str, sentences: str) -> list[Analysis]:
    with _loading:
        model = _load(name, fingerprint)
    return model.analyse(json.loads(sentences))


@cache
def _load(name: str, fingerprint: str) -> Model:
    model = Model(find_model(name))
    if model.fingerprint != fingerprint:
        raise TropelensError(f"a worker has another model under the name '{name}'")
    return model
