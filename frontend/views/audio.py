"""Exact stretches of audio, and waveforms, so that a browser never decodes a whole recording."""

from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from corpus import playback
from corpus.models import Recording
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.pipeline.spans import Span
from frontend.pages import visible_recordings, whole_number

_CONTEXT_MS = 60_000  # round the longest clip


def clip(request: HttpRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(visible_recordings(request), pk=pk)
    span, channel = _span(request, recording), request.GET.get("channel")
    side = whole_number(channel) if channel else None
    return _or_cause(
        lambda: HttpResponse(playback.clip(recording, span, side), content_type="audio/flac")
    )


def waveform(request: HttpRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(visible_recordings(request), pk=pk)
    if "start" not in request.GET:
        return _or_cause(lambda: JsonResponse({"peaks": playback.waveform(recording)}))

    span = _span(request, recording)
    return _or_cause(lambda: JsonResponse({"peaks": playback.close_up(recording, span)}))


def _span(request: HttpRequest, recording: Recording) -> Span:
    start, end = (whole_number(request.GET.get(edge)) for edge in ("start", "end"))
    span = Span(start, min(end, recording.duration_ms))
    if not 0 < span.length <= playback.MAX_MS + _CONTEXT_MS:
        raise BadRequest("The stretch is empty or too long.")
    return span


def _or_cause(respond: Callable[[], HttpResponse]) -> HttpResponse:
    try:
        return respond()
    except (BadFile, Refusal) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{unreadable(error)} Is the archive's drive connected?"
    return HttpResponse(cause, content_type="text/plain; charset=utf-8", status=409)
