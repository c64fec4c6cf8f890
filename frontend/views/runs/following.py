"""The list of runs, and one run as it goes."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst

from corpus import builds
from corpus.gates import Role
from corpus.jobs import status, sweeper
from corpus.models import Build
from corpus.releasing.downloads import releases_for
from experiments import extra
from experiments.runs import asking, downloads, keeping, outside, starting
from experiments.runs.models import Run
from experiments.runs.reports import RunReport, report_of, summary_of
from experiments.runs.selectors import runs_for, steered_by
from frontend.pages import page_of, telling_why_not
from review import permissions

_ACTIONS = {
    "pause": asking.pause,
    "resume": starting.resume,
    "stop": asking.stop,
    "delete-model": keeping.delete_model,
    "delete": keeping.delete_run,
}


def runs(request: HttpRequest) -> HttpResponse:
    latest = runs_for(request.user).defer("training", "terms").prefetch_related("evaluations")
    page = page_of(request, latest, newest_first=True)
    context = {
        "page": page,
        "runs": [summary_of(one) for one in page.rows],
        "can_start": releases_for(request.user, Role.STEWARD).exists(),
    }
    return render(request, "runs/list.html", context | about_extra())


def run(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(runs_for(request.user), pk=pk)
    if request.method == "POST":
        _act(request, steered_by(request.user, pk))
        return redirect("run", pk) if Run.objects.filter(pk=pk).exists() else redirect("runs")

    report = report_of(found)
    is_running = bool(found.build and found.build.state == Build.State.RUNNING)
    is_training = is_running and not found.is_outside
    tests = found.evaluations.filter(is_complete=False, build__isnull=False).select_related("build")
    context = {
        "run": found,
        "report": report,
        "is_running": is_running,
        "is_live": is_running or any(one.build and not one.build.ended_at for one in tests),
        "is_listening": not is_running or status.is_listening(sweeper.live_workers()),
        "steps": builds.progress(found.build) if found.build and is_running else [],
        "ms_left": round(1000 * (report.seconds_left or 0)),
        "training_ms": round(1000 * report.training_seconds),
        "curves": _curves(report, found.kind.dev_measure) if is_training or report.curve else [],
        "tests": [(one, builds.progress(one.build)) for one in tests if one.build],
        "why_withheld": report.why_unusable or downloads.why_withheld(found),
        "can_steer": runs_for(request.user, Role.STEWARD).filter(pk=pk).exists(),
    }
    return render(request, "runs/run.html", context | about_extra())


def about_extra() -> dict[str, Any]:
    return {"has_extra": extra.is_installed(), "how_to_add": extra.HOW_TO_ADD}


def _act(request: HttpRequest, found: Run) -> None:
    action, form = request.POST.get("do", ""), request.POST
    if action not in (*_ACTIONS, "test"):
        raise BadRequest("There is no such action.")

    with telling_why_not(request):
        if action == "test":
            permissions.admin(request.user)
            place = outside.place_named(form.get("place", ""))
            outside.start_test(found, place, form.get("name", ""), form.get("language", ""))
        else:
            _ACTIONS[action](found)


def _curves(report: RunReport, measure: str) -> list[dict[str, Any]]:
    checked = [(one.step, 100 * one.dev_error) for one in report.curve if one.dev_error is not None]
    series = {
        ("loss", "Training loss"): [(one.step, one.loss) for one in report.curve],
        ("dev-cer", f"{capfirst(measure)} on dev (%)"): checked,
        ("learning-rate", "Learning rate"): [(one.step, one.learning_rate) for one in report.curve],
    }
    return [
        {
            "kind": "curve",
            "name": f"run-{report.id}-{name}",
            "axis": "Step",
            "unit": unit,
            "across": [step for step, _ in points],
            "labels": [f"Step {step:,}" for step, _ in points],
            "values": [value for _, value in points],
            "links": [],
        }
        for (name, unit), points in series.items()
    ]
