"""Running builds from the browser."""

from collections.abc import Sequence
from dataclasses import asdict

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from corpus import builds, home
from corpus.jobs import control, health, status, sweeper
from corpus.models import Build, Worker
from experiments.runs.models import Run
from frontend.pages import telling_why_not
from review import permissions

_BUILDS_SHOWN = 50


@require_POST
def rebuild(request: HttpRequest, pk: int) -> HttpResponse:
    archive = permissions.archive(request.user, pk)
    with telling_why_not(request):
        running = builds.running_on(archive)
        return redirect("build", (running or builds.start_build(archive)).pk)
    return redirect("overview")


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    builds.cancel_build(_build_for_admin(request, pk))
    return _back(request, pk)


@require_POST
def pause(request: HttpRequest, pk: int) -> HttpResponse:
    control.pause(_build_for_admin(request, pk))
    return _back(request, pk)


@require_POST
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    control.resume(_build_for_admin(request, pk))
    return _back(request, pk)


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    found = _build_for_admin(request, pk)
    with telling_why_not(request):
        return _back(request, control.try_again(found).pk)
    return redirect("jobs")


def build(request: HttpRequest, pk: int) -> HttpResponse:
    found = _build_for_admin(request, pk)
    if run := Run.objects.filter(Q(build=found) | Q(evaluations__build=found)).first():
        return redirect("run", run.pk)
    if hasattr(found, "drafting"):
        return redirect("drafts", found.drafting.language.code)
    if hasattr(found, "trial"):
        return redirect("pseudo-labels", found.trial.run_id)
    if found.errand_id:
        return redirect("recording", found.errand_id)
    if found.release and found.state == Build.State.RELEASED:
        for note in found.notes:
            messages.error(request, note)
        return redirect("release", found.release.pk)

    workers = sweeper.live_workers()
    return render(request, "build.html", _progress(found, workers) | listening(workers))


def jobs(request: HttpRequest) -> HttpResponse:
    permissions.admin(request.user)
    activities = status.activities()
    workers = [one.worker for one in activities]
    latest = Build.objects.select_related("archive", "errand__file").order_by("-pk")
    latest = latest.defer("errand__file__facts", "archive__notices", "archive__private_names")
    running = latest.filter(state=Build.State.RUNNING)[:_BUILDS_SHOWN]
    context = {
        "running": [_progress(one, workers) for one in running],
        "activities": activities,
        "failures": status.failures(),
        "set_aside": status.set_aside(),
        "log_file": home.log_file(),
        "ended": latest.exclude(state=Build.State.RUNNING)[:_BUILDS_SHOWN],
    }
    return render(request, "jobs.html", context | listening(workers))


@login_not_required
@require_safe
def health_report(request: HttpRequest) -> HttpResponse:
    found = health.examine()
    return JsonResponse(asdict(found), status=200 if found.is_well else 503)


def _build_for_admin(request: HttpRequest, pk: int) -> Build:
    permissions.admin(request.user)
    return get_object_or_404(Build, pk=pk)


def _back(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("jobs") if request.POST.get("from") == "jobs" else redirect("build", pk)


def _progress(build: Build, workers: Sequence[Worker]) -> dict[str, object]:
    return {"build": build, "steps": builds.progress(build), "paces": status.paces(build, workers)}


def listening(workers: Sequence[Worker]) -> dict[str, object]:
    return {
        "is_listening": status.is_listening(workers),
        "starts_workers": settings.STARTS_WORKERS,
        "broker_answers": health.broker_answers(),
    }
