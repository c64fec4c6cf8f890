"""Running builds from the browser."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus import builds
from corpus.jobs import sweeper
from corpus.jobs.kinds import KINDS
from corpus.models import Archive, Build, Job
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
