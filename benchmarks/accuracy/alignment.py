"""Measure how many swapped transcripts the alignment check finds, and how fast it scores.

    python -m benchmarks.accuracy.alignment DATA_FOLDER swaps [--cache FOLDER]
    python -m benchmarks.accuracy.alignment DATA_FOLDER speed [--cores N] [--lines N]

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/segments.csv.
"""

import argparse
import csv
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing import get_context
from multiprocessing.synchronize import Barrier
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import torch
from numpy.typing import NDArray

from corpus.pipeline.alignment import outliers
from corpus.pipeline.alignment.emissions import Emissions
from corpus.pipeline.alignment.scores import LineScore, score_line
from corpus.pipeline.alignment.settings import AlignmentSettings
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.digests import file_digest
from corpus.pipeline.spans import Span
from corpus.pipeline.text import fold
from experiments.networks.checkpoints import Checkpoint, find
from experiments.networks.listening import Listener

Flags = NDArray[np.bool_]

_TUNED_ON = ("mdw2015-33.flac", "mdw2015-35.flac")  # the method and its settings were chosen here
_TIMED = "mdw2015-20.flac"
_TURNS = 2

_scorer: "Scorer"  # in a worker


@dataclass(frozen=True)
class Line:
    path: Path
    span: Span
    text: str
    is_wrong: bool


class Scorer:
    """Tiercel's way, as its jobs go about it."""

    def __init__(self, listener: Listener, lines: Sequence[Line], folder: Path) -> None:
        self.listener, self.score = listener, cache(self._score)
        self._stem = cache(lambda path: folder / file_digest(path))
        self._info = cache(probe)
        self._others = defaultdict(list)
        for line in lines:
            self._others[line.path].append(listener.speller.spell(line.text).tokens)

    def _score(self, line: Line) -> LineScore:
        spelling = self.listener.speller.spell(line.text)
        return score_line(self.heard(line), spelling, self._others[line.path])

    def heard(self, line: Line) -> Emissions:
        stem = self._stem(line.path)
        source = partial(open_audio, line.path, self._info(line.path), stem)
        return self.listener.emissions(source, stem, line.span, None)


