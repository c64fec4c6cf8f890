"""The list of recordings, and one recording with its waveform and transcript."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus import accounting, builds, turns
from corpus.gates import Role, has_role
from corpus.models import Decision, Recording, Segment
from corpus.pipeline.reasons import Reason
from frontend import selection
from frontend.pages import page_of, visible_recordings, whole_number
from review.queues import SEGMENTS

_TRANSCRIPT_LINES = 200


def recordings(request: HttpRequest) -> HttpResponse:
    chosen = selection.selected(request)
    related = chosen.select_related("file", "session__collection", "language")
    page = page_of(request, related.defer("file__facts"))

    accounts = accounting.accounts_by_recording([recording.pk for recording in page.rows])
    rows = [(recording, accounts[recording.pk]) for recording in page.rows]
    context = {"page": page, "rows": rows, "count": chosen.count(), **selection.choices(request)}
    return render(request, "recordings.html", context)


def recording(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_recordings(request), pk=pk)
    standing, errand = accounting.standing_of(found), found.errands.order_by("pk").last()
    lines, next_line = _transcript(found, whole_number(request.GET.get("from"), default=0))
    annotated = found.annotation_files.select_related("file").prefetch_related("tiers")
    decisions = (
        Decision.binding(found.archive_id).filter(recording_key=found.key).select_related("author")
    )
    return render(
        request,
        "recording.html",
        {
            "recording": found,
            "account": accounting.accounts_by_recording([pk])[pk],
            "lines": [(line, standing.outcome(line.subset, line.reason)) for line in lines],
            "has_turns": turns.has_turns(found),
            "errand": errand,
            "steps": builds.progress(errand) if errand else [],
            "can_review": has_role(request.user, found.session.collection, Role.REVIEWER),
            "can_steward": has_role(request.user, found.session.collection, Role.STEWARD),
            "next_line": next_line,
            "renditions": found.renditions.filter(file__is_present=True).select_related("file"),
            "annotation_files": annotated.order_by("file__path"),
            "decisions": decisions.order_by("-pk")[:50],
        },
    )


def _transcript(recording: Recording, from_ms: int) -> tuple[list[Segment], Segment | None]:
    """A page of lines, and the first line of the next."""
    current = recording.segments.filter(start_ms__gte=from_ms).exclude(fault=Reason.REPLACED)
    segments = SEGMENTS.with_items(current).select_related("words", "speaker")
    lines = list(segments.order_by("start_ms", "pk")[: _TRANSCRIPT_LINES + 1])
    return lines[:_TRANSCRIPT_LINES], next(iter(lines[_TRANSCRIPT_LINES:]), None)
