"""Compare a release of the Mboshi test archive with what it should hold, decoding every clip.

    python -m benchmarks.accuracy.truth DATA_FOLDER RELEASE

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv. RELEASE is built from archive/.
"""

import argparse
import csv
import io
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import soundfile
import soxr

from corpus.pipeline.text import nfc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("release", type=Path, metavar="RELEASE")
    options = parser.parse_args()

    with (options.data / "truth/mboshi/segments.csv").open(encoding="utf-8", newline="") as file:
        truth = list(csv.DictReader(file))
    rows = [
        row
        for shard in options.release.rglob("*.parquet")
        for row in pq.read_table(shard).to_pylist()
        if row["source"].startswith("mboshi/") and row["subset"] == "labelled"
    ]
    clips = {(PurePosixPath(row["source"]).name, round(row["start"] * 1000)): row for row in rows}

    outcomes = Counter[str]()
    for wanted in truth:
        clip = clips.pop((wanted["audio"], round(float(wanted["start"]) * 1000)), None)
        kind = "expected" if wanted["expected"] == "1" else "forbidden"
        outcomes[f"{kind}: {_outcome(wanted, clip)}"] += 1
    outcomes["released, and not in the truth"] = len(clips)
    for outcome, count in outcomes.items():
        print(f"{count:6}  {outcome}")

    measures = [_measure(row, options.data / "archive") for row in rows]
    formats, lags, errors, peaks = zip(*measures, strict=True)
    print(f"Rate, channels and depth: {set(formats)}")
    print(f"Largest shift against the source: {max(lags):.3f} ms")
    print(f"Largest distance from the loudness that the method asks for: {max(errors):.3f} dB")
    print(f"Highest peak: {max(peaks):.3f} dBFS")


def _outcome(wanted: dict[str, str], clip: dict[str, Any] | None) -> str:
    if clip is None:
        return "not released"
    if clip["text"] != nfc(wanted["text"]):
        return "released with other text"

    short_by = float(wanted["end"]) - clip["end"]
    if abs(short_by) <= 0.001:
        return "released with the same text, within 1 ms"
    return f"released, ending {short_by * 1000:.0f} ms early"


def _measure(row: dict[str, Any], archive: Path) -> tuple[object, float, float, float]:
    """Worked out from the source, apart from Tiercel's own audio code."""
    with soundfile.SoundFile(io.BytesIO(row["audio"]["bytes"])) as sound:
        clip, form = sound.read(), (sound.samplerate, sound.channels, sound.subtype)
    with soundfile.SoundFile(archive / row["source"]) as sound:
        sound.seek(round(row["start"] * sound.samplerate))
        source = sound.read(round((row["end"] - row["start"]) * sound.samplerate))
        source = soxr.resample(source, sound.samplerate, form[0])

    size = 2 * len(clip)
    match = np.fft.irfft(np.fft.rfft(clip, size) * np.fft.rfft(source, size).conj())
    lag = int(match.argmax())

    gain = min(np.clip(-23 - _rms_db(source), -6, 6), -1 - _peak_db(source))
    error = abs(_rms_db(clip) - _rms_db(source) - gain)
    return form, min(lag, size - lag) * 1000 / form[0], error, _peak_db(clip)


def _rms_db(samples: Any) -> float:
    return float(10 * np.log10(np.mean(samples**2)))


def _peak_db(samples: Any) -> float:
    return float(20 * np.log10(np.abs(samples).max()))


if __name__ == "__main__":
    main()
