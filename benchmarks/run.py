"""`python run.py bench`: measure the course against its goals, and print Markdown tables."""

import argparse
import gzip
import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser

from tools.browser import chromium
from transformer_math._chapters import declared, notebook_of
from transformer_math._paths import chapters
from transformer_math.notebooks.refresh import execute
from transformer_math.site.preview import listen
from transformer_math.site.runtime.preparing import prepare

from . import (
    decoder,
    finetuning,
    inference,
    latency,
    python,
    quantised,
    report,
    speculative,
    translation,
)
from .tables import against, row

FRAME = 1000 / 60
#: A chapter may declare goals of its own.
GOALS = {"kilobytes": 1000, "seconds": 30, "megabytes": 2000}


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _kilobytes(browser: Browser, address: str) -> float:
    """Everything that a first visit fetches, each file compressed with gzip."""
    fetched: set[str] = set()
    with browser.new_page() as page:
        page.on("response", lambda response: fetched.add(response.url))
        page.goto(address)
        page.wait_for_selector("html[data-live=ready]")
        page.wait_for_load_state("networkidle")
        # They are fetched again, since the browser does not keep every body.
        files = [page.request.get(url).body() for url in list(fetched) if url.startswith("http")]
    return sum(len(gzip.compress(body, 6)) for body in files) / 1000


def _run(path: Path) -> tuple[float, float]:
    """Seconds to run a notebook, and the most megabytes that its kernel holds at once."""
    us = psutil.Process()
    others, peak = set(us.children(recursive=True)), 0
    with ThreadPoolExecutor() as pool:
        running = pool.submit(_seconds, partial(execute, path))
        while not wait([running], timeout=0.02).done:
            with suppress(psutil.Error):  # the kernel has just ended
                kernels = (child for child in us.children() if child not in others)
                peak = max(peak, sum(kernel.memory_info().rss for kernel in kernels))
    return running.result(), peak / 1e6


def _p95(laps: list[float]) -> float:
    return float(np.percentile(laps, 95))


def _chapter(browser: Browser, path: Path, address: str) -> None:
    weight, (run, memory) = _kilobytes(browser, address), _run(path)
    heaviest, longest, largest = (GOALS | declared(path).goals).values()
    laps = latency.on_the_site(browser, address)
    bare = _p95(laps.pop("bare"))
    every = _p95([lap for figure in laps.values() for lap in figure])
    slowest = max(laps, key=lambda name: _p95(laps[name]))
    worst = _p95(laps[slowest])
    row(
        f"{path.parent.name}/{path.stem}",
        against(weight, " kB", weight < heaviest),
        against(run, " s", run < longest),
        against(memory, " MB", memory < largest),
        against(every, " ms", every <= FRAME),
        f"{slowest}, {against(worst, ' ms', worst <= FRAME)}",
        f"{bare:.1f} ms",
    )


def _course() -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        print(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
            f"Python {platform.python_version()}, Chromium {browser.version}\n"
        )
        site = Path(scratch, "site")
        command = [sys.executable, "-m", "transformer_math.cli", "build", "--out", str(site)]
        prepare()  # it is done once, and its time depends on the network
        build = _seconds(partial(subprocess.check_output, command))
        print(f"The site builds in {against(build, ' s', build < 60)}.\n")

        row(
            "Chapter",
            "Page",
            "Notebook",
            "Memory",
            "Input to paint",
            "Slowest figure",
            "Bare slider",
        )
        row(*["---"] * 7)
        with listen(site, port=0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            for path in chapters() + chapters("ko"):
                page = f"book/{path.parent.name}/{path.stem}.html"
                address = f"http://127.0.0.1:{server.server_port}/{page}"
                _chapter(browser, path, address)
                if path == notebook_of("translator"):
                    typed = latency.translating(browser, address)
            server.shutdown()
        slowest = against(max(typed), " ms", max(typed) < 200)
        print(
            f"\nA translation in the page takes {np.median(typed):.0f} ms, and at most {slowest}."
        )
        print()
        python.measure(browser, site)

        ours, theirs = latency.in_jupyterlab(browser, Path(scratch))
    print()
    row("In JupyterLab", "Dials", "`interact`", "Ratio")
    row(*["---"] * 4)
    for name, percentile in [("Median", 50), ("95th percentile", 95)]:
        a, b = (float(np.percentile(laps, percentile)) for laps in (ours, theirs))
        row(name, f"{a:.1f} ms", f"{b:.0f} ms", against(b / a, "×", b / a >= 10))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py bench")
    parser.add_argument("pairs", nargs="?", type=Path, help="measure training on this file instead")
    parser.add_argument("--record", action="store_true", help="keep that run for chapter 8")
    options = parser.parse_args()
    if options.pairs:
        try:
            translation.real_pairs(options.pairs, options.record)
        except ValueError as error:
            sys.exit(f"error: {error}")
    else:
        models = inference.decoding, decoder.measure, quantised.measure, speculative.measure
        others = finetuning.measure, inference.tiles, _course, report.measure
        for part in (*models, *others, translation.step_speed):
            part()
            print()


if __name__ == "__main__":
    main()
