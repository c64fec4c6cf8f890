"""What a run leaves: its scores with the lines behind them, and its model."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from corpus.pipeline.digests import digest
from corpus.pipeline.release import parcels
from corpus.statistics.scope import cleaned
from experiments.runs import cards, downloads, mistakes
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for, runs_with_models
from frontend.pages import telling_why_not, whole_number
from frontend.ranges import resumable
from frontend.tables import as_csv
from review import permissions

_PAGE_LINES = 50
_COLUMNS = ("language", "domain", "source", "reference", "hypothesis", "char_errors", "chars")


def result(request: HttpRequest, pk: int, result: int) -> HttpResponse:
    run = get_object_or_404(runs_for(request.user), pk=pk)
    evaluation = get_object_or_404(run.evaluations, pk=result, is_complete=True)
    asked = cleaned(mistakes.LineForm(request.GET))
    lines = mistakes.worst_first(request.user, evaluation, asked)
    if request.GET.get("format") == "csv":
        rows = lines.values_list("clip_id", *_COLUMNS)
        return as_csv(f"run-{pk}-lines", [("id", *_COLUMNS), *rows])

    start = whole_number(request.GET.get("after"), default=0)
    found = list(lines[start : start + _PAGE_LINES + 1])
    context = {
        "run": run,
        "evaluation": evaluation,
        "scores": evaluation.scores,
        "asked": [value for value in asked.values() if value],
        "mistakes": mistakes.placed(request.user, found[:_PAGE_LINES]),
        "page": {"after": start + _PAGE_LINES if len(found) > _PAGE_LINES else None},
    }
    return render(request, "runs/result.html", context)


def model(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(runs_with_models(request.user), pk=pk)
    if request.method == "POST":
        with telling_why_not(request):
            downloads.accept_terms(run, permissions.author(request.user))
            return redirect("run-model-file", pk)
        return redirect("run-model", pk)

    context = {
        "run": run,
        "manifest": {"collections": cards.terms_of(run)},
        "card": cards.card_of(run),
        "why_withheld": downloads.why_withheld(run),
    }
    return render(request, "runs/model.html", context)


@require_safe
def model_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    run = get_object_or_404(runs_for(request.user), pk=pk)
    with telling_why_not(request):
        downloads.check_open(run, permissions.author(request.user))
        return _sending(request, run)
    return redirect("run" if run.is_outside else "run-model", pk)


def _sending(request: HttpRequest, run: Run) -> HttpResponseBase:
    name, pieces = downloads.as_tar(run)
    return resumable(
        request,
        name,
        sum(map(parcels.size_of, pieces)),
        digest(run.files, cards.card_of(run)),
        lambda start, end: downloads.while_open(run, parcels.read(pieces, start, end)),
    )
