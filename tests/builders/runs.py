"""Archives to train on, and runs whose network is left out where a test is about something else."""

from corpus.jobs import queue, sweeper
from corpus.models import Job, Release
from corpus.pipeline.training.settings import TrainingSettings
from experiments.runs import evaluations
from experiments.runs.clips import Shelf
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.runs.starting import Order, start_run

FEW_STEPS = TrainingSettings(steps=4, batch_size=2, dev_checks=2, threads=1)
WORDS = ["ngá", "mbóa", "tsúsu", "léwa", "bísí", "okoo", "ndzó", "swéngé"]


def lines_of(number):
    """Each session has a word of its own, in each of its lines."""
    word = WORDS[number]
    return [
        (500, 2100, f"{word} lédi bána bakóló"),
        (2600, 4400, f"wa áyéε ó {word} ya"),
        (5000, 6700, f"sωndω ásí {word} poo"),
    ]


def record(archive, sessions=5, collection="tales"):
    for number in range(sessions):
        archive.session(f"{collection}/{'abcdefgh'[number]}", {"tx@S1": lines_of(number)})


def order(**changes):
    source = changes.pop("source", None) or Source(Release.objects.latest("pk"))
    return Order(source, **{"model": "example/tiny", "settings": FEW_STEPS} | changes)


def sessions_in(run, split):
    return sorted(run.material.filter(split=split).values_list("session", flat=True))


def go_on(run, until=None, hears=lambda text: text[1:]):
    """Run its jobs, with files and lines in place of what a network would make."""
    worker = sweeper.register("test")
    while job := run.build.jobs.filter(state="waiting").order_by("pk").first():
        if job.kind == until:
            break
        if job.queue == "gpu":
            _stand_in(Run.objects.get(pk=run.pk), job.kind, hears)
        queue.perform(job.pk, worker)
    return Run.objects.get(pk=run.pk)


def finished_run(hears=lambda text: text[1:], **changes):
    run = go_on(start_run(order(**changes)), hears=hears)
    assert (run.state, run.build.message) == ("done", "")
    assert not Job.objects.filter(build=run.build).exclude(cause="")
    return run


def _stand_in(run, kind, hears):
    if kind == "train":
        run.made_folder.mkdir(parents=True, exist_ok=True)
        (run.made_folder / "model.safetensors").write_bytes(b"weights")
        curve = [{"step": 4, "loss": 1.5, "learning_rate": 1e-5, "dev_error": 0.5}]
        run.training = {"steps": 4, "batch_size": 2, "clips": 9, "step": 4, "curve": curve}
        run.training["is_finished"] = True
        run.save()
        return

    is_before = kind == "test-before"
    evaluation, is_new = run.evaluations.get_or_create(test_set="", is_before=is_before)
    if is_new:
        tested = [clip for clip in Shelf(run.work_folder).clips() if clip.split == "test"]
        lines = [evaluations.line_for(one, "" if is_before else hears(one.text)) for one in tested]
        evaluations.completing(evaluation, lines)()
