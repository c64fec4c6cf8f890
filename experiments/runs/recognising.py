"""The jobs that run a recogniser: testing it, training it, and testing it again."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import msgspec

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import Refusal
from corpus.pipeline.splits import TEST
from corpus.pipeline.training.settings import DecodingSettings
from experiments import extra
from experiments.networks.checkpoints import find
from experiments.networks.training.examples import Example
from experiments.runs import evaluations, gate, outside
from experiments.runs.clips import Shelf
from experiments.runs.models import Evaluation, Line, Run
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice
from experiments.runs.working import train_slice, working_on

if TYPE_CHECKING:
    from experiments.networks.training.task import Recipe

Clip = TypeVar("Clip", bound=evaluations.Reference)

_MOST_LINES_A_JOB = 5000  # which are stored in one transaction


def test_before(job: Job) -> Commit:
    run = run_of(job)
    return _test_own(job, run, run.first_weights, is_before=True)


def test_after(job: Job) -> Commit:
    run = run_of(job)
    return _test_own(job, run, str(run.made_folder), is_before=False)


def train(job: Job) -> Commit:
    def recipe_of(run: Run, examples: Sequence[Example]) -> "Recipe":
        from experiments.networks.recognisers.fine_tuning import recipe_for

        return recipe_for(find(run.first_weights))

    return train_slice(job, recipe_of)


def test_outside(job: Job) -> Commit:
    evaluation = Evaluation.objects.select_related("run").get(build=job.build_id)
    if evaluation.is_complete:
        return lambda: None

    run = evaluation.run
    gate.require_usable(run)
    extra.require("Testing a model")
    examples = outside.hearable(evaluation)
    return _test(job, evaluation, str(run.model_folder), list(examples), examples.__getitem__)


def _test_own(job: Job, run: Run, model: str, is_before: bool) -> Commit:
    evaluation, _ = run.evaluations.get_or_create(test_set="", is_before=is_before)
    if evaluation.is_complete:
        return lambda: None

    with working_on(run):
        shelf = Shelf(run.work_folder)
        clips = [clip for clip in shelf.clips() if clip.split == TEST]
        if not clips:
            raise Refusal("All of its test clips have been removed. Start a new run.")
        return _test(job, evaluation, model, clips, shelf.example)


def _test(
    job: Job,
    evaluation: Evaluation,
    model: str,
    clips: Sequence[Clip],
    example_of: Callable[[Clip], Example],
) -> Commit:
    from experiments.networks.recognisers.recogniser import load_recogniser, transcribe

    run = evaluation.run
    done = set(evaluation.lines.values_list("clip_id", flat=True))
    left = [clip for clip in clips if clip.id not in done]

    turn, lines = Slice(job, is_barred=lambda: gate.why_barred(run)), list[Line]()
    transcripts = transcribe(
        load_recogniser(model, device=run.device),
        map(example_of, left),
        msgspec.convert(run.decoding, DecodingSettings),
        threads=run.settings.get("threads"),
    )
    for clip, transcript in zip(left, transcripts, strict=True):
        lines.append(evaluations.line_for(clip, transcript.text))
        queue.report(job, len(done) + len(lines), len(clips))
        if len(lines) == _MOST_LINES_A_JOB or turn.is_over():
            break

    if len(lines) < len(left):
        share = (len(done) + len(lines)) / len(clips)
        return turn.again(share, lambda: evaluations.add_lines(evaluation, lines))
    return evaluations.completing(evaluation, lines)
