"""The releases that builds made."""

from typing import Any

from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus import accounting, home
from corpus.models import Release
from frontend.pages import admin


def releases(request: HttpRequest) -> HttpResponse:
    admin(request)
    sums = _with_sums().select_related("archive").defer("manifest")
    return render(request, "releases.html", {"releases": sums.order_by("-pk")[:200]})


def release(request: HttpRequest, pk: int) -> HttpResponse:
    admin(request)
    found = get_object_or_404(_with_sums(), pk=pk)
    earlier = _with_sums().filter(archive=found.archive_id, version=found.version - 1).first()
    splits = found.shards.values("language", "subset", "split").order_by(
        "language", "subset", "-split"
    )
    context = {
        "release": found,
        "earlier": earlier,
        "more_clips": found.clips - earlier.clips if earlier else 0,
        "is_latest": not found.archive.releases.filter(version__gt=found.version).exists(),
        "splits": splits.annotate(clips_in=Sum("clips"), ms_in=Sum("ms")),
        "train_only": accounting.train_only_languages(found),
        "settings_file": home.settings_file(),
        "decisions": accounting.decisions_new_in(found).select_related("author")[:200],
    }
    return render(request, "release.html", context)


def _with_sums() -> QuerySet[Any]:
    return Release.objects.annotate(clips=Sum("shards__clips"), ms=Sum("shards__ms"))
