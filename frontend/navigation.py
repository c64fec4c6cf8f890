"""The side bar: how much waits in each queue, and which archives need a build."""

from django.conf import settings
from django.http import HttpRequest

from corpus import builds
from corpus.gates import Role, visible_to
from corpus.models import Archive, Build
from review import oversight
from review.queues import QUEUES


def navigation(request: HttpRequest) -> dict[str, object]:
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}

    collections = visible_to(request.user)
    waiting = {name: queue.count(collections) for name, queue in QUEUES.items()}
    context: dict[str, object] = {
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "waiting": waiting,
        "questions": oversight.questions(collections).count(),
        "disagreements": oversight.disagreements(collections).count(),
        "is_steward": request.user.is_superuser or visible_to(request.user, Role.STEWARD).exists(),
    }

    if request.user.is_superuser:
        building = Build.objects.filter(state=Build.State.RUNNING, errand=None).select_related(
            "archive"
        )
        idle = Archive.objects.exclude(pk__in=building.values("archive"))
        unbuilt = [(archive, builds.unbuilt_decisions(archive)) for archive in idle]
        context |= {"building": building, "unbuilt": [one for one in unbuilt if one[1]]}
    return context
