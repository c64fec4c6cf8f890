"""Measure the workbench tab's memory after 20 decisions and after many.

    python -m benchmarks.tab_memory DATA_FOLDER [--decisions 500]

DATA_FOLDER is as for `python -m benchmarks`. Playwright is not used: it switches on the
developer tools' network log, which keeps responses inside the very process being measured.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks.inputs.recordings import long_archive
from benchmarks.speed.cases.reviewing import all_doubtful

# Chromium reads commands from descriptor 3 and answers on 4.
_CHROMIUM = """exec chromium --headless --no-sandbox --mute-audio --disable-dev-shm-usage \
    --window-size=1280,900 --remote-debugging-pipe --user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1"""
_READY_ITEM = "document.querySelector('[data-ready]')?.dataset.item ?? null"


class Tab:
    def __init__(self, profile: str, address: str) -> None:
        command = ["sh", "-c", _CHROMIUM, profile]
        self.browser = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._numbers = itertools.count(1)
        self._session: dict[str, str] = {}

        target = self.send("Target.createTarget", url=address)
        self._session = self.send("Target.attachToTarget", **target, flatten=True)

    def send(self, method: str, **params: object) -> Any:
        number = next(self._numbers)
        command = {"id": number, "method": method, "params": params, **self._session}
        self.browser.stdin.write(json.dumps(command).encode() + b"\0")
        self.browser.stdin.flush()

        while True:
            answer = json.loads(b"".join(iter(lambda: self.browser.stdout.read(1), b"\0")))
            if answer.get("id") == number:
                return answer["result"]

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, code=f"Key{key.upper()}")

    def item_after(self, old: str | None) -> str:
        for _ in range(100):
            time.sleep(0.1)
            item = self.send("Runtime.evaluate", expression=_READY_ITEM)["result"]["value"]
            if item not in (old, None):
                return str(item)
        raise TimeoutError(f"No item came after {old}.")

    def memory(self) -> str:
        time.sleep(3)
        self.send("HeapProfiler.collectGarbage")
        heap = self.send("Runtime.getHeapUsage")["usedSize"]
        nodes = self.send("Memory.getDOMCounters")["nodes"]

        children = self.browser.children(recursive=True)
        tabs = [one for one in children if "--type=renderer" in " ".join(one.cmdline())]
        busiest = max(tabs, key=lambda one: one.cpu_times().user)
        own = busiest.memory_full_info().uss
        return f"tab process {own / 1e6:.0f} MB, script heap {heap / 1e6:.1f} MB, {nodes} nodes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    parser.add_argument("--decisions", type=int, default=500)
    options = parser.parse_args()

    archive = long_archive(options.data, options.work, [240])
    with (
        tempfile.TemporaryDirectory(dir=options.work) as folder,
        all_doubtful(archive, Path(folder)) as site,
    ):
        tab = Tab(str(Path(folder, "profile")), site.link)
        with tab.browser:
            time.sleep(2)
            tab.send("Page.navigate", url=site.address("/review/segments/next/"))

            item = tab.item_after(None)
            for number in range(1, options.decisions + 1):
                time.sleep(0.35)  # sooner, the page takes the key for a double tap
                tab.press("r" if number % 10 == 0 else "a")
                item = tab.item_after(item)
                if number in (20, options.decisions):
                    print(f"After {number} decisions: {tab.memory()}")


if __name__ == "__main__":
    main()
