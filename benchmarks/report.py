"""A report on the State of the Union speeches, against a scan of them: `python benchmarks/report.py [EVERY]`.

With EVERY, only every so manyth speech is used. It needs the `test` extra and Chromium.
"""

import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from common import seconds
from playwright.sync_api import sync_playwright

from tropelens.data.catalogue import fetch


def command(name: str, *arguments: str | Path) -> tuple[float, float]:
    """Prints and returns the wall time and the CPU time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = seconds(lambda: subprocess.run([sys.executable, "-m", "tropelens", *arguments], check=True))
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)
    return wall, cpu


def opening_seconds(report: Path) -> float:
    """From asking a new tab for the file to the first frame with its text drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = []
        for page in (browser.new_page() for _ in range(5)):
            page.goto(report.as_uri())
            page.wait_for_selector("mark")
            times.append(page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())"))
            page.close()
    return statistics.median(times) / 1000


def main(every: int, scratch: Path) -> None:
    with ZipFile(fetch("prose/state_union.zip")) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".txt"))[::every]
        archive.extractall(scratch, names)
    rows = [",".join([name, *Path(name).stem.split("-")[:2]]) for name in names]
    (scratch / "speeches.csv").write_text("\n".join(["file,year,president", *rows]))
    inputs = [scratch / "state_union", "--metadata", scratch / "speeches.csv"]
    saved, report = scratch / "words.jsonl", scratch / "report.html"

    scanning = command("scan to JSONL", "scan", *inputs, "-o", saved)
    command("report from JSONL", "report", saved, "--by", "president", "-o", report)
    reporting = command("report from text", "report", *inputs, "--by", "president", "-o", report)
    print(f"report / scan: {reporting[0] / scanning[0]:.2f}, or {reporting[1] / scanning[1]:.2f} in CPU time")
    print(f"{report.stat().st_size / 1e6:.1f} MB, opens in {opening_seconds(report):.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 1, Path(folder))
