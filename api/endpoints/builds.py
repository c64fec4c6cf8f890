"""Starting, following and stopping builds."""

from datetime import datetime

from django import forms
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request

from api.bodies import fetched, shaped
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus import builds, models
from corpus.gates import sees_everything
from corpus.jobs import control, health, status, sweeper
from corpus.statistics.scope import choice_field, cleaned, id_field
from review import permissions

routes = Routes("Archives and builds")


class BuildForm(forms.Form):
    archive = id_field("An archive's id.")
    state = choice_field("How it stands.", *models.Build.State.values)


class Build(Struct):
    """One with a `recording_id` only finds that recording's turns."""

    id: int
    archive_id: int
    recording_id: int | None
    release_id: int | None
    state: str
    is_paused: bool
    message: str
    notes: list[str]
    started_at: datetime
    ended_at: datetime | None


class Step(Struct):
    label: str
    done: float
    total: int


class Pace(Struct):
    label: str
    jobs_left: int
    jobs_a_minute: float
    ms_left: int


class Progress(Build):
    steps: list[Step]
    paces: list[Pace]


class Worker(Struct):
    host: str
    pid: int
    device: str
    queues: list[str]
    doing: str | None


class Failure(Struct):
    build_id: int
    label: str
    cause: str
    jobs: int
    most_tries: int


class SetAside(Struct):
    """A file that the next build will try again."""

    archive_id: int
    path: str
    fault: str


class Jobs(Struct):
    broker_answers: bool
    workers: list[Worker]
    failures: list[Failure]
    set_aside: list[SetAside]


@routes("POST /archives/<id:pk>/builds/", status=202)
def start_build(request: Request, pk: int) -> Progress:
    """Build an archive's main release, unless a build of it is running. For admins."""
    archive = permissions.archive(request.user, pk)
    running = builds.running_on(archive)
    return progress_of(running or builds.start_build(archive))


@routes("GET /builds/", BuildForm, PageForm)
def list_builds(request: Request) -> Page[Build]:
    """All builds for an admin, and for anyone else those that they asked for."""
    asked = {name: one for name, one in cleaned(BuildForm(request.query_params)).items() if one}
    chosen = _builds(request).filter(**asked)
    return by_id(request, chosen, lambda rows: fetched(rows, Build, recording_id="errand"))


@routes("GET /builds/<id:pk>/")
def get_build(request: Request, pk: int) -> Progress:
    """How far a build has come."""
    return progress_of(get_object_or_404(_builds(request), pk=pk))


@routes("POST /builds/<id:pk>/stop/")
def stop_build(request: Request, pk: int) -> Progress:
    """Stop a build. The next one picks up from there."""
    found = get_object_or_404(_builds(request), pk=pk)
    builds.cancel_build(found)
    return progress_of(found)


@routes("POST /builds/<id:pk>/pause/")
def pause_build(request: Request, pk: int) -> Progress:
    """Let its running jobs finish, and start no more. For admins."""
    control.pause(found := _for_admin(request, pk))
    return progress_of(found)


@routes("POST /builds/<id:pk>/resume/")
def resume_build(request: Request, pk: int) -> Progress:
    """Go on with a paused build. For admins."""
    control.resume(found := _for_admin(request, pk))
    return progress_of(found)


@routes("POST /builds/<id:pk>/retry/", status=202)
def retry_build(request: Request, pk: int) -> Progress:
    """Start a build that keeps the finished work, and tries again what failed. For admins."""
    return progress_of(control.try_again(_for_admin(request, pk)))


@routes("GET /jobs/")
def get_jobs(request: Request) -> Jobs:
    """The workers, and what has failed. For admins."""
    permissions.admin(request.user)
    return Jobs(
        broker_answers=health.broker_answers(),
        workers=[
            shaped(one.worker, Worker, doing=one.job and one.job.title)
            for one in status.activities()
        ],
        failures=[shaped(one, Failure) for one in status.failures()],
        set_aside=[shaped(one, SetAside) for one in status.set_aside()],
    )


def progress_of(build: models.Build) -> Progress:
    build.refresh_from_db()
    return shaped(
        build,
        Progress,
        recording_id=build.errand_id,
        steps=builds.progress(build),
        paces=status.paces(build, sweeper.live_workers()),
    )


def _builds(request: Request) -> QuerySet[models.Build]:
    if sees_everything(request.user):
        return models.Build.objects.filter(title="")
    return models.Build.objects.filter(order__author=permissions.author(request.user))


def _for_admin(request: Request, pk: int) -> models.Build:
    permissions.admin(request.user)
    return get_object_or_404(_builds(request), pk=pk)
