"""Where every hour of each archive went, and the files that could not be used."""

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from corpus import accounting, home
from corpus.catalogue import sheets
from corpus.gates import visible_to
from corpus.models import Archive, Build
from corpus.removal.folders import holding_removed_clips
from corpus.statistics.portraits import visible_archives
from corpus.statistics.scope import NO_LANGUAGE, Scope
from experiments.alignment.choice import aligner_for
from review import oversight, permissions


def overview(request: HttpRequest) -> HttpResponse:
    archives = list(visible_archives(request.user).order_by("-pk"))
    shown = [one for one in archives if one == archives[0] or not _was_a_slip(one)]
    context = {
        "archives": [_of(one, request) for one in shown],
        "folders_behind": holding_removed_clips() if request.user.is_superuser else [],
    }
    return render(request, "overview.html", context)


def waiting(request: HttpRequest) -> HttpResponse:
    """The side bar's counts, which no page waits for."""
    return JsonResponse(oversight.waiting_counts(visible_to(request.user)))


def files(request: HttpRequest) -> HttpResponse:
    permissions.admin(request.user)
    archives = [(one, accounting.file_problems(one)) for one in Archive.objects.order_by("-pk")]
    return render(request, "files.html", {"archives": [one for one in archives if one[1]]})


def _was_a_slip(archive: Archive) -> bool:
    """A folder that was built, and had nothing in it to read."""
    has_ended = not archive.builds.filter(state=Build.State.RUNNING).exists()
    is_empty = not archive.files.exists() and not archive.collections.exists()
    return is_empty and has_ended and archive.builds.exists()


def _of(archive: Archive, request: HttpRequest) -> dict[str, object]:
    tallies = Scope(archive=archive.pk).tallies(request.user)
    counted = tallies.filter(recordings__gt=0).values_list("language").annotate(Sum("recordings"))
    recordings = dict(counted)
    shown: dict[str, object] = {
        "archive": archive,
        "account": accounting.account_of(tallies),
        "recordings": sum(recordings.values()),
        "languages": len(recordings.keys() - NO_LANGUAGE.keys()),
    }
    if request.user.is_superuser:
        mains = archive.releases.filter(name="")
        shown |= {
            "build": archive.builds.filter(errand=None).order_by("pk").last(),
            "release": mains.order_by("version").defer("manifest").last(),
            "problems": len(accounting.file_problems(archive)),
            "aligner": aligner_for(archive, home.settings()),
            "sheet": sheets.untouched(archive),
        }
    return shown
