"""The job that tests a probe's networks. Each measure is an evaluation, with a line for a clip."""

from collections.abc import Mapping

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.tasks import MEASURES, Measure
from corpus.pipeline.splits import TEST
from experiments.networks.probe.network import Answer
from experiments.networks.probe.testing import answers_to
from experiments.networks.training.machine import thread_count, threads_set
from experiments.probing.training import encoder_of, heads_of
from experiments.runs import evaluations, gate
from experiments.runs.clips import Clip, Shelf
from experiments.runs.models import Evaluation, Line, Run
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice
from experiments.runs.working import working_on

_MOST_CLIPS_A_JOB = 1000  # whose lines are stored in one transaction


def test(job: Job) -> Commit:
    run = run_of(job)
    if run.finished_at or run.evaluations.filter(is_complete=True).exists():
        return lambda: None

    with working_on(run):
        return _test(job, run)


def _test(job: Job, run: Run) -> Commit:
    shelf = Shelf(run.work_folder)
    every = sorted(shelf.clips(), key=lambda clip: (clip.language, clip.id))
    heads = heads_of(run, every)
    languages = {code for head in heads for code in head.languages}
    clips = [clip for clip in every if clip.split == TEST and clip.language in languages]
    if not clips:
        raise Refusal("All of its test clips have been removed. Start a new probe.")

    tasks = {head.task for head in heads}
    tests = {one: _evaluation(run, one) for one in MEASURES if one.task in tasks}
    done = set(Line.objects.filter(evaluation__run=run).values_list("clip_id", flat=True))
    left = [clip for clip in clips if clip.id not in done]

    turn = Slice(job, is_barred=lambda: gate.why_barred(run))
    lines: dict[Measure, list[Line]] = {measure: [] for measure in tests}
    answers = answers_to(map(shelf.example, left), encoder_of(run), heads, run.made_folder)
    tested = len(clips) - len(left)
    with threads_set(thread_count(run.settings["threads"])):
        for clip, by_task in zip(left[:_MOST_CLIPS_A_JOB], answers, strict=False):
            for measure, own in lines.items():
                own.append(_line(clip, measure, by_task))
            tested += 1
            queue.report(job, tested, len(clips))
            if turn.is_over():
                break

    is_last = tested == len(clips)
    endings = [evaluations.completing(tests[one], own) for one, own in lines.items() if is_last]

    def add_lines() -> None:
        for measure, own in lines.items():
            evaluations.add_lines(tests[measure], own)

    def complete() -> None:
        for ending in endings:
            ending()

    return complete if is_last else turn.again(tested / len(clips), add_lines)


def _evaluation(run: Run, measure: Measure) -> Evaluation:
    return run.evaluations.get_or_create(part=measure.part, is_of_languages=measure.is_accuracy)[0]


def _line(clip: Clip, measure: Measure, by_task: Mapping[str, Answer]) -> Line:
    answer = by_task[measure.task]
    line = evaluations.line_for(clip, answer.text)
    if measure.is_accuracy:
        line.reference, line.hypothesis = clip.language, answer.language
        line.char_errors = line.word_errors = int(answer.language != clip.language)
        line.chars = line.words = 1
    return line
