"""The pseudo-label experiment: retraining with the surest quarter, half, and so on."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from corpus import builds
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.pseudo_labels import PERCENTS
from corpus.pipeline.subsets import UNLABELLED
from experiments import extra
from experiments.drafts.models import Arm, PseudoLabel, Trial
from experiments.drafts.ordering import checked_changes
from experiments.networks.recognisers.transcripts import Doubt
from experiments.runs import gate, starting
from experiments.runs.models import Run
from experiments.runs.sources import Source

_STAGES = ["plan-labels", "start-retraining", "finish-errand"]


def start_trial(
    user: User,
    run: Run,
    percents: Sequence[int] = PERCENTS,
    changes: Mapping[str, object] = {},
    is_continued: bool = False,
) -> Trial:
    """Asking again in the same words takes up the earlier trial, and keeps its finished runs."""
    if why := why_not(run):
        raise Refusal(why)
    if not percents or not all(1 <= percent <= 100 for percent in percents):
        raise Refusal("Give at least one share to keep, as a percentage from 1 to 100.")

    wishes = {"changes": checked_changes(changes), "is_continued": is_continued}
    starting.settings_from(run.settings | run.decoding | checked_changes(changes))

    with transaction.atomic():
        alike = (
            one
            for one in run.trials.all()
            if (one.changes, one.is_continued) == (*wishes.values(),)
        )
        trial = next(alike, None) or Trial(run=run, author=user, **wishes)
        if not trial.pk or builds.has_ended(trial.build):
            title = f"Pseudo-labels for run {run.pk}"
            ended = Build.objects.filter(pk=trial.build_id)
            trial.build = builds.start(Build(title=title, stages=_STAGES))
            trial.save()
            ended.delete()

        for percent in percents:
            Arm.objects.get_or_create(trial=trial, percent=percent)
    return trial


def why_not(run: Run) -> str:
    """What keeps a run from being tried with pseudo-labels. Empty if nothing does."""
    if not extra.is_installed():
        return f"Pseudo-labels need the `ml` extra, which is not installed. {extra.HOW_TO_ADD}"
    if why := gate.why_unusable(run):
        return f"The model of run {run.pk} cannot be used. {why}"

    try:
        has_clips = bool(Source.of(run).shards(run.languages, UNLABELLED))
    except Refusal as refusal:
        return str(refusal)
    return "" if has_clips else "Its release has no unlabelled clips in its languages."


@transaction.atomic
def stop_trial(trial: Trial) -> None:
    for build in builds_of(trial):
        builds.cancel_build(build)


def builds_of(trial: Trial) -> list[Build]:
    arms = Build.objects.filter(run__arm__trial=trial).order_by("pk")
    return [Build.objects.get(pk=trial.build_id), *arms]


def usable_labels(run: Run) -> QuerySet[PseudoLabel]:
    """An unlikely text stays, for its confidence ranks it. Silence and loops teach nothing."""
    return run.pseudo_labels.exclude(doubt__in=[Doubt.NO_SPEECH, Doubt.REPETITIVE]).exclude(text="")


def start_retraining(job: Job) -> Commit:
    trial = job.build.trial
    if not usable_labels(trial.run).exists():
        raise Refusal(
            "There is nothing to learn from: each unlabelled clip is in a session that is held "
            "out or may not be trained on, or the model wrote nothing for it."
        )

    def commit() -> None:
        for arm in trial.arms.select_related("run__build").order_by("percent"):
            if not arm.run:
                arm.run = starting.start_run(_order(trial, arm.percent))
                arm.save()
            elif arm.run.state in ("stopped", "failed"):
                starting.resume(arm.run)

    return commit


def _order(trial: Trial, percent: int) -> starting.Order:
    parent = trial.run
    settings, decoding = starting.settings_from(parent.settings | parent.decoding | trial.changes)
    return starting.Order(
        source=Source.of(parent),
        model="" if trial.is_continued else parent.model,
        languages=parent.languages,
        settings=settings,
        decoding=decoding,
        parent=parent,
        name=f"{parent.name[:150]}, with {percent}% of its pseudo-labels",
        author=trial.author,
        device=parent.device,
        slice_seconds=parent.slice_seconds,
        before=["plan-pseudo-labels"],
    )
