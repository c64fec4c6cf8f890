"""Time `tiercel build` beside a researcher's script, on hours of 48 kHz 24-bit stereo WAV.

    python -m benchmarks.build DATA_FOLDER [--shape many|long|small]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import soundfile

from benchmarks.inputs.recordings import SHAPES, long_archive
from benchmarks.speed.bench import LABELLED
from benchmarks.speed.homes import Home, clips_in
from benchmarks.speed.timing import Took, peer, warm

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

    archive = long_archive(options.data, options.work, SHAPES[options.shape])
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
    shards, home = scratch / "shards", Home(scratch)

    warm(archive)
    script = measure(peer("build", archive, shards), shards)
    shutil.rmtree(shards)

    warm(archive)
    first = measure(home.build(archive, *LABELLED), home.release)
    second = measure(home.build(archive, *LABELLED), home.release)

    shutil.rmtree(home.folder)
    shutil.rmtree(home.release)
    whole = measure(home.build(archive), home.release)
    return dict(zip(_RUNS, (script, first, second, whole), strict=True))


def measure(took: Took, out: Path) -> Run:
    size = sum(path.stat().st_size for path in out.rglob("*.parquet"))
    return Run(took.seconds, took.peak_bytes or 0, clips_in(out), size)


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
