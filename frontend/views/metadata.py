"""Correcting metadata, for one recording or for many."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.catalogue.rulings import Rulings
from corpus.gates import Role
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.wording import counted
from corpus.search.recordings import Selection
from frontend.filter_form import filter_form
from frontend.pages import (
    page_of,
    steward,
    telling_why_not,
    visible_recordings,
    whole_number,
)
from review import decisions, desk


def in_bulk(request: HttpRequest) -> HttpResponse:
    user, selection = steward(request), Selection.parse(request.GET)
    chosen = selection.recordings(user, Role.STEWARD)

    if request.method == "POST":
        if request.POST.get("scope") != "all":
            chosen = chosen.filter(pk__in=map(whole_number, request.POST.getlist("recording")))
        with telling_why_not(request), desk.acting(user, "Corrected metadata") as action:
            values = [(request.POST.get("column", ""), request.POST.get("value", ""))]
            if not (count := decisions.correct(action, chosen, values)):
                raise Refusal("Tick the recordings to correct.")
            messages.success(request, f"Corrected {counted(count, 'recording')}.")
        return redirect(request.get_full_path())

    page = page_of(request, chosen.select_related("file", "session__collection"))
    keys = [recording.key for recording in page.rows]
    rulings = {pk: Rulings(pk, keys) for pk in {recording.archive_id for recording in page.rows}}
    rows = [
        (one, one.fields | rulings[one.archive_id].corrections(one.key, one.restriction))
        for one in page.rows
    ]
    context = {"page": page, "rows": rows, "count": chosen.count(), "columns": CORRECTABLE}
    return render(request, "metadata.html", context | filter_form(request, selection.scope, ["q"]))


def of_recording(request: HttpRequest, pk: int) -> HttpResponse:
    user, recordings = steward(request), visible_recordings(request, Role.STEWARD).filter(pk=pk)
    recording = get_object_or_404(recordings)
    corrections = Rulings(recording.archive_id, [recording.key]).corrections(
        recording.key, recording.restriction
    )
    typed = corrections

    if request.method == "POST":
        typed = {column: request.POST.get(column, "").strip() for column in CORRECTABLE}
        changes = [
            (name, text) for name, text in typed.items() if text != corrections.get(name, "")
        ]
        with telling_why_not(request), desk.acting(user, "Corrected metadata") as action:
            decisions.correct(action, recordings, changes)
            messages.success(request, f"Corrected {counted(len(changes), 'field')}.")
            return redirect("recording", pk)

    fields = [
        (name, column, recording.fields.get(name, ""), typed.get(name, ""))
        for name, column in CORRECTABLE.items()
    ]
    return render(request, "correct.html", {"recording": recording, "fields": fields})
