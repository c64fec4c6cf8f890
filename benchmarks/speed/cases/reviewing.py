"""The workbench, driven by keyboard in Chromium, on one long recording."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.inputs.recordings import long_archive
from benchmarks.speed.bench import LABELLED, Bench
from benchmarks.speed.browser import chromium, weight_of
from benchmarks.speed.homes import Home, Site
from benchmarks.speed.registry import API, PAGE, Target, Timing, Timings, case
from benchmarks.speed.timing import Failed, Took, clocked

_DECISIONS = 100
_PAUSE_MS = 500  # spent on each item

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


@case(4, "hours", slow=True)
def workbench(bench: Bench, hours: float) -> Timings:
    archive = long_archive(bench.data, bench.work, [60 * hours])
    count = min(_DECISIONS, round(200 * hours))  # so that a small input does not run out

    with bench.folder() as folder, all_doubtful(archive, folder) as site:
        with chromium(site) as tab:
            yield Timing("Open a recording for the first time", PAGE, _opening(site, tab))

            took, target = _opening(site, tab), Target(seconds=1, sent_bytes=2e6)
            yield Timing("Open a recording", PAGE, took, None, target, weight_of(tab))

        with chromium(site, caches=True) as tab:
            took = _p95(list(_by_keyboard(site, tab, count)))
            yield Timing("A decision, to the next item: p95", PAGE, took, None, Target(seconds=0.1))

        took = _p95([clocked(lambda: _by_api(site)).seconds for _ in range(count)])
        yield Timing("Claim, read and answer an item: p95", API, took)


@contextmanager
def all_doubtful(archive: Path, folder: Path) -> Iterator[Site]:
    home = Home(folder)
    home.folder.mkdir()
    (home.folder / "settings.toml").write_text(_ALL_DOUBTFUL)
    with suppress(Failed):  # it has nothing to release
        home.build(archive, *LABELLED)

    with home.served() as site:
        yield site


def _opening(site: Site, tab: Page) -> Took:
    def until_the_waveform() -> None:
        tab.goto(site.address("/recordings/1/"), wait_until="commit")
        tab.locator("[data-outline] [part~=region]").first.wait_for(state="attached")

    tab.goto("about:blank")
    return site.timed(until_the_waveform)


def _by_keyboard(site: Site, tab: Page, count: int) -> Iterator[float]:
    tab.goto(site.address("/review/segments/"))
    tab.keyboard.press("b")
    tab.locator("[data-ready]").wait_for()

    for number in range(1, count + 1):
        tab.wait_for_timeout(_PAUSE_MS)
        tab.evaluate(_TIME_THE_NEXT)
        tab.keyboard.press("r" if number % 10 == 0 else "a")
        yield tab.evaluate("window.timed") / 1000


def _by_api(site: Site) -> None:
    site.answer(site.api("/queues/segments/next/", {})["item"], verdict="accept")


def _p95(seconds: list[float]) -> Took:
    return Took(statistics.quantiles(seconds, n=20, method="inclusive")[-1])
