"""Time Tiercel's training or transcription beside stock transformers, on the same clips and cores.

    python -m benchmarks.recognition train RELEASE --model NAME [--clips 32] [--batch-size 16]
    python -m benchmarks.recognition transcribe RELEASE --model FOLDER [--session NAME]

The sides take turns, for `--rounds` rounds. Neither is timed while it loads or saves its model.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from benchmarks.recognition import stock
from benchmarks.recognition.clips import clips_of
from benchmarks.recognition.clock import Times, now
from corpus.pipeline.scoring.errors import count
from corpus.pipeline.training.settings import DecodingSettings, TrainingSettings
from experiments.networks.checkpoints import find
from experiments.networks.recognisers.families import is_whisper
from experiments.networks.recognisers.fine_tuning import recipe_for
from experiments.networks.recognisers.recogniser import load_recogniser, transcribe
from experiments.networks.training.examples import Example
from experiments.networks.training.loop import train
from experiments.networks.training.progress import Progress
from experiments.networks.training.task import Task

Result = tuple[str, Times, list[str]]  # a side, its time, and what it wrote


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["train", "transcribe"])
    parser.add_argument("release", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--session", help="Take clips from this one only.")
    parser.add_argument("--clips", type=int, default=32)
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--frozen-layers", type=int, default=0, help="For CTC, on both sides.")
    parser.add_argument("--kept-layers", type=int, help="For CTC, on both sides.")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()

    torch.set_num_threads(given.threads)
    examples = clips_of(given.release, given.session, given.clips)
    sides = _training if given.work == "train" else _transcription

    times: dict[str, Times] = defaultdict(Times)
    texts = {}
    for _ in range(given.rounds):
        for side, taken, written in sides(given, examples):
            times[side] += taken
            texts[side] = written

    seconds = sum(example.seconds for example in examples)
    print(f"{given.model}: {len(examples)} clips, {seconds:.0f} s. For each second of sound:")
    for side, taken in times.items():
        wall, processor = (one / seconds / given.rounds for one in (taken.wall, taken.processor))
        score = f"  CER {_cer(examples, texts[side]):.1%}" if texts[side] else ""
        print(f"{side:32} {processor:.3f} s of processor time  {wall:.3f} s of wall time{score}")


def _training(given: argparse.Namespace, examples: list[Example]) -> Iterator[Result]:
    checkpoint = find(given.model)
    settings = TrainingSettings(
        epochs=2,
        batch_size=given.batch_size,
        frozen_layers=given.frozen_layers,
        kept_layers=given.kept_layers,
        threads=given.threads,
    )
    arguments = str(checkpoint.folder), examples, settings
    if is_whisper(checkpoint):
        yield "Seq2SeqTrainer", stock.train_whisper(*arguments), []
    else:
        yield "Trainer", stock.train_ctc(*arguments, is_sorted=False), []

    recipe, marks = recipe_for(checkpoint), []

    def make_task(*arguments: Any) -> Task:
        task = recipe.make_task(*arguments)
        marks.append(now())
        return task

    def watch(progress: Progress) -> bool:
        if progress.step in (progress.steps // 2, progress.steps):
            marks.append(now())
        return True

    with tempfile.TemporaryDirectory() as folder:
        timed = replace(recipe, make_task=make_task)
        train(timed, examples, [], Path(folder), settings, "cpu", watch=watch)
    yield "Tiercel, first epoch", marks[1] - marks[0], []
    yield "Tiercel, later epochs", marks[2] - marks[1], []

    if not is_whisper(checkpoint):
        yield "Trainer, sorted by length", stock.train_ctc(*arguments, is_sorted=True), []


def _transcription(given: argparse.Namespace, examples: list[Example]) -> Iterator[Result]:
    folder = str(find(given.model).folder)
    texts, taken = stock.transcribe(folder, examples, 1)
    yield "pipeline", taken, texts

    recogniser, began = load_recogniser(folder, "cpu"), now()
    texts = [
        one.text for one in transcribe(recogniser, examples, DecodingSettings(), given.threads)
    ]
    yield "Tiercel", now() - began, texts

    texts, taken = stock.transcribe(folder, examples, given.batch_size)
    yield f"pipeline, in batches of {given.batch_size}", taken, texts


def _cer(examples: list[Example], texts: list[str]) -> float:
    counts = [count(one.text, text) for one, text in zip(examples, texts, strict=True)]
    return sum(one.char_errors for one in counts) / sum(one.chars for one in counts)


if __name__ == "__main__":
    main()
