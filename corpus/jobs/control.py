"""Pausing a build, and trying again what failed in one."""

from django.db import transaction

from corpus import builds
from corpus.models import Build, Job


@transaction.atomic
def pause(build: Build) -> None:
    """Jobs that are running finish, and no more start."""
    if Build.objects.filter(pk=build.pk, state=Build.State.RUNNING).update(is_paused=True):
        build.jobs.filter(state=Job.State.WAITING).update(state=Job.State.PAUSED, sent_at=None)


@transaction.atomic
def resume(build: Build) -> None:
    Build.objects.filter(pk=build.pk).update(is_paused=False)
    build.jobs.filter(state=Job.State.PAUSED).update(state=Job.State.WAITING)


@transaction.atomic
def try_again(build: Build) -> Build:
    """A new build keeps the finished work, and gives fresh tries to whatever was set aside."""
    if build.title:
        return builds.reopen(build)
    if build.errand:
        return builds.start_errand(build.errand)

    return builds.running_on(build.archive) or builds.start_again(build)
