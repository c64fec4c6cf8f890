"""The side bar, and which archives need a build."""

from django.conf import settings
from django.http import HttpRequest

from corpus import builds
from corpus.gates import Role, visible_to
from corpus.models import Archive, Build
from review.queues import QUEUES


def navigation(request: HttpRequest) -> dict[str, object]:
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}

    context: dict[str, object] = {
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "queues": list(QUEUES),
        "is_steward": request.user.is_superuser or visible_to(request.user, Role.STEWARD).exists(),
    }

    if request.user.is_superuser:
        running = Build.objects.filter(state=Build.State.RUNNING, errand=None, title="")
        building = running.select_related("archive")
        idle = Archive.objects.exclude(pk__in=building.values("archive"))
        unbuilt = [(archive, builds.unbuilt_decisions(archive)) for archive in idle]
        context |= {"building": building, "unbuilt": [one for one in unbuilt if one[1]]}
    return context
