"""Measure how many segments the checks flag, how many planted faults they find, and their speed.

    python -m benchmarks.accuracy.checks DATA_FOLDER

Each folder under DATA_FOLDER that holds annotation files is judged as one language in one
collection, on its accepted tiers. Sound is checked where a recording in DATA_FOLDER pairs with the
file. Faults are planted one at a time, in segments on which no check fired.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from corpus.pipeline.annotations.model import Document
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.samples import Samples, peak
from corpus.pipeline.audio.source import Source, open_audio
from corpus.pipeline.checks.confidence import band
from corpus.pipeline.checks.norms import Line, Norms, norms_of
from corpus.pipeline.checks.of_sound import check_sound
from corpus.pipeline.checks.of_text import check_text
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import BadFile
from corpus.pipeline.files import FileKind, walk
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Transcript
from corpus.pipeline.pairing.settings import PairingSettings
from corpus.pipeline.spans import Span, covered
from corpus.pipeline.tiers.choice import judge_collection
from corpus.pipeline.tiers.profile import profile_tiers
from corpus.pipeline.tiers.settings import TierSettings

DEFAULTS = CheckSettings()
Fired = tuple[str, ...]

TEXT_FAULTS: dict[str, Callable[[str, str], str]] = {  # from a line's text and another line's
    "Another line's text": lambda _, other: other,
    "Text twice as long": lambda text, _: f"{text} {text}",
    "Text three times as long": lambda text, _: f"{text} {text} {text}",
    "Only the first word": lambda text, _: text.split()[0],
    "A stray symbol": lambda text, _: f"{text[:2]}¤{text[2:]}",
    "A letter of another script": lambda text, _: f"{text[:2]}ก{text[2:]}",
    "A lost letter": lambda text, _: f"{text[:2]}\ufffd{text[3:]}",
    "A comment in the text": lambda text, _: f"{text} [points at the river]",
    "A comment for text": lambda *_: "[a door slams]",
}


@dataclass(frozen=True)
class Transcribed:
    lines: list[Line]  # in the recording's time
    recording: Path | None


@dataclass
class Tally:
    planted: dict[str, list[Fired]] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=lambda: {"text": 0, "sound": 0})  # of CPU
    segments: Counter[str] = field(default_factory=Counter)

    def add(self, fault: str, fired: list[Fired]) -> None:
        self.planted.setdefault(fault, []).extend(fired)


@dataclass(frozen=True)
class Overdriven:
    """A clip recorded `gain` times past full scale, on the last of its channels."""

    samples: Samples
    rate: int
    gain: float
    channels: int = 1
    ceiling: float = 1
    codec: str = "pcm_f32le"

    @property
    def frames(self) -> int:
        return len(self.samples)

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        clean = self.samples[start : start + count] / 4
        loud = np.clip(clean * 4 * self.gain, -1, 1) * self.ceiling
        rows = np.array([clean] * (self.channels - 1) + [loud], np.float32)
        heard: Samples = rows.mean(axis=0) if channel is None else rows[channel]
        return heard


def load(folder: Path) -> dict[str, list[Transcribed]]:
    documents: dict[str, Document] = {}
    media = []
    for found in sorted(walk(folder), key=lambda found: found.path):
        with suppress(BadFile):
            if found.kind == FileKind.ANNOTATION:
                documents[found.path] = read_annotations(folder / found.path)
            elif found.kind == FileKind.MEDIA:
                info = probe(folder / found.path)
                facts = (info.duration_ms, info.sample_rate, info.is_lossless, info.is_video)
                media.append(Media(found.path, digest(found.path), *facts))

    transcripts = [Transcript(path, each.links, end_of(each)) for path, each in documents.items()]
    pairings = match_files(media, transcripts, folder.name, PairingSettings()).pairings

    collections: dict[str, list[Transcribed]] = {}
    for name in sorted({Path(path).parent for path in documents}):
        own = {path: each for path, each in documents.items() if Path(path).parent == name}
        profiles = {path: profile_tiers(each) for path, each in own.items()}
        for path, verdicts in judge_collection(profiles, TierSettings()).items():
            match = pairings[path].candidates[0] if pairings[path].state == "paired" else None
            lines = [
                Line(each.span.shifted(match.origin_ms if match else 0), each.text, tier.speaker, 0)
                for tier in verdicts
                if tier.decision == "accept"
                for each in utterances(own[path], tier.name)
                if not each.is_placeholder
            ]
            file = Transcribed(with_overlaps(lines), folder / match.path if match else None)
            collections.setdefault(name.as_posix(), []).append(file)
    return collections


def end_of(document: Document) -> int:
    return max((each.span.end for tier in document.tiers for each in tier.annotations), default=0)


def with_overlaps(lines: list[Line]) -> list[Line]:
    def overlap_ms(line: Line) -> int:
        return covered(
            Span(max(line.span.start, other.span.start), min(line.span.end, other.span.end))
            for other in lines
            if other.speaker != line.speaker and other.span.overlap(line.span)
        )

    return [line._replace(overlap_ms=overlap_ms(line)) for line in lines]


def judge(files: list[Transcribed], cache: Path, tally: Tally) -> list[Fired]:
    lines = [line for file in files for line in file.lines]
    start = time.process_time()
    norms = norms_of(lines)
    read = [check_text(line, norms) for line in lines]
    tally.seconds["text"] += time.process_time() - start
    tally.segments["text"] += len(lines)

    plant_in_text(
        [line for line, fired in zip(lines, read, strict=True) if not fired], norms, tally
    )
    heard = [fired for file in files for fired in listen(file, cache, tally)]
    return [text + sound for text, sound in zip(read, heard, strict=True)]


def plant_in_text(lines: list[Line], norms: Norms, tally: Tally) -> None:
    others = random.Random(0).sample(lines, len(lines))
    for name, fault in TEXT_FAULTS.items():
        faulty = [
            line._replace(text=fault(line.text, other.text))
            for line, other in zip(lines, others, strict=True)
        ]
        tally.add(name, [check_text(line, norms) for line in faulty])


def opened(recording: Path, cache: Path) -> AbstractContextManager[Source]:
    return open_audio(recording, probe(recording), cache / digest(str(recording)))


def listen(file: Transcribed, cache: Path, tally: Tally) -> list[Fired]:
    spans = [line.span for line in file.lines]
    if file.recording is None:
        return [()] * len(spans)

    with opened(file.recording, cache) as source:
        start = time.process_time()
        heard = check_sound(source, spans, [None] * len(spans), spans)
        tally.seconds["sound"] += time.process_time() - start
        tally.segments["sound"] += len(spans)

        clean = [span for span, fired in zip(spans, heard, strict=True) if not fired]
        for span in clean[:100]:
            for name, fired in plant_in_sound(source, span):
                tally.add(name, fired)
    return heard


def plant_in_sound(source: Source, span: Span) -> Iterator[tuple[str, list[Fired]]]:
    third = span.length // 3
    for name, cut in {
        "Start a third late": Span(span.start + third, span.end),
        "End a third early": Span(span.start, span.end - third),
    }.items():
        yield name, check_sound(source, [cut], [None], [cut])

    samples = source.read(span, source.track.rate)
    samples /= peak(samples) or 1
    whole = Span(0, span.length)
    for name, track in {
        "6 dB past full scale": Overdriven(samples, source.track.rate, 2),
        "12 dB past full scale": Overdriven(samples, source.track.rate, 4),
        "20 dB past full scale": Overdriven(samples, source.track.rate, 10),
        "20 dB past, in one channel of two": Overdriven(samples, source.track.rate, 10, channels=2),
        "20 dB past, then turned down": Overdriven(samples, source.track.rate, 10, ceiling=0.5),
    }.items():
        overdriven = Source(replace(source.info, mix_channel=None), track)
        yield name, check_sound(overdriven, [whole], [None], [whole])


def print_table(heading: str, rows: dict[str, list[Fired]]) -> None:
    print(f"| {heading} | Segments | Marked | Review | Reject | Checks |\n{'|---' * 6}|")
    for name, results in rows.items():
        if not results:
            continue

        bands = Counter(band(fired, DEFAULTS) for fired in results)
        counts = (sum(map(bool, results)), bands["review"], bands["reject"])
        shares = " | ".join(f"{count} ({count / len(results):.1%})" for count in counts)
        checks = Counter(check for fired in results for check in fired).most_common()
        listed = ", ".join(f"{check} {count}" for check, count in checks)
        print(f"| {name} | {len(results)} | {shares} | {listed} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the segment checks.")
    parser.add_argument("data_folder", type=Path)
    collections = load(parser.parse_args().data_folder.resolve())

    tally = Tally()
    with TemporaryDirectory() as cache:
        found = {name: judge(files, Path(cache), tally) for name, files in collections.items()}

    print_table("Folder", found | {"All": [fired for each in found.values() for fired in each]})
    print_table("Planted fault", tally.planted)
    for kind, count in (+tally.segments).items():
        print(f"CPU time for {kind}: {tally.seconds[kind] / count * 1e6:.0f} µs a segment")


if __name__ == "__main__":
    main()
