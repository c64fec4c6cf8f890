"""Training runs, their scores and their models."""

from typing import Annotated, Literal

import msgspec
from django import forms
from django.http import HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Text, shaped
from api.paging import Page, PageForm, address_at, by_id, by_position, place_of
from api.routing import Routes
from corpus.pipeline.release import parcels
from corpus.statistics.scope import cleaned
from experiments.runs import asking, cards, downloads, keeping, mistakes, outside, starting
from experiments.runs.comparisons import MOST_RUNS, OnTestSet, compare_runs
from experiments.runs.models import Run
from experiments.runs.reports import RunReport, RunSummary, report_of, summary_of
from experiments.runs.selectors import release_to_run_on, runs_for, runs_with_models, steered_by
from experiments.runs.sources import Source
from review import permissions

routes = Routes("Runs")

Languages = Annotated[list[Text], Meta(description="Codes or names. By default, all.")]


class RunOrder(Body):
    model: Annotated[Text, Meta(description="Its name on the Hugging Face hub, or `run:3`.")]
    languages: Languages = []
    settings: dict[Text, float | bool | None] = {}
    name: Text = ""


class SystemLines(Body):
    system: Text
    hypotheses: Annotated[dict[Text, Text], Meta(description="By clip id.")]
    languages: Languages = []


class OutsideSet(Body):
    place: Annotated[Text, Meta(description="A folder or list on the server.")]
    name: Text = ""
    language: Text = ""


class ModelTerms(Body):
    terms: Literal["accepted"]


class ModelCard(Struct):
    markdown: str
    why_withheld: str


class ClipToTranscribe(Struct):
    id: str
    language: str
    source: str
    start_ms: int
    end_ms: int


class ScoredLine(Struct):
    """`hypothesis` is machine text."""

    clip_id: str
    language: str
    domain: str
    source: str
    reference: str
    hypothesis: str
    is_missing: bool
    char_errors: int
    chars: int
    word_errors: int
    words: int
    recording_id: int | None
    segment_id: int | None


class RunComparison(Struct):
    test_sets: list[OnTestSet]


class LanguagesForm(forms.Form):
    languages = forms.CharField(required=False, help_text="Codes, with commas. By default, all.")


class OthersForm(forms.Form):
    others = forms.RegexField(
        rf"^[0-9]{{1,9}}(,[0-9]{{1,9}}){{0,{MOST_RUNS - 2}}}$",
        required=False,
        help_text="The other runs' ids, with commas.",
    )


@routes("POST /releases/<id:pk>/runs/", status=202)
def start_run(request: Request, pk: int, body: RunOrder) -> RunReport:
    """Train a recogniser on a release. For a steward of all of its collections."""
    user, release = permissions.author(request.user), release_to_run_on(request.user, pk)
    return report_of(
        asking.start(user, release, body.model, body.languages, body.settings, body.name)
    )


@routes("GET /releases/<id:pk>/test-clips/", LanguagesForm, PageForm)
def list_test_clips(request: Request, pk: int) -> Page[ClipToTranscribe]:
    """The clips that a run on a release is tested on, for another system to transcribe."""
    languages = cleaned(LanguagesForm(request.query_params))["languages"]
    clips = outside.clips_to_transcribe(Source(release_to_run_on(request.user, pk)), [languages])
    return by_position(
        request, clips, lambda one: ClipToTranscribe(one.id, one.language, one.source, *one.span)
    )


@routes("POST /releases/<id:pk>/scores/", status=201)
def score_system(request: Request, pk: int, body: SystemLines) -> RunReport:
    """Score another system on a release's test clips. One that it lacks is all errors."""
    user, release = permissions.author(request.user), release_to_run_on(request.user, pk)
    lines = msgspec.json.encode([{"id": key, "text": one} for key, one in body.hypotheses.items()])
    return report_of(
        asking.score(user, release, [lines], "hypotheses", body.system, body.languages)
    )


@routes("GET /runs/", PageForm)
def list_runs(request: Request) -> Page[RunSummary]:
    """Those on releases in which the caller has a role on every collection."""
    return by_id(
        request,
        runs_for(request.user),
        lambda rows: [
            summary_of(one) for one in rows.select_related("build").prefetch_related("evaluations")
        ],
    )


