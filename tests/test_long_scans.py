"""Scans that are interrupted, or run on a real Dask cluster."""

import resource
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from conftest import COMMAND, prose, run
from distributed import Client, LocalCluster

from tropelens import Source, TropelensError
from tropelens.corpus.resuming import resumable
from tropelens.detect.engines import Threads


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A text that takes some seconds, and the result of an undisturbed scan."""
    path = tmp_path_factory.mktemp("corpus") / "long.txt"
    path.write_text(prose(1500))
    return path, run("scan", path, "--format", "jsonl").stdout


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "the scan ended too soon"
        time.sleep(0.02)


class Counting(Threads):
    sentences = 0

    def submit(self, sentences):
        self.sentences += len(sentences)
        return super().submit(sentences)


def test_finished_work_is_reused_and_changed_text_is_not(detector, folder):
    def scan(text, interrupt):
        with (
            closing(Counting(detector.model, 2)) as engine,
            resumable(folder / "out", engine, detector.model) as place,
        ):
            found = [
                s for _, sentences in detector.stream([Source("", text)], place.engine) for s in sentences
            ]
            if interrupt:
                raise KeyboardInterrupt
        return found, engine.sentences

    with pytest.raises(KeyboardInterrupt):
        scan("Hope faded. Fear grew. It rained.", interrupt=True)
    changed = "Hope faded. Joy grew at once. It rained."
    assert scan(changed, interrupt=False) == (detector.scan(changed).sentences, 1)
    assert [path.name for path in folder.iterdir()] == ["out"]


def test_two_scans_cannot_share_an_output(detector, folder):
    engine = Threads(detector.model, 1)
    with (
        resumable(folder / "out", engine, detector.model),
        pytest.raises(TropelensError, match="Another scan"),
    ):
        resumable(folder / "out", engine, detector.model).__enter__()


@pytest.mark.parametrize("interruption", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_scan_ends_with_the_same_bytes(corpus, folder, interruption):
    path, expected = corpus
    (folder / "out.jsonl").write_text("earlier")
    # One thread, so that even a fast machine is still at work when the signal comes.
    with subprocess.Popen(
        [*COMMAND, "scan", path, "-o", "out.jsonl", "--threads", "1"], stderr=subprocess.PIPE
    ) as process:
        wait_until(lambda: any(f.stat().st_size > 20_000 for f in folder.glob(".*/journal.sqlite")), process)
        time.sleep(0.2)
        process.send_signal(interruption)
        assert b"Traceback" not in process.stderr.read()
    assert (folder / "out.jsonl").read_text() == "earlier"
    assert "interrupted scan" in run("scan", path, "-o", "out.jsonl").stderr
    assert [file.read_bytes() for file in folder.iterdir()] == [expected]


def test_a_scan_goes_on_after_running_out_of_room(corpus, folder):
    path, expected = corpus

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(expected) // 2,) * 2)

    assert run("scan", path, "-o", "out.jsonl", preexec_fn=limit).returncode == 1
    assert not (folder / "out.jsonl").exists()
    assert "interrupted scan" in run("scan", path, "-o", "out.jsonl").stderr
    assert (folder / "out.jsonl").read_bytes() == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(corpus, folder):
    path, expected = corpus
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        launch = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        workers = [
            subprocess.Popen([*launch, "--nthreads", "1", "--no-nanny", "--no-dashboard"]) for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=120)
            with subprocess.Popen(
                [*COMMAND, "scan", path, "-o", "out.jsonl", "--scheduler", address]
            ) as process:
                wait_until(lambda: all(w.processing for w in cluster.scheduler.workers.values()), process)
                workers[0].kill()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert process.returncode == 0
    assert (folder / "out.jsonl").read_bytes() == expected
