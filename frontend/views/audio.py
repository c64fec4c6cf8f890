"""Exact stretches of audio, and waveforms, so that a browser never decodes a whole recording."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from corpus import playback
from corpus.models import Recording
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.pipeline.spans import Span
from frontend.pages import whole_number
from review import permissions, working_copies


def clip(request: HttpRequest, pk: int) -> HttpResponse:
    recording = permissions.recording(request.user, pk)
    span, channel = _span(request, recording), request.GET.get("channel")
    side = whole_number(channel) if channel else None
    return _or_cause(
        lambda: HttpResponse(playback.clip(recording, span, side), content_type="audio/flac")
    )


def waveform(request: HttpRequest, pk: int) -> HttpResponse:
    recording = permissions.recording(request.user, pk)
    if "start" not in request.GET:
        return _or_cause(lambda: JsonResponse({"peaks": playback.waveform(recording)}))

    span = _span(request, recording)
    return _or_cause(lambda: JsonResponse({"peaks": playback.close_up(recording, span)}))


def _span(request: HttpRequest, recording: Recording) -> Span:
    start, end = (whole_number(request.GET.get(edge)) for edge in ("start", "end"))
    return working_copies.stretch_of(recording, start, end)


def _or_cause(respond: Callable[[], HttpResponse]) -> HttpResponse:
    try:
        return respond()
    except (BadFile, Refusal) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{unreadable(error)} Is the archive's drive connected?"
    return HttpResponse(cause, content_type="text/plain; charset=utf-8", status=409)
