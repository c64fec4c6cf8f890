"""Time `tiercel build` beside a researcher's script, on hours of 48 kHz 24-bit stereo WAV.

    python -m benchmarks.build DATA_FOLDER [--shape many|long|small]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import soundfile

from benchmarks.long_archive import SHAPES, long_archive
from corpus.pipeline.digests import file_digest

PEER = Path(__file__).with_name("peer_script.py")
TIERCEL = Path(sysconfig.get_path("scripts")) / "tiercel"
WATCH_SECONDS = 0.1

# The script estimates no SNR or C50, so the build that it is compared with does not either.
_RUNS = ("script", "tiercel", "tiercel, unchanged", "tiercel with SNR")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # resident memory of the largest process, sampled
    clips: int
    output_bytes: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--shape", choices=SHAPES, default="many")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    archive = long_archive(options.data, options.work, options.shape)
    recordings = sorted(archive.rglob("*.wav"))
    hours = sum(soundfile.info(path).duration for path in recordings) / 3600
    print(f"{archive}: {hours:.2f} hours in {len(recordings)} files, {os.cpu_count()} cores")

    runs: dict[str, list[Run]] = {name: [] for name in _RUNS}
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            for name, run in one_round(archive, Path(folder)).items():
                runs[name].append(run)
    report(runs)


def one_round(archive: Path, scratch: Path) -> dict[str, Run]:
    shards, release, home = scratch / "shards", scratch / "release", scratch / "home"
    build: list[str | Path] = [TIERCEL, "build", archive, "--out", release]

    warm(archive)
    script = measure([sys.executable, PEER, archive, shards], shards, home)
    shutil.rmtree(shards)

    warm(archive)
    first = measure([*build, "--only", "labelled"], release, home)
    second = measure([*build, "--only", "labelled"], release, home)

    shutil.rmtree(home)
    shutil.rmtree(release)
    return dict(zip(_RUNS, (script, first, second, measure(build, release, home)), strict=True))


def warm(archive: Path) -> None:
    """Bring every file into the system's cache, so that neither side waits for the disk."""
    for path in archive.rglob("*.*"):
        file_digest(path)


def measure(command: list[str | Path], out: Path, home: Path) -> Run:
    environment = {**os.environ, "TIERCEL_HOME": str(home)}
    peak = 0

    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, largest_memory(process.pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(WATCH_SECONDS)
        seconds = time.perf_counter() - started

        if process.returncode:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read().decode(errors='replace')}")

    shards = [path for path in out.rglob("*.parquet") if "audio" in pq.read_schema(path).names]
    clips = sum(pq.read_metadata(path).num_rows for path in shards)
    return Run(seconds, peak, clips, sum(path.stat().st_size for path in shards))


def largest_memory(pid: int) -> int:
    sizes = [0]
    with contextlib.suppress(psutil.Error):  # a process may end at any moment
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            sizes.append(process.memory_info().rss)
    return max(sizes)


def report(runs: dict[str, list[Run]]) -> None:
    medians = {name: statistics.median(run.seconds for run in runs[name]) for name in runs}

    print(f"{'':20}{'median s':>9}{'MB a process':>14}{'clips':>8}{'MB out':>8}  each run, s")
    for name, repeats in runs.items():
        memory = max(run.peak_bytes for run in repeats) / 1e6
        output = f"{repeats[0].clips:8}{repeats[0].output_bytes / 1e6:8.0f}"
        each = " ".join(f"{run.seconds:.1f}" for run in repeats)
        print(f"{name:20}{medians[name]:9.1f}{memory:14.0f}{output}  {each}")
    print(f"Tiercel runs at {medians['script'] / medians['tiercel']:.2f} times the script's speed.")

    if len({run.clips for repeats in runs.values() for run in repeats}) > 1:
        sys.exit("The runs did not all make the same number of clips.")


if __name__ == "__main__":
    main()