class PlainLoop(Scorer):
    """Each clip goes by itself through the model as transformers loads it."""

    def heard(self, line: Line) -> Emissions:
        rate = self.listener.rate
        start, stop = (ms * rate // 1000 for ms in line.span)
        samples, _ = soundfile.read(line.path, start=start, stop=stop, dtype="float32")
        return Emissions(self.listener.log_probs(samples), line.span.start, self.listener.frame_ms)


def load(data: Path) -> list[Line]:
    with (data / "truth/mboshi/segments.csv").open(encoding="utf-8", newline="") as file:
        return [
            Line(
                data / "archive/mboshi" / row["audio"],
                Span(round(float(row["start"]) * 1000), round(float(row["end"]) * 1000)),
                row["text"],
                row["swapped"] == "1",
            )
            for row in csv.DictReader(file)
        ]


def flags(lines: Sequence[Line], scores: Sequence[LineScore]) -> Flags:
    """With these lines as all that their language has."""
    fits, lengths = np.array([(one.fit, one.tokens) for one in scores], float).T
    held = np.zeros(len(lines), bool)
    if norm := outliers.norm_of(fits, lengths):
        bars = norm.bars(lengths, AlignmentSettings())
        for path in {line.path for line in lines}:
            own = np.array([line.path == path for line in lines])
            held[own], _ = outliers.held_back(fits[own], bars[own])
    return held


def swapped(lines: Sequence[Line], chosen: list[int], is_alike: bool) -> list[Line]:
    """The chosen lines exchange texts in pairs: at random, or with the nearest in length."""
    order = sorted(chosen, key=lambda at: len(lines[at].text)) if is_alike else chosen
    result = list(lines)
    for first, second in zip(order[::2], order[1::2], strict=False):
        if fold(lines[first].text) != fold(lines[second].text):
            result[first] = replace(lines[first], text=lines[second].text, is_wrong=True)
            result[second] = replace(lines[second], text=lines[first].text, is_wrong=True)
    return result


def trials(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    yield "The archive's own swaps", lines

    chance, good = random.Random(0), [line for line in lines if not line.is_wrong]
    for _ in range(5):
        for name, is_alike in (("at random", False), ("of like length", True)):
            chosen = chance.sample(range(len(good)), len(good) // 20)
            yield f"5% swapped, {name}", swapped(good, chosen, is_alike)

    most = chance.sample(range(len(good)), len(good) * 7 // 10)
    yield "70% swapped, of like length", swapped(good, most, is_alike=True)

    for path in sorted({line.path for line in good})[:3]:
        whole = [at for at, line in enumerate(good) if line.path == path]
        yield "One whole recording swapped", swapped(good, whole, is_alike=True)

    for start in range(0, len(good) - 12, 12):
        few = good[start : start + 12]
        yield "Languages of 12 lines, 2 swapped", swapped(few, chance.sample(range(12), 2), False)


def measure_swaps(checkpoint: Checkpoint, lines: list[Line], folder: Path) -> None:
    scorer = Scorer(Listener(checkpoint), lines, folder)
    counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for name, trial in trials(lines):
        held = flags(trial, list(map(scorer.score, trial)))
        for line, is_held in zip(trial, held.tolist(), strict=True):
            if line.path.name not in _TUNED_ON:
                counts[name][line.is_wrong, is_held] += 1

    print("| Trial | Swapped found | Good held back |\n|---|---|---|")
    for name, own in counts.items():
        shares = [(own[kind, True], own[kind, True] + own[kind, False]) for kind in (True, False)]
        cells = [f"{some:,} of {every:,} ({some / every:.1%})" for some, every in shares]
        print(f"| {name} | {' | '.join(cells)} |")


def measure_speed(checkpoint: Checkpoint, lines: list[Line], folder: Path, cores: int) -> None:
    """The loop gets a thread for each core, and Tiercel a worker. They take turns."""
    print(f"{len(lines)} lines, {sum(line.span.length for line in lines) / 1000:.0f} s of speech")

    sides = {"Plain loop": (PlainLoop, 1, cores), "Tiercel": (Scorer, cores, 1)}
    scores: dict[str, list[LineScore]] = defaultdict(list)
    seconds = {name: np.zeros(2) for name in sides}
    with ExitStack() as stack:
        pools, spawning = {}, get_context("spawn")
        for name, (kind, workers, threads) in sides.items():
            ready = spawning.Barrier(workers + 1)
            needs = (kind, checkpoint, lines, folder, threads, ready)
            pools[name] = stack.enter_context(spawning.Pool(workers, _get_ready, needs))
            ready.wait()

        for turn in _parts(lines, _TURNS):
            for name, pool in pools.items():
                started = time.perf_counter()
                for own, cpu_seconds in pool.map(_work, _parts(turn, sides[name][1])):
                    scores[name] += own
                    seconds[name][0] += cpu_seconds
                seconds[name][1] += time.perf_counter() - started

    for name, (cpu, wall) in seconds.items():
        held = np.flatnonzero(flags(lines, scores[name])).tolist()
        print(f"{name:12} {cpu:.1f} s of processor time  {wall:.1f} s of wall time  holds {held}")
    print(f"Swapped: {[at for at, line in enumerate(lines) if line.is_wrong]}")
    print("Ratio: {:.2f} CPU, {:.2f} wall".format(*seconds["Plain loop"] / seconds["Tiercel"]))


def _parts(lines: list[Line], count: int) -> list[list[Line]]:
    size = -(-len(lines) // count)
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def _get_ready(
    kind: type[Scorer],
    checkpoint: Checkpoint,
    lines: list[Line],
    folder: Path,
    threads: int,
    ready: Barrier,
) -> None:
    global _scorer
    torch.set_num_threads(threads)
    listener = Listener(checkpoint, is_exact=kind is PlainLoop)
    listener.log_probs(np.ones(listener.rate, np.float32))
    _scorer = kind(listener, lines, folder)
    ready.wait()


def _work(lines: list[Line]) -> tuple[list[LineScore], float]:
    started = time.process_time()
    return list(map(_scorer.score, lines)), time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("measure", choices=["swaps", "speed"])
    parser.add_argument("--model", default="facebook/wav2vec2-base-960h")
    parser.add_argument("--cache", type=Path, help="Keeps what the model heard, for `swaps`.")
    parser.add_argument("--cores", type=int, default=1, help="For each side of `speed`.")
    parser.add_argument("--lines", type=int, help="The most that `speed` scores.")
    options = parser.parse_args()

    torch.set_num_threads(1)
    checkpoint, lines = find(options.model), load(options.data)
    with TemporaryDirectory() as scratch:
        if options.measure == "speed":
            timed = [line for line in lines if line.path.name == _TIMED][: options.lines]
            measure_speed(checkpoint, timed, Path(scratch), options.cores)
        else:
            measure_swaps(checkpoint, lines, options.cache or Path(scratch))


if __name__ == "__main__":
    main()
