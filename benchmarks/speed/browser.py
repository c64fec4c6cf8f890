"""Chromium, signed in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.homes import Site

_WEIGHT = """async () => {
  await document.fonts.ready;
  await new Promise((resolve) => setTimeout(resolve, 60));
  return performance.getEntries().reduce((sum, one) => sum + (one.transferSize ?? 0), 0);
}"""


@contextmanager
def chromium(*sites: Site, caches: bool = False) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page()
        for site in sites:
            tab.request.get(site.link)

        if not caches:
            tools = tab.context.new_cdp_session(tab)
            tools.send("Network.enable")
            tools.send("Network.setCacheDisabled", {"cacheDisabled": True})
        yield tab


def weight_of(tab: Page) -> int:
    """The bytes sent for its page, once that has stopped fetching scripts, fonts and data."""
    before, weight = -1, 0
    while weight != before:
        before, weight = weight, tab.evaluate(_WEIGHT)
    return weight
