"""Speech synthesisers and their scores. Each is a run too, and is paused or deleted as one."""

from functools import partial
from typing import Annotated

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from msgspec import Meta
from rest_framework.request import Request

from api.bodies import Body, Text
from api.endpoints.runs import Languages, LanguagesForm
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.statistics.scope import cleaned
from experiments.runs.selectors import release_to_run_on
from experiments.runs.sources import Source
from experiments.synthesis import exporting
from experiments.synthesis.asking import Asked
from experiments.synthesis.models import System
from experiments.synthesis.reports import SpokenPrompt, SystemReport, report_of, spoken_prompt
from experiments.synthesis.selectors import sound_of, systems_for, utterances_for
from review import permissions

routes = Routes("Speech synthesis")

_RECOGNISER = "For CER: a name on the hub, or `run:3`. By default, the latest run in its languages."
_CHUNK_BYTES = 1 << 20


class _SystemOrder(Body, kw_only=True):
    languages: Languages = []
    name: Text = ""
    recogniser: Annotated[Text, Meta(description=_RECOGNISER)] = ""


class VoiceOrder(_SystemOrder):
    model: Annotated[Text, Meta(description="By default, `k2-fsa/OmniVoice`. Or `run:3`.")] = ""
    settings: dict[Text, float | bool | None] = {}
    pseudo_labels_run_id: Annotated[int, Meta(ge=1, lt=10**9)] | None = None


class SpeechOrder(_SystemOrder):
    """One of `model`, `place` and `is_real`."""

    model: Annotated[Text, Meta(description="OmniVoice by its name on the hub, or `run:3`.")] = ""
    place: Annotated[Text, Meta(description="A folder or ZIP file on the server. For admins.")] = ""
    is_real: bool = False


class PromptsOrder(Body):
    languages: Languages = []


class UploadForm(LanguagesForm):
    name = forms.CharField(required=False, help_text="The system's.")
    recogniser = forms.CharField(required=False, help_text=_RECOGNISER)


@routes("POST /releases/<id:pk>/synthesisers/", status=202)
def start_synthesiser(request: Request, pk: int, body: VoiceOrder) -> SystemReport:
    """Fine-tune OmniVoice on a release for synthesis. For a steward of all of its collections."""
    asked = _asked(request, pk, body.languages, body.name, body.recogniser)
    return report_of(asked.train(body.model, body.settings, body.pseudo_labels_run_id))


@routes("POST /releases/<id:pk>/prompts/", media_type="application/zip")
def download_prompts(request: Request, pk: int, body: PromptsOrder) -> HttpResponseBase:
    """A release's test prompts, with their voices, for another system to speak. It is logged."""
    source = Source(release_to_run_on(request.user, pk))
    content = exporting.prompts_as_zip(source, body.languages)
    headers = {"Content-Disposition": content_disposition_header(True, "prompts.zip")}
    return HttpResponse(content, content_type="application/zip", headers=headers)


@routes("POST /releases/<id:pk>/systems/", status=202)
def score_speech(request: Request, pk: int, body: SpeechOrder) -> SystemReport:
    """Score a model, a folder of speech or the real recordings on a release's test prompts."""
    asked = _asked(request, pk, body.languages, body.name, body.recogniser)
    return report_of(asked.score(body.model, body.place, body.is_real))


@routes("POST /releases/<id:pk>/speech/", UploadForm, status=202, takes="application/octet-stream")
def upload_speech(request: Request, pk: int) -> SystemReport:
    """Score a ZIP file of up to 80 MB, with a sound file for each prompt, named by its id."""
    given = cleaned(UploadForm(request.query_params))
    asked = _asked(request, pk, [given["languages"]], given["name"], given["recogniser"])
    chunks = iter(partial(request.stream.read, _CHUNK_BYTES), b"") if request.stream else ()
    return report_of(asked.score_upload(chunks, "The upload"))


@routes("GET /systems/", PageForm)
def list_systems(request: Request) -> Page[SystemReport]:
    """Those on releases in which the caller has a role on every collection."""
    return by_id(
        request,
        systems_for(request.user),
        lambda rows: list(map(report_of, rows.select_related("run__build"))),
    )


@routes("GET /systems/<id:pk>/")
def get_system(request: Request, pk: int) -> SystemReport:
    """A system's scores by language, beside those of the real recordings."""
    return report_of(_system(request, pk))


@routes("GET /systems/<id:pk>/utterances/", PageForm)
def list_utterances(request: Request, pk: int) -> Page[SpokenPrompt]:
    """Each prompt, with what the system scored on it."""
    rows = utterances_for(request.user, _system(request, pk))
    return by_id(request, rows, lambda some: list(map(spoken_prompt, some)))


@routes("GET /systems/<id:pk>/utterances/<id:utterance_id>/audio/", media_type="audio/flac")
def get_utterance_audio(request: Request, pk: int, utterance_id: int) -> HttpResponseBase:
    """What the system said."""
    rows = utterances_for(request.user, _system(request, pk))
    file = sound_of(get_object_or_404(rows, pk=utterance_id))
    return HttpResponse(file.read_bytes(), content_type="audio/flac")


def _system(request: Request, pk: int) -> System:
    return get_object_or_404(systems_for(request.user), pk=pk)


def _asked(request: Request, pk: int, languages: list[str], name: str, recogniser: str) -> Asked:
    user = permissions.author(request.user)
    return Asked(user, release_to_run_on(user, pk), languages, name, recogniser)
