"""What a researcher who cares about speed would write instead of running `tiercel build`.

    python benchmarks/peers/build.py ARCHIVE OUT

It shares no code with Tiercel. It reads only what the annotations cover, runs Silero's batched
model, and spreads batches of clips over every core, so that one long recording fills them too.
"""

import csv
import functools
import io
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

# One thread in each process of the pool. Both variables are read on import.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.parquet as pq
import pympi
import soundfile
import soxr
from numpy.typing import NDArray

MODEL = Path(__file__).parents[2] / "corpus" / "pipeline" / "bundled" / "silero_vad.onnx"
RATE = 24_000
CLIPS_A_SHARD = 200

Audio = NDArray[np.float32]
Annotation = tuple[int, int, str, str]  # start and end in ms, text, speaker


@functools.cache
def silero() -> Any:
    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(MODEL), options, ["CPUExecutionProvider"])


def has_speech(audio: Audio, rate: int) -> bool:
    # Silero's own code takes every third sample of 48 kHz audio.
    audio = audio[:: rate // 16_000] if rate % 16_000 == 0 else soxr.resample(audio, rate, 16_000)
    audio = np.pad(audio, (64, -len(audio) % 512))
    frames = np.lib.stride_tricks.sliding_window_view(audio, 64 + 512)[::512].copy()

    state = np.zeros((1, 1, 128), np.float32)
    (probabilities,) = silero().run(["speech_probs"], {"input": frames, "h": state, "c": state})
    return bool((probabilities >= 0.5).sum() * 32 > 250)


def flac(audio: Audio) -> bytes:
    level = 10 * np.log10(np.mean(audio**2) + 1e-12)
    gain = 10 ** (np.clip(-23 - level, -6, 6) / 20)
    gain = min(gain, 10 ** (-1 / 20) / np.abs(audio).max())

    file = io.BytesIO()
    soundfile.write(file, audio * np.float32(gain), RATE, "PCM_16", format="FLAC")
    return file.getvalue()


def write_shard(
    archive: Path, session: dict[str, str], annotations: list[Annotation], shard: Path
) -> None:
    rows = []
    with soundfile.SoundFile(archive / session["file"]) as sound:
        rate = sound.samplerate
        weights = np.full(sound.channels, 1 / sound.channels, np.float32)
        for start, end, text, speaker in annotations:
            sound.seek(start * rate // 1000)
            audio = sound.read((end - start) * rate // 1000, "float32", always_2d=True) @ weights
            if not has_speech(audio, rate):
                continue

            name = f"{Path(session['file']).stem}_{start}_{end}"
            clip = {"bytes": flac(soxr.resample(audio, rate, RATE)), "path": f"{name}.flac"}
            row = {"id": name, "audio": clip, "text": text, "speaker": speaker}
            rows.append({**row, "start": start / 1000, "end": end / 1000, **session})

    pq.write_table(pa.Table.from_pylist(rows), shard, compression="none", use_dictionary=False)


def transcript(path: Path) -> list[Annotation]:
    document = pympi.Eaf(str(path))
    return sorted(
        (start, end, text, tier.partition("@")[2])
        for tier in document.get_tier_names()
        if tier.startswith("tx@")
        for start, end, text in document.get_annotation_data_for_tier(tier)
    )


def main() -> None:
    archive, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True)
    with (archive / "sessions.csv").open(encoding="utf-8", newline="") as file:
        sessions = list(csv.DictReader(file))

    with ProcessPoolExecutor() as pool:
        jobs = []
        for number, session in enumerate(sessions):
            annotations = transcript((archive / session["file"]).with_suffix(".eaf"))
            for first in range(0, len(annotations), CLIPS_A_SHARD):
                batch = annotations[first : first + CLIPS_A_SHARD]
                shard = out / f"{number:03}-{first:06}.parquet"
                jobs.append(pool.submit(write_shard, archive, session, batch, shard))
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
