"""Systems of synthetic speech: starting one, scoring one, and hearing what it said."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from corpus import paging
from corpus.gates import Role
from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.speech import OMNIVOICE
from corpus.releasing.downloads import releases_for
from experiments import extra
from experiments.runs.sources import Source
from experiments.synthesis import exporting
from experiments.synthesis.asking import Asked
from experiments.synthesis.reports import report_of, spoken_prompt
from experiments.synthesis.selectors import sound_of, systems_for, utterances_for
from frontend.pages import cursor_of, page_of
from frontend.views.runs.starting import OnARelease, WithSettings, optional, other_settings
from review import permissions

_PAGE_SYSTEMS = 20  # the gate is asked about each
_RECOGNISER = "For CER: a name on the hub, or run:3. By default, the latest run in its languages."


class _VoiceForm(WithSettings):
    named_settings = ("epochs", "steps", "learning_rate")

    model = optional("OmniVoice, by its name on the hub, or run:3.", initial=OMNIVOICE)
    name = optional("By default, its model and languages.")
    recogniser = optional(_RECOGNISER)
    epochs = optional("By default, 50.")
    steps = optional("In place of epochs.")
    learning_rate = optional("At its peak. By default, 1e-5.")
    labeller = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=10**9 - 1,
        label="Pseudo-labels",
        help_text="The number of a run that has made some. By default, it learns from none.",
    )
    others = other_settings("batch_seconds=60")


class _SpeechForm(OnARelease):
    speech = forms.FileField(
        required=False,
        label="Its speech",
        help_text="A ZIP file of up to 80 MB, with a sound file for each prompt, named by its id.",
    )
    place = optional("A folder or ZIP file of any size.", label="Or its speech on the server")
    model = optional("OmniVoice as it is, by its name on the hub, or run:3.", label="Or a model")
    is_real = forms.BooleanField(required=False, label="Or the real recordings")
    name = optional("By default, the file's.")
    recogniser = optional(_RECOGNISER)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        if not request.user.is_superuser:
            del self.fields["place"]
        if not extra.has_omnivoice():
            del self.fields["model"]


def systems(request: HttpRequest) -> HttpResponse:
    page = paging.by_id(systems_for(request.user), cursor_of(request), _PAGE_SYSTEMS, True)
    context = {
        "page": page,
        "reports": list(map(report_of, page.rows)),
        "can_start": releases_for(request.user, Role.STEWARD).exists(),
    }
    return render(request, "synthesis/list.html", context)


def system(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(systems_for(request.user), pk=pk)
    context: dict[str, Any] = {"run": found.run}
    try:
        page = page_of(request, utterances_for(request.user, found))
    except Refusal as refusal:
        context["why_withheld"] = str(refusal)
    else:
        context |= {"page": page, "prompts": list(map(spoken_prompt, page.rows))}
    return render(request, "synthesis/system.html", context)


def utterance(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    found = get_object_or_404(systems_for(request.user), pk=pk)
    try:
        file = sound_of(get_object_or_404(utterances_for(request.user, found), pk=number))
    except Refusal as refusal:
        return HttpResponse(str(refusal), content_type="text/plain; charset=utf-8", status=409)
    return HttpResponse(file.read_bytes(), content_type="audio/flac")


def new_voice(request: HttpRequest) -> HttpResponse:
    form = _VoiceForm(request)

    def answer(asked: Asked, given: dict[str, Any]) -> HttpResponse:
        return redirect("run", asked.train(given["model"], form.settings(), given["labeller"]).pk)

    return _sheet(request, form, "synthesis/new.html", answer)


def score_speech(request: HttpRequest) -> HttpResponse:
    def answer(asked: Asked, given: dict[str, Any]) -> HttpResponse:
        if "prompts" in request.POST:
            return _prompts(asked)

        others = given.get("model", ""), given.get("place", ""), given["is_real"]
        if (upload := given["speech"]) and any(others):
            raise Refusal("Give one thing to score.")
        started = (
            asked.score_upload(upload.chunks(), upload.name) if upload else asked.score(*others)
        )
        return redirect("run", started.pk)

    return _sheet(request, _SpeechForm(request), "synthesis/score.html", answer)


def _prompts(asked: Asked) -> HttpResponse:
    content = exporting.prompts_as_zip(Source(asked.release), asked.languages)
    headers = {"Content-Disposition": content_disposition_header(True, "prompts.zip")}
    return HttpResponse(content, content_type="application/zip", headers=headers)


def _sheet(
    request: HttpRequest,
    form: OnARelease,
    template: str,
    answer: Callable[[Asked, dict[str, Any]], HttpResponse],
) -> HttpResponse:
    if form.is_valid():
        given, user = form.cleaned_data, permissions.author(request.user)
        asked = Asked(
            user, given["release"], [given["languages"]], given["name"], given["recogniser"]
        )
        try:
            return answer(asked, given)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    context = {
        "form": form,
        "has_omnivoice": extra.has_omnivoice(),
        "how_to_add": extra.HOW_TO_ADD_OMNIVOICE,
    }
    return render(request, template, context, status=400 if form.errors else 200)