@routes("GET /runs/<id:pk>/")
def get_run(request: Request, pk: int) -> RunReport:
    """A run's settings, material, curves and scores."""
    return report_of(_run(request, pk))


@routes("POST /runs/<id:pk>/pause/")
def pause_run(request: Request, pk: int) -> RunReport:
    """Let a run save, and go no further."""
    asking.pause(steered_by(request.user, pk))
    return report_of(_run(request, pk))


@routes("POST /runs/<id:pk>/stop/")
def stop_run(request: Request, pk: int) -> RunReport:
    """Stop a run. It can be resumed."""
    asking.stop(steered_by(request.user, pk))
    return report_of(_run(request, pk))


@routes("POST /runs/<id:pk>/resume/")
def resume_run(request: Request, pk: int) -> RunReport:
    """Go on with a run that was paused or stopped, or that failed."""
    starting.resume(steered_by(request.user, pk))
    return report_of(_run(request, pk))


@routes("DELETE /runs/<id:pk>/")
def delete_run(request: Request, pk: int) -> None:
    """Delete a run, with its model and scores."""
    keeping.delete_run(steered_by(request.user, pk))


@routes("GET /runs/<id:pk>/results/<id:result_id>/lines/", mistakes.LineForm, PageForm)
def list_scored_lines(request: Request, pk: int, result_id: int) -> Page[ScoredLine]:
    """The lines behind a score, most errors first."""
    evaluation = get_object_or_404(_run(request, pk).evaluations, pk=result_id, is_complete=True)
    asked, (start, limit) = cleaned(mistakes.LineForm(request.query_params)), place_of(request)
    lines = list(mistakes.worst_first(request.user, evaluation, asked)[start : start + limit + 1])
    rows = [
        shaped(
            one.line,
            ScoredLine,
            recording_id=one.recording_id,
            segment_id=one.segment and one.segment.pk,
        )
        for one in mistakes.placed(request.user, lines[:limit])
    ]
    return Page(rows, address_at(request, start + limit if len(lines) > limit else None))


@routes("GET /runs/<id:pk>/comparison/", OthersForm)
def compare_run(request: Request, pk: int) -> RunComparison:
    """A run beside others: macro average and win rate on the clips that they share."""
    others = cleaned(OthersForm(request.query_params))["others"].split(",")
    runs = [_run(request, number) for number in (pk, *map(int, filter(None, others)))]
    return RunComparison(compare_runs(runs))


@routes("POST /runs/<id:pk>/tests/", status=202)
def start_outside_test(request: Request, pk: int, body: OutsideSet) -> RunReport:
    """Test a run's model on an outside set. Its scores join the run's results. For admins."""
    run = _run(request, pk)
    permissions.admin(request.user)
    outside.start_test(run, outside.place_named(body.place), body.name, body.language)
    return report_of(run)


@routes("GET /runs/<id:pk>/model/")
def get_model_card(request: Request, pk: int) -> ModelCard:
    """A trained model's card, with its terms."""
    run = get_object_or_404(runs_with_models(request.user), pk=pk)
    return ModelCard(cards.card_of(run), downloads.why_withheld(run))


@routes("DELETE /runs/<id:pk>/model/")
def delete_trained_model(request: Request, pk: int) -> None:
    """Delete a run's model, and keep its scores."""
    keeping.delete_model(steered_by(request.user, pk))


@routes("POST /runs/<id:pk>/model/downloads/")
def accept_model_terms(request: Request, pk: int, body: ModelTerms) -> None:
    """Accept a model's terms, so that it can be downloaded."""
    downloads.accept_terms(_run(request, pk), permissions.author(request.user))


@routes("GET /runs/<id:pk>/model.tar", media_type="application/x-tar")
def get_model_file(request: Request, pk: int) -> HttpResponseBase:
    """A trained model with its card, once its terms are accepted."""
    run = _run(request, pk)
    downloads.check_open(run, permissions.author(request.user))

    name, pieces = downloads.as_tar(run)
    size = sum(map(parcels.size_of, pieces))
    headers = {
        "Content-Length": size,
        "Content-Disposition": content_disposition_header(True, name),
    }
    chunks = downloads.while_open(run, parcels.read(pieces, 0, size))
    return StreamingHttpResponse(chunks, content_type="application/x-tar", headers=headers)


def _run(request: Request, pk: int) -> Run:
    return get_object_or_404(runs_for(request.user), pk=pk)
