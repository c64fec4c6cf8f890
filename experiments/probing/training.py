"""The job that trains a probe's networks, one after another."""

import shutil
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.probing.settings import FILTERBANK, ProbeSettings
from corpus.pipeline.probing.tasks import Head, heads_for
from corpus.pipeline.splits import DEV, TRAIN
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.checkpoints import find
from experiments.networks.probe.encoders import Encoder
from experiments.networks.probe.task import recipe_for
from experiments.networks.training import loop
from experiments.networks.training.examples import Example
from experiments.networks.training.machine import torch_device
from experiments.networks.training.progress import Progress
from experiments.networks.training.run_folder import RunFolder
from experiments.probing.choosing import options_of
from experiments.runs import gate
from experiments.runs.clips import Clip, Shelf
from experiments.runs.models import Run
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice
from experiments.runs.working import store_progress, store_versions, watcher, working_on

_MOST_POINTS = 800


def train(job: Job) -> Commit:
    run = run_of(job)
    if run.finished_at or (run.progress and run.progress.is_finished):
        return lambda: None

    turn = Slice(job, is_barred=lambda: gate.why_barred(run), seconds=float("inf"))
    with working_on(run):
        progress = _train_heads(job, run, turn)

    def commit() -> None:
        store_progress(run, progress)
        store_versions(run)

    return commit if progress.is_finished else turn.again(progress.step / progress.steps, commit)


def encoder_of(run: Run) -> Encoder:
    checkpoint = None if run.model == FILTERBANK else find(run.first_weights)
    if checkpoint and options_of(run).weights not in ("", checkpoint.identity):
        raise Refusal(f"The files of {run.model_name} have changed. Start a new probe.")
    return Encoder(checkpoint, torch_device(run.device))


def heads_of(run: Run, clips: Sequence[Clip]) -> list[Head]:
    languages = {clip.language for clip in clips if clip.split == TRAIN}
    if not languages:
        raise Refusal("All of its training clips have been removed. Start a new probe.")
    return heads_for(options_of(run).tasks, languages)


def _train_heads(job: Job, run: Run, turn: Slice) -> Progress:
    """One slice. A head that is finished already is passed at once."""
    shelf, options, encoder = Shelf(run.work_folder), options_of(run), encoder_of(run)
    settings = msgspec.convert(run.settings, TrainingSettings)
    own = ProbeSettings(**{name: run.options[name] for name in ProbeSettings.__struct_fields__})
    clips = sorted(shelf.clips(), key=lambda clip: clip.id)
    features = run.training_folder / "features"  # which goes when a removal undoes the training

    pools = defaultdict(list)
    for clip in clips:
        pools[clip.language, clip.split].append(shelf.example(clip))

    def examples(head: Head, split: str) -> list[Example]:
        return [example for code in head.languages for example in pools[code, split]]

    heads = heads_of(run, clips)
    sizes = {head: len(examples(head, TRAIN)) for head in heads}
    steps = {head: head.steps(sizes[head], options.minutes, settings) for head in heads}
    done = Progress(sum(steps.values()), settings.batch_size or 1, sum(sizes.values()))

    ends_at = time.monotonic() + run.slice_seconds
    for head in heads:
        progress = loop.train(
            recipe_for(encoder, head, own, features),
            examples(head, TRAIN),
            examples(head, DEV),
            run.training_folder / head.name,
            msgspec.structs.replace(settings, steps=steps[head]),
            run.device,
            ends_at - time.monotonic(),
            watcher(job, run, turn, partial(_joined, done)),
        )
        done = _joined(done, progress)
        if not progress.is_finished:
            return done

    _gather(run.made_folder, [RunFolder(run.training_folder / one.name).model for one in heads])
    shutil.rmtree(features, ignore_errors=True)
    return replace(done, is_finished=True)


def _joined(done: Progress, own: Progress) -> Progress:
    """The run's progress, with one more head's. Their curves lie end to end."""
    curve = [*done.curve, *(replace(one, step=done.step + one.step) for one in own.curve)]
    if len(curve) > _MOST_POINTS:
        curve = curve[::-2][::-1]
    return replace(
        done,
        step=done.step + own.step,
        curve=tuple(curve),
        best_step=done.step + own.best_step,
        best_error=own.best_error,
        seconds=done.seconds + own.seconds,
    )


def _gather(made: Path, folders: list[Path]) -> None:
    with writing(made):
        for folder in folders:
            shutil.copytree(folder, made, dirs_exist_ok=True)
