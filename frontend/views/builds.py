"""Rebuilding from the browser, and the releases that builds made."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus import accounting, builds, home
from corpus.jobs import sweeper
from corpus.jobs.kinds import KINDS
from corpus.models import Archive, Build, Job, Release
from frontend.pages import admin, telling_why_not


@require_POST
def rebuild(request: HttpRequest, pk: int) -> HttpResponse:
    admin(request)
    archive = get_object_or_404(Archive, pk=pk)
    with telling_why_not(request):
        running = archive.builds.filter(state=Build.State.RUNNING, errand=None).first()
        return redirect("build", (running or builds.start_build(archive)).pk)
    return redirect("overview")


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    admin(request)
    builds.cancel_build(get_object_or_404(Build, pk=pk))
    return redirect("build", pk)


def build(request: HttpRequest, pk: int) -> HttpResponse:
    admin(request)
    found = get_object_or_404(Build, pk=pk)
    if found.errand_id:
        return redirect("recording", found.errand_id)
    if found.release and found.state == Build.State.RELEASED:
        for note in found.notes:
            messages.error(request, note)
        return redirect("release", found.release.pk)
    return render(request, "build.html", {"build": found, "steps": builds.progress(found)})


def jobs(request: HttpRequest) -> HttpResponse:
    admin(request)
    running = Job.objects.filter(state=Job.State.RUNNING).values_list("worker", "kind")
    doing = {worker: KINDS[kind].label or "Planning" for worker, kind in running}
    context = {
        "workers": [(worker, doing.get(worker.pk)) for worker in sweeper.live_workers()],
        "builds": Build.objects.select_related("archive", "errand__file").order_by("-pk")[:50],
    }
    return render(request, "jobs.html", context)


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
