"""Time a first build and a rescan of many three-second sessions, at two sizes.

    python -m benchmarks.many_sessions DATA_FOLDER [--sessions 10000]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
import pympi
import soundfile

from benchmarks.build import TIERCEL, measure
from benchmarks.long_archive import COLUMNS, METADATA, RATE, utterances

_SESSIONS_A_COLLECTION = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--sessions", type=int, default=10_000)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "bench")
    options = parser.parse_args()

    print(
        f"{'sessions':>9}{'clips':>8}{'first s':>9}{'unchanged s':>13}{'one edit s':>12}{'MB':>6}"
    )
    for count in (options.sessions // 10, options.sessions):
        archive = short_sessions(options.data, options.work / f"sessions-{count}", count)
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            out, home = Path(folder, "release"), Path(folder, "home")
            command: list[str | Path] = [
                TIERCEL,
                "build",
                archive,
                "--out",
                out,
                "--only",
                "labelled",
            ]
            first, unchanged = measure(command, out, home), measure(command, out, home)

            edited = min(archive.rglob("*.eaf"))
            original = edited.read_bytes()
            edited.write_bytes(original.replace(b"</ANNOTATION_VALUE>", b"a</ANNOTATION_VALUE>"))
            again = measure(command, out, home)
            edited.write_bytes(original)

        times = f"{first.seconds:9.1f}{unchanged.seconds:13.1f}{again.seconds:12.1f}"
        print(f"{count:9}{first.clips:8}{times}{first.peak_bytes / 1e6:6.0f}")


def short_sessions(data: Path, archive: Path, count: int) -> Path:
    if (archive / "sessions.csv").exists():
        return archive

    random = np.random.default_rng(count)
    spoken = [one for one in utterances(data) if len(one.samples) <= 3 * RATE]
    rows = []
    for number in range(count):
        collection = f"river{number // _SESSIONS_A_COLLECTION}"
        path = archive / collection / f"rec{number}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)

        utterance = spoken[random.integers(len(spoken))]
        samples = random.normal(0, 1e-3, 3 * RATE)
        samples[: len(utterance.samples)] += utterance.samples / 2
        soundfile.write(path, samples, RATE, "PCM_16")

        document = pympi.Eaf(author="")
        document.add_linked_file(path.name, f"./{path.name}", "audio/x-wav")
        document.add_tier("tx@S1", part="S1")
        document.add_annotation("tx@S1", 0, len(utterance.samples) * 1000 // RATE, utterance.text)
        document.to_file(str(path.with_suffix(".eaf")))
        rows.append([f"{collection}/{path.name}", collection, *METADATA[1:]])

    with (archive / "sessions.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    return archive


if __name__ == "__main__":
    main()
