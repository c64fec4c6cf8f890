"""The segment queue, and the page on which a person hears one segment and decides."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from corpus.gates import visible_to
from corpus.models import Segment
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from frontend import pages
from review import decisions, queues

_CONTEXT_MS = 2000


def queue(request: HttpRequest) -> HttpResponse:
    waiting = queues.segments(visible_to(request.user)).select_related("words", "recording__file")
    page = pages.page_of(request, waiting.defer("recording__file__facts"))
    rows = [(segment, Reason(segment.reason)) for segment in page.rows]
    return render(request, "review/segments.html", {"page": page, "rows": rows})


def segment(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Segment, pk=pk, recording__in=pages.visible_recordings(request))
    waiting = queues.segments(visible_to(request.user))
    next_id = pages.following(waiting, found.pk)

    if request.method == "POST":
        was_waiting, accept = waiting.filter(pk=pk).exists(), pages.is_accepted(request)
        with pages.telling_why_not(request):
            seen = request.POST.get("seen", "")
            decisions.decide_segment(found, seen, accept, pages.author(request))
            messages.success(request, f"{'Accepted' if accept else 'Rejected'} the segment.")
            if was_waiting:
                return pages.onwards(next_id, "segment", "segments")
            return redirect(
                f"{reverse('recording', args=[found.recording_id])}?from={found.start_ms}"
            )
        return redirect("segment", pk)

    context = {
        "segment": found,
        "reason": Reason(found.reason),
        "around": Span(found.start_ms - _CONTEXT_MS, found.end_ms + _CONTEXT_MS),
        "next_id": next_id,
    }
    return render(request, "review/segment.html", context)
