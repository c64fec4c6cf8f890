"""Measure the SNR and C50 estimator on speech, rooms and noises that it was not fitted to.

    python -m benchmarks.accuracy.quality DATA_FOLDER [--noises FOLDER ...] [--responses FILE ...]

DATA_FOLDER holds `archive/`, `diarization/` and `truth/mboshi/`. Its speech is put in rooms from
pyroomacoustics or measured responses, with babble of its meetings, plain noise or recorded noise.
The speech has some noise and room of its own, which the truth here does not count. So speech
that is dry, by how fast it can fall silent, is also reported apart.
"""

import argparse
import csv
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyroomacoustics
import soundfile
import soxr
from numpy.random import Generator

from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.quality.estimate import estimate
from corpus.pipeline.quality.features import RATE
from corpus.pipeline.quality.settings import QualitySettings
from corpus.pipeline.quality.verdict import Quality, judge, overall
from corpus.pipeline.spans import Span
from training.quality.material import is_dry
from training.quality.rooms import clarity
from training.quality.signals import Wave, convolved, filtered, frequencies, log_uniform, unit

LOW, HIGH = -10, 30  # dB between which the truth must lie to be counted
CLIPS = 8  # in a simulated recording
ROOMS = 150
STRETCH_MS = 3000  # stands for a clip, in recordings whose utterances are not listed

WALLS = ["brickwork", "rough_concrete", "plasterboard", "wooden_lining", "curtains_cotton_0.5"]
FLOORS = ["concrete_floor", "carpet_cotton", "linoleum_on_concrete", "audience_floor"]
CEILINGS = ["ceiling_plasterboard", "ceiling_fissured_tile", "wood_1.6cm", "ceiling_fibre_absorber"]


class Recording(NamedTuple):
    path: Path
    spans: list[Span]


@dataclass(frozen=True)
class Result:
    """Of one clip or one recording."""

    speech: str
    room: str
    noise: str
    truth: Quality
    found: Quality
    baseline: float  # SNR


def read(path: Path) -> Wave:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    wave: Wave = soxr.resample(samples[:, 0] - samples[:, 0].mean(), rate, RATE)
    return wave


def part(wave: Wave, span: Span) -> Wave:
    return wave[span.start * RATE // 1000 : span.end * RATE // 1000]


def name_of(path: Path) -> tuple[str, str]:
    return path.parent.name, path.stem


def recordings(data: Path) -> list[Recording]:
    utterances = defaultdict(list)
    with (data / "truth/mboshi/segments.csv").open(encoding="utf-8", newline="") as sheet:
        for row in csv.DictReader(sheet):
            times = (round(1000 * float(row[column])) for column in ("start", "end"))
            utterances["mboshi", Path(row["audio"]).stem].append(Span(*times))

    for path in [*data.glob("truth/mboshi/*.rttm"), *data.glob("diarization/*.rttm")]:
        for line in path.read_text(encoding="utf-8").splitlines():
            start, length = (round(1000 * float(field)) for field in line.split()[3:5])
            if length > 300:
                utterances[name_of(path)].append(Span(start, start + length))

    paths = sorted([*data.glob("archive/*/*"), *data.glob("diarization/*")])
    sounds = [path for path in paths if path.suffix in (".wav", ".flac", ".ogg")]
    return [
        Recording(path, sorted(utterances[name_of(path)]) or stretches(path)) for path in sounds
    ]


def stretches(path: Path) -> list[Span]:
    wave = read(path)
    end = len(wave) * 1000 // RATE
    starts = range(0, max(1, end - 1000), STRETCH_MS)
    spans = [Span(start, min(start + STRETCH_MS, end)) for start in starts]
    return [span for span in spans if part(wave, span).std() > wave.std() / 3]


def traced_room(random: Generator) -> Wave:
    """By images and traced rays, between walls whose absorption was measured."""
    size = log_uniform(random, 3, 14) * random.uniform([1, 0.7, 0.3], [1.4, 1, 0.5]) + [0, 0, 1.3]
    surfaces = {side: random.choice(WALLS) for side in ("east", "west", "north", "south")}
    surfaces |= {"floor": random.choice(FLOORS), "ceiling": random.choice(CEILINGS)}
    materials = {side: pyroomacoustics.Material(str(name), 0.3) for side, name in surfaces.items()}

    room = pyroomacoustics.ShoeBox(
        size, RATE, materials=materials, max_order=3, air_absorption=True
    )
    room.set_ray_tracing(n_rays=1500, time_thres=2.5)
    mouth, far = random.uniform(0.1, 0.9, (2, 3)) * size
    nearness = log_uniform(random, 0.03, 1) if random.random() < 0.5 else 1
    room.add_source(mouth)
    room.add_microphone(mouth + (far - mouth) * nearness)
    room.compute_rir()
    return from_onset(room.rir[0][0])


def from_onset(response: Wave) -> Wave:
    onset = int(np.argmax(np.abs(response) > np.abs(response).max() / 4))
    return response[max(0, onset - 8) :] / float(np.linalg.norm(response))


def approached(random: Generator, response: Wave) -> Wave:
    """A measured room as it would sound from nearer the speaker."""
    nearer = response.copy()
    nearer[0] += log_uniform(random, 0.1, 12)
    return nearer


def noise_makers(
    random: Generator, data: Path, folders: Sequence[Path]
) -> dict[str, Callable[[int], Wave]]:
    def looped(wave: Wave, length: int) -> Wave:
        return np.resize(np.roll(unit(wave), random.integers(len(wave))), length)

    def plain(length: int) -> Wave:
        hertz = np.maximum(frequencies(length), 50)
        return filtered(random.standard_normal(length), hertz ** -random.choice([0, 0.5, 1]))

    meetings = [read(path) for path in sorted(data.glob("diarization/*.flac"))]

    def babble(length: int) -> Wave:
        chosen = random.permutation(len(meetings))[:8]
        mix: Wave = np.sum([looped(meetings[index], length) for index in chosen], axis=0)
        return mix

    def recorded(folder: Path) -> Callable[[int], Wave]:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in (".wav", ".ogg"))
        sounds = [wave for wave in map(read, paths) if len(wave) > 3 * RATE]
        return lambda length: looped(sounds[random.integers(len(sounds))], length)

    makers = {"white, pink, brown (a fitted kind)": plain, "babble of meetings": babble}
    return {**makers, **{f"recorded: {folder.name}": recorded(folder) for folder in folders}}


