"""A run's pseudo-label experiment: starting it, and its error rate against the share kept."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from corpus import builds
from corpus.gates import Role
from corpus.models import Build
from corpus.pipeline.pseudo_labels import PERCENTS
from experiments.drafts import results, trials
from experiments.drafts.models import Trial
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for, steered_by
from frontend.pages import telling_why_not, whole_number
from frontend.views.drafts import changes_in
from review import permissions


def of_run(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(runs_for(request.user), pk=pk)
    if request.method == "POST":
        with telling_why_not(request):
            _act(request, steered_by(request.user, pk))
        return redirect("pseudo-labels", pk)

    shown = [_shown(trial) for trial in run.trials.order_by("-pk")]
    context = {
        "run": run,
        "trials": shown,
        "is_running": any(one["steps"] is not None for one in shown),
        "percents": PERCENTS,
        "why_not": trials.why_not(run),
        "can_steer": runs_for(request.user, Role.STEWARD).filter(pk=pk).exists(),
    }
    return render(request, "drafts/trials.html", context)


def _act(request: HttpRequest, run: Run) -> None:
    user, form = permissions.author(request.user), request.POST
    if "do" not in form:
        percents = [whole_number(one) for one in form.getlist("keep")]
        changes = changes_in(form.get("changes", ""))
        trials.start_trial(user, run, percents, changes, is_continued="continue" in form)
        return

    trial = get_object_or_404(run.trials, pk=whole_number(form.get("trial")))
    if form["do"] == "stop":
        trials.stop_trial(trial)
    elif form["do"] == "resume":
        percents = list(trial.arms.values_list("percent", flat=True))
        trials.start_trial(user, run, percents, trial.changes, trial.is_continued)
    else:
        raise BadRequest("A trial can be stopped or resumed.")


def _shown(trial: Trial) -> dict[str, object]:
    report = results.report_on(trial)
    running = [one for one in trials.builds_of(trial) if one.state == Build.State.RUNNING]
    return {
        "report": report,
        "chart": _chart(report),
        "title": running[0].title if running else "",
        "steps": builds.progress(running[0]) if running else None,
    }


def _chart(report: results.TrialReport) -> dict[str, object] | None:
    scored = [(one, one.cer) for one in report.shares if one.cer]
    if len(scored) < 2:
        return None
    return {
        "kind": "curve",
        "name": f"run-{report.run_id}-pseudo-labels",
        "axis": "Pseudo-labels kept, %",
        "unit": "CER, %",
        "across": [one.percent for one, _ in scored],
        "labels": [f"{one.percent}% kept" for one, _ in scored],
        "values": [100 * cer.value for _, cer in scored],
        "intervals": [(100 * cer.low, 100 * cer.high) for _, cer in scored],
        "links": [reverse("run", args=[one.run_id]) for one, _ in scored],
    }
