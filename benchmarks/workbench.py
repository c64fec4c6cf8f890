"""Drive the workbench in Chromium by keyboard, on a 4-hour recording of over 5,000 annotations.

    python -m benchmarks.workbench DATA_FOLDER [--decisions 500] [--pause-ms 500]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.build import TIERCEL
from benchmarks.long_archive import long_archive

# No probability exceeds these, so every segment waits for review.
_ALL_DOUBTFUL = "[audio]\nspeech_threshold = 1.0\nsure_speech_threshold = 1.0\n"

# From the key going down to the frame after the next item is drawn and its sound can play.
_TIME_THE_NEXT = """() => {
  window.timed = new Promise((resolve) => {
    const old = document.querySelector("[data-item]").dataset.item;
    addEventListener("keydown", (event) => {
      const look = () => {
        const isThere = (document.querySelector("[data-ready]")?.dataset.item ?? old) !== old;
        requestAnimationFrame(isThere ? () => resolve(performance.now() - event.timeStamp) : look);
      };
      look();
    }, { once: true });
  });
}"""
_BYTES = """() => performance.getEntries().reduce((sum, one) => sum + (one.transferSize ?? 0), 0)"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    parser.add_argument("--decisions", type=int, default=500)
    parser.add_argument("--pause-ms", type=int, default=500, help="spent on each item")
    options = parser.parse_args()

    archive = long_archive(options.data, options.work, "long")
    with served(archive, options.work) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_opening(browser, link)
        time_decisions(browser, link, options.decisions, options.pause_ms)


@contextmanager
def served(archive: Path, work: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory(dir=work) as home:
        Path(home, "settings.toml").write_text(_ALL_DOUBTFUL)
        environment = os.environ | {"TIERCEL_HOME": home}
        build: list[str | Path] = [TIERCEL, "build", archive, "--out", Path(home, "out")]
        subprocess.run([*build, "--only", "labelled"], env=environment, capture_output=True)

        serve: list[str | Path] = [TIERCEL, "serve", "--port", "0", "--no-open"]
        with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield next(line.strip() for line in server.stdout or () if line.startswith("http"))
            finally:
                server.terminate()


def time_opening(browser: Browser, link: str) -> None:
    """Each time with an empty browser cache. The first time, the server has no peaks either."""
    for path in ("recordings/1/", "recordings/1/", "review/tiers/1/"):
        page = browser.new_page()
        page.request.get(link)
        started = time.perf_counter()
        page.goto(link.partition("sign-in")[0] + path, wait_until="commit")
        page.locator("[data-outline] [part~=region]").first.wait_for(state="attached")
        seconds = time.perf_counter() - started

        page.wait_for_load_state("networkidle")
        print(f"/{path}: waveform in {seconds:.2f} s, {page.evaluate(_BYTES) / 1e6:.2f} MB in all")
        page.close()


def time_decisions(browser: Browser, link: str, count: int, pause_ms: int) -> None:
    page = browser.new_page()
    page.goto(link)
    page.goto(link.partition("sign-in")[0] + "review/segments/")
    page.keyboard.press("b")
    page.locator("[data-ready]").wait_for()

    times = []
    for number in range(1, count + 1):
        page.wait_for_timeout(pause_ms)
        page.evaluate(_TIME_THE_NEXT)
        page.keyboard.press("r" if number % 10 == 0 else "a")
        times.append(page.evaluate("window.timed"))

    median, p95 = np.percentile(times, [50, 95])
    print(
        f"Decision to next item: median {median:.0f} ms, p95 {p95:.0f} ms, most {max(times):.0f} ms"
    )


if __name__ == "__main__":
    main()