def by_percentiles(wave: Wave) -> float:
    """The baseline: noise is the power under which a tenth of the 20 ms frames lie."""
    powers = wave[: len(wave) // 320 * 320].reshape(-1, 320).var(axis=1)
    noise = np.percentile(powers, 10) + 1e-12
    return float(np.clip(10 * np.log10(max(powers.mean() / noise - 1, 1e-3)), -15, 35))


def estimated(recording: Recording, scratch: Path) -> tuple[list[Quality], float]:
    """And the processor's seconds, reading included."""
    with open_audio(recording.path, probe(recording.path), scratch / recording.path.name) as source:
        started = time.process_time()
        found = estimate(source, recording.spans, [None] * len(recording.spans))
        return found, time.process_time() - started


def simulate(options: argparse.Namespace, scratch: Path) -> Iterator[list[Result]]:
    """The clips of each simulated recording."""
    random = np.random.default_rng(options.seed)
    pyroomacoustics.random.seed(options.seed)
    traced = [traced_room(random) for _ in range(ROOMS)]
    measured = [from_onset(read(path)) for path in options.responses]
    makers = noise_makers(random, options.data, options.noises)

    # Not the meetings, or the un-annotated Mboshi, which hold added noise and overlaps.
    unlisted = {name_of(path) for path in options.data.rglob("*.rttm")}
    clean = [each for each in recordings(options.data) if name_of(each.path) not in unlisted]
    waves = [read(each.path) for each in clean]

    for _ in range(options.recordings):
        index = random.integers(len(clean))
        first = random.integers(max(1, len(clean[index].spans) - CLIPS))
        spans = clean[index].spans[first : first + CLIPS]
        whole = Span(max(0, spans[0].start - 1000), max(span.end for span in spans) + 1000)
        spans = [span.shifted(-whole.start) for span in spans]

        room, response = "ray-traced", traced[random.integers(ROOMS)]
        if measured and random.random() < 0.3:
            room, response = (
                "measured",
                approached(random, measured[random.integers(len(measured))]),
            )
        noise = str(random.choice(list(makers)))

        dry = part(waves[index], whole)
        speech, added = mixed(random, dry, spans, response, makers[noise])
        mix = (speech + added) / np.abs(speech + added).max() / 2
        soundfile.write(scratch / "mix.wav", mix, RATE)
        found, _ = estimated(Recording(scratch / "mix.wav", spans), scratch)

        dryness = np.mean([is_dry(part(dry, span)) for span in spans])
        voice = "dry" if dryness > 0.5 else "with a room of its own"
        kinds, c50 = (voice, room, noise), clarity(response)
        snrs = [20 * np.log10(part(speech, span).std() / part(added, span).std()) for span in spans]
        yield [
            Result(*kinds, Quality(snr, c50), quality, by_percentiles(part(mix, span)))
            for span, snr, quality in zip(spans, snrs, found, strict=True)
        ]


def mixed(
    random: Generator, dry: Wave, spans: list[Span], response: Wave, noise: Callable[[int], Wave]
) -> tuple[Wave, Wave]:
    length = -(-(len(dry) + len(response)) // 2**16) * 2**16  # quick for the FFT
    speech = convolved(np.pad(dry, (0, length - len(dry))), response)[: len(dry)]
    level = np.concatenate([part(speech, span) for span in spans]).std()
    return speech, unit(noise(length)[: len(dry)]) * level / 10 ** (random.uniform(LOW, HIGH) / 20)


def as_recording(clips: list[Result]) -> Result:
    truth = overall([(clip.truth, 1) for clip in clips])
    found = overall([(clip.found, 1) for clip in clips])
    baseline = float(np.mean([clip.baseline for clip in clips]))
    return Result(clips[0].speech, clips[0].room, clips[0].noise, truth, found, baseline)


def report(title: str, results: list[Result]) -> None:
    groups: dict[str, list[Result]] = {"all": results}
    for low in range(LOW, HIGH, 10):
        groups[f"SNR {low} to {low + 10}"] = [r for r in results if 0 <= r.truth.snr - low < 10]
    for low in range(LOW, HIGH, 10):
        groups[f"C50 {low} to {low + 10}"] = [r for r in results if 0 <= r.truth.c50 - low < 10]
    for kind in ("speech", "room", "noise"):
        for name in sorted({getattr(each, kind) for each in results}):
            groups[f"{kind}: {name}"] = [each for each in results if getattr(each, kind) == name]

    constant = float(np.median([each.truth.c50 for each in results]))
    print(f"\n{title:44}    n  SNR error   bias  percentiles  C50 error   bias  constant")
    for name, group in groups.items():
        snrs = [(r.truth.snr, r.found.snr, r.baseline) for r in group]
        c50s = [(r.truth.c50, r.found.c50, constant) for r in group]
        print(f"{name:44} {len(group):4} {errors(snrs, 13)} {errors(c50s, 10)}")


def errors(rows: list[tuple[float, float, float]], width: int) -> str:
    counted = np.array([row for row in rows if LOW <= row[0] <= HIGH])
    if not len(counted):
        return " " * (17 + width)

    ours, plain = (counted[:, 1:] - counted[:, :1]).T
    return f"{np.abs(ours).mean():10.2f}{ours.mean():+7.1f}{np.abs(plain).mean():{width}.2f}"


def report_verdicts(results: list[Result]) -> None:
    settings = QualitySettings()
    print()
    for name, is_good in (("at or over both thresholds", True), ("under a threshold", False)):
        group = [each for each in results if (min(each.truth) >= 0) == is_good]
        verdicts = [judge(*each.found, settings) for each in group]
        counts = ", ".join(f"{verdicts.count(v)} {v}" for v in ("accept", "review", "reject"))
        print(f"Recordings truly {name}: {counts}")


def report_untouched(data: Path, scratch: Path) -> None:
    print(f"\n{'As recorded':44}   SNR   C50")
    clips_ms, seconds = 0, 0.0
    for recording in recordings(data):
        found, spent = estimated(recording, scratch)
        lengths = [span.length for span in recording.spans]
        snr, c50 = overall(list(zip(found, lengths, strict=True)))
        name = recording.path.relative_to(data).as_posix()
        print(f"{name:44} {snr:5} {c50:5}  {judge(snr, c50, QualitySettings())}")
        clips_ms, seconds = clips_ms + sum(lengths), seconds + spent

    print(f"\n{clips_ms / 1000 / seconds:,.0f} times real time on one core, reading included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--noises", type=Path, nargs="*", default=[])
    parser.add_argument("--responses", type=Path, nargs="*", default=[])
    parser.add_argument("--recordings", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        simulated = list(simulate(options, Path(folder)))
        whole = [as_recording(clips) for clips in simulated]
        report("Mean absolute error of clips, dB", [clip for clips in simulated for clip in clips])
        report("Mean absolute error of recordings, dB", whole)
        report_verdicts(whole)
        report_untouched(options.data, Path(folder))


if __name__ == "__main__":
    main()
