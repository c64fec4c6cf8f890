"""Score and time Tiercel's diarization beside senko's, on the same cores.

    python -m benchmarks.accuracy.diarization DATA_FOLDER --peer PYTHON [--embedding FILE]
        [--long AUDIO...]

DATA_FOLDER holds diarization/ (FLAC and RTTM), archive/mboshi/ and truth/mboshi/*.rttm. PYTHON
belongs to an environment with senko and pyannote.metrics. Both sides read the same 16 kHz mono
WAVs, which is all that senko takes, and neither is timed while it loads its models.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from corpus import home
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.audio.voice import speech_spans
from corpus.pipeline.diarization.clips import single_speaker_clips
from corpus.pipeline.diarization.diarize import diarize
from corpus.pipeline.diarization.segmentation import RATE
from corpus.pipeline.diarization.settings import ClipSettings, DiarizationSettings
from corpus.pipeline.diarization.turns import Turn
from corpus.pipeline.networks.runtime import choose_device
from corpus.pipeline.networks.store import EMBEDDING, SEGMENTATION, fetch
from corpus.pipeline.spans import Span

PEER = Path(__file__).parents[1] / "peers" / "diarization.py"
CORES = os.cpu_count() or 1
NOISY = "mdw2015-41"  # at -5 dB SNR, so that a build drops it undiarized
TUNED_ON = {"mdw2015-01", "mdw2015-22", "trn00", "trn02", "trn04", "trn06", "trn08"}


@dataclass(frozen=True)
class Recording:
    group: str
    wav: Path
    duration_ms: int
    truth: list[Turn]


@dataclass(frozen=True)
class Diarizer:
    segmentation: Path
    embedding: Path | None
    device: str

    def __call__(self, path: Path) -> tuple[Sequence[Turn], float]:
        started = time.perf_counter()
        with (
            tempfile.TemporaryDirectory() as cache,
            open_audio(path, probe(path), Path(cache, "audio")) as source,
        ):
            networks = self.segmentation, self.embedding
            found = diarize(source, *networks, DiarizationSettings(), self.device, CORES)
        return found.turns, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--peer", type=Path, metavar="PYTHON", help="without it, only --long runs")
    parser.add_argument("--embedding", type=Path, help="an ONNX file in place of WeSpeaker's")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--long", type=Path, nargs="+", default=[], metavar="AUDIO")
    options = parser.parse_args()

    segmentation = fetch(SEGMENTATION, home.models_folder())
    embedding = options.embedding or fetch(EMBEDDING, home.models_folder())
    ours = Diarizer(segmentation, embedding, choose_device(options.device))
    print(f"{CORES} cores, device {ours.device}, embeddings by {embedding.name}")

    for path in options.long:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # with a peak of its own
            print(fresh.submit(long_run, ours, path).result())

    if options.peer:
        with tempfile.TemporaryDirectory() as folder:
            compare(ours, options.peer, recordings(options.data, Path(folder)))


def long_run(diarizer: Diarizer, path: Path) -> str:
    import resource  # which Windows lacks

    turns, seconds = diarizer(path)
    hours = probe(path).duration_ms / 3_600_000
    unit = 1 if sys.platform == "darwin" else 1024
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    return (
        f"{path.name}: {hours:.2f} h in {seconds:.1f} s, {seconds / hours:.1f} s an hour, "
        f"peak {megabytes:.0f} MB, {len({turn.speaker for turn in turns})} speakers"
    )


def recordings(data: Path, folder: Path) -> list[Recording]:
    found = []
    for rttm in sorted([*data.glob("truth/mboshi/*.rttm"), *data.glob("diarization/*.rttm")]):
        mboshi = rttm.parent.name == "mboshi"
        audio = (data / "archive" / "mboshi" if mboshi else rttm.parent) / f"{rttm.stem}.flac"
        wav = folder / f"{rttm.stem}.wav"
        with open_audio(audio, info := probe(audio), wav) as source:
            soundfile.write(wav, source.read(Span(0, info.duration_ms), RATE), RATE)

        rows = [line.split() for line in rttm.read_text(encoding="utf-8").splitlines()]
        truth = numbered([(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows])
        group = "noisy" if rttm.stem == NOISY else "Mboshi" if mboshi else "meetings"
        found.append(Recording(group, wav, info.duration_ms, truth))
    return found


def numbered(rows: Sequence[tuple[float, float, str]]) -> list[Turn]:
    names = sorted({name for _, _, name in rows})
    return [
        Turn(Span(round(start * 1000), round(end * 1000)), names.index(name))
        for start, end, name in rows
    ]


def compare(ours: Diarizer, peer: Path, tests: list[Recording]) -> None:
    ours(tests[0].wav)
    linked, our_seconds = zip(*(ours(test.wav) for test in tests), strict=True)
    theirs = ask(peer, ["senko", *(test.wav for test in tests)])
    unlinked = Diarizer(ours.segmentation, None, ours.device)

    systems = {
        "Tiercel": linked,
        "Tiercel, unlinked": [unlinked(test.wav)[0] for test in tests],
        "senko, raw": [numbered(result["raw"]) for result in theirs],
        "senko, merged": [numbered(result["merged"]) for result in theirs],
    }
    print(f"{'%':40}{'DER':>7}{'purity':>8}{'strict':>8}{'coverage':>10}")
    for name, turns in systems.items():
        report(name, tests, scores(peer, tests, turns))

    audio = sum(test.duration_ms for test in tests) / 1000
    speed, peer_speed = audio / sum(our_seconds), audio / sum(row["seconds"] for row in theirs)
    print(
        f"Times real time: Tiercel {speed:.1f}, senko {peer_speed:.1f}: {speed / peer_speed:.2f}x"
    )


def ask(peer: Path, arguments: list[str | Path], given: object = None) -> Any:
    command = [peer, PEER, *arguments]
    done = subprocess.run(command, input=json.dumps(given), stdout=subprocess.PIPE, text=True)
    done.check_returncode()
    return json.loads(done.stdout)


def scores(peer: Path, tests: list[Recording], found: Sequence[Sequence[Turn]]) -> NDArray[Any]:
    """For each recording and measure, a numerator and a denominator."""

    def rows(turns: Sequence[Turn]) -> list[tuple[float, float, int]]:
        return [(span.start / 1000, span.end / 1000, speaker) for span, speaker, _ in turns]

    both = list(zip(tests, found, strict=True))
    pairs = [(rows(test.truth), rows(turns), test.duration_ms / 1000) for test, turns in both]
    errors = ask(peer, ["der"], pairs)
    return np.array([[der, *clip_scores(*pair)] for der, pair in zip(errors, both, strict=True)])


def clip_scores(test: Recording, turns: Sequence[Turn]) -> list[tuple[int, int]]:
    """Purity, strict purity and coverage, in milliseconds.

    Purity is the share of the clips' speech during which their main speaker speaks. Strict purity
    also counts another voice that speaks at the same time, as in the overlaps that clips keep.
    """
    speaks = np.zeros((max(turn.speaker for turn in test.truth) + 1, test.duration_ms), bool)
    for span, speaker, _ in test.truth:
        speaks[speaker, span.start : span.end] = True

    with open_audio(test.wav, probe(test.wav), test.wav) as source:
        pieces = single_speaker_clips(
            turns, lambda span: speech_spans(source, span, AudioSettings()), ClipSettings()
        )

    main = speech = voices = 0
    clipped = np.zeros(test.duration_ms, bool)
    for start, end in (piece.span for piece in pieces if not piece.dropped):
        main += speaks[:, start:end].sum(axis=1).max()
        speech += speaks[:, start:end].any(axis=0).sum()
        voices += speaks[:, start:end].sum()
        clipped[start:end] = True

    alone = speaks.sum(axis=0) == 1
    return [(main, speech), (main, voices), (int((clipped & alone).sum()), alone.sum())]


def report(name: str, tests: list[Recording], fractions: NDArray[Any]) -> None:
    groups = np.array([test.group for test in tests])
    others = np.array([test.wav.stem not in TUNED_ON for test in tests])
    subsets = {"all but the noisy one": groups != "noisy", "noisy": groups == "noisy"}
    subsets["pyannote's sample"] = np.array([test.wav.stem == "sample" for test in tests])
    for group in ("Mboshi", "meetings"):
        subsets |= {group: groups == group, f"{group}, others": (groups == group) & others}

    for subset, chosen in subsets.items():
        part, whole = fractions[chosen].sum(axis=0).T
        der, purity, strict, coverage = 100 * part / np.maximum(whole, 1)
        print(f"{name:18}{subset:22}{der:7.1f}{purity:8.1f}{strict:8.1f}{coverage:10.1f}")


if __name__ == "__main__":
    main()
