"""Who may see, start and change runs."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from corpus.gates import Role, sees_everything, visible_to
from corpus.models import Recording, Release, User
from corpus.releasing.downloads import releases_for
from experiments.runs.models import Evaluation, Line, Run
from experiments.runs.tasks import TASKS


def runs_for(user: User | AnonymousUser, role: Role = Role.VIEWER) -> QuerySet[Run]:
    """With that role on all of its release, and on whatever else it learnt from.

    A run on a folder from elsewhere, and any that comes of one, is for admins alone.
    """
    runs = Run.objects.select_related("build")
    if sees_everything(user):
        return runs

    learnt = Run.collections.through.objects.filter(run=OuterRef("pk"))
    others = learnt.exclude(collection__in=visible_to(user, role))
    own = runs.filter(~Exists(others), release__in=releases_for(user, role), is_foreign=False)
    if role >= Role.STEWARD:
        return own
    return own.filter(Q(is_private=False) | Q(pk__in=runs_for(user, Role.STEWARD).values("pk")))


def runs_with_models(user: User | AnonymousUser) -> QuerySet[Run]:
    making = [name for name, task in TASKS.items() if task.card]
    return runs_for(user).filter(build__isnull=False, task__in=making)


def steered_by(user: User | AnonymousUser, pk: int) -> Run:
    """To pause, stop, resume or delete. What someone may not see is not found."""
    run = get_object_or_404(runs_for(user), pk=pk)
    if not runs_for(user, Role.STEWARD).filter(pk=pk).exists():
        raise PermissionDenied("That takes the role of steward on all of the run's collections.")
    return run


def release_to_run_on(user: User | AnonymousUser, pk: int) -> Release:
    release = get_object_or_404(releases_for(user), pk=pk)
    if not releases_for(user, Role.STEWARD).filter(pk=pk).exists():
        raise PermissionDenied(
            "That takes the role of steward on all of the release's collections."
        )
    return release


def lines_for(user: User | AnonymousUser, evaluation: Evaluation) -> QuerySet[Line]:
    """Of a run that they may see. A recording may have moved to another collection since."""
    if sees_everything(user):
        return evaluation.lines.all()

    theirs = Recording.objects.filter(session__collection__in=visible_to(user))
    return evaluation.lines.filter(Exists(theirs.filter(key=OuterRef("recording_key"))))
