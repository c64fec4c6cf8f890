"""Time the rebuild after one decision or hold, beside the first build of 20 hours.

    python -m benchmarks.rebuild DATA_FOLDER [--hours 20] [--formats flac,kaldi]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv. The recordings are 16 kHz mono and
all transcribed, which makes the first build as short, and so the share as large, as it gets.
"""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pympi
import soundfile
import soxr

from benchmarks import long_archive
from benchmarks.build import TIERCEL, warm
from corpus.pipeline.release.folder import read_manifest
from corpus.pipeline.release.formats import PARQUET
from tiercel.startup import open_home

MOST_SHARE = 0.05

_RATE = 16_000
_RECORDING_MS = 30 * 60_000
_FLAGS = ["--language", "mdw", "--access", "open", "--licence", "research use"]


class Took(NamedTuple):
    seconds: float
    cpu_seconds: float | None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--hours", type=int, default=20)
    parser.add_argument("--formats", default="flac,lhotse,nemo,kaldi,espnet", help="beside Parquet")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    options = parser.parse_args()

    archive = _archive(options.data, options.work / f"{options.hours}-hours", options.hours)
    home, out = options.work / "rebuild-home", options.work / "rebuild-out"
    for folder in (home, out):
        shutil.rmtree(folder, ignore_errors=True)
    os.environ["TIERCEL_HOME"] = str(home)

    warm(archive)
    first = _by_command(archive, out, PARQUET)
    print(f"{options.hours} hours, {os.cpu_count()} cores")
    print(f"First build: {first.seconds:.1f} s, {first.cpu_seconds:.1f} s of processor time\n")
    print(f"{'':34}{'median s':>9}{'share':>8}{'processor s':>13}{'new shards':>12}", flush=True)

    open_home()
    shares = []
    for name, change, rebuild in _trials(archive, out, options.formats.split(",")):
        runs = [_after(change, rebuild, out) for _ in range(options.rounds)]
        seconds = statistics.median(took.seconds for took, _ in runs)
        cpu = [took.cpu_seconds for took, _ in runs if took.cpu_seconds]
        shares.append(seconds / first.seconds)

        processor = f"{statistics.median(cpu):.1f}" if cpu else ""
        shards = max(count for _, count in runs)
        print(f"{name:34}{seconds:9.1f}{shares[-1]:8.1%}{processor:>13}{shards:12}", flush=True)

    if max(shares) > MOST_SHARE:
        sys.exit(f"A rebuild took more than {MOST_SHARE:.0%} of the first build's time.")


def _trials(
    archive: Path, out: Path, formats: list[str]
) -> Iterator[tuple[str, Callable[[], None], Callable[[], Took]]]:
    """Every format is set beside the first build of Parquet, which is the quickest."""
    yield "a decision, by the command", _reject_one, lambda: _by_command(archive, out, PARQUET)
    yield "a hold, by the command", _hold_one, lambda: _by_command(archive, out, PARQUET)
    yield "a decision, by the server", _reject_one, _by_server

    for format in filter(None, formats):
        shutil.rmtree(out)
        _by_command(archive, out, format)
        yield f"a decision, as {format}", _reject_one, partial(_by_command, archive, out, format)


def _after(change: Callable[[], None], rebuild: Callable[[], Took], out: Path) -> tuple[Took, int]:
    """With the number of shards that are new."""
    before = read_manifest(out)
    change()
    took = rebuild()

    after = read_manifest(out)
    assert before and after
    if sum(one.clips for one in after.shards) >= sum(one.clips for one in before.shards):
        sys.exit("The rebuild did not take in the change.")
    return took, len({one.sha256 for one in after.shards} - {one.sha256 for one in before.shards})


def _reject_one() -> None:
    """In the longest shard, so that as much as possible is cut again."""
    from corpus.models import Release, Segment, User
    from corpus.pipeline.release.parquet import read_rows
    from review import desk, editing

    shard = Release.objects.latest("version").shards.latest("ms")
    key, start, *_ = next(read_rows(shard.file, ["id"]))["id"].split("_")
    reviewer, _ = User.objects.get_or_create(username="benchmark")
    with desk.acting(reviewer, "Rejected a segment") as action:
        segment = Segment.objects.get(recording__key=key, start_ms=int(start))
        editing.decide_segment(action, segment, accept=False)


def _hold_one() -> None:
    from corpus.models import Hold, Recording
    from corpus.removal import holds

    recording = Recording.objects.filter(is_held=False).latest("pk")
    holds.place(Hold(collection=recording.session.collection, recording=recording), True)


def _by_command(archive: Path, out: Path, format: str) -> Took:
    command: list[str | Path] = [TIERCEL, "build", archive, "--out", out, "--format", format]
    started, cpu = time.perf_counter(), _cpu_seconds()
    done = subprocess.run([*command, *_FLAGS], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return Took(time.perf_counter() - started, _cpu_seconds() - cpu)


def _by_server() -> Took:
    """From pressing Rebuild, on a server that has yet to start its workers."""
    from corpus.models import Archive, Build

    with _signed_in() as (browser, address):
        page = browser.open(address).read().decode()
        [token, *_] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page)
        rebuild = f"{address}archives/{Archive.objects.get().pk}/rebuild/"

        started = time.perf_counter()
        browser.open(rebuild, f"csrfmiddlewaretoken={token}".encode()).read()
        while Build.objects.filter(state=Build.State.RUNNING).exists():
            time.sleep(0.05)
        return Took(time.perf_counter() - started, None)


@contextmanager
def _signed_in() -> Iterator[tuple[urllib.request.OpenerDirector, str]]:
    serve: list[str | Path] = [TIERCEL, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stdout or () if line.startswith("http"))
            browser = urllib.request.build_opener(
                urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
            )
            yield browser, browser.open(link).url
        finally:
            server.terminate()


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _archive(data: Path, archive: Path, hours: int) -> Path:
    """Made unless it is there already."""
    if archive.exists():
        return archive

    partial_folder = archive.with_suffix(".partial")
    (partial_folder / "mboshi").mkdir(parents=True, exist_ok=True)
    spoken = [
        (soxr.resample(one.samples, long_archive.RATE, _RATE), one.text)
        for one in long_archive.utterances(data)
    ]
    for number in range(hours * 3_600_000 // _RECORDING_MS):
        path = partial_folder / "mboshi" / f"talk-{number:03}.flac"
        random, now = np.random.default_rng(number), 0

        document = pympi.Eaf(author="")
        document.add_linked_file(path.name, f"./{path.name}", "audio/flac")
        document.add_tier("tx@S1", part="S1")
        with soundfile.SoundFile(path, "w", _RATE, 1, "PCM_16") as sound:
            while now < _RECORDING_MS:
                samples, text = spoken[random.integers(len(spoken))]
                pause, length = int(random.integers(200, 1000)), len(samples) * 1000 // _RATE
                sound.write(np.zeros(pause * _RATE // 1000))
                sound.write(samples[: length * _RATE // 1000] / 2)
                document.add_annotation("tx@S1", now + pause, now + pause + length, text)
                now += pause + length
        document.to_file(str(path.with_suffix(".eaf")))
    return partial_folder.rename(archive)


if __name__ == "__main__":
    main()
