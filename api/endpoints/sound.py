"""A recording's audio and waveform, its speakers' turns, and ELAN files."""

from io import BytesIO

from django import forms
from django.http import FileResponse, HttpResponse
from msgspec import Struct
from rest_framework.request import Request

from api.bodies import shaped
from api.routing import Routes
from corpus import builds, playback, turns
from corpus.gates import Role
from corpus.models import Recording
from corpus.statistics.scope import cleaned
from review import permissions, working_copies

routes = Routes("Recordings")

EAF = "application/xml"


def _time_field(help_text: str, required: bool) -> forms.IntegerField:
    return forms.IntegerField(required=required, min_value=0, max_value=2**53, help_text=help_text)


class ClipForm(forms.Form):
    start = _time_field("In milliseconds.", required=True)
    end = _time_field(f"At most {working_copies.MAX_STRETCH_MS:,} ms later.", required=True)
    channel = forms.IntegerField(
        required=False, min_value=0, max_value=255, help_text="From 0. By default they are mixed."
    )


class PeaksForm(forms.Form):
    start = _time_field("In milliseconds. With neither this nor `end`, the whole.", required=False)
    end = _time_field("In milliseconds.", required=False)


class Peaks(Struct):
    peaks: list[float]


class Turns(Struct):
    """`state` is that of the latest search for them, if there was one."""

    has_turns: bool
    state: str | None = None
    message: str = ""
    notes: list[str] = []


@routes("GET /recordings/<id:pk>/audio/", ClipForm, media_type="audio/flac")
def get_audio(request: Request, pk: int) -> HttpResponse:
    """A stretch of audio, as the very bytes that a release would hold."""
    asked = cleaned(ClipForm(request.query_params))
    recording = permissions.recording(request.user, pk)
    span = working_copies.stretch_of(recording, asked["start"], asked["end"])
    return HttpResponse(playback.clip(recording, span, asked["channel"]), content_type="audio/flac")


@routes("GET /recordings/<id:pk>/peaks/", PeaksForm)
def get_peaks(request: Request, pk: int) -> Peaks:
    """The heights of a waveform, evenly spaced."""
    start, end = cleaned(PeaksForm(request.query_params)).values()
    recording = permissions.recording(request.user, pk)
    if start is None and end is None:
        return Peaks(playback.waveform(recording))

    end = recording.duration_ms if end is None else end
    span = working_copies.stretch_of(recording, start or 0, end)
    return Peaks(playback.close_up(recording, span))


@routes("GET /recordings/<id:pk>/turns/")
def get_turns(request: Request, pk: int) -> Turns:
    """Whether it is known who speaks when."""
    return _turns(permissions.recording(request.user, pk))


@routes("POST /recordings/<id:pk>/turns/", status=202)
def find_turns(request: Request, pk: int) -> Turns:
    """Have the workers find who speaks when. For reviewers."""
    recording = permissions.recording(request.user, pk, Role.REVIEWER)
    builds.start_errand(recording)
    return _turns(recording)


@routes("GET /recordings/<id:pk>/turns.eaf", media_type=EAF)
def get_turns_file(request: Request, pk: int) -> FileResponse:
    """The turns as an ELAN file, with an empty tier for each speaker."""
    return download(working_copies.turns_file(permissions.recording(request.user, pk)))


@routes("GET /transcripts/<id:pk>/corrected.eaf", media_type=EAF)
def get_corrected_file(request: Request, pk: int) -> FileResponse:
    """An ELAN file with people's corrections written into it."""
    return download(working_copies.corrected_file(permissions.elan_file(request.user, pk)))


def _turns(recording: Recording) -> Turns:
    errand, has_turns = recording.errands.order_by("pk").last(), turns.has_turns(recording)
    return shaped(errand, Turns, has_turns=has_turns) if errand else Turns(has_turns)


def download(file: working_copies.ElanFile) -> FileResponse:
    content = BytesIO(file.content)
    return FileResponse(content, as_attachment=True, filename=file.name, content_type=EAF)
