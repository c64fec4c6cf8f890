"""The list of recordings, and one recording with its waveform and transcript."""

from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus import accounting, builds, paging, turns
from corpus.gates import Role, has_role
from corpus.models import Decision, Recording, Segment
from corpus.pipeline.reasons import Reason
from corpus.removal.ledger import WHOLE
from corpus.search.recordings import Selection
from experiments.drafts import elan, selectors
from frontend.filter_form import filter_form
from frontend.pages import PAGE_ROWS, cursor_of, whole_number
from frontend.tables import as_csv
from review import permissions
from review.queues import SEGMENTS

_TRANSCRIPT_LINES = 100
_CSV = {
    "recording": "file__path",
    "collection": "session__collection__name",
    "session": "session__name",
    "language": "language__code",
    "language_name": "language_name",
    "domain": "domain",
    "split": "session__split",
    **{name: name for name in ("duration_ms", "access", "licence", "snr", "c50")},
}


def recordings(request: HttpRequest) -> HttpResponse:
    selection = Selection.parse(request.GET)
    if request.GET.get("format") == "csv":
        rows = (
            selection.recordings(request.user).order_by("pk").values_list(*_CSV.values()).iterator()
        )
        return as_csv("recordings", chain([list(_CSV)], rows))

    after = cursor_of(request)
    page = paging.keys_of(selection.recordings(request.user, after=after), "pk", after, PAGE_ROWS)
    shown = Recording.objects.filter(pk__in=page.rows).select_related("file")
    shown = shown.only("file__path", "language_name", "domain", "duration_ms").order_by("pk")
    accounts = accounting.accounts_by_recording(page.rows)
    context = {
        "page": page,
        "rows": [(one, accounts[one.pk]) for one in shown],
        "count": selection.count(request.user),
        **filter_form(request, selection.scope, ["q"]),
    }
    return render(request, "recordings.html", context)


def recording(request: HttpRequest, pk: int) -> HttpResponse:
    found = permissions.recording(request.user, pk)
    outcomes, errand = accounting.outcomes_in(found), found.errands.order_by("pk").last()
    lines, next_line = _transcript(found, whole_number(request.GET.get("from"), default=0))
    annotated = found.annotation_files.select_related("file").prefetch_related("tiers")
    annotated = annotated.exclude(file__removed=[list(WHOLE)]).order_by("file__path")
    drafts = selectors.drafts_of(lines)
    decisions = (
        Decision.binding(found.archive_id).filter(recording_key=found.key).select_related("author")
    )
    return render(
        request,
        "recording.html",
        {
            "recording": found,
            "account": accounting.accounts_by_recording([pk])[pk],
            "lines": [
                (line, outcomes.get((line.subset, line.reason)), drafts.get(line.pk))
                for line in lines
            ],
            "has_drafts": elan.has_lines(found),
            "has_turns": turns.has_turns(found),
            "errand": errand,
            "steps": builds.progress(errand) if errand else [],
            "can_review": has_role(request.user, found.session.collection, Role.REVIEWER),
            "can_steward": has_role(request.user, found.session.collection, Role.STEWARD),
            "next_line": next_line,
            "renditions": found.renditions.filter(file__is_present=True).select_related("file"),
            "annotation_files": annotated,
            "elan_files": [
                one
                for one in annotated
                if one.file.path.lower().endswith(".eaf") and not one.file.removed
            ],
            "is_removed": found.file.removed == [list(WHOLE)],
            "decisions": decisions.order_by("-pk")[:50],
        },
    )


def _transcript(recording: Recording, from_ms: int) -> tuple[list[Segment], Segment | None]:
    """A page of lines, and the first line of the next."""
    current = recording.segments.filter(start_ms__gte=from_ms).exclude(fault=Reason.REPLACED)
    segments = SEGMENTS.with_items(current).select_related("words", "speaker")
    lines = list(segments.order_by("start_ms", "pk")[: _TRANSCRIPT_LINES + 1])
    return lines[:_TRANSCRIPT_LINES], next(iter(lines[_TRANSCRIPT_LINES:]), None)
