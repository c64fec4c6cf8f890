"""How far an order for drafts has come, and how long its present step will take."""

from dataclasses import dataclass

from django.db.models import Count, Sum
from django.utils import timezone

from corpus import builds
from corpus.models import Build, Job, Language
from experiments.drafts.models import Drafting

RELEASING, TRAINING, DRAFTING = "releasing", "training", "drafting"
PHASES = {
    RELEASING: "Bringing the release up to date",
    TRAINING: "Training a model",
    DRAFTING: "Drafting",
}


@dataclass(frozen=True)
class Standing:
    phase: str
    steps: list[builds.Step]
    ms_left: int | None  # in the step that is under way, once that is known
    is_paused: bool


def latest_drafting(language: Language) -> Drafting | None:
    return language.draftings.select_related("build__after", "run__build").order_by("pk").last()


def standing_of(drafting: Drafting) -> Standing:
    """Of one that is running."""
    own, awaited = drafting.build, drafting.build.after
    if awaited and awaited.state == Build.State.RUNNING:
        active, phase = awaited, RELEASING if awaited.archive_id else TRAINING
    else:
        phases = {"bring-release": RELEASING, "choose-model": TRAINING}
        active, phase = own, phases.get(own.stages[own.stage], DRAFTING)

    training = drafting.run.progress if drafting.run and phase == TRAINING else None
    is_training = training and not training.is_finished
    seconds = training.seconds_left if training and is_training else _seconds_left(active)
    ms_left = None if seconds is None else round(1000 * seconds)
    return Standing(phase, builds.progress(active), ms_left, own.is_paused or active.is_paused)


def _seconds_left(build: Build) -> float | None:
    """From the pace of its present kind of job, which may have only one."""
    running = list(build.jobs.filter(state=Job.State.RUNNING).exclude(started_at=None))
    if not running:
        return None

    alike = build.jobs.filter(kind=running[0].kind).exclude(state=Job.State.ABANDONED)
    ended = alike.filter(state=Job.State.DONE).aggregate(
        jobs=Count("pk"), spent=Sum("seconds", default=0)
    )
    now = timezone.now()
    spent = ended["spent"] + sum((now - (job.started_at or now)).total_seconds() for job in running)
    done = ended["jobs"] + sum(job.share_done for job in running)
    return spent / done * (alike.count() - done) / len(running) if done else None
