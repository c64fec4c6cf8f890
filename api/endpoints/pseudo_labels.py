"""The pseudo-label experiment."""

from typing import Annotated

from django.shortcuts import get_object_or_404
from msgspec import Meta, field
from rest_framework.request import Request

from api.bodies import Body
from api.endpoints.drafts import Changes
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.pipeline.pseudo_labels import PERCENTS
from experiments.drafts import trials
from experiments.drafts.results import TrialReport, report_on
from experiments.runs.selectors import runs_for, steered_by
from review import permissions

routes = Routes("Drafts")

Percent = Annotated[int, Meta(ge=1, le=100)]


class TrialWishes(Body):
    keep: Annotated[
        list[Percent], Meta(description="Shares of each language's clips, the surest first.")
    ] = field(default_factory=lambda: list(PERCENTS))
    changes: Changes = {}
    is_continued: Annotated[bool, Meta(description="Go on from the run's weights.")] = False


@routes("GET /runs/<id:pk>/pseudo-labels/", PageForm)
def list_trials(request: Request, pk: int) -> Page[TrialReport]:
    """A run's trials of pseudo-labels, each with the error rate for every share that it kept."""
    run = get_object_or_404(runs_for(request.user), pk=pk)
    return by_id(request, run.trials.all(), lambda rows: list(map(report_on, rows)))


@routes("POST /runs/<id:pk>/pseudo-labels/", status=202)
def start_trial(request: Request, pk: int, body: TrialWishes) -> TrialReport:
    """Retrain a run with its own transcriptions. The same wishes resume a trial. For stewards."""
    user, run = permissions.author(request.user), steered_by(request.user, pk)
    return report_on(trials.start_trial(user, run, body.keep, body.changes, body.is_continued))


@routes("POST /runs/<id:pk>/pseudo-labels/stop/")
def stop_trials(request: Request, pk: int) -> None:
    """Stop a run's trials, with the runs that they started. For stewards."""
    for trial in steered_by(request.user, pk).trials.all():
        trials.stop_trial(trial)
