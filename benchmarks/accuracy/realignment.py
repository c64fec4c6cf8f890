"""Measure how well planted offsets, drifts and poor boundaries are found and corrected.

    python -m benchmarks.accuracy.realignment DATA_FOLDER [--model NAME] [--only files|lines]

Every annotation file under DATA_FOLDER that pairs with a recording is taken to be in time. Only its
times are changed, so each recording goes through the model once, into the cache of TIERCEL_HOME.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.accuracy.checks import load
from corpus.cache import stem_for
from corpus.pipeline.alignment.emissions import Emissions
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.digests import file_digest
from corpus.pipeline.realignment.boundaries import better_boundaries
from corpus.pipeline.realignment.hearing import RATE, Hearing, Line
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.realignment.whole_file import find_retiming
from corpus.pipeline.spans import Span, Timeline
from experiments.networks.checkpoints import find
from experiments.networks.listening import Listener

SETTINGS = RealignmentSettings()

PLANTED = {  # the correction that each needs
    "Offset of 0.5 s": [Retiming(500), Retiming(-500)],
    "Offset of 1 to 10 s": [Retiming(sign * ms) for ms in (1000, 3300, 10_000) for sign in (1, -1)],
    "Offset of 25 s": [Retiming(25_000), Retiming(-25_000)],
    "44.1 and 48 kHz": [Retiming(0, 48 / 44.1), Retiming(0, 44.1 / 48)],
    "25 and 29.97 frames a second": [Retiming(0, 29.97 / 25), Retiming(0, 25 / 29.97)],
    "Drift of 0.5%, with an offset of 2 s": [Retiming(2000, 1.005), Retiming(-2000, 0.995)],
}
SLOW_CLOCKS = {
    "Drift of 0.1%": [Retiming(0, 1.001), Retiming(0, 1 / 1.001)],
    "Drift of 0.02%": [Retiming(0, 1.0002), Retiming(0, 0.9998)],
}
MOVES = {  # of a line's start and its end
    "Start 0.3 s late": (300, 0),
    "Start 0.6 s late": (600, 0),
    "End 0.3 s early": (0, -300),
    "End 0.6 s early": (0, -600),
    "End 1.5 s late": (0, 1500),
    "Start 1.5 s early": (-1500, 0),
    "Both 0.6 s late": (600, 600),
}


@dataclass
class File:
    collection: str
    lines: list[Line]
    hearing: Hearing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--model", default="facebook/wav2vec2-base-960h")
    parser.add_argument("--only", choices=["files", "lines"])
    options = parser.parse_args()

    files = list(files_in(options.data, Listener(find(options.model))))
    if options.only != "lines":
        whole_files(files)
    if options.only != "files":
        single_lines(files)
    print(f"Processor time: {time.process_time():.0f} s")


def files_in(folder: Path, listener: Listener) -> Iterator[File]:
    for collection, files in load(folder).items():
        for file in files:
            if file.recording and file.lines:
                spell = listener.speller.spell
                lines = [Line(one.span, spell(one.text).tokens) for one in file.lines]
                lines.sort(key=lambda line: line.span)
                yield File(collection, lines, hearing_of(file.recording, listener))


def hearing_of(recording: Path, listener: Listener) -> Hearing:
    info, stem = probe(recording), stem_for(file_digest(recording))
    whole, opened = Span(0, info.duration_ms), partial(open_audio, recording, info, stem)
    with opened() as source:
        return in_memory(listener.emissions(opened, stem, whole, None), source.read(whole, RATE))


def in_memory(heard: Emissions, samples: Samples) -> Hearing:
    return Hearing(
        len(samples) * 1000 // RATE,
        emissions=lambda span, _: heard.within(span),
        samples=lambda span, _: samples[span.start * RATE // 1000 : span.end * RATE // 1000],
    )


def end_to_end(files: list[File]) -> File:
    """One long recording, in which a slow clock has time to show."""
    lines, frames, samples, now = [], [], [], 0
    for file in files:
        whole = Span(0, file.hearing.duration_ms // 1000 * 1000)
        heard = file.hearing.emissions(whole, None)
        frames.append(heard.log_probs)
        samples.append(file.hearing.samples(whole, None))
        lines += [one._replace(span=one.span.shifted(now)) for one in file.lines[:-1]]
        now += whole.end

    heard = Emissions(np.concatenate(frames), 0, heard.frame_ms)
    name = f"All of them end to end, {now // 60_000} minutes"
    return File(name, lines, in_memory(heard, np.concatenate(samples)))


def whole_files(files: list[File]) -> None:
    judged = [file for file in files if len(file.lines) >= SETTINGS.min_lines]
    alarms = sum(bool(find_retiming(one.lines, 0, one.hearing, SETTINGS)) for one in files)
    print(f"Untouched files: {alarms} alarms in {len(files)}, {len(judged)} with enough lines")

    others = zip(judged, judged[1:] + judged[:1], strict=True)
    wrong = [(one, other) for one, other in others if len(one.lines) != len(other.lines)]
    alarms = sum(bool(find_retiming(one.lines, 0, other.hearing, SETTINGS)) for one, other in wrong)
    print(f"Another recording's file: {alarms} proposals for {len(wrong)}")

    for collection in sorted({file.collection for file in judged}):
        plant([file for file in judged if file.collection == collection], PLANTED)
    plant([end_to_end(judged)], PLANTED | SLOW_CLOCKS)


def plant(files: list[File], faults: dict[str, list[Retiming]]) -> None:
    print(f"\n{files[0].collection}: found, and the worst boundary's error in ms (median, most)")
    for name, planted in faults.items():
        errors = [error_after(file, retiming) for file in files for retiming in planted]
        found = [error for error in errors if error is not None]
        figures = f"{np.median(found):4.0f} {max(found):4}" if found else ""
        print(f"  {name:40} {len(found):3} of {len(errors):3}  {figures}")


def error_after(file: File, planted: Retiming) -> int | None:
    """A file cannot hold a line that starts before zero, so such lines are left out."""
    pairs = [(line, planted.undone(line.span)) for line in file.lines]
    pairs = [(line, span) for line, span in pairs if span.start >= 0]
    written = [line._replace(span=span) for line, span in pairs]
    if not (found := find_retiming(written, 0, file.hearing, SETTINGS)):
        return None
    return max(distance(found.retiming.span(span), line.span) for line, span in pairs)


def single_lines(files: list[File]) -> None:
    untouched = defaultdict(list)
    moved = defaultdict(list)
    for file in files:
        spans = [line.span for line in file.lines]
        for index, line in enumerate(file.lines):
            near = spans[:index][-5:] + spans[index + 1 :][:5]
            better = better_boundaries(line, Timeline(near), file.hearing, SETTINGS)
            untouched[file.collection].append(better)
            alone = better_boundaries(line, Timeline([]), file.hearing, SETTINGS)
            untouched[f"{file.collection}, if no other line were annotated"].append(alone)

            for name, (start_by, end_by) in MOVES.items():
                span = Span(line.span.start + start_by, line.span.end + end_by)
                is_inside = span.start >= 0 and span.end <= file.hearing.duration_ms
                if span.length >= 500 and is_inside:
                    # A line that it now runs into counts as speech that nobody transcribed.
                    others = Timeline(one for one in near if not one.overlap(span))
                    better = better_boundaries(
                        line._replace(span=span), others, file.hearing, SETTINGS
                    )
                    moved[name].append(better and distance(better.span, line.span))

    print("\nUntouched lines: held back as clipped, and marked as slack")
    for collection, proposals in untouched.items():
        kinds = [better.is_clipped for better in proposals if better]
        print(f"  {collection:50} {sum(kinds):3} {kinds.count(False):3} of {len(proposals)}")

    print("\nMoved boundaries: found, and the distance from the annotator's in ms (median, 90%)")
    for name, errors in moved.items():
        found = [error for error in errors if error is not None]
        figures = "{:4.0f} {:4.0f}".format(*np.percentile(found, [50, 90])) if found else ""
        print(f"  {name:40} {len(found):4} of {len(errors):4}  {figures}")


def distance(one: Span, other: Span) -> int:
    return max(abs(one.start - other.start), abs(one.end - other.end))


if __name__ == "__main__":
    main()
