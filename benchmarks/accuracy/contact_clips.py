"""The clips that `contact` listens to, each in the half for tuning or for reporting."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import soundfile
import soxr

from benchmarks.accuracy.checks import load
from benchmarks.accuracy.voices import Piper, espeak
from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.contact.spoken import RATE
from corpus.pipeline.spans import Span, Timeline

_LEAST_MS = 1000  # of speech left in a turn, to make another clip of


class Clip(NamedTuple):
    source: str
    language: str  # Whisper's code if it is a contact language, else empty
    is_held_out: bool
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def mboshi(data: Path) -> list[Clip]:
    """Halved by recording."""
    spans = defaultdict(list)
    with (data / "truth/mboshi/segments.csv").open(encoding="utf-8", newline="") as sheet:
        for row in csv.DictReader(sheet):
            spans[row["audio"]].append(_span(float(row["start"]), float(row["end"])))

    clips = []
    for number, name in enumerate(sorted(spans)):
        sound = _decoded(data / "archive/mboshi" / name)
        clips += [Clip("Mboshi", "", number % 2 == 1, _cut(sound, one)) for one in spans[name]]
    return clips


def meetings(data: Path, lengths: list[int]) -> Iterator[Clip]:
    """The annotated speech, overlaps and all, cut to lengths drawn from these. Halved by file."""
    draw = random.Random(0)
    for number, path in enumerate(sorted((data / "diarization").glob("*.rttm"))):
        rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
        turns = [_span(float(row[3]), float(row[3]) + float(row[4])) for row in rows]
        sound = _decoded(path.with_suffix(".flac"))

        for start, end in Timeline(turns).within(Span(0, len(sound) * 1000 // RATE)):
            while end - start >= _LEAST_MS:
                span = Span(start, min(start + draw.choice(lengths), end))
                yield Clip("Meetings", "en", number % 2 == 0, _cut(sound, span))
                start = span.end


def collections(data: Path) -> Iterator[Clip]:
    """The segments of the archive's other collections, of which `speach` is read English."""
    for name, files in load(data / "archive").items():
        for file in files:
            if name == "mboshi" or not file.recording:
                continue

            sound = _decoded(file.recording)
            for number, line in enumerate(file.lines):
                samples = _cut(sound, line.span)
                if name != "speach":
                    yield Clip("Other collections", "", True, samples)
                elif line.span.length >= _LEAST_MS:
                    yield Clip("Audiobook", "en", number % 2 == 1, samples)


def prompts(folder: Path, lengths: list[int], count: int) -> Iterator[Clip]:
    """From folders whose names start with a language's code, files as long as Mboshi's clips."""
    for voice in sorted(folder.iterdir()):
        paths = sorted(path for path in voice.iterdir() if path.is_file())
        random.Random(0).shuffle(paths)
        sounds = (_decoded(path) for path in paths)
        fitting = (one for one in sounds if min(lengths) <= len(one) * 1000 / RATE <= max(lengths))

        language = voice.name[:2]
        for number, samples in zip(range(count), fitting, strict=False):
            yield Clip(f"Prompts, {language}", language, number % 2 == 1, samples)


def by_espeak(language: str, lines: list[str]) -> Iterator[Clip]:
    for number, line in enumerate(lines):
        sound, rate = soundfile.read(BytesIO(espeak(line, language, "--stdout")), dtype="float32")
        samples = soxr.resample(sound, rate, RATE)
        yield Clip(f"Synthetic by espeak-ng, {language}", language, number % 2 == 1, samples)


def by_piper(lines: list[str]) -> Iterator[Clip]:
    """In English, and without its usual randomness."""
    piper = Piper("en_US-john-medium")
    for number, line in enumerate(lines):
        samples = soxr.resample(piper.say(line, "en-us"), piper.rate, RATE)
        yield Clip("Synthetic by Piper, en", "en", number % 2 == 1, samples)


def _span(start: float, end: float) -> Span:
    return Span(round(start * 1000), round(end * 1000))


def _cut(sound: Samples, span: Span) -> Samples:
    return sound[max(span.start, 0) * RATE // 1000 : span.end * RATE // 1000]


def _decoded(path: Path) -> Samples:
    """By FFmpeg, which also reads the G.722 that telephone prompts come in."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(str(path)) as container:
        frames = [one for frame in container.decode(audio=0) for one in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)
