"""Hours of 16 kHz mono FLAC, which is the quickest to build, made from real speech."""

from pathlib import Path

import numpy as np
import pympi
import soundfile
import soxr

from benchmarks.inputs import recordings
from benchmarks.inputs.keeping import kept

_RATE = 16_000
_LONGEST_MINUTES = 30


def talks(data: Path, work: Path, minutes: float, is_transcribed: bool = True) -> Path:
    """A transcribed one has at least four recordings, so that some can be held and removed."""
    count = max(round(minutes / _LONGEST_MINUTES), 4 if is_transcribed else 1)

    def fill(folder: Path) -> None:
        spoken = [
            recordings.Utterance(soxr.resample(one.samples, recordings.RATE, _RATE), one.text)
            for one in recordings.utterances(data)
        ]
        (folder / "mboshi").mkdir()
        files = [f"mboshi/talk-{number:03}.flac" for number in range(count)]
        for number, name in enumerate(files):
            random = np.random.default_rng([round(minutes), number])
            document = _write_talk(folder / name, minutes / count, spoken, random)
            if is_transcribed:
                document.to_file(str((folder / name).with_suffix(".eaf")))
        recordings.write_sheet(folder, files)

    kind = "transcribed" if is_transcribed else "untranscribed"
    return kept(work / f"{kind}-{minutes:g}-minutes", fill)


def _write_talk(
    path: Path, minutes: float, spoken: list[recordings.Utterance], random: np.random.Generator
) -> pympi.Eaf:
    document = pympi.Eaf(author="")
    document.add_linked_file(path.name, f"./{path.name}", "audio/flac")
    document.add_tier("tx@S1", part="S1")

    now = 0
    with soundfile.SoundFile(path, "w", _RATE, 1, "PCM_16") as sound:
        while now < minutes * 60_000:
            one = spoken[random.integers(len(spoken))]
            pause, length = int(random.integers(200, 1000)), len(one.samples) * 1000 // _RATE
            sound.write(np.zeros(pause * _RATE // 1000))
            sound.write(one.samples[: length * _RATE // 1000] / 2)
            document.add_annotation("tx@S1", now + pause, now + pause + length, one.text)
            now += pause + length
    return document
