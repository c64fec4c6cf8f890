"""Many sessions of three seconds, each a WAV file and an ELAN file of one line."""

from functools import partial
from pathlib import Path

import numpy as np
import pympi
import soundfile

from benchmarks.inputs.keeping import kept
from benchmarks.inputs.recordings import RATE, utterances, write_sheet

_SESSIONS_A_COLLECTION = 500


def short_sessions(data: Path, archive: Path, count: int) -> Path:
    return kept(archive, partial(_fill, data, count))


def _fill(data: Path, count: int, archive: Path) -> None:
    random = np.random.default_rng(count)
    spoken = [one for one in utterances(data) if len(one.samples) <= 3 * RATE]
    files = []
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
        files.append(f"{collection}/{path.name}")

    write_sheet(archive, files)
