"""The side bar: how much waits in each queue, and which archives need a build."""

from django.http import HttpRequest

from corpus.gates import visible_to
from corpus.models import Archive, Build
from review import queues


def navigation(request: HttpRequest) -> dict[str, object]:
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}

    collections = visible_to(request.user)
    waiting = {
        "tiers": queues.tiers(collections).count(),
        "segments": queues.segments(collections).count(),
        "pairings": queues.pairings(collections).count(),
        "versions": queues.versions(collections).count(),
        "quality": queues.borderline(collections).count(),
        "languages": len(queues.languages(collections)),
    }
    context: dict[str, object] = {"waiting": waiting}

    if request.user.is_superuser:
        building = Build.objects.filter(state=Build.State.RUNNING, errand=None).select_related(
            "archive"
        )
        idle = Archive.objects.exclude(pk__in=building.values("archive"))
        unbuilt = [(archive, queues.unbuilt_decisions(archive)) for archive in idle]
        context |= {"building": building, "unbuilt": [one for one in unbuilt if one[1]]}
    return context
