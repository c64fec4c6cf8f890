"""Have reviewers decide segments while a build runs, and time what they wait for.

    python -m benchmarks.trials.reviewers DATA_FOLDER [--database postgresql] [--reviewers 20]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv. The reviewers work through its
segments, asking for what the workbench asks for, while many short sessions are built: a build of
many small commits and one large one.
"""

import re
import secrets
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from threading import Event

import numpy as np
import requests

from benchmarks.inputs.short_sessions import short_sessions
from benchmarks.trials.site import Site, new_site, parser_for, servers_for, wait_for

# No probability exceeds these, so every segment waits for review.
_ALL_DOUBTFUL = "[audio]\nspeech_threshold = 1.0\nsure_speech_threshold = 1.0\n"
_TARGET_MS = 250


@dataclass
class Record:
    ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    saved: list[str] = field(default_factory=list)  # the tokens of answers that were acknowledged


class Reviewer:
    def __init__(self, address: str, cookies: dict[str, str], record: Record) -> None:
        self.address, self.record = address, record
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.cookies.update(cookies)

    def work(self, pause: float, random: Random, is_over: Event) -> None:
        is_over.wait(random.uniform(0, pause))
        while not is_over.is_set():
            page = self._ask("next item", "/review/segments/next/")
            place = re.search(r"/review/segments/(\d+)-(\d+)-(\d+)-\d+/", page.url)
            seen = re.search(r'name="seen" value="(\w+)"', page.text)
            csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)
            if not (place and seen and csrf):
                return

            stretch = f"?start={place[2]}&end={place[3]}"
            self._ask("audio", f"/recordings/{place[1]}/audio{stretch}")
            self._ask("waveform", f"/recordings/{place[1]}/peaks{stretch}")
            time.sleep(pause * random.uniform(0.5, 1.5))

            token = secrets.token_hex(16)
            form = {"verdict": "accept", "seen": seen[1], "csrfmiddlewaretoken": csrf[1]}
            if self._ask("decision", place[0], form | {"token": token}).ok:
                self.record.saved.append(token)

    def _ask(self, name: str, path: str, form: dict[str, str] | None = None) -> requests.Response:
        method, wanted = ("POST", "application/json") if form else ("GET", "*/*")
        started = time.perf_counter()
        reply = self.session.request(
            method, self.address + path, data=form, headers={"Accept": wanted}
        )
        self.record.ms[name].append(1000 * (time.perf_counter() - started))
        if not reply.ok:
            self.record.errors.append(f"{name}: {reply.status_code}")
        return reply


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--pause", type=float, default=4, help="mean seconds spent on an item")
    parser.add_argument("--sessions", type=int, default=4000, help="in the build")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    options = parser.parse_args()

    reviewed = options.data.resolve() / "archive" / "mboshi"
    built = short_sessions(
        options.data, options.work / f"sessions-{options.sessions}", options.sessions
    )
    with servers_for(options.database) as servers, new_site(servers) as site:
        record = review_during_build(site, reviewed, built, options.reviewers, options.pause)
        lost, outcome = lost_decisions(site, record), site.outcome()

    print(f"The build ended as {outcome}. {len(record.saved)} decisions, {len(lost)} lost.")
    print(f"{len(record.errors)} errors {sorted(set(record.errors))}")
    for name, times in record.ms.items():
        median, p95 = np.percentile(times, [50, 95])
        print(f"{name:>10}: median {median:4.0f} ms, p95 {p95:4.0f} ms, most {max(times):5.0f} ms")

    slowest = max(np.percentile(times, 95) for times in record.ms.values())
    sys.exit(bool(lost or record.errors or slowest > _TARGET_MS or outcome != "released"))


def review_during_build(
    site: Site, reviewed: Path, built: Path, count: int, pause: float
) -> Record:
    site.home.mkdir()
    (site.home / "settings.toml").write_text(_ALL_DOUBTFUL)
    site.call("start_build", reviewed, site.folder / "reviewed", "labelled")
    address = site.serve("--workers", 2, "--device", "cpu")
    wait_for(site.outcome, every=0.2)
    (site.home / "settings.toml").unlink()

    record, is_over = Record(), Event()
    reviewers = [Reviewer(address, jar, record) for jar in site.call("add_reviewers", count)]
    site.call("start_build", built.resolve(), site.out, "")
    with ThreadPoolExecutor(count) as pool:
        working = [
            pool.submit(reviewer.work, pause, Random(number), is_over)
            for number, reviewer in enumerate(reviewers)
        ]
        try:
            wait_for(site.outcome, seconds=3600, every=0.5)
        finally:
            is_over.set()

    for one in working:
        one.result()
    return record


def lost_decisions(site: Site, record: Record) -> set[str]:
    """Those that are not in the log, or have not been applied to their segments."""
    applied = site.query("""
        SELECT token FROM review_action
        JOIN review_action_decisions ON action_id = review_action.id
        JOIN corpus_decision AS made ON made.id = decision_id
        JOIN corpus_recording AS heard ON heard.key = made.recording_key
        JOIN corpus_segment AS one ON one.recording_id = heard.id AND one.start_ms = made.start_ms
        WHERE one.checked
    """)
    return set(record.saved) - {token for [token] in applied}


if __name__ == "__main__":
    main()
